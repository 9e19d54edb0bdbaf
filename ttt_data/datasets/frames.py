"""The standard dataset: a DataFrame with one row per move.

Its columns are `game`, `ply`, `player` and `winner`, then the board before the move, one-hot, as
x1, x2, ..., and then the move, one-hot, as y1, y2, .... Where equal rows were merged, a `count`
column says how many moves each row stands for.
"""

import io
import re
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ttt_data.game.encoding import STANDARD, encode, from_one_hot
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Integers, O, Rules, X, movers
from ttt_data.game.symmetry import symmetries, unique_boards
from ttt_data.selfplay.games import Games

# In an array of winners, a game whose end is not on record. In a DataFrame it is a missing value.
UNKNOWN = 2
# The type of the player and winner columns. Its codes 0, 1 and 2 are the marks -1, 0 and +1.
MARK_DTYPE = pd.CategoricalDtype(["O", "draw", "X"])


def to_frame(games: Games) -> pd.DataFrame:
    """Turn games into the standard dataset, which has one row per move.

    Parameters
    ----------
    games : Games
        What `play_games` returned.

    Returns
    -------
    pandas.DataFrame
        `game` and `ply` number the game and the move in it, both from 0. `player` is who made the
        move, "X" or "O", and `winner` is "X", "O" or "draw". The other columns hold 0 or 1. On a
        3x3 board, x1 to x9 are X's squares before the move, x10 to x18 are O's squares, and y1 to
        y9 are the move.

    See Also
    --------
    read_moves : The same dataset, from a file.
    training_set : The arrays that a classifier is fitted on.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> frame = ttt.to_frame(ttt.play_games("minimax", "minimax", n_games=2))
    >>> frame.shape
    (18, 31)
    >>> frame[["game", "ply", "player", "winner"]].head(3)
       game  ply player winner
    0     0    0      X   draw
    1     0    1      O   draw
    2     0    2      X   draw
    """
    if not isinstance(games, Games):
        raise ValueError(f"to_frame takes what play_games gives, not {type(games).__name__}.")
    game, ply = np.nonzero(games.moves >= 0)  # a short game's moves are padded with -1
    boards = games.boards()[game, ply]
    return build_frame(game, boards, games.moves[game, ply], games.winners[game])


def build_frame(game: Integers, boards: Boards, moves: Integers, winners: Integers) -> pd.DataFrame:
    """Return the dataset of some moves, given each one's game number, board, cell and winner."""
    n_rows, cells = boards.shape

    # Three blocks of columns: X's marks, O's marks, and the move.
    one_hot = np.zeros((n_rows, 3 * cells), dtype=np.int8)
    one_hot[:, :cells] = boards == X
    one_hot[:, cells : 2 * cells] = boards == O
    move_columns = 2 * cells + moves.astype(np.int16)  # an int8 would overflow on a large board
    one_hot[np.arange(n_rows), move_columns] = 1

    frame = pd.DataFrame(one_hot, columns=input_columns(cells) + output_columns(cells), copy=False)
    frame.insert(0, "game", game.astype(np.int64, copy=False))
    frame.insert(1, "ply", _row_sums(np.abs(boards)))  # the number of marks on the board
    frame.insert(2, "player", _marks_as_words(movers(boards)))
    frame.insert(3, "winner", _marks_as_words(winners))
    return frame


def input_columns(cells: int) -> list[str]:
    """Return the names of the board's columns: one per cell for X, then one per cell for O."""
    return [f"x{number}" for number in range(1, 2 * cells + 1)]


def output_columns(cells: int) -> list[str]:
    """Return the names of the move's columns, one per cell."""
    return [f"y{number}" for number in range(1, cells + 1)]


