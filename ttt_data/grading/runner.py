"""Examine submissions side by side, each in a folder and a process of its own."""

import shutil
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from joblib import cpu_count

from ttt_data.game.rules import Floats, Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.grading.agent_process import AgentProcess, Stopped
from ttt_data.grading.agent_server import GradingSettings, Reply
from ttt_data.grading.submissions import Submission
from ttt_data.grading.unpacking import unpack
from ttt_data.judge.sampled_games import GamePairs
from ttt_data.players.models import Table
from ttt_data.players.player import Player
from ttt_data.system.progress import progress
from ttt_data.system.signals import orderly_termination

Task = TypeVar("Task")
Result = TypeVar("Result")


@dataclass
class StudentRecord:
    """What is known of a submission. It fills up as the grading goes on."""

    submission: Submission
    file: str = ""  # the one that plays
    error: str = "It was not graded, since the grading was stopped."
    notes: list[str] = field(default_factory=list)
    printed: str = ""
    table: Floats | None = None  # its chances in every position, or in a final on some
    failures: dict[str, str] = field(default_factory=dict)  # by board
    exact: bool = False
    # For a final: where its copy lies, how it is read, and its games.
    copy: Path = Path()
    reading: dict[str, Any] = field(default_factory=dict)
    games: list[GamePairs] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.submission.name

    def player(self, rules: Rules) -> Player:
        table = Table(np.asarray(self.table), rules)
        return Player(self.name, table, rules, failures=self.failures or None)

    def commonest_fault(self) -> str:
        return Counter(self.failures.values()).most_common(1)[0][0]

    def take(self, reply: Reply) -> Reply:
        """Keep the remarks in a reply. Its error is raised."""
        self.notes += [note for note in reply["notes"] if note not in self.notes]
        self.printed, self.reading = reply["printed"], reply.get("reading", self.reading)
        if "error" in reply:
            raise ValueError(reply["error"])
        return reply


@dataclass(frozen=True)
class Runner:
    exam: GradingSettings
    folder: Path
    pool: ThreadPoolExecutor
    is_over: threading.Event

    def each(
        self, work: Callable[[Task], Result], tasks: Sequence[Task], label: str
    ) -> list[Result]:
        futures = [self.pool.submit(work, task) for task in tasks]
        for future in progress(futures, label):
            while not wait([future], timeout=0.2).done:  # briefly, or Windows would miss Ctrl-C
                continue
            future.result()
        return [future.result() for future in futures]

    def sitting(self, paper: StudentRecord, **changes: Any) -> "closing[AgentProcess]":
        exam = replace(self.exam, **paper.reading, **changes)
        return closing(AgentProcess(paper.copy, exam, self.is_over))

    def examine(
        self, paper: StudentRecord, test: Callable[[StudentRecord, AgentProcess], None]
    ) -> None:
        """Unpack a submission and `test` it. If anything is wrong with it, its paper says what."""
        folder = Path(tempfile.mkdtemp(dir=self.folder), "work")  # its parent is its own too
        folder.mkdir()
        try:
            paper.copy, paper.notes = unpack(paper.submission, folder, self.exam.function)
            paper.file = paper.copy.relative_to(folder).as_posix()
            with self.sitting(paper) as sitting:
                test(paper, sitting)
            paper.error = ""
        except (Stopped, ValueError) as fault:
            paper.error = f"It {fault}." if isinstance(fault, Stopped) else str(fault)
        if is_tiny(self.exam.rules):  # only a final needs the copy again
            shutil.rmtree(folder.parent, ignore_errors=True)


@contextmanager
def open_runner(exam: GradingSettings) -> Iterator[Runner]:
    """However it ends, no process and no copy is left."""
    with (
        orderly_termination(),
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
    ):
        proctor = Runner(
            exam, Path(folder).resolve(), ThreadPoolExecutor(cpu_count()), threading.Event()
        )
        try:
            yield proctor
        finally:
            proctor.is_over.set()
            proctor.pool.shutdown(cancel_futures=True)


def every_position(paper: StudentRecord, sitting: AgentProcess) -> None:
    """The test for a small board."""
    for request in ("load", "understand", "table"):
        reply = paper.take(sitting.ask(request))
    paper.table, paper.failures, paper.exact = (
        np.array(reply["table"]),
        reply["failures"],
        reply["exact"],
    )
