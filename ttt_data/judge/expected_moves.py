"""`expected_moves`: the dataset of endless games, worked out exactly."""

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import build_frame, check_fits_memory
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import O, X
from ttt_data.game.sizes import check_can_be_listed
from ttt_data.judge.exact import forward_pass
from ttt_data.judge.exact_or_sampled import should_be_exact
from ttt_data.players.player import Player
from ttt_data.policy import failure_probability
from ttt_data.system.progress import progress

WINNERS = np.array([X, 0, O])  # the three ways in which a game can end


def endless_games(x: Player, o: Player) -> pd.DataFrame:
    """Return the table of `ttt.expected_moves`: each row, and how often a game holds it."""
    rules = x.rules
    check_can_be_listed(rules, "has too many positions to list", "Play some games instead.")
    if not should_be_exact([x, o], exact=None, games=None):
        raise ValueError("A player that searches or varies has no exact dataset. Play some games.")
    graph = position_graph(rules)
    reach, _ = forward_pass(x, o, rules)  # the probability that a game comes to each position

    # The probability of each of the three winners, from each position. Work back from the end.
    endings = (graph.finished[:, None] & (graph.winners[:, None] == WINNERS)).astype(np.float64)
    parts = []
    n_rows = 0
    for mover, batch in progress(list(graph.batches(backward=True)), "Adding up all games"):
        positions = batch[reach[batch] > 0]
        move_probabilities = (x if mover == X else o)(graph.boards[positions])

        # P(this move, and then this winner): (positions, cells, winners)
        joint = move_probabilities[:, :, None] * endings[graph.children[positions]]
        forfeits = failure_probability(move_probabilities)[:, None] * (-mover == WINNERS)
        endings[positions] = joint.sum(axis=1) + forfeits

        counts = reach[positions, None, None] * joint
        rows, moves, winners = np.nonzero(counts)
        n_rows += len(rows)
        check_fits_memory(n_rows, rules.cells, "Play some games instead.")
        no_games = np.zeros(len(rows), dtype=int)
        part = build_frame(no_games, graph.boards[positions[rows]], moves, WINNERS[winners])
        parts.append(part.drop(columns="game").assign(count=counts[rows, moves, winners]))
    return pd.concat(parts[::-1], ignore_index=True)
