"""From a dataset to the arrays that a classifier is fitted on."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ttt_data.datasets.frames import (
    boards_and_moves,
    check_is_frame,
    input_columns,
    moves_per_row,
    output_columns,
    read_marks,
)
from ttt_data.game.encoding import STANDARD_ENCODING, encode, input_names
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Integers, Rules
from ttt_data.game.symmetry import symmetries, unique_boards


class NothingToLearn(ValueError):
    """The error for a dataset that has no rows to learn from."""


def training_set(
    frame: pd.DataFrame, *, encoding: str = STANDARD_ENCODING, board: Rules | str | None = None
) -> tuple[Any, Integers, NDArray[np.float32]]:
    """Split a dataset into the inputs, labels and sample weights that a classifier is fitted on.

    There is one row for each row of the dataset, in the same order.

    Parameters
    ----------
    frame : pandas.DataFrame
        A dataset, such as `winning_moves` or `best_moves` returns.
    encoding : {"x-o", "mover-opponent", "signed", "lines"}, default="x-o"
        How a board becomes inputs. The default is the dataset's own x columns.
    board : str or Rules, default=None
        The dataset's board, such as "4x4x4". The default encoding does not need it.

    Returns
    -------
    inputs : ndarray or DataFrame of shape (rows, features)
        The encoded boards, which scikit-learn calls X. In any encoding but the default they are a
        DataFrame. A model remembers the names of its columns, and so is played in that encoding.
    moves : ndarray of shape (rows,)
        The moves as cells counted from 0, which scikit-learn calls y.
    weights : ndarray of shape (rows,)
        The sample weights: the dataset's `count` column, or all 1 if it has none.

    See Also
    --------
    fit : Fit any classifier on these.
    PositionKFold : Split them so that a model is tested on positions that it has not seen.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> frame = ttt.to_frame(ttt.play_games("U", "U", n_games=100, seed=0))
    >>> inputs, moves, weights = ttt.training_set(ttt.winning_moves(frame))
    >>> inputs.shape, moves.shape, weights.shape
    ((351, 18), (351,), (351,))
    """
    check_is_frame(frame)
    if frame.empty:
        raise NothingToLearn(
            "There are no moves to learn from, as there was no decisive game. "
            "Play more games, add randomness, or keep the draws."
        )
    boards, moves = boards_and_moves(frame)
    weights = moves_per_row(frame).astype(np.float32)
    rules = Rules.parse(board or TIC_TAC_TOE)
    rules_matter = board or encoding != STANDARD_ENCODING
    if rules_matter and boards.shape[1] != rules.cells:
        raise ValueError(f"The data is from another board than {rules}. Give its board too.")

    inputs = encode(boards, encoding, rules)
    if encoding == STANDARD_ENCODING:
        return inputs, moves, weights
    named_inputs = pd.DataFrame(inputs, columns=input_names(encoding, rules), copy=False)
    return named_inputs, moves, weights


def distinct_moves(frame: pd.DataFrame) -> tuple[Boards, Integers, Integers]:
    """Return each pair of a board and a move once: the boards, the moves, and their counts."""
    boards, moves = boards_and_moves(frame)
    first_rows, counts = _group_rows(frame, keys=_board_and_move_ids(boards, moves))
    return boards[first_rows], moves[first_rows], counts


def merge_equal_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Merge the rows with the same board, move and winner into the first, which gets a `count`."""
    boards, moves = boards_and_moves(frame)
    winner_codes = read_marks(frame, "winner").cat.codes.to_numpy()
    winner_ids = winner_codes + 1  # from 0 to 3: unknown, O, draw and X
    keys = 4 * _board_and_move_ids(boards, moves) + winner_ids

    first_rows, counts = _group_rows(frame, keys)
    return frame.iloc[first_rows].assign(count=counts).reset_index(drop=True)


def with_symmetries(frame: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """Return each row in every rotation and reflection of the board. This is data augmentation."""
    columns = input_columns(rules.cells) + output_columns(rules.cells)
    # X's marks, O's marks and the move are three blocks of columns, which are all turned alike.
    blocks = frame[columns].to_numpy().reshape(len(frame), 3, rules.cells)

    turned_frames = []
    for cell_order in symmetries(rules):
        turned = frame.copy()
        turned[columns] = blocks[:, :, cell_order].reshape(len(frame), -1)
        turned_frames.append(turned)
    return pd.concat(turned_frames, ignore_index=True)


def _board_and_move_ids(boards: Boards, moves: Integers) -> Integers:
    """Return a number for each row, which is the same for rows with the same board and move."""
    _, board_ids = unique_boards(boards)
    cells = boards.shape[1]
    return np.asarray(board_ids * cells + moves)


def _group_rows(frame: pd.DataFrame, keys: Integers) -> tuple[Integers, Integers]:
    """Return, for each distinct key, its first row and the number of moves that have it."""
    # Unlike np.unique, these sort only the distinct keys, which are far fewer than the rows.
    group_of_row, _ = pd.factorize(keys, sort=True)
    first_rows = pd.Series(keys).drop_duplicates().sort_values().index.to_numpy()
    row_counts = moves_per_row(frame)
    counts = np.bincount(group_of_row, weights=row_counts)
    return first_rows, counts.astype(row_counts.dtype)
