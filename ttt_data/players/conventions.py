"""An agent's convention: the form in which it takes a board, and what its answers mean."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.encoding import ENCODINGS, encode
from ttt_data.game.rules import Boards, Floats, Rules, from_movers_side
from ttt_data.game.text import board_texts

InputFormat = str | Callable[[Boards], Any]

INPUT_FORMATS = ("text", "grid", "kaggle", *ENCODINGS)
INPUTS_HELP = (
    f"How an agent takes a board: {', '.join(INPUT_FORMATS)}, or its own numbers, as in "
    "x=2,o=1,empty=0."
)
ANSWERS = ("probabilities", "scores", "outcome")
MAX_SUM_OF_PROBABILITIES = 1.05  # a little over 1, since people round them

ASK_FOR_CODES = (
    "pass inputs='x=A,o=B,empty=C' (--inputs x=A,o=B,empty=C), with your own numbers for A, B and "
    "C, or with mover and opponent for x and o if the numbers depend on who moves"
)
_NUMBER = re.compile(r"[+-]?[0-9]{1,6}(\.[0-9]+)?")


class UnclearAnswers(ValueError):
    """An agent's numbers can be read in two ways, and only its author knows which is meant."""


@dataclass(frozen=True)
class Convention:
    """The three options of `as_player` that say how an agent works. None means "not given"."""

    inputs: InputFormat | None = None
    count_from: int | None = None
    answers: str | None = None

    def __post_init__(self) -> None:
        if not (callable(self.inputs) or self.mark_codes):
            _check_option("inputs", self.inputs, allowed=INPUT_FORMATS)
        _check_option("count_from", self.count_from, allowed=(0, 1))
        _check_option("answers", self.answers, allowed=ANSWERS)

    @property
    def mark_codes(self) -> dict[str, float] | None:
        """The agent's own number for each mark, if `inputs` states them."""
        if isinstance(self.inputs, str) and "=" in self.inputs:
            return _parse_mark_codes(self.inputs)
        return None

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
        if codes := self.mark_codes:
            return _in_mark_codes(boards, codes)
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


def _parse_mark_codes(inputs: str) -> dict[str, float]:
    """Return the numbers that text such as "x=2,o=1,empty=0" gives to the marks, by their names.

    Agents code their marks in many ways, and legal moves do not show which. So we never guess.
    """
    parts = inputs.lower().replace(" ", "").split(",")
    codes: dict[str, float] = {}
    for part in parts:
        name, _, text = part.partition("=")
        if _NUMBER.fullmatch(text):
            codes[name] = float(text) if "." in text else int(text)

    has_all_names = codes.keys() in ({"x", "o", "empty"}, {"mover", "opponent", "empty"})
    if len(parts) != 3 or not has_all_names or len(set(codes.values())) != 3:
        raise ValueError(
            "inputs must give three different numbers: for x, o and empty, or for mover, opponent "
            f"and empty. They cannot be read from {inputs!r:.80}."
        )
    return codes


def _in_mark_codes(boards: Boards, codes: dict[str, float]) -> NDArray[Any]:
    """Return the boards in these numbers: (boards, cells)."""
    names = ("o", "empty", "x")  # of -1, 0 and 1
    if "mover" in codes:
        names = ("opponent", "empty", "mover")
        boards = from_movers_side(boards)
    numbers = np.array([codes[name] for name in names])
    return numbers[boards + 1]
