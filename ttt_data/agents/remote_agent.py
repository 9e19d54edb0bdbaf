"""Our side of an agent whose code runs in a process of its own. Every command uses this."""

import os
import threading
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from ttt_data.agents.faults import Fault
from ttt_data.agents.fresh_games import MAX_RELOAD_SECONDS, follows_answer
from ttt_data.agents.job import Job, Seen
from ttt_data.agents.process import AgentProcess, Stopped
from ttt_data.game.rules import Boards, Floats
from ttt_data.game.text import board_texts

# When a ConnectX agent is loaded anew for a move, it gets the time of so many moves more, in case
# it must be shown the opening.
SPARE_MOVES = 2
MAX_LISTED = 5  # names in one message

Result = TypeVar("Result")


class RemoteAgent:
    """An agent in a file. Its process starts when it is needed, and again after it was stopped."""

    def __init__(self, job: Job, cancelled: threading.Event | None = None) -> None:
        """Only a class's grading has `cancelled`. Without it, each new note is a warning too."""
        self.job = job
        self.notes: list[str] = []
        self.failures: dict[str, Fault] = {}  # in its games so far, by board
        self._cancelled = cancelled
        self._process: AgentProcess | None = None
        self._last_turn: tuple[Boards, Floats] | None = None  # its board, and its answer
        self._lock = threading.RLock()  # threads may share a player

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy for a worker starts a process of its own, and shares `failures` with its player.
        return type(self), (self.job,), {"failures": self.failures}

    @property
    def seen(self) -> Seen:
        """What its code has been seen to do in its latest process."""
        return self._process.seen if self._process else Seen()

    def request(self, name: str, *arguments: Any, **limits: Any) -> Any:
        """Have its process carry out one of the methods of `AgentServer`."""
        with self._lock:
            try:
                return self._running_process().ask(name, *arguments, **limits)
            finally:
                for note in self.seen.notes:
                    if note not in self.notes:
                        self.notes.append(note)
                        if not self._cancelled:
                            warnings.warn(note, stacklevel=2)

    def close(self) -> None:
        """End its process."""
        if self._process:
            self._process.close()

    def find_convention(self) -> None:
        """Check the agent's convention. One that is guessed holds for its later processes too."""
        self.request("find_convention")
        self.job = replace(self.job, convention=replace(self.job.convention, **self.seen.guessed))

    def first_run(self, test: Callable[["RemoteAgent"], Result]) -> Result:
        """Test the agent. If it misses a file that another of its folders has, try again there."""
        while True:
            try:
                result = test(self)
            except ValueError:
                if not self._move_to_another_folder():
                    raise
            else:
                if not self._move_to_another_folder():
                    return result

    def _running_process(self) -> AgentProcess:
        if self._process is None or not self._process.close.alive:
            self._process = AgentProcess(self.job, self._cancelled)
            self._last_turn = None
            try:
                self._process.ask("load")
                if self.job.is_timed:  # many get ready in their first move, so that one is free
                    self._process.ask("ask", self.job.rules.empty())
            except ValueError:
                self.close()
                raise
        return self._process

    def _move_to_another_folder(self) -> bool:
        current, *others = self.job.folders
        on_this_disk = [path for path in self._missing_files() if path.anchor == current.anchor]
        names = [os.path.relpath(path, current) for path in on_this_disk]
        for number, folder in enumerate(others):
            has_one = any(os.path.exists(folder / name) for name in names)  # noqa: PTH110
            if has_one and folder != current:
                self.close()
                self.job = replace(self.job, folders=tuple(others[number:]))
                return True
        return False

    def doubts(self) -> dict[str, str]:
        """Return what was seen that may keep the code from playing as its author meant."""
        seen = self.seen
        doubts = dict(seen.doubts)
        for path in self._missing_files()[:MAX_LISTED]:
            doubts[path.name] = f"Its code looked for {self.name_of(path)}, which is missing."
        for name in sorted(seen.missing_modules)[:MAX_LISTED]:
            doubts[name] = f"Its code imports {name}, which is missing."
        return doubts

    def name_of(self, path: Path) -> str:
        """Return a path as the code's author knows it."""
        is_inside = path.is_relative_to(self.job.root)
        folder = self.job.folders[0]
        return Path(os.path.relpath(path, folder)).as_posix() if is_inside else str(path)

    def ask(self, boards: Boards) -> Floats:
        """Return the weights of its moves, (boards, cells). A row is all 0 where it makes none."""
        if self.job.is_timed:
            return np.array([self._ask_in_time(board) for board in boards])
        weights, faults = self.request("ask", boards)
        self.failures |= faults
        return np.asarray(weights)

    def _ask_in_time(self, board: Boards) -> Floats:
        """Ask for one move. If that is late, or the process crashes, only this move fails."""
        goes_on = self._last_turn is not None and follows_answer(*self._last_turn, board)
        spare = 0.0
        if not goes_on and (self._process is None or self.seen.is_kaggle):
            spare = MAX_RELOAD_SECONDS + SPARE_MOVES * self.job.move_time

        [text] = board_texts(board[None])
        answer = np.zeros(len(board))
        try:
            [answer], faults = self.request("ask", board[None], limit="move_time", spare=spare)
            self.failures |= faults
        except Stopped as stop:
            self.failures[text] = Fault(stop.fault)
        except ValueError as error:
            self.failures[text] = Fault(f"failed ({error})")
        self._last_turn = (board.copy(), answer)
        return answer

    def _missing_files(self) -> list[Path]:
        """Return what the code failed to read, and what it looked for and did not then make."""
        wanted = self.seen.looked_for - set(self.seen.written)
        missing = {path for path in wanted if not os.path.exists(path)}  # noqa: PTH110
        missing |= self.seen.failed_to_read
        # Some readers also try the name with other endings, as in table.txt.gz.
        return sorted(
            path for path in missing if not (path.suffix and path.with_suffix("") in missing)
        )
