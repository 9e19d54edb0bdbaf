"""Every position that a game can reach, and the moves between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.encoding import position_codes
from ttt_data.game.rules import Boards, Flags, Integers, Rules, mover_at
from ttt_data.game.sizes import check_can_be_listed

BATCH = 16_384  # positions handled at once, which bounds the memory that a policy needs


@dataclass(frozen=True, eq=False)
class Graph:
    """Positions are numbered by ply, from the empty board at 0."""

    rules: Rules
    boards: Boards  # (positions, cells)
    winners: NDArray[np.int8]  # (positions,)
    finished: Flags  # (positions,)
    children: NDArray[np.int32]  # (positions, cells): where each move leads, or -1 if illegal
    starts: tuple[int, ...]  # the first position of each ply, then the number of positions
    numbers: NDArray[np.int32]  # position code -> position, or -1

    def __len__(self) -> int:
        return len(self.boards)

    def unfinished(self) -> Boards:
        return self.boards[~self.finished]

    def find(self, boards: Boards) -> NDArray[np.int32]:
        """The number of each board, or -1 if no game reaches it."""
        return self.numbers[position_codes(boards)]

    def batches(self, *, backward: bool = False) -> Iterator[tuple[int, Integers]]:
        """The unfinished positions ply by ply, as (who moves there, their numbers)."""
        plies = range(len(self.starts) - 1)
        for ply in reversed(plies) if backward else plies:
            start, stop = self.starts[ply : ply + 2]
            positions = start + np.flatnonzero(~self.finished[start:stop])
            for first in range(0, len(positions), BATCH):
                yield mover_at(ply), positions[first : first + BATCH]


@lru_cache(maxsize=3)
def position_graph(rules: Rules) -> Graph:
    check_can_be_listed(rules, "has too many positions to list", "Use sampled scores.")
    numbers = np.full(3**rules.cells, -1, dtype=np.int32)
    powers = 3 ** np.arange(rules.cells, dtype=np.int32)
    codes = powers.sum(dtype=np.int32, keepdims=True)  # the empty board: every digit is 1
    plies: list[tuple[Boards, NDArray[np.int8], Flags, Integers]] = []
    starts = [0]
    while len(codes):
        mover = mover_at(len(plies))
        boards = np.stack([(codes // power % 3 - 1).astype(np.int8) for power in powers], axis=1)
        winners = rules.winners(boards)
        legal = rules.legal(boards) & (winners == 0)[:, None]
        numbers[codes] = np.arange(starts[-1], starts[-1] + len(codes))
        starts.append(starts[-1] + len(codes))

        next_codes = (codes[:, None] + mover * powers)[legal]
        codes = _distinct(next_codes, len(numbers))
        plies.append((boards, winners, legal, next_codes))

    children = np.full((starts[-1], rules.cells), -1, dtype=np.int32)
    for start, (_, _, legal, next_codes) in zip(starts, plies, strict=False):
        children[start : start + len(legal)][legal] = numbers[next_codes]
    boards = np.concatenate([boards for boards, *_ in plies])
    winners = np.concatenate([winners for _, winners, *_ in plies])
    finished = np.concatenate([~legal.any(axis=1) for _, _, legal, _ in plies])
    for shared in (boards, winners, finished, children, numbers):
        shared.flags.writeable = False
    return Graph(rules, boards, winners, finished, children, tuple(starts), numbers)


def _distinct(codes: NDArray[np.int32], possible: int) -> NDArray[np.int32]:
    """Where codes are many, marking them in a table is far faster than sorting them."""
    if len(codes) < possible // 100:
        return np.unique(codes, return_counts=True)[0]  # with counts it sorts, and does not hash
    reached = np.zeros(possible, dtype=bool)
    reached[codes] = True
    return np.flatnonzero(reached).astype(np.int32)
