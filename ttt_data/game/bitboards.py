"""The rules for one position at a time, which is what a recursive search needs.

A set of cells, such as one side's marks, is a bitboard: an integer whose bit n is 1 if cell n is
in the set. For a single position, that is far faster than a NumPy array.
"""

from collections.abc import Iterable

import numpy as np

from ttt_data.game.rules import Boards, Rules, from_movers_side


class BitRules:
    """The same rules as a `Rules`, for bitboards. `lines[cell]` lists the lines through a cell."""

    def __init__(self, rules: Rules) -> None:
        self.lines: list[list[int]] = [[] for _ in range(rules.cells)]
        for line in rules.lines.tolist():
            for cell in line:
                self.lines[cell].append(_bitboard(line))

        self._result_of_a_line = -1 if rules.misere else 1
        self._columns = rules.columns
        # The cells that need no mark under them: the bottom row under gravity, and otherwise all.
        first_moves = np.flatnonzero(rules.legal(rules.empty()))
        self._floor = _bitboard(first_moves.tolist())

    def legal(self, taken: int) -> int:
        """Return the legal moves as a bitboard, given the cells that either side has taken."""
        above_a_mark = taken >> self._columns
        return (self._floor | above_a_mark) & ~taken

    def result(self, marks: int, last: int) -> int:
        """Return 1 if the side with these marks won by playing cell `last`, -1 if it lost, or 0."""
        for line in self.lines[last]:
            if (marks & line) == line:
                return self._result_of_a_line
        return 0


def to_bitboards(boards: Boards) -> list[tuple[int, int]]:
    """Return two bitboards for each board: the mover's marks, and the opponent's."""
    bit_of_cell = np.uint64(1) << np.arange(boards.shape[1], dtype=np.uint64)
    marks = from_movers_side(boards)
    movers_marks = (marks > 0) @ bit_of_cell
    opponents_marks = (marks < 0) @ bit_of_cell
    return list(zip(movers_marks.tolist(), opponents_marks.tolist(), strict=True))


def _bitboard(cells: Iterable[int]) -> int:
    return sum(1 << cell for cell in cells)
