"""Run submissions side by side, each in a folder and a process of its own."""

import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from joblib import cpu_count

from ttt_data.agents.job import Job
from ttt_data.agents.remote_agent import RemoteAgent
from ttt_data.grading.settings import GradingSettings
from ttt_data.system.progress import progress
from ttt_data.system.signals import orderly_termination

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Runner:
    """A temporary folder for the copies, and one thread per core to watch the processes."""

    settings: GradingSettings
    folder: Path
    pool: ThreadPoolExecutor
    cancelled: threading.Event

    def map(
        self, work: Callable[[Task], Result], tasks: Sequence[Task], label: str
    ) -> list[Result]:
        """Do the work for each task in parallel, with a progress bar."""
        futures = [self.pool.submit(work, task) for task in tasks]
        results = []
        for future in progress(futures, label):
            while not future.done():
                wait([future], timeout=0.2)  # briefly, or Windows would miss Ctrl-C
            results.append(future.result())
        return results

    def open_agent(self, job: Job) -> "closing[RemoteAgent]":
        """Return an agent for use in a `with` statement, which ends its process."""
        return closing(RemoteAgent(job, self.cancelled))

    def new_folder(self) -> Path:
        """Return an empty folder. It is one level down, so that even ".." holds nobody else's."""
        folder = Path(tempfile.mkdtemp(dir=self.folder), "work")
        folder.mkdir()
        return folder


@contextmanager
def open_runner(settings: GradingSettings) -> Iterator[Runner]:
    """Give a runner that leaves no process and no copy behind, however the grading ends."""
    with (
        orderly_termination(),
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
    ):
        pool = ThreadPoolExecutor(cpu_count())
        cancelled = threading.Event()
        try:
            yield Runner(settings, Path(folder).resolve(), pool, cancelled)
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)
