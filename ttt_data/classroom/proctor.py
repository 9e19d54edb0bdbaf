"""Run exams side by side, and stop those that take too much time or memory.

This guards against accidents. It is no sandbox: a submission can do whatever its user can.
"""

import json
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import psutil

from ttt_data.classroom.exam import REMARKS, TABLE, Exam
from ttt_data.classroom.submissions import Submission
from ttt_data.game.rules import Floats, Rules
from ttt_data.players.models import Table
from ttt_data.players.player import Player


@dataclass(frozen=True)
class Paper:
    """What came of an exam."""

    name: str
    table: Floats | None = None  # a row that sums to less than 1 is a failure
    error: str = ""
    exact: bool = False
    notes: list[str] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)  # by board
    printed: str = ""

    def player(self, rules: Rules) -> Player | None:
        if self.table is None:
            return None
        return Player(self.name, Table(self.table, rules), rules, failures=self.failures or None)


def run_exams(
    submissions: list[Submission], exam: Exam, megabytes: float, jobs: int
) -> Iterator[Paper]:
    waiting, running = submissions[::-1], list[_Sitting]()
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                next_one = waiting.pop()
                if next_one.file:
                    running.append(_Sitting(next_one.name, next_one.file, exam))
                else:
                    yield Paper(next_one.name, error=next_one.problem)
            time.sleep(0.03)
            for sitting in list(running):
                if paper := sitting.check(megabytes):
                    running.remove(sitting)
                    sitting.end()
                    yield paper
    finally:
        for sitting in running:
            sitting.end()


class _Sitting:
    def __init__(self, name: str, file: Path, exam: Exam) -> None:
        self._name, self._timeout, self._began = name, exam.timeout, time.monotonic()
        self._results = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # -P: a classmate's random.py must not shadow the real one. -B: leave no __pycache__.
        command = [sys.executable, "-PBm", "ttt_data.classroom.exam", json.dumps(asdict(exam))]
        self._process = psutil.Popen(
            [*command, file.name, self._results.name],
            cwd=file.parent,
            env=os.environ | {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "MPLBACKEND": "agg"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._family = {self._process}

    def check(self, megabytes: float) -> Paper | None:
        """Its paper, once it has finished or gone too far."""
        if (status := self._process.poll()) is not None:
            return self._paper(status)
        used = 0
        with suppress(psutil.Error):
            self._family.update(self._process.children(recursive=True))
        for member in self._family:
            with suppress(psutil.Error):
                used += member.memory_info().rss
        if used > megabytes * 1e6:
            return Paper(self._name, error=f"It used over {megabytes:g} MB of memory.")
        if time.monotonic() - self._began > self._timeout:
            late = f"It ran out of time after {self._timeout:g} s: it loops, or is very slow."
            return Paper(self._name, error=late)
        return None

    def _paper(self, status: int) -> Paper:
        folder = Path(self._results.name)
        try:
            remarks = json.loads((folder / REMARKS).read_bytes())
            return Paper(
                self._name, None if remarks["error"] else np.load(folder / TABLE), **remarks
            )
        except (OSError, ValueError):
            return Paper(self._name, error=f"It crashed or exited, with status {status}.")

    def end(self) -> None:
        if os.name == "posix":  # its whole group, with those whose parent has gone
            with suppress(OSError):
                os.killpg(self._process.pid, signal.SIGKILL)
        for member in self._family:
            with suppress(psutil.Error):
                member.kill()
        self._process.wait()
        self._results.cleanup()
