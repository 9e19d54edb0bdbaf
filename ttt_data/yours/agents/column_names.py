"""What the names of a fitted model's columns say about its inputs."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from ttt_data.game.encoding import Inputs
from ttt_data.game.rules import Boards, Rules
from ttt_data.game.text import MARKS

_MARKS = MARKS | {"1": 1, "-1": -1, "2": -1, "0": 0, " ": 0, "empty": 0, "none": 0, "nan": 0}
_MARK_LAST = re.compile(r"(?P<cell>.+?)[_=](?P<mark>-?[012]|[a-z]+|[-._ ]?)(?:\.0)?")  # c0_O
_MARK_FIRST = re.compile(r"(?P<mark>[xo])_?(?P<cell>\d+)")  # O_0


def flags_by_name(names: list[str], rules: Rules) -> tuple[Callable[[Boards], Inputs], bool] | None:
    """If each column says that one cell has one mark, as those of pd.get_dummies do: the inputs.

    Also whether the names settle it. If not, the cells are taken as they come, and 1 for X.
    """
    for pattern in (_MARK_LAST, _MARK_FIRST):
        found = [pattern.fullmatch(name.lower()) for name in names]
        parts = [
            (each["cell"], _MARKS[each["mark"]])
            for each in found
            if each and each["mark"] in _MARKS
        ]
        places = list(dict.fromkeys(place for place, _ in parts))
        if len(parts) == len(names) and len(places) == rules.cells:
            ordered = in_numbered_order(places)
            cells = [(ordered or places).index(place) for place, _ in parts]
            marks = np.array([mark for _, mark in parts])
            is_in_numbers = any(each and each["mark"] == "2" for each in found)  # is 1 really X?
            return partial(_flags, cells, marks), bool(ordered) and not is_in_numbers
    return None


def _flags(cells: list[int], marks: Boards, boards: Boards) -> Inputs:
    return np.asarray(boards[:, cells] == marks, dtype=np.float32)


def in_numbered_order(names: list[str]) -> list[str] | None:
    """Names that differ only in their numbers, such as c0, c1 or r0c0, r0c1, sorted by those."""
    if len({re.sub(r"\d+", "#", name.lower()) for name in names}) > 1:
        return None
    return sorted(names, key=lambda name: [int(number) for number in re.findall(r"\d+", name)])
