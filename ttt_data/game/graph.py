"""List every position that a game can reach, and the moves between them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.encoding import boards_of_codes, position_codes
from ttt_data.game.rules import Boards, Flags, Integers, Rules, mover_at
from ttt_data.game.sizes import check_can_be_listed

POSITIONS_PER_BATCH = 16_384  # bounds the memory that a policy needs


@dataclass(frozen=True, eq=False)
class Graph:
    """All the positions of a game, numbered ply by ply from the empty board at 0."""

    rules: Rules
    boards: Boards  # (positions, cells)
    winners: NDArray[np.int8]  # (positions,)
    finished: Flags  # (positions,)
    children: NDArray[np.int32]  # (positions, cells): where each move leads, or -1 if illegal
    starts: tuple[int, ...]  # the first position of each ply, then the number of positions
    numbers: NDArray[np.int32]  # for each position code, its position, or -1

    def __len__(self) -> int:
        return len(self.boards)

    def unfinished(self) -> Boards:
        """Return the boards on which there is still a move to make."""
        return self.boards[~self.finished]

    def unfinished_at(self, ply: int) -> Integers:
        """Return the numbers of the unfinished positions of one ply."""
        start = self.starts[ply]
        stop = self.starts[ply + 1]
        return start + np.flatnonzero(~self.finished[start:stop])

    def find(self, boards: Boards) -> NDArray[np.int32]:
        """Return the number of each board, or -1 if no game reaches it."""
        return self.numbers[position_codes(boards)]

    def batches(self, *, backward: bool = False) -> Iterator[tuple[int, Integers]]:
        """Yield the unfinished positions ply by ply, as (who moves there, their numbers)."""
        plies = list(range(len(self.starts) - 1))
        if backward:
            plies.reverse()
        for ply in plies:
            positions = self.unfinished_at(ply)
            for first in range(0, len(positions), POSITIONS_PER_BATCH):
                yield mover_at(ply), positions[first : first + POSITIONS_PER_BATCH]


@dataclass(frozen=True)
class _Ply:
    """The positions that hold the same number of marks."""

    boards: Boards  # (positions, cells)
    winners: NDArray[np.int8]  # (positions,)
    legal: Flags  # (positions, cells), with no move on a finished board
    child_codes: NDArray[np.int32]  # for each legal move, the code of the position after it


@lru_cache(maxsize=3)
def position_graph(rules: Rules) -> Graph:
    """Return the graph of all positions, found by breadth-first search from the empty board."""
    check_can_be_listed(rules, "has too many positions to list", "Use sampled scores.")
    n_codes = 3**rules.cells
    numbers = np.full(n_codes, -1, dtype=np.int32)
    plies: list[_Ply] = []
    starts = [0]

    codes = position_codes(rules.empty()).astype(np.int32)
    while len(codes) > 0:
        start = starts[-1]
        stop = start + len(codes)
        numbers[codes] = np.arange(start, stop)
        starts.append(stop)

        ply = _expand(codes, mover_at(len(plies)), rules)
        plies.append(ply)
        codes = _distinct(ply.child_codes, n_codes)

    # Only now does every child have its number.
    children = np.full((starts[-1], rules.cells), -1, dtype=np.int32)
    for start, ply in zip(starts[:-1], plies, strict=True):
        children_of_ply = children[start : start + len(ply.boards)]
        children_of_ply[ply.legal] = numbers[ply.child_codes]

    boards = np.concatenate([ply.boards for ply in plies])
    winners = np.concatenate([ply.winners for ply in plies])
    finished = np.concatenate([~ply.legal.any(axis=1) for ply in plies])
    for array in (boards, winners, finished, children, numbers):
        array.flags.writeable = False  # the graph is cached, so all callers share it
    return Graph(rules, boards, winners, finished, children, tuple(starts), numbers)


def _expand(codes: NDArray[np.int32], mover: int, rules: Rules) -> _Ply:
    """Turn position codes back into boards, and find where each of their moves leads."""
    boards = boards_of_codes(codes, rules.cells)
    winners = rules.winners(boards)
    is_won = winners != 0
    legal = rules.legal(boards) & ~is_won[:, None]

    # A move changes one digit of the code: up by 1 for X, and down by 1 for O.
    powers = 3 ** np.arange(rules.cells, dtype=np.int32)
    codes_after_moves = codes[:, None] + mover * powers
    return _Ply(boards, winners, legal, child_codes=codes_after_moves[legal])


def _distinct(codes: NDArray[np.int32], n_possible: int) -> NDArray[np.int32]:
    """Return each code once, in rising order. Marking them is far faster than sorting them."""
    is_reached = np.zeros(n_possible, dtype=bool)
    is_reached[codes] = True
    return np.flatnonzero(is_reached).astype(np.int32)
