"""An agent's convention: the form in which it takes a board, and what its answers mean."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ttt_data.game.encoding import ENCODINGS, encode
from ttt_data.game.rules import Boards, Floats, Rules
from ttt_data.game.text import board_texts
from ttt_data.players.mark_codes import parse_mark_codes

InputFormat = str | Callable[[Boards], Any]

INPUT_FORMATS = ("text", "grid", "kaggle", *ENCODINGS)
INPUTS_HELP = (
    f"How an agent takes a board: {', '.join(INPUT_FORMATS)}, or its own numbers, as in "
    "x=2,o=1,empty=0."
)
ANSWERS = ("probabilities", "scores", "outcome")
MAX_SUM_OF_PROBABILITIES = 1.05  # a little over 1, since people round them


class UnclearAnswers(ValueError):
    """An agent's numbers can be read in two ways, and only its author knows which is meant."""


@dataclass(frozen=True)
class Convention:
    """The three options of `as_player` that say how an agent works. None means "not given"."""

    inputs: InputFormat | None = None
    count_from: int | None = None
    answers: str | None = None

    def __post_init__(self) -> None:
        if not callable(self.inputs) and parse_mark_codes(self.inputs) is None:
            _check_option("inputs", self.inputs, allowed=INPUT_FORMATS)
        _check_option("count_from", self.count_from, allowed=(0, 1))
        _check_option("answers", self.answers, allowed=ANSWERS)

    def format_boards(self, boards: Boards, rules: Rules) -> Any:
        """Return the boards as the agent takes them. Each is a new copy, which it may change."""
        if callable(self.inputs):
            formatted = self.inputs(boards.copy())
            if not hasattr(formatted, "__len__") or len(formatted) != len(boards):
                raise ValueError("inputs gets a batch of boards, and must give one item for each.")
            return formatted
        if self.inputs == "grid":
            marks = np.array(["O", None, "X"], dtype=object)[boards + 1]
            return marks.reshape(-1, rules.rows, rules.columns).tolist()
        if self.inputs in (None, "text"):
            return board_texts(boards)
        if codes := parse_mark_codes(self.inputs):
            return codes.apply(boards)
        return encode(boards, str(self.inputs), rules)

    def check_can_be_probabilities(self, numbers: Floats) -> None:
        """Refuse a row of numbers that may be move values, unless `answers` says what they are.

        Equal numbers, such as a 1 for each good move, are played alike whatever they are.
        """
        if self.answers is not None or numbers.sum() <= MAX_SUM_OF_PROBABILITIES:
            return
        if numbers[numbers > 0].min() < numbers.max():
            raise UnclearAnswers(
                f"Its numbers for one board add up to {numbers.sum():.3g}, so they are no "
                "probabilities. To play the highest, pass answers='scores' (--answers scores). To "
                "draw a move in proportion to them, pass answers='probabilities' "
                "(--answers probabilities)."
            )


def _check_option(name: str, value: Any, allowed: tuple[str | int, ...]) -> None:
    """Raise a ValueError unless the value is None or one of those allowed."""
    is_allowed = isinstance(value, str | int) and value in allowed
    if value is not None and not is_allowed:
        raise ValueError(f"{name} must be one of {allowed}, not {value!r:.80}.")
