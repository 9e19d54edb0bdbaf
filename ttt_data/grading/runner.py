"""Run submissions side by side, each in a folder and a process of its own."""

import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from joblib import cpu_count

from ttt_data.game.rules import Rules
from ttt_data.grading.agent_process import AgentProcess, Stopped
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.system.progress import progress
from ttt_data.system.signals import orderly_termination
from ttt_data.yours.submissions.unpacking import unpack

Task = TypeVar("Task")
Result = TypeVar("Result")
AgentTest = Callable[[StudentRecord, AgentProcess], None]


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

    def open_process(self, student: StudentRecord, **changes: Any) -> "closing[AgentProcess]":
        """Return a new process for a student's agent, for use in a `with` statement."""
        changes = student.own_settings | student.convention | changes
        settings = replace(self.settings, **changes)
        return closing(AgentProcess(student.working_copy, settings, self.cancelled))

    def unpack_and_test(self, student: StudentRecord, test: AgentTest) -> None:
        """Unpack a submission, and test it. If anything is wrong with it, its record says what."""
        # One level down, so that even a file written to ".." meets no classmate's.
        own_folder = Path(tempfile.mkdtemp(dir=self.folder))
        folder = own_folder / "work"
        folder.mkdir()
        try:
            self._unpack(student, folder)
            with self.open_process(student) as process:
                test(student, process)
            student.error = ""
        except Stopped as fault:
            student.error = f"It {fault}."
        except ValueError as error:
            student.error = str(error)
        if not self.settings.is_final:  # only a final needs the copy again
            shutil.rmtree(own_folder, ignore_errors=True)

    def _unpack(self, student: StudentRecord, folder: Path) -> None:
        """Copy a submission into the folder, and record which file plays and how."""
        submission = student.submission
        function = student.named_function or self.settings.function
        choice = unpack(
            submission.entries, folder, function, student.named_file, submission.borrowed
        )
        student.working_copy = choice.file
        student.file = choice.label
        student.notes = choice.notes
        student.doubts = submission.doubts + choice.doubts
        student.own_settings = {
            "root": str(choice.root),
            "working_folder": str(choice.working_folder),
            "named_function": student.named_function,
        }

        manifest = choice.manifest
        if manifest:
            student.is_declared = True
            student.accepted = manifest.accepted
            student.own_settings |= vars(manifest.convention)
            student.own_settings["named_function"] = student.named_function or manifest.function
            student.own_settings["may_guess"] = False
            if Rules.parse(manifest.board) != self.settings.rules:
                student.doubts.append(f"It was packed for another board, {manifest.board}.")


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
