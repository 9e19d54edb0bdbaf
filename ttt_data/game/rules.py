"""The rules of the game: X and O take turns on a grid until one of them has a full line.

A board is one row of int8 with an entry for each cell, row by row: +1 for X, -1 for O and 0 for
empty. Everything here works on a batch of boards, of shape (boards, cells). X always begins.

A move is the index of a cell. A ply is one side's turn, so a board at ply 3 holds three marks.
The mover is the side whose turn it is.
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
Scalar = TypeVar("Scalar", bound=np.generic)
CellOrCells = TypeVar("CellOrCells", int, Integers)

X = 1
O = -1
EMPTY = 0
SEAT_NAMES = {X: "X", O: "O"}

MAX_SIDE_CELLS = 8
NAMED_BOARDS = {"connect-four": "6x7x4-gravity"}


@dataclass(frozen=True)
class Rules:
    """A board of `rows` x `columns` on which `line` marks in a row end the game."""

    rows: int = 3
    columns: int = 3
    line: int = 3
    misere: bool = False  # whoever makes a line loses
    gravity: bool = False  # a mark falls down its column, towards the last row

    def __post_init__(self) -> None:
        if type(self) is not Rules:  # files, tables, searches and the page know rules by name
            raise ValueError(
                f"{type(self).__name__} would be taken for plain {self}. "
                "Add the variant to Rules itself, as misere and gravity are."
            )
        if not (2 <= self.rows <= MAX_SIDE_CELLS and 2 <= self.columns <= MAX_SIDE_CELLS):
            raise ValueError(f"Board {self}: rows and columns must be from 2 to {MAX_SIDE_CELLS}.")
        longest = max(self.rows, self.columns)
        if not 2 <= self.line <= longest:
            raise ValueError(f"Board {self}: the winning line must be from 2 to {longest} long.")

    @property
    def cells(self) -> int:
        """The number of cells on the board."""
        return self.rows * self.columns

    def empty(self, count: int = 1) -> Boards:
        """Return `count` empty boards."""
        return np.zeros((count, self.cells), dtype=np.int8)

    # Which moves are legal.

    def legal(self, boards: Boards) -> Flags:
        """Return where the next mark may go on unfinished boards: (boards, cells)."""
        legal: Flags = boards == EMPTY
        if self.gravity:  # above the bottom row, a mark must rest on another
            has_mark_below = boards[:, self.columns :] != EMPTY
            legal[:, : -self.columns] &= has_mark_below
        return legal

    def possible_last_moves(self, boards: Boards) -> Flags:
        """Return the marks that nothing rests on, and so may have been the last move."""
        marks: Flags = boards != EMPTY
        if self.gravity:
            is_empty_above = boards[:, : -self.columns] == EMPTY
            marks[:, self.columns :] &= is_empty_above
        return marks

    def play(self, boards: Boards, moves: ArrayLike) -> Boards:
        """Return the boards after one move on each. An illegal move raises a ValueError."""
        cells = np.broadcast_to(moves, len(boards))
        are_integers = cells.dtype.kind in "iu"
        if not are_integers or (cells < 0).any() or (cells >= self.cells).any():
            raise ValueError(f"A move is a cell from 0 to {self.cells - 1}, not {moves!r}.")
        if self.finished(boards).any():
            raise ValueError("The game is over, so no move can follow.")

        is_legal = self.legal(boards)[np.arange(len(boards)), cells]
        if not is_legal.all():
            game = np.flatnonzero(~is_legal)[0]
            cell = cells[game]
            fault = "has nothing under it" if boards[game, cell] == EMPTY else "is taken"
            raise ValueError(f"Square {cell + 1} (cell {cell}) {fault}.")
        return place(boards, cells)

    def advance(self, boards: Boards, moves: Integers, ply: int) -> tuple[NDArray[np.int8], Flags]:
        """Make legal moves in place at this ply. Return the winners, and which games are over.

        Unlike `play`, it checks nothing, which makes it fast. Move -1 forfeits the game.
        """
        mover = mover_at(ply)
        moving = np.flatnonzero(moves >= 0)
        boards[moving, moves[moving]] = mover
        n_marks = ply + 1

        if n_marks < self.shortest_game:  # too early for a line, so save the search for one
            winners = np.zeros(len(boards), dtype=np.int8)
        else:
            winners = self.winners(boards)
        winners[moves < 0] = -mover

        is_full = n_marks == self.cells
        return winners, (winners != 0) | is_full

    # Who has won.

    def winners(self, boards: Boards) -> NDArray[np.int8]:
        """Return who has won each board: X, O, or 0 where nobody has a line."""
        x_has_line, o_has_line = self.has_line(boards)
        line_owners = x_has_line.astype(np.int8) - o_has_line.astype(np.int8)
        return -line_owners if self.misere else line_owners

    def finished(self, boards: Boards) -> Flags:
        """Return whether each game is over, because it is won or its board is full."""
        _, finished = self.winners_and_finished(boards)
        return finished

    def winners_and_finished(self, boards: Boards) -> tuple[NDArray[np.int8], Flags]:
        """Return both `winners` and `finished`, looking at the lines only once."""
        winners = self.winners(boards)
        is_full = boards.all(axis=1)
        return winners, (winners != 0) | is_full

    @property
    def shortest_game(self) -> int:
        """The fewest moves after which a game can be won."""
        return 2 * self.line - 1

    # The lines.

    @cached_property
    def lines(self) -> Integers:
        """The cells of every line: (lines, cells in a line)."""
        directions = [(0, 1), (1, 0), (1, 1), (1, -1)]  # across, down, and the two diagonals
        steps = np.arange(self.line)
        lines = []
        for row_step, column_step in directions:
            for first_row, first_column in product(range(self.rows), range(self.columns)):
                rows = first_row + row_step * steps
                columns = first_column + column_step * steps
                if rows[-1] < self.rows and 0 <= columns[-1] < self.columns:
                    lines.append(rows * self.columns + columns)
        return np.array(lines)

    @cached_property
    def _line_masks(self) -> NDArray[np.float32]:
        """1 where a cell is on a line, else 0: (lines, cells)."""
        # In floats, because only they get NumPy's fast matrix product.
        masks = np.zeros((len(self.lines), self.cells), dtype=np.float32)
        np.put_along_axis(masks, self.lines, 1, axis=1)
        return masks

    def line_sums(self, boards: Boards) -> NDArray[np.float32]:
        """Return the number of X's marks minus O's on each line: (lines, boards)."""
        return self._line_masks @ boards.T.astype(np.float32)

    def has_line(self, boards: Boards) -> tuple[Flags, Flags]:
        """Return whether X has a full line on each board, and whether O has."""
        sums = self.line_sums(boards)
        return sums.max(axis=0) == self.line, sums.min(axis=0) == -self.line

    def open_lines(self, boards: Boards, *gaps: int) -> list[NDArray[np.float32]]:
        """Count the lines through each empty cell that one side could fill with `gap` more marks.

        A gap is 1 or 2. For each gap in turn, the result has the mover's counts and then the
        opponent's, each of shape (boards, cells).
        """
        sums = self.line_sums(from_movers_side(boards)).T  # (boards, lines)
        is_empty = boards == EMPTY
        counts = []
        for gap in gaps:
            # On a line with an empty cell, the sum reaches n_marks only if the marks are all alike.
            n_marks = self.line - gap
            for wanted_sum in (n_marks, -n_marks):
                is_open = sums == wanted_sum
                counts.append((is_open.astype(np.float32) @ self._line_masks) * is_empty)
        return counts

    def wins_and_blocks(self, boards: Boards) -> tuple[Flags, Flags]:
        """Return the legal moves that win at once, and those that stop the opponent doing so."""
        legal = self.legal(boards)
        if self.misere:  # completing a line loses, so there is no win to take or to block
            return np.zeros_like(legal), np.zeros_like(legal)
        movers_lines, opponents_lines = self.open_lines(boards, 1)
        return (movers_lines > 0) & legal, (opponents_lines > 0) & legal

    # A choice is what a player picks: a cell, or under gravity a column.

    @property
    def noun(self) -> str:
        """What a choice is called in a message."""
        return "column" if self.gravity else "square"

    @property
    def choices(self) -> int:
        """The number of choices on an empty board."""
        return self.columns if self.gravity else self.cells

    def choice_of(self, cells: CellOrCells) -> CellOrCells:
        """Return the column of each cell under gravity, and otherwise the cell itself."""
        return cells % self.choices

    def number_of(self, cell: int) -> int:
        """Return the square or column of a cell as people count it, from 1."""
        return self.choice_of(cell) + 1

    def per_cell(self, per_choice: NDArray[Scalar]) -> NDArray[Scalar]:
        """Give each cell the value of its choice: (..., choices) to (..., cells)."""
        cells_per_choice = self.cells // self.choices
        return np.tile(per_choice, cells_per_choice)

    def per_choice(self, per_cell: NDArray[Any]) -> NDArray[Any]:
        """Add up the values of each choice's cells: (boards, cells) to (boards, choices).

        For booleans, that says whether any of its cells is True.
        """
        cells_per_choice = self.cells // self.choices
        grouped = per_cell.reshape(len(per_cell), cells_per_choice, self.choices)
        return np.asarray(grouped.sum(axis=1, dtype=per_cell.dtype))

    def landing_cells(self, legal: Flags, choices: Integers) -> Integers:
        """Return the cell on which each board's choice puts its mark, or -1 if it is illegal."""
        clipped = choices.clip(0, self.choices - 1)  # safe as an index, even if out of range
        grouped = legal.reshape(len(legal), -1, self.choices)
        is_legal = grouped[np.arange(len(legal)), :, clipped]  # (boards, cells of the choice)

        rows = is_legal.argmax(axis=1)  # always 0 without gravity, where a choice has one cell
        is_playable = is_legal.any(axis=1) & (clipped == choices)
        return np.where(is_playable, rows * self.choices + clipped, -1)

    # The rules as text.

    def __str__(self) -> str:
        name = f"{self.rows}x{self.columns}x{self.line}"
        if self.misere:
            name += "-misere"
        if self.gravity:
            name += "-gravity"
        return name

    @classmethod
    def parse(cls, board: "str | Rules") -> "Rules":
        """Read rows x columns x line length and any variant, such as "3x4x3" or "3x3x3-misere"."""
        if isinstance(board, Rules):
            return board
        return cls._from_text(str(board))

    @classmethod
    @lru_cache(maxsize=100)  # so that each table of lines is made once
    def _from_text(cls, board: str) -> "Rules":
        text = board.strip().lower().replace("è", "e")
        size, *variants = NAMED_BOARDS.get(text, text).split("-")
        numbers = re.fullmatch(r"(\d{1,4})x(\d{1,4})x(\d{1,4})", size)
        if not numbers or not set(variants) <= {"misere", "gravity"}:
            raise ValueError(
                "Write a board as rows x columns x line, with -misere or -gravity for other rules, "
                f"like 3x3x3, 4x4x4-gravity or connect-four; not {board!r}."
            )
        rows, columns, line = map(int, numbers.groups())
        return cls(rows, columns, line, misere="misere" in variants, gravity="gravity" in variants)


