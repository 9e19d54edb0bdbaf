"""Work out a fitted model's inputs from the names of the columns that it was fitted on."""

import re
from dataclasses import dataclass

import numpy as np

from ttt_data.game.encoding import Inputs
from ttt_data.game.rules import EMPTY, Boards, Integers, O, Rules, X
from ttt_data.game.text import MARKS

# The ways in which a column's name, in lower case, may spell a mark.
_MARK_SPELLINGS = {
    **MARKS,
    "1": X,
    "-1": O,
    "2": O,
    "0": EMPTY,
    " ": EMPTY,
    "empty": EMPTY,
    "none": EMPTY,
    "nan": EMPTY,
}
_MARK_LAST = re.compile(r"(?P<cell>.+?)[_=](?P<mark>-?[012]|[a-z]+|[-._ ]?)(?:\.0)?")  # c0_O
_MARK_FIRST = re.compile(r"(?P<mark>[xo])_?(?P<cell>\d+)")  # O_0


@dataclass(frozen=True, eq=False)
class DummyColumns:
    """Columns that each say whether one cell has one mark, as those of `pd.get_dummies` do."""

    cells: list[int]  # the cell of each column
    marks: Integers  # the mark of each column
    is_certain: bool  # if not, we guessed: that the cells come in order, or that 1 is X

    def encode(self, boards: Boards) -> Inputs:
        """Return the values of the columns, shape (boards, columns)."""
        return np.asarray(boards[:, self.cells] == self.marks, dtype=np.float32)


def parse_dummy_columns(names: list[str], rules: Rules) -> DummyColumns | None:
    """Read names such as c0_X or O_0, or return None if they are not all of one such form."""
    for pattern in (_MARK_LAST, _MARK_FIRST):
        columns = _parse_with(pattern, names, rules)
        if columns is not None:
            return columns
    return None


def _parse_with(pattern: re.Pattern[str], names: list[str], rules: Rules) -> DummyColumns | None:
    """Return the columns if the pattern fits every name, and together they cover the board."""
    cell_names = []
    mark_names = []
    for name in names:
        match = pattern.fullmatch(name.lower())
        if match is None or match["mark"] not in _MARK_SPELLINGS:
            return None
        cell_names.append(match["cell"])
        mark_names.append(match["mark"])

    distinct_cells = list(dict.fromkeys(cell_names))
    if len(distinct_cells) != rules.cells:
        return None

    sorted_cells = sort_by_numbers(distinct_cells)
    cell_order = sorted_cells or distinct_cells
    cells = [cell_order.index(name) for name in cell_names]
    marks = np.array([_MARK_SPELLINGS[name] for name in mark_names])

    # Where the marks are 1 and 2, nothing says which of them is X.
    is_certain = sorted_cells is not None and "2" not in mark_names
    return DummyColumns(cells, marks, is_certain)


def sort_by_numbers(names: list[str]) -> list[str] | None:
    """Sort names such as c0, c1 or r0c0, r0c1 by their numbers; None if they differ in more."""
    without_numbers = {re.sub(r"\d+", "#", name.lower()) for name in names}
    if len(without_numbers) > 1:
        return None
    return sorted(names, key=numbers_in)


def numbers_in(name: str) -> list[int]:
    """Return the numbers in a name: [0, 12] for "r0c12"."""
    return [int(digits) for digits in re.findall(r"\d+", name)]
