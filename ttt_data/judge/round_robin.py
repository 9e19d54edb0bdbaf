"""Exact matches of everyone against everyone, for tournaments and for grading."""

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Floats, X
from ttt_data.game.sizes import is_tiny
from ttt_data.judge.pairings import all_pairs
from ttt_data.judge.sampled_games import with_openings
from ttt_data.judge.scores import match
from ttt_data.players.player import Player
from ttt_data.system.progress import progress


def round_robin(players: list[Player], openings: int = 0) -> Floats:
    """Return the share of the points that each row takes from each column, over both seats.

    The shape is (players, players), and the diagonal is NaN.
    """
    if is_tiny(players[0].rules):
        as_x = _points_as_x(players, openings)
        shares = (as_x + 1 - as_x.T) / 2
        np.fill_diagonal(shares, np.nan)
        return shares

    # A larger board has too many positions to hold every player's answers at once.
    shares = np.full((len(players), len(players)), np.nan)
    for first, second in progress(all_pairs(range(len(players))), "Matches"):
        shares[first, second] = match(players[first], players[second], openings=openings).points
        shares[second, first] = 1 - shares[first, second]
    return shares


def _points_as_x(players: list[Player], openings: int) -> Floats:
    """Return the expected points of each row as X against each column as O.

    One pass from the ends of the games to the empty board scores a player against all the others.
    """
    graph = position_graph(players[0].rules)
    policies = [with_openings(player, openings) for player in players]

    plies = []
    for mover, positions in graph.batches(backward=True):
        # List the legal moves of all these positions, one position after another.
        rows, cells = np.nonzero(graph.children[positions] >= 0)
        first_moves = np.flatnonzero(np.diff(rows, prepend=-1))
        children = graph.children[positions[rows], cells]
        boards = graph.boards[positions]
        chances = np.column_stack([policy(boards)[rows, cells] for policy in policies])
        plies.append((mover, positions, first_moves, children, chances))

    final_points = (graph.winners + 1) / 2  # X gets 1 for a win and a half for a draw
    points = np.repeat(final_points[:, None], len(players), axis=1)  # (positions, opponents)
    as_x = np.zeros((len(players), len(players)))
    for x in progress(range(len(players)), "Round robin"):
        for mover, positions, first_moves, children, chances in plies:
            # The mover adds up its own points, so that failing to move earns it none.
            if mover == X:
                expected = chances[:, [x]] * points[children]
                points[positions] = np.add.reduceat(expected, first_moves)
            else:
                expected = chances * (1 - points[children])
                points[positions] = 1 - np.add.reduceat(expected, first_moves)
        as_x[x] = points[0]  # position 0 is the empty board
    return as_x
