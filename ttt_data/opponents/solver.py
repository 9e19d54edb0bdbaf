"""The true value of every position, worked backward from the finished ones."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules, movers
from ttt_data.policy import Policy, normalise

_ILLEGAL = -100  # below any value


@lru_cache(maxsize=3)
def solve(rules: Rules) -> NDArray[np.int8]:
    """Per position: positive if X wins with best play, negative if O does, 0 for a draw.

    The size is one more than the cells left empty at the end, so a quicker win counts for more.
    """
    graph = position_graph(rules)
    plies = np.arange(len(graph.starts) - 1, dtype=np.int8).repeat(np.diff(graph.starts))
    values: NDArray[np.int8] = graph.winners * (rules.cells + 1 - plies)
    for mover, positions in graph.batches(backward=True):
        children = graph.children[positions].T
        for_mover = np.where(children >= 0, mover * values[children], _ILLEGAL)
        values[positions] = mover * for_mover.max(axis=0)
    values.flags.writeable = False
    return values


def move_values(positions: Integers, rules: Rules) -> NDArray[np.int8]:
    """What each move is worth to the one who makes it: (positions, cells)."""
    graph = position_graph(rules)
    children = graph.children[positions]
    values = movers(graph.boards[positions])[:, None] * solve(rules)[children]
    return np.where(children >= 0, values, _ILLEGAL)


def optimal_moves(positions: Integers, rules: Rules) -> Flags:
    """The moves that keep a win a win and a draw a draw: (positions, cells)."""
    values = move_values(positions, rules)
    results = np.sign(values)
    return np.asarray((results == results.max(axis=1, keepdims=True)) & (values != _ILLEGAL))


def perfect_policy(rules: Rules) -> Policy:
    """Minimax, looked up: the quickest win or slowest loss, split evenly among ties."""

    def perfect(boards: Boards) -> Floats:
        values = move_values(position_graph(rules).find(boards), rules)
        return normalise(values == values.max(axis=1, keepdims=True))

    return perfect