def boards_and_moves(frame: pd.DataFrame) -> tuple[Boards, Integers]:
    """Return a dataset's boards as (rows, cells), and the cell of each move as (rows,)."""
    check_is_frame(frame)
    y_columns = [column for column in frame.columns if re.fullmatch(r"y\d+", str(column))]
    cells = len(y_columns)
    needed_columns = input_columns(cells) + output_columns(cells)
    if cells == 0 or not set(needed_columns) <= set(frame.columns):
        raise ValueError("A dataset needs the columns x1.. and y1.., as to_frame writes them.")

    inputs = frame[input_columns(cells)].to_numpy()
    labels = frame[output_columns(cells)].to_numpy()
    if not (_is_binary(inputs) and _is_one_hot(labels)):
        raise ValueError(
            "The x and y columns must hold only 0 and 1, with one move in each row. "
            "read_moves(frame) says which rows are wrong."
        )
    return np.ascontiguousarray(from_one_hot(inputs)), labels.argmax(axis=1)


def read_marks(frame: pd.DataFrame, column: str) -> Any:
    """Return the player or winner column as a Series of `MARK_DTYPE`, from any letter case."""
    check_is_frame(frame)
    if column not in frame:
        raise ValueError(f"The moves have no {column} column. read_moves(frame) adds it.")
    values = frame[column]
    if values.dtype == MARK_DTYPE:  # which also holds if its categories are in another order
        return values.cat.set_categories(MARK_DTYPE.categories)

    words = values.astype("string").str.strip().str.lower()
    marks = words.map({mark.lower(): mark for mark in MARK_DTYPE.categories})
    is_blank = words.fillna("") == ""
    unreadable = values[marks.isna() & ~is_blank].tolist()
    if unreadable:
        first = unreadable[0]
        raise ValueError(f"The {column} column holds {first!r}, where X, O or draw belongs.")
    return marks.astype(MARK_DTYPE)


def moves_per_row(frame: pd.DataFrame) -> Integers:
    """Return how many moves each row stands for: its `count`, or else 1."""
    if "count" not in frame:
        return np.ones(len(frame), dtype=np.int64)
    return np.asarray(frame["count"].fillna(1), dtype=np.int64)


def count_moves(frame: pd.DataFrame) -> int:
    """Return how many moves the whole dataset stands for."""
    if "count" not in frame:
        return len(frame)
    return int(frame["count"].sum())


def to_csv_gz(frame: pd.DataFrame) -> bytes:
    """Return the content of a .csv.gz file of the dataset."""
    # With mtime 0 there is no time stamp, so the same data gives the same file.
    compression: Any = {"method": "gzip", "compresslevel": 6, "mtime": 0}
    # It is compressed as it is written, since the text of a large board's moves can take gigabytes.
    buffer = io.BytesIO()
    frame.to_csv(buffer, index=False, lineterminator="\n", compression=compression)
    return buffer.getvalue()


def check_is_frame(frame: object) -> None:
    """Raise a ValueError that says how to get a dataset, unless this is a DataFrame."""
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(
            f"Moves come as a DataFrame, not as {type(frame).__name__}. "
            "Make one with to_frame(games) or read_moves(file)."
        )


def _marks_as_words(marks: Integers) -> "pd.Series[str]":
    codes = np.where(marks == UNKNOWN, -1, marks + 1)  # to pandas, the code -1 is a missing value
    return pd.Series(pd.Categorical.from_codes(codes, dtype=MARK_DTYPE))


def _is_binary(values: NDArray[Any]) -> bool:
    return bool(((values == 0) | (values == 1)).all())


def _is_one_hot(values: NDArray[Any]) -> bool:
    if not _is_binary(values):
        return False
    ones_per_row = _row_sums(values.astype(np.int8, copy=False))
    return bool((ones_per_row == 1).all())


def _row_sums(values: NDArray[np.int8]) -> NDArray[np.int8]:
    return np.asarray(np.einsum("ij->i", values))  # on short rows, far faster than sum(axis=1)


