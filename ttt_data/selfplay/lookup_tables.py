"""Play games on a tiny board very fast, by looking each move up in a table.

The policies are asked once about every position. After that, a game in progress is just the
number of its position in the graph, and a move takes a few array look-ups.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.graph import Graph, position_graph
from ttt_data.game.rules import Integers, Rules, X, mover_at
from ttt_data.policy import Policy

GAMES_PER_BATCH = 16_384  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class _PlyTable:
    """What can happen at one ply. A position's options are its legal moves, in order.

    A finished position leads to itself by move -1, so finished games need no special care.
    """

    moves: NDArray[np.int8]  # (positions, options): the cell played
    children: NDArray[np.intp]  # (positions, options): the position after it
    # (options - 1, positions): the cumulative probability up to each option but the last.
    # None if all options are equally likely.
    cumulative: NDArray[np.float32] | None


def play_by_lookup(
    x: Policy,
    o: Policy,
    rules: Rules,
    rng: np.random.Generator,
    *,
    moves: NDArray[np.int8],
    winners: NDArray[np.int8],
) -> None:
    """Play games, and write them into `moves` (games, cells) and `winners` (games,)."""
    graph = position_graph(rules)
    longest_game = np.count_nonzero(graph.boards[-1])  # the graph is in order of ply
    tables = []
    for ply in range(longest_game):
        policy = x if mover_at(ply) == X else o
        tables.append(_make_table(policy, graph, ply))

    for start in range(0, len(moves), GAMES_PER_BATCH):
        batch = slice(start, start + GAMES_PER_BATCH)
        final_positions = _play_batch(tables, moves[batch], rng)
        winners[batch] = graph.winners.take(final_positions)


def _make_table(policy: Policy, graph: Graph, ply: int) -> _PlyTable:
    """Ask the policy about every unfinished position of this ply."""
    n_positions = graph.starts[ply + 1]  # earlier plies too, as a game may have ended there
    unfinished = graph.unfinished_at(ply)

    # Sort each position's legal cells to the front. Where it has fewer than other positions,
    # illegal cells, which have probability 0, fill its row.
    is_illegal = graph.children[unfinished] < 0
    n_options = int((~is_illegal).sum(axis=1).max())
    cells = is_illegal.argsort(axis=1, kind="stable")[:, :n_options]
    rows = np.arange(len(unfinished))[:, None]

    moves = np.full((n_positions, n_options), -1, dtype=np.int8)
    moves[unfinished] = cells
    children = np.arange(n_positions).repeat(n_options).reshape(n_positions, n_options)
    children[unfinished] = graph.children[unfinished][rows, cells]

    probabilities = policy(graph.boards[unfinished])[rows, cells]
    is_uniform = (probabilities == probabilities[:, :1]).all()
    if is_uniform:
        return _PlyTable(moves, children, cumulative=None)

    running_sums = probabilities.cumsum(axis=1)
    totals = running_sums[:, -1:]
    cumulative = np.ones((n_options - 1, n_positions), dtype=np.float32)
    cumulative[:, unfinished] = (running_sums[:, :-1] / totals).T
    return _PlyTable(moves, children, cumulative)


def _play_batch(
    tables: list[_PlyTable], moves: NDArray[np.int8], rng: np.random.Generator
) -> Integers:
    """Fill in `moves`, and return the position in which each game ends."""
    positions = np.zeros(len(moves), dtype=np.intp)  # the empty board
    for ply, table in enumerate(tables):
        n_options = table.moves.shape[1]
        flat_indices = positions * n_options + _sample_options(table, positions, rng)
        # Every index is in range, and mode="wrap" is the quickest way to tell NumPy so.
        moves[:, ply] = table.moves.take(flat_indices, mode="wrap")
        positions = table.children.take(flat_indices, mode="wrap")
    return positions


def _sample_options(
    table: _PlyTable, positions: Integers, rng: np.random.Generator
) -> NDArray[np.uint16]:
    """Draw one option in each position, with the policy's probabilities."""
    if table.cumulative is None:
        n_options = table.moves.shape[1]
        return rng.integers(n_options, size=len(positions), dtype=np.uint16)

    # The option drawn is the number of cumulative probabilities that a random number reaches.
    draws = rng.random(len(positions), dtype=np.float32)
    options = np.zeros(len(positions), dtype=np.uint16)
    for thresholds in table.cumulative:
        options += thresholds.take(positions, mode="wrap") <= draws
    return options
