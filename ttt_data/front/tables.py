"""The judge's tables, for players in any form."""

from collections.abc import Iterable

import pandas as pd

from ttt_data.front.loading import list_of_players, load, load_pair
from ttt_data.front.scores import score
from ttt_data.game.rules import Boards, Rules
from ttt_data.judge.results import warn_of_failures
from ttt_data.judge.tables import endless_games, optimal_share_by_ply
from ttt_data.opponents.names import PlayerLike
from ttt_data.system.storage import PathLike


def score_table(players: Iterable[PlayerLike]) -> pd.DataFrame:
    """Score several players, and put their scores in one table.

    Parameters
    ----------
    players : list of Player, str, path or estimator
        The players, or names or files that `load` takes.

    Returns
    -------
    pandas.DataFrame
        One row per `player`. Its results against U as X are `win_x`, `draw_x` and `loss_x`, and
        `worst_case_loss_x` is against the opponent that best exploits it. The same four with _o are
        as O. Then come `win` (the mean of both seats), `optimal_share` and `exact`. A column that
        was measured for no player is left out.

    See Also
    --------
    score : The score of one player.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> table = ttt.score_table(["U", "L"])
    >>> table[["player", "win_x", "win_o", "optimal_share"]].round(3)
      player  win_x  win_o  optimal_share
    0      U  0.585  0.288          0.580
    1      L  0.959  0.870          0.922
    """
    rows = []
    for player in list_of_players(players):
        result = score(player)
        warn_of_failures(result.player, result.failures, result.example)
        rows.append(result.row())
    return pd.DataFrame(rows).dropna(axis="columns", how="all")


def generalisation(player: PlayerLike, seen: Boards | PathLike) -> pd.DataFrame:
    """Compare a player's optimal share on the positions that it trained on and on all others.

    This is the training accuracy against the test accuracy, ply by ply. A position counts as seen
    if any rotation or reflection of it was seen.

    Parameters
    ----------
    player : Player, str, path or estimator
        The player, or a name or file that `load` takes.
    seen : ndarray of shape (positions, cells), or path
        The positions in its training data: the `seen` of a run of `train`, or its file seen.npz.

    Returns
    -------
    pandas.DataFrame
        One row for each `ply` and each value of `training`, which is "seen" or "unseen". It has the
        number of such unfinished `positions`, and the player's `optimal_share` on them.

    Examples
    --------
    Suppose that the random player U had seen only the board with an X in a corner.

    >>> import ttt_data as ttt
    >>> import numpy as np
    >>> seen = np.array([ttt.Board("X........")])
    >>> ttt.generalisation("U", seen).head(3).round(3)
       ply training  positions  optimal_share
    0    0   unseen          1          1.000
    1    1   unseen          5          0.500
    2    1     seen          4          0.125
    """
    return optimal_share_by_ply(load(player), seen)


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
    return endless_games(x, o)