# Which rows are worth learning from.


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
    _, group_of_row = np.unique(move_ids, return_inverse=True)
    times_played = np.bincount(group_of_row, weights=weights)
    total_result = np.bincount(group_of_row, weights=weights * results)
    mean_result = total_result / np.maximum(times_played, 1)
    mean_result[times_played <= 0] = -np.inf  # a move with no known result is below all others

    value_of_move = pd.Series(mean_result[group_of_row])
    best_value_on_board = value_of_move.groupby(board_ids).transform("max")
    keep = value_of_move == best_value_on_board
    return frame[keep.to_numpy()].reset_index(drop=True)


# From a dataset to the arrays that a classifier is fitted on.

# The largest sample weight, as a multiple of the mean count of a distinct row.
# A heavier row makes the gradient steps of a fit erratic.
MAX_RELATIVE_WEIGHT = 3


class NothingToLearn(ValueError):
    """The error for a dataset that has no rows to learn from."""


def training_set(
    frame: pd.DataFrame, *, encoding: str = STANDARD, board: Rules | str | None = None
) -> tuple[NDArray[np.float32], Integers, NDArray[np.float32]]:
    """Turn a dataset into the inputs, labels and sample weights that a classifier is fitted on.

    Rows with the same board and move become one, weighted by how often it occurs. That trains the
    same model far sooner. The commonest rows stay as several copies that share their weight.

    A classifier has no output for a class that it never saw. So each move that is missing from the
    dataset gets one extra row, whose inputs are all 1, as those of no real position are.

    Parameters
    ----------
    frame : pandas.DataFrame
        A dataset, such as `winning_moves` or `best_moves` returns.
    encoding : {"x-o", "mover-opponent", "signed", "lines"}, default="x-o"
        How a board becomes inputs. The default is the dataset's own x columns.
    board : str or Rules, default=None
        The dataset's board, such as "4x4x4". Only the "lines" encoding needs it, and not for 3x3x3.

    Returns
    -------
    inputs : ndarray of shape (rows, features)
        The encoded boards, which scikit-learn calls X.
    moves : ndarray of shape (rows,)
        The moves as cells counted from 0, which scikit-learn calls y.
    weights : ndarray of shape (rows,)
        The sample weights. Their mean is 1.

    See Also
    --------
    fit : Fit any classifier on these three.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> frame = ttt.to_frame(ttt.play_games("U", "U", n_games=100, seed=0))
    >>> inputs, moves, weights = ttt.training_set(ttt.winning_moves(frame))
    >>> inputs.shape, moves.shape, weights.shape
    ((312, 18), (312,), (312,))
    """
    check_is_frame(frame)
    if frame.empty:
        raise NothingToLearn(
            "There are no moves to learn from, as there was no decisive game. "
            "Play more games, add randomness, or keep the draws."
        )
    boards, moves, counts = distinct_moves(frame)
    cells = boards.shape[1]
    rules = Rules.parse(board or TIC_TAC_TOE)
    rules_matter = board or encoding == "lines"
    if rules_matter and cells != rules.cells:
        raise ValueError(f"The data is from another board than {rules}. Give its board too.")

    # Split each row that would be too heavy into copies that share its weight.
    max_weight = MAX_RELATIVE_WEIGHT * counts.mean()
    copies = np.ceil(counts / max_weight).astype(int)
    inputs = encode(boards.repeat(copies, axis=0), encoding, rules)
    labels = moves.repeat(copies)
    weights = (counts / copies).repeat(copies)

    # Add a row for each move that was never made, so that the classifier has an output for it.
    missing_moves = np.setdiff1d(np.arange(cells), moves)
    impossible_inputs = np.ones((len(missing_moves), inputs.shape[1]), dtype=np.float32)
    inputs = np.concatenate([inputs, impossible_inputs])
    labels = np.concatenate([labels, missing_moves])
    weights = np.concatenate([weights, np.ones(len(missing_moves))])

    weights /= weights.mean()
    return inputs, labels, weights.astype(np.float32)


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
    _, first_rows, group_of_row = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.bincount(group_of_row, weights=moves_per_row(frame))
    return first_rows, counts.astype(np.int64)
