"""The minimax value of every position, by retrograde analysis (as in Thompson, 1986).

A finished position is worth its result. Going backward one ply at a time, any other position is
worth as much as its best child. A position is given by its number in the position graph.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules, movers
from ttt_data.policy import Policy, normalise

ILLEGAL_MOVE_VALUE = -100  # below any real value, so that it is never the best


@lru_cache(maxsize=3)
def solve(rules: Rules) -> NDArray[np.int8]:
    """Return the value of every position for X, if both sides play their best: (positions,).

    It is positive if X wins, negative if O wins, and 0 for a draw. Its size is 1 plus the cells
    left empty at the end, so that a quicker win counts for more.
    """
    graph = position_graph(rules)

    # Start with the results of the finished positions. All others have the winner 0 for now.
    positions_per_ply = np.diff(graph.starts)
    plies = np.arange(len(positions_per_ply), dtype=np.int8).repeat(positions_per_ply)
    values: NDArray[np.int8] = graph.winners * (rules.cells + 1 - plies)

    # The mover is +1 for X and -1 for O. Multiplying by it turns X's values into its own, and back.
    for mover, positions in graph.batches(backward=True):
        children = graph.children[positions].T  # (cells, positions), with -1 for an illegal move
        values_for_mover = np.where(children >= 0, mover * values[children], ILLEGAL_MOVE_VALUE)
        values[positions] = mover * values_for_mover.max(axis=0)

    values.flags.writeable = False  # the cache gives this same array to every caller
    return values


def move_values(positions: Integers, rules: Rules) -> NDArray[np.int8]:
    """Return what each move is worth to the side that makes it: (positions, cells)."""
    graph = position_graph(rules)
    children = graph.children[positions]
    mover = movers(graph.boards[positions])[:, None]
    values_for_mover = mover * solve(rules)[children]
    return np.where(children >= 0, values_for_mover, ILLEGAL_MOVE_VALUE)


def optimal_moves(positions: Integers, rules: Rules) -> Flags:
    """Flag the moves that keep a win a win and a draw a draw: (positions, cells).

    A slow win counts as much as a quick one, and in a lost position every legal move is optimal.
    """
    values = move_values(positions, rules)
    results = np.sign(values)
    keeps_the_result = results == results.max(axis=1, keepdims=True)
    is_legal = values != ILLEGAL_MOVE_VALUE
    return np.asarray(keeps_the_result & is_legal)


def perfect_policy(rules: Rules) -> Policy:
    """Return the policy that takes the quickest win or the slowest loss, evenly among ties."""

    def policy(boards: Boards) -> Floats:
        positions = position_graph(rules).find(boards)
        values = move_values(positions, rules)
        is_best = values == values.max(axis=1, keepdims=True)
        return normalise(is_best)

    return policy
