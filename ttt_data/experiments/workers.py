"""Do many tasks, here or on a Dask cluster. One that kills its worker does not sink the rest.

Both ways yield each task's key with its result, or with the reason why it was lost.
"""

import pickle
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from joblib.externals.loky import BrokenProcessPool, get_reusable_executor

from ttt_data.system.extras import import_extra

Tasks = Mapping[int, Callable[[], Any]]
Results = Iterator[tuple[int, Any]]

PATIENCE = 60  # seconds to wait for a cluster that has no workers
KILLED = "Its worker was killed each time, perhaps for want of memory."
AGAIN = "Run the sweep again, and it goes on from the cache."


@dataclass(frozen=True)
class Lost:
    reason: str


def on_this_machine(tasks: Tasks, jobs: int, *, fresh: bool) -> Results:
    """`fresh` starts new processes, which import the user's modules as they are now."""
    if jobs == 1:
        yield from ((key, task()) for key, task in tasks.items())
        return
    # A death breaks the whole pool, so all that were running are suspects. Each is retried alone.
    waiting, suspects, running = deque(tasks), deque[int](), dict[Any, int]()
    pool = get_reusable_executor(jobs, reuse=False if fresh else "auto")
    try:
        while waiting or suspects or running:
            is_retry = bool(suspects) and not running
            if not running:
                pool = get_reusable_executor(jobs)
            if is_retry:
                _submit(pool, tasks, suspects.popleft(), running)
            while waiting and not suspects and not is_retry and len(running) < jobs:
                _submit(pool, tasks, waiting.popleft(), running)
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                key, error = running.pop(future), future.exception()
                if isinstance(error, BrokenProcessPool) and not is_retry:
                    suspects.append(key)
                elif error:
                    yield key, Lost(KILLED if isinstance(error, BrokenProcessPool) else repr(error))
                else:
                    yield key, future.result()
    except BaseException:
        pool.shutdown(kill_workers=True)
        raise


def _submit(pool: Any, tasks: Tasks, key: int, running: dict[Any, int]) -> None:
    try:
        future = pool.submit(tasks[key])
    except BrokenProcessPool as error:  # a worker died just now
        future = Future()
        future.set_exception(error)
    running[future] = key


def on_a_cluster(tasks: Tasks, scheduler: str) -> Results:
    distributed = import_extra("distributed", "dask")
    import cloudpickle  # comes with it

    with distributed.Client(scheduler, timeout=10, set_as_default=False) as client:
        suspects = []
        for key, result in _gather(
            client, {key: cloudpickle.dumps(task) for key, task in tasks.items()}
        ):
            if result == Lost(KILLED):  # Dask also blames the tasks that waited on that worker
                suspects.append(key)
            else:
                yield key, result
        for key in suspects:
            yield from _gather(client, {key: cloudpickle.dumps(tasks[key])})


def _gather(client: Any, tasks: dict[int, bytes]) -> Results:
    """Tasks go as bytes, so that the scheduler needs none of our code."""
    futures = {
        key: client.submit(lambda task: pickle.loads(task)(), task, pure=False, retries=1)
        for key, task in tasks.items()
    }
    last_alive = time.monotonic()
    while futures:
        time.sleep(0.1)
        for key in [key for key, future in futures.items() if future.done()]:
            yield key, _result_of(futures.pop(key))
        with suppress(OSError):  # a scheduler that is lost fails every future, as above
            if client.status == "running" and client.nthreads():
                last_alive = time.monotonic()
                continue
        if time.monotonic() - last_alive > PATIENCE:
            yield from ((key, Lost(f"The cluster has no workers. {AGAIN}")) for key in futures)
            return


def _result_of(future: Any) -> Any:
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return Lost(KILLED)
    except ModuleNotFoundError as error:
        return Lost(f"A worker lacks code ({error}). Install it on every worker of the cluster.")
    except CancelledError:
        return Lost(f"The scheduler was lost. {AGAIN}")
    except Exception as error:
        return Lost(repr(error))
