"""The settings under which a whole class is graded."""

import math
from dataclasses import dataclass

from ttt_data.agents.job import Job
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.players.conventions import Convention
from ttt_data.policy import check_gamma
from ttt_data.system.checks import check_number, check_whole_number

MAX_LIMIT = 1_000_000  # seconds or megabytes
SUBMIT_SEED = 0  # with which `ttt submit` runs an agent


@dataclass(frozen=True, kw_only=True)
class GradingSettings:
    """The arguments of `grade` that say how a submission is run. Bad ones are refused."""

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

    def __post_init__(self) -> None:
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

    def job(self) -> Job:
        """Return how a submission is run, apart from its own files."""
        return Job(
            usual_function=self.function,
            rules=self.rules,
            must_fit_rules=True,
            convention=self.convention,
            may_guess=True,
            gamma=self.gamma,
            seed=0 if self.is_final else self.seed,  # in a final, each match has a seed of its own
            timeout=self.timeout,
            move_time=self.move_time if self.is_final else math.inf,
            memory=self.memory,
        )