TIC_TAC_TOE = Rules()
CONNECT_FOUR = Rules.parse("connect-four")


def mover_at(ply: int) -> int:
    """Return who moves at this ply, counted from 0."""
    return X if ply % 2 == 0 else O


def movers(boards: Boards) -> NDArray[np.int8]:
    """Return who is to move on each board: X where both have as many marks, else O."""
    x_lead = np.einsum("ij->i", boards)  # each row's sum, 0 or 1; much faster than sum(axis=1)
    return np.asarray(1 - 2 * x_lead, dtype=np.int8)


def from_movers_side(boards: Boards) -> Boards:
    """Return the boards with +1 for the mover's marks and -1 for the opponent's."""
    return boards * movers(boards)[:, None]


def place(boards: Boards, moves: Integers) -> Boards:
    """Return the boards after one move on each. The moves must be known to be legal."""
    after = boards.copy()
    after[np.arange(len(boards)), moves] = movers(boards)
    return after


def in_batches(
    function: Callable[[Boards], NDArray[Scalar]], boards: Boards, size: int = 4096
) -> NDArray[Scalar]:
    """Return `function(boards)`, computed `size` boards at a time so that it needs less memory."""
    starts = range(0, max(len(boards), 1), size)  # even no boards are one batch, to get the shape
    return np.concatenate([function(boards[start : start + size]) for start in starts])
