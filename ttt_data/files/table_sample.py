"""Find a table's header, and take the sample of top rows by which every guess is judged."""

import re
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ttt_data.files.parse_values import (
    BAD,
    Marks,
    is_board,
    is_data,
    is_game,
    is_number,
    parse_board,
    parse_number,
    tidy,
)
from ttt_data.files.split_text import map_values
from ttt_data.game.rules import EMPTY, Flags, O, X

Row = list[str]
Texts = NDArray[Any]  # of str

SAMPLE_LINES = 300
# The column names that we know, as `normalise_names` gives them. The earlier name of a role wins.
NAMES_BY_ROLE = {
    "winner": ("winner", "result", "outcome", "class", "won"),
    "player": ("tomove", "playertomove", "player", "mover", "turn", "side", "currentplayer"),
    "game": ("game", "gameid"),
    "count": ("count",),
    "rules": ("rules",),
    "board": ("board", "state", "position", "boardstate"),
    "move": ("move", "bestmove", "nextmove", "action", "square", "cell"),
    "moves": ("moves", "movelist", "sequence", "history", "squares", "cells"),
    "row": ("row",),
    "col": ("col", "column"),
    "ignored": ("ply", "index", "id", "unnamed:0", "xplayer", "oplayer", "movenumber"),
}
KNOWN_NAMES = {name for names in NAMES_BY_ROLE.values() for name in names}

_SCORE_ENDINGS = ("score", "value", "eval", "reward", "depth", "utility")

_MAX_RISING_SQUARES = 9  # a column that rises for longer cannot hold tic-tac-toe squares
_MAX_VALUES_IN_A_GAME_ROW = 10  # nine moves and a result

_MAX_TITLE_ROWS = 20
_MIN_MOVE_COLUMNS = 5  # in a table with a column for each move: the length of the shortest game
_MIN_NUMBERED_COLUMNS = 4  # before names such as 1, 2, 3, 4 count as a header
_NUMBERED_NAME = re.compile(r"[xy]\d+|(move|turn)\d+.*")  # x1, y1, move1 or turn1
_LETTERS = {X: "x", O: "o", EMPTY: "."}


@dataclass(frozen=True)
class Sample:
    """The top rows of a table's data, tidied, and the names in its header."""

    table: pd.DataFrame  # the rows as the source has them, with their line numbers
    rows: Texts  # the same rows tidied, of shape (rows, columns)
    width: int  # the columns that count; a longer row has too many values
    names: Row  # one for each of those columns; "" where it has none
    header: Row  # as the table writes it; empty if there is none

    @cached_property
    def column_named(self) -> dict[str, int]:
        """The column that the header names for each role. Roles that it lacks are left out."""
        columns = {}
        for role, names in NAMES_BY_ROLE.items():
            in_header = [name for name in names if name in self.names]
            if in_header:
                columns[role] = self.names.index(in_header[0])
        return columns

    @cached_property
    def filled_columns(self) -> list[int]:
        """The columns that hold anything."""
        return [column for column in range(self.width) if any(self.rows[:, column])]

    def columns_called(self, names: Row) -> list[int]:
        """Return the columns with these names, or an empty list if the header lacks any of them."""
        try:
            return [self.names.index(name) for name in names]
        except ValueError:
            return []

    def is_named_like_a_score(self, column: int) -> bool:
        """Return whether a column's name says that it rates or measures something."""
        return self.names[column].endswith(_SCORE_ENDINGS)

    def share(self, columns: list[int], test: Callable[[str], bool]) -> float:
        """Return the share of these columns' values that pass the test; 0 if there are none."""
        texts = self.rows[:, columns]
        return sum(map(test, texts.flat)) / max(texts.size, 1)

    def columns_mostly(self, columns: list[int], test: Callable[[str], bool]) -> list[int]:
        """Return those of the columns in which at least half of the values pass the test."""
        return [column for column in columns if self.share([column], test) >= 0.5]


def take_sample(
    table: pd.DataFrame, n_cells: int, custom_marks: Marks, header: Row | None = None
) -> Sample | None:
    """Return the top of a table as a Sample, or None if it has no rows of data.

    Only a DataFrame comes with its `header` known. In a file, the header has to be found.
    """
    values = map_values(table, partial(_plain_text, n_cells=n_cells, marks=custom_marks), object)
    rows = values.tolist()
    start = _first_data_row(rows, n_cells) if header is None else 0
    if start == len(rows):
        return None

    if header is None:
        usual_length = statistics.mode(map(_row_length, rows[start:]))
        names = _column_names(rows[start - 1], values[start:], usual_length) if start > 0 else []
        width = max(usual_length, _row_length(names))
        header = table.iloc[start - 1].tolist() if names else []
    else:
        names = normalise_names(header)
        width = table.shape[1]

    holds_data = ~repeats_header(table, header)
    holds_data[:start] = False
    if not holds_data.any():
        return None
    names = names[:width] or [""] * width
    return Sample(table[holds_data], values[holds_data], width, names, header)


def repeats_header(table: pd.DataFrame, header: Row) -> Flags:
    """Return for each row whether it is the header again, as where two files were joined."""
    is_header = np.full(len(table), bool(header))
    for column, heading in enumerate(header):
        is_header &= (table[column] == heading).to_numpy()
    return is_header


