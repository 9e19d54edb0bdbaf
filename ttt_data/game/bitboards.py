"""The same rules for one position at a time, which is what a recursive search needs.

A side's marks are one number, with a bit for each cell.
"""

import numpy as np

from ttt_data.game.rules import Boards, Rules, movers


class BitRules:
    def __init__(self, rules: Rules) -> None:
        lines = [sum(1 << cell for cell in line) for line in rules.lines.tolist()]
        self.lines = [[line for line in lines if line >> cell & 1] for cell in range(rules.cells)]
        self._result = -1 if rules.misere else 1
        self._columns = rules.columns
        self._floor = sum(1 << int(cell) for cell in np.flatnonzero(rules.legal(rules.empty())))

    def legal(self, taken: int) -> int:
        """Without gravity, every cell counts as the floor."""
        return (self._floor | taken >> self._columns) & ~taken

    def result(self, marks: int, last: int) -> int:
        """For the side that just played `last`: 1 if that won, -1 if it lost, else 0."""
        for line in self.lines[last]:
            if marks & line == line:
                return self._result
        return 0


def bit_sets(boards: Boards) -> list[tuple[int, int]]:
    """For each board, the marks of the one to move, and of the other."""
    bits = np.uint64(1) << np.arange(boards.shape[1], dtype=np.uint64)
    own = boards * movers(boards)[:, None]
    return list(zip(((own > 0) @ bits).tolist(), ((own < 0) @ bits).tolist(), strict=True))
