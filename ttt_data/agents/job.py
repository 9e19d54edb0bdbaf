"""What an agent's process is told, and what it tells of the code that it runs."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ttt_data.game.rules import Rules
from ttt_data.players.conventions import Convention

USUAL_FUNCTION = "choose"


class NotFound(ValueError):
    """There is no such file or function as the one that should play."""


@dataclass(frozen=True, kw_only=True)
class Job:
    """Which code to run, where, and how to call it."""

    file: Path = Path()
    function: str = ""  # if somebody has named it
    usual_function: str = USUAL_FUNCTION
    as_main: bool = False  # whether to run a .py as `python agent.py` would, and not import it

    root: Path = Path()  # the folder that holds all of its own files
    folders: tuple[Path, ...] = ()  # in which it may be meant to run, the likeliest first
    lender: Path | None = None  # a folder from which `root` gets a copy of what the code looks for

    rules: Rules
    must_fit_rules: bool = False  # if not, a saved player keeps its own
    convention: Convention
    may_guess: bool = False  # another convention, where only that one can be meant
    allow_failures: bool = True
    gamma: float | None = None
    seed: int | None = None

    # Its limits, in seconds of processor time and in megabytes.
    timeout: float = math.inf
    move_time: float = math.inf
    memory: float = math.inf

    @property
    def is_timed(self) -> bool:
        """Whether each move has a limit of its own, as in a class's final."""
        return self.move_time < math.inf


@dataclass
class Seen:
    """What the code has been seen to do. All paths start from the root of the disk."""

    read: set[Path] = field(default_factory=set)
    written: dict[Path, None] = field(default_factory=dict)  # a set that keeps its order
    looked_for: set[Path] = field(default_factory=set)  # and did not find
    failed_to_read: set[Path] = field(default_factory=set)  # those of them that it tried to open
    borrowed: set[Path] = field(default_factory=set)  # from the job's lender
    missing_modules: set[str] = field(default_factory=set)

    function: str = ""  # the one that plays
    defined_in: str = ""  # the file that holds its code
    other_functions: list[str] = field(default_factory=list)
    is_kaggle: bool = False
    guessed: dict[str, Any] = field(default_factory=dict)  # options of its convention
    printed: str = ""
    notes: list[str] = field(default_factory=list)
    # Why it may not play as it did for its author: a sentence, under the name of what it is about.
    doubts: dict[str, str] = field(default_factory=dict)
