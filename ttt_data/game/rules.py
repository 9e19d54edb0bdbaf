"""The rules, and their one owner: X and O take turns on a grid until one has a full line.

Everything works on a batch of boards: int8 of shape (boards, cells), row by row, with +1 for X,
-1 for O and 0 for empty. X always begins.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Boards = NDArray[np.int8]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Integers = NDArray[np.integer[Any]]
Item = TypeVar("Item", bound=np.generic)
Cells = TypeVar("Cells", int, Integers)

X, O, EMPTY = 1, -1, 0
SEAT_NAMES = {X: "X", O: "O"}
MAX_SIDE = 8
NICKNAMES = {"connect-four": "6x7x4-gravity"}


@dataclass(frozen=True)
class Rules:
    """A board of `rows` x `columns` on which `line` marks in a row end the game."""

    rows: int = 3
    columns: int = 3
    line: int = 3
    misere: bool = False  # a line loses
    gravity: bool = False  # a mark falls to the lowest free row, the last as written

    def __post_init__(self) -> None:
        if type(self) is not Rules:  # files, tables, searches and the page know rules by name
            raise ValueError(
                f"{type(self).__name__} would be taken for plain {self}. "
                "Add the variant to Rules itself, as misere and gravity are."
            )
        if not (2 <= self.rows <= MAX_SIDE and 2 <= self.columns <= MAX_SIDE):
            raise ValueError(f"Board {self}: rows and columns must be from 2 to {MAX_SIDE}.")
        longest = max(self.rows, self.columns)
        if not 2 <= self.line <= longest:
            raise ValueError(f"Board {self}: the winning line must be from 2 to {longest} long.")

    @classmethod
    def parse(cls, board: "str | Rules") -> "Rules":
        """Read rows x columns x line length and any variant, such as "3x4x3" or "3x3x3-misere"."""
        return board if isinstance(board, Rules) else cls._from_text(str(board))

    @classmethod
    @lru_cache(maxsize=100)  # so that each table of lines is made once
    def _from_text(cls, board: str) -> "Rules":
        text = board.strip().lower().replace("è", "e")
        size, *variants = NICKNAMES.get(text, text).split("-")
        found = re.fullmatch(r"(\d{1,4})x(\d{1,4})x(\d{1,4})", size)
        if not found or not set(variants) <= {"misere", "gravity"}:
            raise ValueError(
                "Write a board as rows x columns x line, with -misere or -gravity for other rules, "
                f"like 3x3x3, 4x4x4-gravity or connect-four; not {board!r}."
            )
        rows, columns, line = map(int, found.groups())
        return cls(rows, columns, line, "misere" in variants, "gravity" in variants)

    def __str__(self) -> str:
        variants = "-misere" * self.misere + "-gravity" * self.gravity
        return f"{self.rows}x{self.columns}x{self.line}{variants}"

    @property
    def cells(self) -> int:
        return self.rows * self.columns

    def empty(self, count: int = 1) -> Boards:
        return np.zeros((count, self.cells), dtype=np.int8)

    # Which moves are legal.

    def legal(self, boards: Boards) -> Flags:
        """Where the next mark may go on unfinished boards: (boards, cells)."""
        legal: Flags = boards == EMPTY
        if self.gravity:  # only on the floor, or on another mark
            legal[:, : -self.columns] &= boards[:, self.columns :] != EMPTY
        return legal

    def uncovered(self, boards: Boards) -> Flags:
        """The marks that may have been the last move."""
        marks: Flags = boards != EMPTY
        if self.gravity:
            marks[:, self.columns :] &= boards[:, : -self.columns] == EMPTY
        return marks

    def play(self, boards: Boards, moves: ArrayLike) -> Boards:
        """The boards after one move each. Refuses an illegal move."""
        cells, rows = np.broadcast_to(moves, len(boards)), np.arange(len(boards))
        if cells.dtype.kind not in "iu" or ((cells < 0) | (cells >= self.cells)).any():
            raise ValueError(f"A move is a cell from 0 to {self.cells - 1}, not {moves!r}.")
        if self.finished(boards).any():
            raise ValueError("The game is over, so no move can follow.")
        for row in rows[~self.legal(boards)[rows, cells]]:
            fault = "is taken" if boards[row, cells[row]] else "has nothing under it"
            raise ValueError(f"Square {cells[row] + 1} (cell {cells[row]}) {fault}.")
        return place(boards, cells)

    def advance(self, boards: Boards, moves: Integers, ply: int) -> tuple[NDArray[np.int8], Flags]:
        """Make legal moves in place, on boards with `ply` marks. Move -1 forfeits the game.

        Gives the winners, and which games are over.
        """
        rows = np.flatnonzero(moves >= 0)
        boards[rows, moves[rows]] = mover_at(ply)
        is_early = ply + 1 < self.shortest_game
        winners = np.zeros(len(boards), np.int8) if is_early else self.winners(boards)
        winners[moves < 0] = -mover_at(ply)
        return winners, (winners != 0) | (ply + 1 == self.cells)

    def unfold(self, moves: Integers) -> Boards:
        """Games, as rows of cells padded with -1, as their boards: (games, plies + 1, cells)."""
        boards = np.zeros((len(moves), moves.shape[1] + 1, self.cells), dtype=np.int8)
        for ply, cells in enumerate(moves.T):
            rows = np.flatnonzero(cells >= 0)
            boards[:, ply + 1] = boards[:, ply]
            boards[rows, ply + 1, cells[rows]] = mover_at(ply)
        return boards

    # Who has won.

    def winners(self, boards: Boards) -> NDArray[np.int8]:
        """X, O, or 0 where nobody has a line."""
        x_line, o_line = self.has_line(boards)
        owners = x_line.astype(np.int8) - o_line.astype(np.int8)
        return -owners if self.misere else owners

    def finished(self, boards: Boards) -> Flags:
        return np.asarray((self.winners(boards) != 0) | boards.all(axis=1))

    @property
    def shortest_game(self) -> int:
        return 2 * self.line - 1

    # The lines.

    @cached_property
    def lines(self) -> Integers:
        """The cells of every line: (lines, line)."""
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

    def has_line(self, boards: Boards) -> tuple[Flags, Flags]:
        """Whether X has a full line, and whether O has."""
        sums = self.line_sums(boards)
        return sums.max(axis=0) == self.line, sums.min(axis=0) == -self.line

    def open_lines(self, boards: Boards, *gaps: int) -> list[NDArray[np.float32]]:
        """For each gap of 1 or 2, the lines through each empty cell that lack only so many marks.

        Gives the mover's counts and then the opponent's, for each gap in turn: (boards, cells).
        """
        sums, is_empty = self.line_sums(boards * movers(boards)[:, None]).T, boards == EMPTY
        # With an empty cell on it, a line has such a sum only if the other side has no mark there.
        return [
            (sums == side * (self.line - gap)).astype(np.float32) @ self._line_masks * is_empty
            for gap in gaps
            for side in (1, -1)
        ]

    def wins_and_blocks(self, boards: Boards) -> tuple[Flags, Flags]:
        """The legal moves that win at once, and those that stop the opponent from doing so."""
        counts = self.legal(boards) & (not self.misere)
        own, theirs = self.open_lines(boards, 1)
        return (own > 0) & counts, (theirs > 0) & counts

    # A choice is a cell, or under gravity a column. Its number, which people use, counts from 1.

    @property
    def noun(self) -> str:
        return "column" if self.gravity else "square"

    @property
    def choices(self) -> int:
        return self.columns if self.gravity else self.cells

    def choice_of(self, cells: Cells) -> Cells:
        return cells % self.choices

    def number_of(self, cell: int) -> int:
        return self.choice_of(cell) + 1

    def per_cell(self, per_choice: NDArray[Item]) -> NDArray[Item]:
        """Give each cell the value of its choice, along the last axis."""
        return np.tile(per_choice, self.cells // self.choices)

    def per_choice(self, per_cell: NDArray[Any]) -> NDArray[Any]:
        """Add up the cells of each choice: (boards, choices)."""
        shape = len(per_cell), self.cells // self.choices, self.choices
        return np.asarray(per_cell.reshape(shape).sum(axis=1, dtype=per_cell.dtype))

    def landing(self, legal: Flags, choices: Integers) -> Integers:
        """The cell that each choice means, given its board's legal moves; -1 if it has no room."""
        rows, tops = np.arange(len(legal)), choices.clip(0, self.choices - 1)
        is_open = legal.reshape(len(legal), -1, self.choices)[rows, :, tops]
        fits = is_open.any(axis=1) & (tops == choices)
        return np.where(fits, is_open.argmax(axis=1) * self.choices + tops, -1)


TIC_TAC_TOE = Rules()
CONNECT_FOUR = Rules.parse("connect-four")


def mover_at(ply: int) -> int:
    return O if ply % 2 else X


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
