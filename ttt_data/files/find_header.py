"""Find where a table's title and header end and its data begins, and take a sample from there."""

import re
import statistics
from functools import partial

import numpy as np
import pandas as pd

from ttt_data.files.parse_values import (
    BAD,
    Marks,
    is_board,
    is_data,
    is_game,
    is_number,
    parse_board,
    tidy,
)
from ttt_data.files.split_text import map_values
from ttt_data.files.table_sample import (
    KNOWN_NAMES,
    NAMES_BY_ROLE,
    Row,
    Sample,
    is_index_column,
    normalise_names,
    row_length,
)
from ttt_data.game.rules import EMPTY, Flags, O, X

MAX_TITLE_ROWS = 20
_MIN_MOVE_COLUMNS = 5  # in a table with a column for each move: the length of the shortest game
_MIN_NUMBERED_COLUMNS = 4  # before names such as 1, 2, 3, 4 count as a header
_NUMBERED_NAME = re.compile(r"[xy]\d+|(move|turn)\d+.*")  # x1, y1, move1 or turn1
_LETTERS = {X: "x", O: "o", EMPTY: "."}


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
        usual_length = statistics.mode(map(row_length, rows[start:]))
        names = _column_names(rows[start - 1], rows[start:], usual_length) if start > 0 else []
        width = max(usual_length, row_length(names))
        header = table.iloc[start - 1].tolist() if names else []
    else:
        names = normalise_names(header)
        width = table.shape[1]

    data_rows = values[start:][~repeats_header(table.iloc[start:], header)].tolist()
    if not data_rows:
        return None
    names = names[:width] or [""] * width
    return Sample(data_rows, width, names, header, first_line=table.index[start])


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


def _column_names(row_above: Row, data_rows: list[Row], usual_length: int) -> Row:
    """Return the names in the row above the data, or an empty list if that row is no header."""
    names = normalise_names(row_above)
    n_missing = usual_length - row_length(names)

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
    counts = [_count_known_names(row) for row in rows[: second + 1][:MAX_TITLE_ROWS]]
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
    length = row_length(row)
    is_as_long = length == row_length(row_below) and length > 1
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
