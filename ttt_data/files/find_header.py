"""Find where a table's title and header end and its data begins, and take a sample from there."""

import re
from collections import Counter
from itertools import compress, pairwise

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
_LETTERS = {X: "x", O: "o", EMPTY: "."}


def take_sample(
    table: pd.DataFrame, n_cells: int, custom_marks: Marks, header: Row | None = None
) -> Sample | None:
    """Return the top of a table as a Sample, or None if it has no rows of data.

    Only a DataFrame comes with its `header` known. In a file, the header has to be found.
    """
    rows = []
    for row in table.to_numpy().tolist():
        tidied = [tidy(text, n_cells) for text in row]
        rows.append([_in_usual_marks(text, n_cells, custom_marks) for text in tidied])

    start = 0 if header is not None else _first_data_row(rows, n_cells)
    if start >= len(rows):
        return None
    first_line = int(table.index[start])
    data_rows = rows[start:]

    if header is not None:
        names = normalise_names(header)
        width = table.shape[1]
    else:
        [(usual_length, _)] = Counter(map(row_length, data_rows)).most_common(1)
        names = _column_names(rows[start - 1], data_rows, usual_length) if start > 0 else []
        width = max(usual_length, row_length(names))
        header = table.iloc[start - 1].tolist() if names else []

    data_rows = list(compress(data_rows, ~repeats_header(table.iloc[start:], header)))
    return Sample(data_rows, names[:width], first_line, width, header) if data_rows else None


def repeats_header(table: pd.DataFrame, header: Row) -> Flags:
    """Return for each row whether it is the header again, as where two files were joined."""
    is_header = np.full(len(table), bool(header))
    for column, heading in zip(table, header, strict=False):
        is_header &= (table[column] == heading).to_numpy()
    return is_header


def is_data_row(row: Row, n_cells: int) -> bool:
    """Return whether a row looks like data, and not like a title or a header."""
    if _is_pandas_header(row, n_cells):
        return False

    filled = [text for text in row if text]
    if any(is_board(text, n_cells) or is_game(text, n_cells, min_moves=3) for text in filled):
        return True

    words = re.findall(r"\w+", " ".join(filled))
    n_numbers = sum(map(str.isdigit, words))
    if len(words) > 1 and n_numbers > len(words) / 2:
        return True

    return sum(map(is_data, filled)) > len(filled) / 2


def _in_usual_marks(text: str, n_cells: int, custom_marks: Marks) -> str:
    """Rewrite a mark or a board in the user's own marks as x, o and dots, so that we know it."""
    could_be_move = is_number(text) and len(text) < n_cells
    if not custom_marks or could_be_move:
        return text

    if text in custom_marks:
        return _LETTERS[custom_marks[text]]
    board = parse_board(text, n_cells, custom_marks)
    if BAD in board:
        return text
    return "".join(_LETTERS[mark] for mark in board)


def _column_names(row_above: Row, data_rows: list[Row], usual_length: int) -> Row:
    """Return the names in the row above the data, or an empty list if that row is no header."""
    names = normalise_names(row_above)

    # Where spaces separate the values, an index has no heading, so the names are one place off.
    if usual_length == row_length(names) + 1 and is_index_column(data_rows, 0):
        names = ["", *names[:-1]]

    names_a_board = "board" in names or "x1" in names
    if row_length(names) < usual_length and not names_a_board:
        return []  # a title, or a heading over a list that the separator has split
    return names


def _first_data_row(rows: list[Row], n_cells: int) -> int:
    """Return the position of the first row of data, or len(rows) if there is none."""
    # A row of known names settles it, whatever the title above or the row below looks like.
    header = _row_of_known_names(rows, n_cells)
    if header is not None:
        return header + 1

    # The header 0, 1, 2, ... that pandas writes looks like a game, but it spans every column.
    if len(rows) > 1:
        top = rows[0]
        is_full = row_length(top) == len(top)
        if is_full and len(top) >= _MIN_MOVE_COLUMNS and _counts_from_zero(top):
            return 1

    for position, row in enumerate(rows):
        if is_data_row(row, n_cells):
            if position > 0 and _is_faulty_data_row(rows[position - 1], row, n_cells):
                return position - 1  # it must be reported, and not pass for a header
            return position
    return len(rows)


def _row_of_known_names(rows: list[Row], n_cells: int) -> int | None:
    """Return the position of the row with the most names that we know, unless data is above it."""
    counts = [_count_known_names(normalise_names(row)) for row in rows[:MAX_TITLE_ROWS]]
    if not any(counts):
        return None

    position = counts.index(max(counts))
    n_data_rows_above = sum(is_data_row(row, n_cells) for row in rows[:position])
    return position if n_data_rows_above <= 1 else None  # one may be a title such as "Round 1 2 3"


def _count_known_names(names: Row) -> int:
    """Return how many of the names we know; 0 for a title that happens to have one such word."""
    n_known = sum(map(_is_known_name, names))

    # Columns that are numbered 1, 2, 3, ... count too, beside a name that we know.
    numbers = [int(name) for name in names if re.fullmatch(r"[0-9]{1,2}", name)]
    are_consecutive = all(right == left + 1 for left, right in pairwise(numbers))
    if n_known > 0 and len(numbers) >= _MIN_NUMBERED_COLUMNS and are_consecutive:
        n_known += len(numbers)

    # One name is enough only over a single column of games.
    filled = [name for name in names if name]
    heads_games = len(filled) == 1 and filled[0] in NAMES_BY_ROLE["moves"]
    return n_known if n_known > 1 or heads_games else 0


def _is_known_name(name: str) -> bool:
    """Return whether a name stands for a role, or is numbered like x1, y1, move1 or turn1."""
    return name in KNOWN_NAMES or re.fullmatch(r"[xy]\d+|(move|turn)\d+.*", name) is not None


def _is_faulty_data_row(row: Row, row_below: Row, n_cells: int) -> bool:
    """Return whether a row is as long as the data below it, and ends in a number as that does."""
    length = row_length(row)
    if length < 2 or length != row_length(row_below) or _is_pandas_header(row, n_cells):
        return False
    return is_number(row[length - 1]) and is_number(row_below[length - 1])


def _is_pandas_header(row: Row, n_cells: int) -> bool:
    """Return whether this is surely the header that pandas gives to columns with no names."""
    is_too_long_for_a_game = sum(map(bool, row)) > n_cells
    has_room_for_an_index = not row[0]
    return _counts_from_zero(row) and (is_too_long_for_a_game or has_room_for_an_index)


def _counts_from_zero(row: Row) -> bool:
    """Return whether the row's values are 0, 1, 2, ..., apart from any empty ones."""
    filled = [text for text in row if text]
    return filled == [str(number) for number in range(len(filled))]
