"""Choose the rows of a dataset that are worth learning from."""

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import boards_and_moves, moves_per_row, read_marks
from ttt_data.game.symmetry import unique_boards

ROUNDING = 1e-12  # two means that differ by less are a tie


def winning_moves(frame: pd.DataFrame, keep_draws: bool = False) -> pd.DataFrame:
    """Keep only the moves of whoever won each game, so that a classifier can imitate winners.

    Parameters
    ----------
    frame : pandas.DataFrame
        A dataset from `to_frame` or `read_moves`.
    keep_draws : bool, default=False
        Whether to keep the moves of both sides in drawn games too.

    Returns
    -------
    pandas.DataFrame
        Those rows, numbered anew from 0. Rows whose winner is unknown are all kept.

    See Also
    --------
    best_moves : Choose moves by their mean result.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> frame = ttt.to_frame(ttt.play_games("U", "U", n_games=100, seed=0))
    >>> kept = ttt.winning_moves(frame)
    >>> len(frame), len(kept)
    (769, 351)
    >>> all(kept["player"] == kept["winner"])
    True
    """
    player = read_marks(frame, "player")
    winner = read_marks(frame, "winner")
    keep = (player == winner) | winner.isna()
    if keep_draws:
        keep |= winner == "draw"
    return frame[np.asarray(keep)].reset_index(drop=True)


def best_moves(frame: pd.DataFrame) -> pd.DataFrame:
    """Keep, in each position, only the moves that had the best mean result.

    A win counts 1 for whoever made the move, a draw 0 and a loss -1. The mean is a Monte Carlo
    estimate of the move's value. So a move is kept for how well it did, not for how often it was
    played.

    Parameters
    ----------
    frame : pandas.DataFrame
        A dataset from `to_frame` or `read_moves`.

    Returns
    -------
    pandas.DataFrame
        Every row with such a move, numbered anew from 0. A row whose winner is unknown adds nothing
        to a mean. In a position where no move has a known result, all rows are kept.

    See Also
    --------
    winning_moves : Choose moves by who won their game.

    Examples
    --------
    Between random players, the best first move is the centre, which is square 5.

    >>> import ttt_data as ttt
    >>> frame = ttt.to_frame(ttt.play_games("U", "U", n_games=10_000, seed=0))
    >>> first_moves = ttt.best_moves(frame).query("ply == 0")
    >>> all(first_moves["y5"] == 1)
    True
    """
    boards, moves = boards_and_moves(frame)
    player = read_marks(frame, "player")
    winner = read_marks(frame, "winner")
    results = np.select([winner == player, winner == "draw"], [1, 0], default=-1)
    weights = np.where(winner.notna(), moves_per_row(frame), 0)

    # Group the rows by board and move, and find the mean result of each group.
    _, board_ids = unique_boards(boards)
    move_ids = board_ids * boards.shape[1] + moves  # one number for each pair of a board and a move
    group_of_row, _ = pd.factorize(move_ids)
    times_played = np.bincount(group_of_row, weights=weights)
    total_result = np.bincount(group_of_row, weights=weights * results)
    mean_result = total_result / np.where(times_played > 0, times_played, 1)
    mean_result[times_played <= 0] = -np.inf  # a move with no known result is below all others

    value_of_move = pd.Series(mean_result[group_of_row])
    best_value_on_board = value_of_move.groupby(board_ids).transform("max")
    keep = value_of_move >= best_value_on_board - ROUNDING
    return frame[keep.to_numpy()].reset_index(drop=True)
