"""`expected_moves`: the dataset of endless games, worked out exactly."""

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import build_frame, check_fits_memory
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import O, Rules, X
from ttt_data.game.sizes import check_can_be_listed
from ttt_data.judge.exact import forward_pass
from ttt_data.judge.exact_or_sampled import should_be_exact
from ttt_data.opponents.catalog import load_pair
from ttt_data.opponents.names import PlayerLike
from ttt_data.policy import failure_probability
from ttt_data.system.progress import progress

WINNERS = np.array([X, 0, O])  # the three ways in which a game can end


def expected_moves(
    x_player: PlayerLike, o_player: PlayerLike, *, board: Rules | str | None = None
) -> pd.DataFrame:
    """Return the dataset that endless games between two players would give.

    It is the true distribution, of which any set of games is a sample. Nothing is sampled here.
    With its weights, scikit-learn's measures give a model's true loss and accuracy.

    Parameters
    ----------
    x_player, o_player : Player, str, path or estimator
        Who moves first, and who moves second: anything that `load` takes.
    board : str or Rules, default=None
        The game, which can have 16 cells at most. By default it is the players' own, or 3x3x3.

    Returns
    -------
    pandas.DataFrame
        The columns of `to_frame` but for `game`, with a row for each position, move and winner that
        can occur. Its `count` is how often that row occurs in one game, on average.

    See Also
    --------
    to_frame : The dataset of some games that were really played.
    training_set : Its inputs, labels and weights.

    Examples
    --------
    The winner of a random game makes three and a half moves, if a draw counts as none.

    >>> import ttt_data as ttt
    >>> truth = ttt.winning_moves(ttt.expected_moves("U", "U"))
    >>> print(len(truth), round(truth["count"].sum(), 3))
    13207 3.534

    No classifier can have a true log loss below 1.486 on these moves. S comes near that:

    >>> from sklearn.metrics import log_loss
    >>> X, y, weights = ttt.training_set(truth)
    >>> probabilities = ttt.load("S").estimator.predict_proba(X)
    >>> round(log_loss(y, probabilities, sample_weight=weights), 2)
    1.52
    """
    x, o = load_pair(x_player, o_player, board, allow_failures=True)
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
