"""Exact scores of tables of moves in which an agent may fail, and so lose on the spot.

A table is (positions, cells). What a row lacks from summing to 1 is the chance of failing there.
"""

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Floats, O, Rules, X
from ttt_data.judge.solver import optimal_moves
from ttt_data.policy import normalise
from ttt_data.progress import progress


def table_scores(table: Floats, rules: Rules) -> dict[str, float]:
    graph, scores = position_graph(rules), dict[str, float]()
    failing = 1 - table.sum(axis=1)
    failing[failing < 1e-9] = 0  # rounding is no failure
    for seat, suffix in ((X, "x"), (O, "o")):
        win, loss = ((graph.winners == side).astype(np.float64) for side in (seat, -seat))
        for mover, positions in graph.batches(backward=True):
            children = graph.children[positions]
            chances = table[positions] if mover == seat else normalise(children >= 0)
            win[positions] = (chances * win[children]).sum(axis=1)
            if mover == seat:
                loss[positions] = (chances * loss[children]).sum(axis=1) + failing[positions]
            else:
                loss[positions] = (loss[children] * (children >= 0)).max(axis=1)
        scores |= {f"win_{suffix}": win[0], f"worst_case_loss_{suffix}": min(loss[0], 1.0)}
    live = np.flatnonzero(~graph.finished)
    mistakes = (table[live] * ~optimal_moves(live, rules)).sum(axis=1) + failing[live]
    return scores | {"optimal_share": 1 - float(mistakes.mean())}


def round_robin(tables: list[Floats], rules: Rules) -> Floats:
    """The share of the points that each row takes from each column, over both seats."""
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
