"""Run many tasks in parallel, on this machine or on a Dask cluster.

Both ways yield each task's key with its result, in the order in which they finish. A task that
gives no result, for example because it kills its worker, yields a LostTask, and the others go on.
"""

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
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


# The pool of worker processes, under its size. It is kept between sweeps, since a process takes a
# second to start. It is our own: joblib keeps one too, and breaks if anyone else replaces that.
_pool_by_size: dict[int, ProcessPoolExecutor] = {}


def run_locally(tasks: Tasks, jobs: int, *, restart: bool) -> Results:
    """Run the tasks in `jobs` processes, and yield each key with its result.

    With `restart` the processes are new, so they import the user's modules as those are now.
    """
    if jobs == 1:
        for key, task in tasks.items():
            yield key, task()
        return

    if restart:
        _close_pool()
    try:
        yield from _with_a_second_try(partial(_run_in_pool, jobs), tasks)
    except BaseException:  # also Ctrl-C, or the caller closing this generator
        _close_pool()
        raise


def run_on_cluster(tasks: Tasks, scheduler: str) -> Results:
    """Run the tasks on the Dask cluster at this address, and yield each key with its result."""
    distributed = import_extra("distributed", "dask")

    with distributed.Client(scheduler, timeout=MAX_CONNECT_SECONDS, set_as_default=False) as client:
        yield from _with_a_second_try(partial(_run_with_client, client), tasks)


def _with_a_second_try(run: Callable[[Tasks], Results], tasks: Tasks) -> Results:
    """Run the tasks, and then once more each one that a dead worker interrupted.

    A worker takes other tasks down with the one that killed it, so each is tried again alone.
    """
    interrupted = []
    for key, result in run(tasks):
        if result == WORKER_KILLED:
            interrupted.append(key)
        else:
            yield key, result

    for key in interrupted:
        yield from run({key: tasks[key]})


def _result_of(future: Any, dead_worker_error: type[Exception]) -> Any:
    """Return the result of a finished future, or a LostTask that says why it has none."""
    try:
        return future.result()
    except dead_worker_error:
        return WORKER_KILLED
    except ModuleNotFoundError as error:
        return LostTask(
            f"A worker lacks code ({error}). Install it on every worker of the cluster."
        )
    except CancelledError:
        return LostTask(f"The scheduler was lost. {RERUN_ADVICE}")
    except Exception as error:
        return LostTask(repr(error))


# On this machine.


def _run_in_pool(jobs: int, tasks: Tasks) -> Results:
    """Hand the tasks to the pool, and yield each key with its result as it finishes."""
    waiting = deque(tasks)
    running: dict[Future[Any], int] = {}
    while waiting or running:
        # A dead worker fails every task in the pool, so the pool gets no more than it can start.
        while waiting and len(running) < jobs:
            key = waiting.popleft()
            running[_submit(tasks[key], jobs)] = key

        for future in wait(running, return_when=FIRST_COMPLETED).done:
            yield running.pop(future), _result_of(future, BrokenProcessPool)


def _submit(task: Callable[[], Any], jobs: int) -> Any:
    """Start a task in the pool, or in a new one if that is broken or of another size."""
    if jobs in _pool_by_size:
        with suppress(BrokenProcessPool):
            return _pool_by_size[jobs].submit(task)

    _close_pool()
    _pool_by_size[jobs] = ProcessPoolExecutor(jobs, timeout=MAX_IDLE_SECONDS)
    return _pool_by_size[jobs].submit(task)


def _close_pool() -> None:
    """End the worker processes. The next task starts new ones."""
    if _pool_by_size:
        _, pool = _pool_by_size.popitem()
        pool.shutdown(kill_workers=True)


# On a Dask cluster.


def _run_with_client(client: Any, tasks: Tasks) -> Results:
    """Send the tasks to a cluster, and yield each key with its result as it finishes."""
    from distributed import KilledWorker

    futures = {}
    for key, task in tasks.items():
        # A task travels as bytes, and a lambda unpacks it, so the scheduler needs none of our code.
        pickled_task = cloudpickle.dumps(task)
        futures[key] = client.submit(
            lambda task: pickle.loads(task)(), pickled_task, pure=False, retries=1
        )

    workers_last_seen = time.monotonic()
    while futures:
        time.sleep(POLL_SECONDS)
        finished = [key for key, future in futures.items() if future.done()]
        for key in finished:
            yield key, _result_of(futures.pop(key), KilledWorker)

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
