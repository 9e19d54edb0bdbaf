"""Exact matches among many players at once."""

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Floats, Rules, X
from ttt_data.system.progress import progress


def round_robin(tables: list[Floats], rules: Rules) -> Floats:
    """The share of the points that each row takes from each column, over both seats.

    Each player is given as its chances in every position: (positions, cells).
    """
    graph, steps = position_graph(rules), []
    for mover, positions in graph.batches(backward=True):
        rows, cells = np.nonzero(graph.children[positions] >= 0)
        parents, firsts = positions[rows], np.flatnonzero(np.diff(rows, prepend=-1))
        chances = np.column_stack([table[parents, cells] for table in tables])  # (moves, players)
        steps.append((mover, positions, graph.children[parents, cells], firsts, chances))
    as_x = np.zeros((len(tables), len(tables)))
    points = np.repeat((graph.winners[:, None] + 1) / 2, len(tables), axis=1)  # X's, by opponent
    for player in progress(range(len(tables)), "Round robin"):
        for mover, positions, children, firsts, chances in steps:
            # Each side adds up its own points, so that failing earns it none.
            if mover == X:
                points[positions] = np.add.reduceat(chances[:, [player]] * points[children], firsts)
            else:
                points[positions] = 1 - np.add.reduceat(chances * (1 - points[children]), firsts)
        as_x[player] = points[0]
    return (as_x + 1 - as_x.T) / 2
