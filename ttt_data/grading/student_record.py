"""All that the grading finds out about one submission."""

from dataclasses import dataclass, field
from typing import Any

from ttt_data.agents.faults import Fault, describe_faults
from ttt_data.agents.job import Job, Seen
from ttt_data.game.rules import Floats
from ttt_data.grading.submissions import Submission
from ttt_data.judge.sampled_games import GamePairs
from ttt_data.judge.sampled_mistakes import forfeited_boards, join_pairs
from ttt_data.players.player import Player


@dataclass
class StudentRecord:
    """What is known of a submission. It fills up as the grading goes on."""

    submission: Submission
    job: Job  # how its code is run

    # The teacher's word.
    named_file: str = ""
    options: dict[str, Any] = field(default_factory=dict)  # of this student's convention
    is_settled: bool = False
    accepts_no_grade: bool = False

    file: str = ""  # the one that plays, as the student knows it
    seen: Seen = field(default_factory=Seen)
    error: str = "It was not graded, since the grading was stopped."
    notes: list[str] = field(default_factory=list)  # from all its runs, so some may repeat
    # What may have lowered its score: a sentence, under the name of what it is about.
    causes: dict[str, str] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)  # why its grade needs the teacher's eye

    player: Player | None = None  # on a small board, the table of its moves
    # Its probabilities, (boards, cells): in every position, or in a final on the test boards.
    table: Floats | None = None
    failures: dict[str, Fault] = field(default_factory=dict)  # what went wrong, by board
    games: list[GamePairs] = field(default_factory=list)  # those that it played in a final
    same_as: list[str] = field(default_factory=list)  # the names of those that play the same

    @property
    def name(self) -> str:
        """The student's name."""
        return self.submission.name

    @property
    def exact(self) -> bool:
        """Whether its scores are exact."""
        return self.player is not None and self.player.estimate is None and not self.error

    def failed_boards(self) -> list[str]:
        """Return the boards on which it made no move: in a final, one for each game so lost."""
        if self.games:
            return forfeited_boards(join_pairs(self.games))
        return list(self.failures)

    def describe_failures(self) -> str:
        """Say how often it made no move, and why. If it always moved, say nothing."""
        boards = self.failed_boards()
        if not boards:
            return ""
        what = "Boards on which it fails, scored as lost"
        if self.games:
            what = "Games lost by making no move"
        return f"{what}: {len(boards):,}. {describe_faults(boards, self.failures)}"
