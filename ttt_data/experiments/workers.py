"""Run many tasks in parallel, on this machine or on a Dask cluster.

Both ways yield each task's key with its result, in the order in which they finish. A task that
gives no result, for example because it kills its worker, yields a LostTask, and the others go on.
"""

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from dataclasses import dataclass
from typing import Any

import cloudpickle
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from ttt_data.system.extras import import_extra

Tasks = Mapping[int, Callable[[], Any]]
Results = Generator[tuple[int, Any], None, None]

MAX_IDLE_SECONDS = 10  # a worker on this machine ends after so long with nothing to do
MAX_CONNECT_SECONDS = 10  # how long to wait for a cluster's scheduler to answer
MAX_SECONDS_WITHOUT_WORKERS = 60  # how long to wait for a cluster that has no workers
POLL_SECONDS = 0.1  # how often to ask a cluster which tasks are done

RERUN_ADVICE = "Run the sweep again, and it goes on from the cache."


@dataclass(frozen=True)
class LostTask:
    """What is yielded in place of a result, when a task gave none."""

    reason: str


WORKER_KILLED = LostTask("Its worker was killed each time, perhaps for want of memory.")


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
            self._executor = ProcessPoolExecutor(size, timeout=MAX_IDLE_SECONDS)
            self._size = size

        future: Future[Any]
        try:
            future = self._executor.submit(task)
        except BrokenProcessPool as error:  # a worker died just now
            future = Future()
            future.set_exception(error)
        return future

    def close(self) -> None:
        """End the processes. The next task starts new ones."""
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
        self._executor = None


_POOL = _Pool()


def run_locally(tasks: Tasks, jobs: int, *, restart: bool) -> Results:
    """Run the tasks in `jobs` processes, and yield each key with its result.

    With `restart` the processes are new, so they import the user's modules as those are now.
    """
    if jobs == 1:
        for key, task in tasks.items():
            yield key, task()
        return

    if restart:
        _POOL.close()

    waiting = deque(tasks)
    try:
        while waiting:
            interrupted = yield from _run_until_a_worker_dies(tasks, waiting, jobs)

            # One dead worker breaks the whole pool. To find the task that killed it, each task
            # that was running is tried again alone.
            for key in interrupted:
                interrupted_again = yield from _run_until_a_worker_dies(tasks, deque([key]), jobs)
                if interrupted_again:
                    yield key, WORKER_KILLED
    except BaseException:  # also Ctrl-C, or the caller closing this generator
        _POOL.close()
        raise


def _run_until_a_worker_dies(
    tasks: Tasks, waiting: deque[int], jobs: int
) -> Generator[tuple[int, Any], None, list[int]]:
    """Take keys from `waiting`, and yield their tasks' results until all are done or a worker dies.

    Return the keys of the tasks that a dead worker interrupted.
    """
    running: dict[Future[Any], int] = {}
    interrupted: list[int] = []
    while True:
        while waiting and not interrupted and len(running) < jobs:
            key = waiting.popleft()
            future = _POOL.submit(tasks[key], jobs)
            running[future] = key
        if not running:
            break

        for future in wait(running, return_when=FIRST_COMPLETED).done:
            key = running.pop(future)
            error = future.exception()
            if isinstance(error, BrokenProcessPool):
                interrupted.append(key)
            elif error:
                yield key, LostTask(repr(error))
            else:
                yield key, future.result()

    if interrupted:
        _POOL.close()
    return interrupted


def run_on_cluster(tasks: Tasks, scheduler: str) -> Results:
    """Run the tasks on the Dask cluster at this address, and yield each key with its result."""
    distributed = import_extra("distributed", "dask")

    with distributed.Client(scheduler, timeout=MAX_CONNECT_SECONDS, set_as_default=False) as client:
        interrupted = []
        for key, result in _submit_and_collect(client, tasks):
            if result == WORKER_KILLED:
                interrupted.append(key)
            else:
                yield key, result

        # Dask also blames the tasks that only waited on the dead worker, so each is tried alone.
        for key in interrupted:
            yield from _submit_and_collect(client, {key: tasks[key]})


def _submit_and_collect(client: Any, tasks: Tasks) -> Results:
    """Send the tasks to a cluster, and yield each key with its result as it finishes."""
    # A task travels as bytes, and a lambda unpacks it, so the scheduler needs none of our code.
    pickled_tasks = {key: cloudpickle.dumps(task) for key, task in tasks.items()}
    futures = {
        key: client.submit(lambda task: pickle.loads(task)(), pickled_task, pure=False, retries=1)
        for key, pickled_task in pickled_tasks.items()
    }

    workers_last_seen = time.monotonic()
    while futures:
        time.sleep(POLL_SECONDS)
        finished = [key for key, future in futures.items() if future.done()]
        for key in finished:
            yield key, _result_of(futures.pop(key))

        if _has_workers(client):
            workers_last_seen = time.monotonic()
        elif time.monotonic() - workers_last_seen > MAX_SECONDS_WITHOUT_WORKERS:
            for key in futures:
                yield key, LostTask(f"The cluster has no workers. {RERUN_ADVICE}")
            return


def _has_workers(client: Any) -> bool:
    """Return whether a cluster can be reached and has at least one worker."""
    try:
        return client.status == "running" and bool(client.nthreads())
    except OSError:  # a lost scheduler also fails every future, and `_result_of` reports that
        return False


def _result_of(future: Any) -> Any:
    """Return the result of a finished Dask future, or a LostTask that says why it has none."""
    from distributed import KilledWorker

    try:
        return future.result()
    except KilledWorker:
        return WORKER_KILLED
    except ModuleNotFoundError as error:
        return LostTask(
            f"A worker lacks code ({error}). Install it on every worker of the cluster."
        )
    except CancelledError:
        return LostTask(f"The scheduler was lost. {RERUN_ADVICE}")
    except Exception as error:
        return LostTask(repr(error))
