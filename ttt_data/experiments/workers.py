"""Do many tasks, here or on a Dask cluster. One that kills its worker does not sink the rest.

Both ways yield each task's key with its result, or with the reason why it was lost.
"""

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from ttt_data.system.extras import import_extra

Tasks = Mapping[int, Callable[[], Any]]
Results = Iterator[tuple[int, Any]]

IDLE_SECONDS = 10  # a worker with nothing to do ends after this long
PATIENCE = 60  # seconds to wait for a cluster that has no workers
KILLED = "Its worker was killed each time, perhaps for want of memory."
AGAIN = "Run the sweep again, and it goes on from the cache."


@dataclass(frozen=True)
class Lost:
    reason: str


class _Pool:
    """Worker processes that are kept between sweeps, since each takes a second to start.

    They are our own. joblib keeps a pool too, and breaks if anyone else replaces that one.
    """

    def __init__(self) -> None:
        self._executor: ProcessPoolExecutor | None = None
        self._size = 0

    def submit(self, task: Callable[[], Any], size: int) -> Future[Any]:
        """Start a task in a pool of `size` processes."""
        if size != self._size:
            self.close()
        if self._executor is None:
            self._executor = ProcessPoolExecutor(size, timeout=IDLE_SECONDS)
            self._size = size
        future: Future[Any] = Future()
        try:
            future = self._executor.submit(task)
        except BrokenProcessPool as error:  # a worker died just now
            future.set_exception(error)
        return future

    def close(self) -> None:
        """End the processes. The next task starts new ones."""
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
        self._executor = None


_POOL = _Pool()


def on_this_machine(tasks: Tasks, jobs: int, *, fresh: bool) -> Results:
    """Do the tasks in `jobs` processes.

    With `fresh` the processes are new, so they import the user's modules as those are now.
    """
    if jobs == 1:
        for key, task in tasks.items():
            yield key, task()
        return
    if fresh:
        _POOL.close()
    waiting = deque(tasks)
    try:
        while waiting:
            # One death breaks the whole pool, so each task that was running is tried again alone.
            suspects = yield from _until_a_worker_dies(tasks, waiting, jobs)
            for key in suspects:
                killed = yield from _until_a_worker_dies(tasks, deque([key]), jobs)
                if killed:
                    yield key, Lost(KILLED)
    except BaseException:
        _POOL.close()
        raise


def _until_a_worker_dies(
    tasks: Tasks, waiting: deque[int], jobs: int
) -> Generator[tuple[int, Any], None, list[int]]:
    """Yield the results of waiting tasks. Return the keys of those that a death cut short."""
    running: dict[Future[Any], int] = {}
    cut_short: list[int] = []
    while running or (waiting and not cut_short):
        while waiting and not cut_short and len(running) < jobs:
            key = waiting.popleft()
            running[_POOL.submit(tasks[key], jobs)] = key
        for future in wait(running, return_when=FIRST_COMPLETED).done:
            key = running.pop(future)
            error = future.exception()
            if isinstance(error, BrokenProcessPool):
                cut_short.append(key)
            elif error:
                yield key, Lost(repr(error))
            else:
                yield key, future.result()
    if cut_short:
        _POOL.close()
    return cut_short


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
