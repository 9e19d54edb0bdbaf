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

from ttt_data.game.encoding import from_one_hot
from ttt_data.game.rules import Boards, Integers, O, X, movers
from ttt_data.selfplay.finished_games import Games

# In an array of winners, a game whose end is not on record. In a DataFrame it is a missing value.
UNKNOWN_WINNER = 2
# The type of the player and winner columns. Its codes 0, 1 and 2 are the marks -1, 0 and +1.
MARK_DTYPE = pd.CategoricalDtype(["O", "draw", "X"])
RECORD_HEADER = ["x_player", "o_player", "moves", "winner", "rules"]  # of ttt play --record
MAX_FRAME_BYTES = 2_000_000_000  # about 7 million games of tic-tac-toe


def to_frame(games: Games) -> pd.DataFrame:
    """Turn games into the standard dataset, which has one row per move.

    Parameters
    ----------
    games : Games
        What `play_games` returned. Their table can take 2 GB, which is about 7 million games of
        tic-tac-toe.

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
    advice = "Play fewer games, or let ttt.train play them: it keeps only what it learns from."
    check_fits_memory(int(np.count_nonzero(games.moves >= 0)), games.rules.cells, advice)
    game, ply = np.nonzero(games.moves >= 0)  # a short game's moves are padded with -1
    boards = games.boards()[game, ply]
    return build_frame(game, boards, games.moves[game, ply], games.winners[game])


def check_fits_memory(n_rows: int, cells: int, advice: str) -> None:
    """Raise a ValueError if a dataset of so many rows would be too large."""
    bytes_per_row = 3 * cells + 11  # the one-hot columns, and the four before them
    max_rows = MAX_FRAME_BYTES // bytes_per_row
    if n_rows > max_rows:
        raise ValueError(
            f"This dataset would have {n_rows:,} rows or more. The limit is "
            f"{MAX_FRAME_BYTES / 1e9:g} GB, which is {max_rows:,} rows on this board. {advice}"
        )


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


def moves_per_row(frame: pd.DataFrame) -> NDArray[Any]:
    """Return how many moves each row stands for: its `count`, which may be a fraction, or 1."""
    if "count" not in frame:
        return np.ones(len(frame), dtype=np.int64)
    counts = np.asarray(frame["count"].fillna(1), dtype=np.float64)
    return counts.astype(np.int64) if (counts % 1 == 0).all() else counts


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
    codes = np.where(marks == UNKNOWN_WINNER, -1, marks + 1)  # to pandas, -1 is a missing value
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