def is_data_row(row: Row, n_cells: int) -> bool:
    """Return whether a row looks like data, and not like a title or a header."""
    if _is_pandas_header(row, n_cells):
        return False

    filled = [text for text in row if text]
    words = re.findall(r"\w+", " ".join(filled))
    return (
        any(is_board(text, n_cells) or is_game(text, n_cells, min_moves=3) for text in filled)
        or sum(map(str.isdigit, words)) > max(len(words) / 2, 1)
        or sum(map(is_data, filled)) > len(filled) / 2
    )


def _plain_text(text: str, n_cells: int, marks: Marks) -> str:
    """Tidy a value. If it is a mark or a board in the user's own marks, use x, o and dots."""
    text = tidy(text, n_cells)
    if not marks or (is_number(text) and len(text) < n_cells):  # a short number may be a move
        return text

    board = [marks[text]] if text in marks else parse_board(text, n_cells, marks)
    return text if BAD in board else "".join(_LETTERS[mark] for mark in board)


def _column_names(row_above: Row, data_rows: Texts, usual_length: int) -> Row:
    """Return the names in the row above the data, or an empty list if that row is no header."""
    names = normalise_names(row_above)
    n_missing = usual_length - _row_length(names)

    # Where spaces separate the values, an index has no heading, so the names are one place off.
    if n_missing == 1 and is_index_column(data_rows, 0):
        return ["", *names[:-1]]

    # A shorter row is a title, or a heading over a list that the separator has split.
    names_a_board = "board" in names or "x1" in names
    return names if n_missing <= 0 or names_a_board else []


def _first_data_row(rows: list[Row], n_cells: int) -> int:
    """Return the position of the first row of data, or len(rows) if there is none."""
    n_rows = len(rows)
    like_data = (position for position, row in enumerate(rows) if is_data_row(row, n_cells))
    first = next(like_data, n_rows)
    second = next(like_data, n_rows)

    # The row with most known names settles it. One row above it may look like data: "Round 1 2 3".
    counts = [_count_known_names(row) for row in rows[: second + 1][:_MAX_TITLE_ROWS]]
    if any(counts):
        return counts.index(max(counts)) + 1

    # The header 0, 1, 2, ... that pandas writes looks like a game, but it spans every column.
    if n_rows > 1 and len(rows[0]) >= _MIN_MOVE_COLUMNS and _counts_from_zero(rows[0]):
        return 1

    if 0 < first < n_rows and _is_faulty_data_row(rows[first - 1], rows[first], n_cells):
        return first - 1  # it must be reported, and not pass for a header
    return first


def _count_known_names(row: Row) -> int:
    """Return how many of a row's names we know; 0 for a title that happens to have one of them."""
    names = [name for name in normalise_names(row) if name]
    n_known = len([name for name in names if name in KNOWN_NAMES or _NUMBERED_NAME.fullmatch(name)])

    # Columns that are numbered 1, 2, 3, ... count too, beside a name that we know.
    numbers = [int(name) for name in names if re.fullmatch(r"[0-9]{1,2}", name)]
    if n_known > 0 and len(numbers) >= _MIN_NUMBERED_COLUMNS and all(np.diff(numbers) == 1):
        return n_known + len(numbers)

    # One name is enough only over a single column of games.
    heads_games = len(names) == 1 and names[0] in NAMES_BY_ROLE["moves"]
    return n_known if n_known > 1 or heads_games else 0


def _is_faulty_data_row(row: Row, row_below: Row, n_cells: int) -> bool:
    """Return whether a row is as long as the data below it, and ends in a number as that does."""
    length = _row_length(row)
    is_as_long = length == _row_length(row_below) and length > 1
    ends_alike = is_number(row[length - 1]) and is_number(row_below[length - 1])
    return is_as_long and ends_alike and not _is_pandas_header(row, n_cells)


def _is_pandas_header(row: Row, n_cells: int) -> bool:
    """Return whether this is surely the header that pandas gives to columns with no names."""
    filled = [text for text in row if text]
    is_too_long_for_a_game = len(filled) > n_cells
    has_room_for_an_index = not row[0]
    return _counts_from_zero(filled) and (is_too_long_for_a_game or has_room_for_an_index)


def _counts_from_zero(row: Row) -> bool:
    """Return whether the row's values are 0, 1, 2, ..."""
    return all(text == str(number) for number, text in enumerate(row))


def normalise_names(names: Row) -> Row:
    """Return the names in lower case, without spaces, underscores, dashes and #."""
    return [re.sub(r"[\s_#-]", "", name.lower()) for name in names]


def _row_length(row: Row) -> int:
    """Return the length of a row without the empty values at its end."""
    return max((column + 1 for column, text in enumerate(row) if text), default=0)


def is_index_column(rows: Texts, column: int) -> bool:
    """Return whether a column counts upward, in a table where that cannot be moves or marks."""
    numbers = [parse_number(text) for text in rows[:, column]]
    is_rising = numbers[0] >= 0 and all(np.diff(numbers) > 0)

    n_rows = len(rows)
    is_too_wide_for_games = n_rows > 2 and _row_length(rows[0]) > _MAX_VALUES_IN_A_GAME_ROW
    return is_rising and (n_rows > _MAX_RISING_SQUARES or is_too_wide_for_games)
