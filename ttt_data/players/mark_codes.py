"""Boards with one number for each cell, in a code that the user states: "x=2,o=1,empty=0".

Agents code their marks in many ways, and legal moves do not show which. So we never guess.
"""

import re
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import Boards, from_movers_side

ASK_FOR_CODES = (
    "pass inputs='x=A,o=B,empty=C' (--inputs x=A,o=B,empty=C), with your own numbers for A, B and "
    "C, or with mover and opponent for x and o if the numbers depend on who moves"
)
_NUMBER = re.compile(r"[+-]?[0-9]{1,6}(\.[0-9]+)?")


class MarkCodes(NamedTuple):
    """The number that stands for each side's mark, and for an empty cell."""

    first: float  # for X, or for the mover
    second: float  # for O, or for the opponent
    empty: float
    is_from_movers_side: bool

    def apply(self, boards: Boards) -> NDArray[Any]:
        """Return the boards in these numbers: (boards, cells)."""
        if self.is_from_movers_side:
            boards = from_movers_side(boards)
        codes = np.array([self.second, self.empty, self.first])  # for -1, 0 and 1
        return np.asarray(codes[boards + 1])


def parse_mark_codes(inputs: Any) -> MarkCodes | None:
    """Return the codes that the option `inputs` states, or None if it is of another kind."""
    if not isinstance(inputs, str) or "=" not in inputs:
        return None

    parts = inputs.lower().replace(" ", "").split(",")
    numbers: dict[str, float] = {}
    for part in parts:
        name, _, text = part.partition("=")
        if _NUMBER.fullmatch(text):
            numbers[name] = float(text) if "." in text else int(text)

    is_from_movers_side = "mover" in numbers
    names = ("mover", "opponent", "empty") if is_from_movers_side else ("x", "o", "empty")
    if len(parts) != 3 or set(numbers) != set(names) or len(set(numbers.values())) != 3:
        raise ValueError(
            "inputs must give three different numbers: for x, o and empty, or for mover, opponent "
            f"and empty. They cannot be read from {inputs!r:.80}."
        )
    first, second, empty = (numbers[name] for name in names)
    return MarkCodes(first, second, empty, is_from_movers_side)
