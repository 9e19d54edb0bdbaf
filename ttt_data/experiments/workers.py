"""Run many tasks in parallel, on this machine or on a Dask cluster.

Both ways yield each task's key with its result, in the order in which they finish. A task that
gives no result, for example because it kills its worker, yields a LostTask, and the others go on.
"""

import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

import cloudpickle
from joblib.externals.loky import BrokenProcessPool, ProcessPoolExecutor

from ttt_data.system.packages import import_extra

Tasks = Mapping[int, Callable[[], Any]]
Results = Generator[tuple[int, Any], None, None]

MAX_CONNECT_SECONDS = 10  # how long to wait for a cluster's scheduler to answer
MAX_SECONDS_WITHOUT_WORKERS = 60  # how long to wait for a cluster that has no workers
POLL_SECONDS = 0.1  # how often to ask a cluster which tasks are done

RERUN_ADVICE = "Run the sweep again, and it goes on from the cache."


@dataclass(frozen=True)
class LostTask:
    """What is yielded in place of a result, when a task gave none."""

    reason: str


WORKER_KILLED = LostTask("Its worker was killed each time, perhaps for want of memory.")


def run_locally(tasks: Tasks, jobs: int) -> Results:
    """Run `jobs` tasks at a time, and yield each key with its result as it finishes."""
    if jobs == 1:
        for key, task in tasks.items():
            yield key, task()
    else:
        yield from _with_a_second_try(partial(_run_in_pool, jobs), tasks)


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
    with closing(run(tasks)) as results:
        for key, result in results:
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
    """Hand the tasks to new processes, and yield each key with its result as it finishes."""
    jobs = min(jobs, len(tasks))
    pool = ProcessPoolExecutor(jobs)
    waiting = deque(tasks)
    running: dict[Future[Any], int] = {}
    try:
        while waiting or running:
            # A dead worker fails every task in the pool, so it gets no more than it can start.
            while waiting and len(running) < jobs:
                try:
                    future = pool.submit(tasks[waiting[0]])
                    running[future] = waiting.popleft()
                except BrokenProcessPool:
                    pool = ProcessPoolExecutor(jobs)

            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield running.pop(future), _result_of(future, BrokenProcessPool)
    finally:
        # Tasks are left after Ctrl-C, or if the caller has closed this generator.
        is_cut_short = bool(waiting or running)
        pool.shutdown(wait=is_cut_short, kill_workers=is_cut_short)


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
