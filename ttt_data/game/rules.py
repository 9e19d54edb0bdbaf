"""m,n,k games: X and O take turns on a grid, and the first full line wins.

Everything works on a batch of boards: int8 of shape (boards, cells), row by row, with +1 for X,
-1 for O and 0 for empty. X always begins.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Boards = NDArray[np.int8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Item = TypeVar("Item", bound=np.generic)

X, O, EMPTY = 1, -1, 0
SEAT_NAMES = {X: "X", O: "O"}
MAX_SIDE = 8


@dataclass(frozen=True)
class Rules:
    """A board of `rows` x `columns` on which `line` marks in a row win."""

    rows: int = 3
    columns: int = 3
    line: int = 3

    def __post_init__(self) -> None:
        if not (2 <= self.rows <= MAX_SIDE and 2 <= self.columns <= MAX_SIDE):
            raise ValueError(f"Board {self}: rows and columns must be from 2 to {MAX_SIDE}.")
        longest = max(self.rows, self.columns)
        if not 2 <= self.line <= longest:
            raise ValueError(f"Board {self}: the winning line must be from 2 to {longest} long.")

    @classmethod
    def parse(cls, board: "str | Rules") -> "Rules":
        """Read rows x columns x line length, such as "3x4x3"."""
        if isinstance(board, Rules):
            return board
        found = re.fullmatch(r"(\d{1,4})x(\d{1,4})x(\d{1,4})", str(board).strip().lower())
        if not found:
            raise ValueError(f"Write a board as rows x columns x line, like 3x3x3, not {board!r}.")
        return cls(*map(int, found.groups()))

    def __str__(self) -> str:
        return f"{self.rows}x{self.columns}x{self.line}"

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    @cached_property
    def lines(self) -> Integers:
        """The cells of every winning line: (lines, line)."""
        steps = np.arange(self.line)
        directions = [(0, 1), (1, 0), (1, 1), (1, -1)]
        lines = []
        for (down, across), row, column in product(
            directions, range(self.rows), range(self.columns)
        ):
            rows, columns = row + down * steps, column + across * steps
            if rows[-1] < self.rows and 0 <= columns[-1] < self.columns:
                lines.append(rows * self.columns + columns)
        return np.array(lines)

    @cached_property
    def _line_masks(self) -> NDArray[np.float32]:
        return np.asarray(np.eye(self.cells, dtype=np.float32)[self.lines].sum(axis=1))

    def line_sums(self, boards: Boards) -> NDArray[np.float32]:
        """X's marks minus O's on each line: (lines, boards)."""
        # In floats, because only they get NumPy's fast matrix product.
        return self._line_masks @ boards.T.astype(np.float32)

    def empty(self, count: int = 1) -> Boards:
        return np.zeros((count, self.cells), dtype=np.int8)

    def winners(self, boards: Boards) -> NDArray[np.int8]:
        """X, O, or 0 where nobody has a line."""
        sums = self.line_sums(boards)
        x_won: Flags = sums.max(axis=0) == self.line
        o_won: Flags = sums.min(axis=0) == -self.line
        return x_won.astype(np.int8) - o_won.astype(np.int8)

    def finished(self, boards: Boards) -> Flags:
        return np.asarray((self.winners(boards) != 0) | boards.all(axis=1))

    def play(self, boards: Boards, moves: ArrayLike) -> Boards:
        """The boards after one move each. Refuses an illegal move."""
        cells = np.broadcast_to(moves, len(boards))
        if cells.dtype.kind not in "iu" or ((cells < 0) | (cells >= self.cells)).any():
            raise ValueError(f"A move is a cell from 0 to {self.cells - 1}, not {moves!r}.")
        if self.finished(boards).any():
            raise ValueError("The game is over, so no move can follow.")
        taken = cells[boards[np.arange(len(boards)), cells] != EMPTY]
        if len(taken):
            raise ValueError(f"Square {taken[0] + 1} (cell {taken[0]}) is taken.")
        return place(boards, cells)


TIC_TAC_TOE = Rules()


def movers(boards: Boards) -> NDArray[np.int8]:
    """Who is to move: X where the counts are equal, else O."""
    return np.asarray(1 - 2 * np.einsum("ij->i", boards), dtype=np.int8)


def place(boards: Boards, moves: Integers) -> Boards:
    """The boards after moves that are known to be legal."""
    after = boards.copy()
    after[np.arange(len(boards)), moves] = movers(boards)
    return after


def in_batches(
    function: Callable[[Boards], NDArray[Item]], boards: Boards, size: int = 4096
) -> NDArray[Item]:
    """`function(boards)`, a slice at a time, so that its working memory stays small."""
    starts = range(0, max(len(boards), 1), size)
    return np.concatenate([function(boards[start : start + size]) for start in starts])
