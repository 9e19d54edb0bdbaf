"""All that the grading finds out about one submission."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from ttt_data.game.rules import Floats, Rules
from ttt_data.grading.agent_server import Reply
from ttt_data.grading.submissions import Submission
from ttt_data.judge.sampled_games import GamePairs
from ttt_data.judge.sampled_mistakes import forfeited_boards, join_pairs
from ttt_data.players.models import Table
from ttt_data.players.player import Player
from ttt_data.yours.submissions.named_files import is_code


@dataclass
class StudentRecord:
    """What is known of a submission. It fills up as the grading goes on."""

    submission: Submission
    named_file: str = ""  # by the teacher, as is the next
    named_function: str = ""
    file: str = ""  # the one that plays, as the student knows it
    function: str = ""
    is_declared: bool = False  # by the student, with `ttt submit`
    own_settings: dict[str, Any] = field(default_factory=dict)  # where they differ from the class's
    working_copy: Path = Path()  # the copy of that file that is run
    error: str = "It was not graded, since the grading was stopped."
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # that the right code played, and all of it
    accepted: list[str] = field(default_factory=list)  # doubts that the student knew of
    function_doubt: str = ""
    printed: str = ""
    convention: dict[str, Any] = field(default_factory=dict)  # what was guessed of it
    # Its probabilities, (boards, cells): in every position, or in a final on the test boards.
    table: Floats | None = None
    failures: dict[str, str] = field(default_factory=dict)  # what went wrong, by board
    exact: bool = False
    remembers: bool = False  # between moves, so that its table is pieced together from games
    loads_anew: bool = False  # for each game, as a ConnectX agent does
    games: list[GamePairs] = field(default_factory=list)  # those that it played in a final
    same_as: list[str] = field(default_factory=list)  # the names of those that play the same

    @property
    def name(self) -> str:
        """The student's name."""
        return self.submission.name

    @property
    def is_settled(self) -> bool:
        """Whether the teacher has said all there is to say of what plays."""
        return bool(self.named_function or (self.named_file and not is_code(Path(self.file))))

    def player(self, rules: Rules) -> Player:
        """Return a player that answers from the table of every position."""
        table = Table(np.asarray(self.table), rules)
        return Player(self.name, table, rules, failures=self.failures or None)

    def failed_boards(self) -> list[str]:
        """Return the boards on which it made no move: in a final, one for each game so lost."""
        if self.games:
            return forfeited_boards(join_pairs(self.games))
        return list(self.failures)

    def note_reply(self, reply: Reply) -> None:
        """Keep the remarks in a reply of its process. If that holds an error, raise it."""
        self.notes += [note for note in reply["notes"] if note not in self.notes]
        self.doubts += [doubt for doubt in reply["doubts"] if doubt not in self.doubts]
        self.function = reply.get("function", self.function)
        self.function_doubt = reply.get("function_doubt", self.function_doubt)
        self.printed = reply["printed"]
        self.convention = reply.get("convention", self.convention)
        if "error" in reply:
            raise ValueError(reply["error"])
