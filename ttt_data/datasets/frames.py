"""The dataset: one row per move, with columns game, ply, player, winner, x1.. and y1.."""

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

UNKNOWN = 2  # the winner of a game whose end is not on record; an empty value in a DataFrame
HEAVIEST = 3  # times the mean weight; a heavier row makes the steps of a fit erratic
_NAMES = pd.CategoricalDtype(["O", "draw", "X"])


class NothingToLearn(ValueError):
    """A dataset with no rows."""


def input_columns(cells: int) -> list[str]:
    return [f"x{number}" for number in range(1, 2 * cells + 1)]


def output_columns(cells: int) -> list[str]:
    return [f"y{number}" for number in range(1, cells + 1)]


def build_frame(game: Integers, boards: Boards, moves: Integers, winners: Integers) -> pd.DataFrame:
    """One row for each move, made on the board beside it."""
    cells = boards.shape[1]
    flags = np.zeros((len(boards), 3 * cells), dtype=np.int8)
    flags[:, :cells], flags[:, cells : 2 * cells] = boards == X, boards == O
    flags[np.arange(len(moves)), 2 * cells + moves.astype(np.int16)] = 1
    frame = pd.DataFrame(flags, columns=input_columns(cells) + output_columns(cells), copy=False)
    frame.insert(0, "game", game.astype(np.int64, copy=False))
    frame.insert(1, "ply", np.einsum("ij->i", np.abs(boards)))
    frame.insert(2, "player", _named(movers(boards)))
    frame.insert(3, "winner", _named(winners))
    return frame


def to_frame(games: Games) -> pd.DataFrame:
    """Every move of the games, one to a row."""
    if not isinstance(games, Games):
        raise ValueError(f"to_frame takes what play_games gives, not {type(games).__name__}.")
    game, ply = np.nonzero(games.moves >= 0)
    return build_frame(game, games.boards()[game, ply], games.moves[game, ply], games.winners[game])


def winning_moves(frame: pd.DataFrame, keep_draws: bool = False) -> pd.DataFrame:
    """The rows of whoever won each game. Rows with no known winner all stay."""
    player, winner = (_marks(frame, column) for column in ("player", "winner"))
    keep = (player == winner) | winner.isna() | (keep_draws & (winner == "draw"))
    return frame[np.asarray(keep)].reset_index(drop=True)


def best_moves(frame: pd.DataFrame) -> pd.DataFrame:
    """The rows whose move has the best mean result in its position: win 1, draw 0, loss -1.

    A row with no known winner adds nothing to a mean. Where no move has a result, all rows stay.
    """
    boards, moves = boards_and_moves(frame)
    player, winner = (_marks(frame, column) for column in ("player", "winner"))
    results = np.select([winner == player, winner == "draw"], [1, 0], -1)
    counts = _counts(frame) * winner.notna().to_numpy()
    positions = unique_boards(boards)[1]
    _, pairs = np.unique(positions * boards.shape[1] + moves, return_inverse=True)
    played, total = np.bincount(pairs, counts)[pairs], np.bincount(pairs, counts * results)[pairs]
    means = pd.Series(np.where(played > 0, total / np.maximum(played, 1), -np.inf))
    keep = means == means.groupby(positions).transform("max")
    return frame[keep.to_numpy()].reset_index(drop=True)


def boards_and_moves(frame: pd.DataFrame) -> tuple[Boards, Integers]:
    _check_is_frame(frame)
    cells = sum(bool(re.fullmatch(r"y\d+", str(column))) for column in frame.columns)
    if not cells or not set(input_columns(cells) + output_columns(cells)) <= set(frame.columns):
        raise ValueError("A dataset needs the columns x1.. and y1.., as to_frame writes them.")
    inputs, labels = (frame[names(cells)].to_numpy() for names in (input_columns, output_columns))
    is_flags = all(((flags == 0) | (flags == 1)).all() for flags in (inputs, labels))
    if not is_flags or (np.einsum("ij->i", labels.astype(np.int8, copy=False)) != 1).any():
        raise ValueError(
            "The x and y columns must hold only 0 and 1, with one move in each row. "
            "read_moves(frame) says which rows are wrong."
        )
    return np.ascontiguousarray(from_one_hot(inputs)), labels.argmax(axis=1)


def count_moves(frame: pd.DataFrame) -> int:
    return int(frame["count"].sum()) if "count" in frame else len(frame)


def merge_equal_rows(frame: pd.DataFrame) -> pd.DataFrame:
    """Rows that differ only in `game` become the first of them, with a `count`."""
    boards, moves = boards_and_moves(frame)
    winners = _marks(frame, "winner").cat.codes.to_numpy() + 1
    keys = (unique_boards(boards)[1] * boards.shape[1] + moves) * 4 + winners
    first, counts = _tally(keys, frame)
    return frame.iloc[first].assign(count=counts).reset_index(drop=True)


