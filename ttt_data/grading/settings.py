"""The settings under which a whole class is graded."""

from dataclasses import dataclass, replace
from typing import Self

from ttt_data.game.rules import Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.policy import check_gamma
from ttt_data.system.checks import check_number, check_whole_number
from ttt_data.yours.agents.conventions import Convention

MAX_LIMIT = 1_000_000  # seconds or megabytes


@dataclass(frozen=True, kw_only=True)
class GradingSettings:
    """The arguments of `grade` that say how a submission is run."""

    function: str
    board: str
    gamma: float
    seed: int
    timeout: float
    move_time: float
    memory: float
    inputs: str | None
    count_from: int | None
    answers: str | None
    # These are set for one submission's process.
    root: str = "."  # the folder that holds all of its files
    working_folder: str = "."
    named_function: str = ""  # by the student or the teacher
    may_guess: bool = True  # its convention

    @property
    def rules(self) -> Rules:
        """The rules of the game that is played."""
        return Rules.parse(self.board)

    @property
    def convention(self) -> Convention:
        """How an agent takes its board and gives its move."""
        return Convention(self.inputs, self.count_from, self.answers)

    @property
    def is_final(self) -> bool:
        """Whether the board is too large for exact scores, so that the class plays a tournament."""
        return not is_tiny(self.rules)

    def checked(self) -> Self:
        """Refuse bad settings, and return good ones as plain numbers that JSON can hold."""
        check_gamma(self.gamma)
        if callable(self.convention.inputs):
            raise ValueError(
                "inputs must be a name here, since each submission has its own process."
            )
        if not (isinstance(self.function, str) and self.function.isidentifier()):
            raise ValueError(f"function must be a name such as choose, not {self.function!r:.80}.")
        for name in ("timeout", "move_time", "memory"):
            limit = getattr(self, name)
            check_number(name, limit, low=0, high=MAX_LIMIT)
            if limit == 0:
                raise ValueError(f"{name} must be above 0.")
        check_whole_number("seed", self.seed, low=0, high=2**31 - 1)
        return replace(
            self,
            gamma=float(self.gamma),
            seed=int(self.seed),
            timeout=float(self.timeout),
            move_time=float(self.move_time),
            memory=float(self.memory),
        )