def with_symmetries(frame: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """Each row in every orientation of the board."""
    columns = input_columns(rules.cells) + output_columns(rules.cells)
    flags = frame[columns].to_numpy().reshape(len(frame), 3, rules.cells)
    twins = []
    for order in symmetries(rules):
        twins.append(frame.copy())
        twins[-1][columns] = flags[:, :, order].reshape(len(frame), -1)
    return pd.concat(twins, ignore_index=True)


def distinct_moves(frame: pd.DataFrame) -> tuple[Boards, Integers, Integers]:
    """Each pair of a board and a move once, and how often it occurs."""
    boards, moves = boards_and_moves(frame)
    first, counts = _tally(unique_boards(boards)[1] * boards.shape[1] + moves, frame)
    return boards[first], moves[first], counts


def training_set(
    frame: pd.DataFrame, *, encoding: str = STANDARD, board: Rules | str | None = None
) -> tuple[NDArray[np.float32], Integers, NDArray[np.float32]]:
    """What to fit a classifier on: inputs, moves (as cells) and sample weights.

    Equal rows become one, weighted by how often it occurs, which trains the same model far sooner.
    The commonest stay as several copies that share their weight. The weights average 1.
    The `lines` encoding needs to know the `board`, unless it is 3x3x3.
    """
    _check_is_frame(frame)
    if frame.empty:
        raise NothingToLearn(
            "There are no moves to learn from, as there was no decisive game. "
            "Play more games, add randomness, or keep the draws."
        )
    boards, moves, counts = distinct_moves(frame)
    cells = boards.shape[1]
    copies = np.ceil(counts / (HEAVIEST * counts.mean())).astype(int)
    rows, weights = np.arange(len(moves)).repeat(copies), (counts / copies).repeat(copies)
    # A classifier has no output for a move that it never saw, so each such move gets one row, on
    # a board that cannot occur.
    unseen = np.setdiff1d(np.arange(cells), moves)
    rules = Rules.parse(board or TIC_TAC_TOE)
    if cells != rules.cells and (board or encoding == "lines"):
        raise ValueError(f"The data is from another board than {rules}. Give its board too.")
    inputs = encode(boards[rows], encoding, rules)
    inputs = np.concatenate([inputs, np.ones((len(unseen), inputs.shape[1]), np.float32)])
    weights = np.concatenate([weights, np.ones(len(unseen))])
    return inputs, np.concatenate([moves[rows], unseen]), (weights / weights.mean()).astype("f4")


def to_csv_gz(frame: pd.DataFrame) -> bytes:
    # No time stamp, so that the same data gives the same file.
    # It is packed as it is written, since the text of a large board's moves can take gigabytes.
    packing: Any = {"method": "gzip", "compresslevel": 6, "mtime": 0}
    frame.to_csv(content := io.BytesIO(), index=False, lineterminator="\n", compression=packing)
    return content.getvalue()


def _check_is_frame(frame: object) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise ValueError(
            f"Moves come as a DataFrame, not as {type(frame).__name__}. "
            "Make one with to_frame(games) or read_moves(file)."
        )


def _marks(frame: pd.DataFrame, column: str) -> Any:
    """The player or winner column, in any letter case."""
    _check_is_frame(frame)
    if column not in frame:
        raise ValueError(f"The moves have no {column} column. read_moves(frame) adds it.")
    if frame[column].dtype == _NAMES:
        return frame[column].cat.set_categories(_NAMES.categories)
    words = frame[column].astype("string").str.strip().str.lower()
    marks = words.map({name.lower(): name for name in _NAMES.categories})
    for odd in frame[column][marks.isna() & (words.fillna("") != "")]:
        raise ValueError(f"The {column} column holds {odd!r}, where X, O or draw belongs.")
    return marks.astype(_NAMES)


def _named(marks: Integers) -> "pd.Series[str]":
    codes = np.where(marks == UNKNOWN, -1, marks + 1)
    return pd.Series(pd.Categorical.from_codes(codes, dtype=_NAMES))


def _tally(keys: Integers, frame: pd.DataFrame) -> tuple[Integers, Integers]:
    """The first row with each key, and how many moves have that key."""
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return first, np.bincount(places, _counts(frame)).astype(np.int64)


def _counts(frame: pd.DataFrame) -> Integers:
    """How many moves each row stands for."""
    counts = frame["count"].fillna(1) if "count" in frame else np.ones(len(frame))
    return np.asarray(counts, dtype=np.int64)
