"""Split text into a table of strings, whose index holds the line numbers.

The columns are numbered from 0, and are categorical. A column has few different values, so each
needs to be parsed only once, however long the file is.
"""

import io
import re
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from ttt_data.game.rules import Flags, Integers

MAX_COLUMNS = 500
MAX_VALUES = 150_000_000
_VALUES_PER_CHUNK = 2_000_000  # strings are bulky, so only so many are held at once


def table_from_text(text: str, separator: str) -> pd.DataFrame:
    """Return the rows that hold anything. A header is a row like any other."""
    width = _count_columns(text, separator)
    if width > MAX_COLUMNS or width * text.count("\n") > MAX_VALUES:
        raise ValueError(
            f"The table is too large: over {MAX_COLUMNS} columns or {MAX_VALUES:,} values."
        )

    try:
        columns = _read_columns(text, separator, width)
    except pd.errors.ParserError:
        place = _place_of_unclosed_quote(text)
        raise ValueError(f"The table has a quotation mark{place} that is never closed.") from None

    table = pd.DataFrame(dict(enumerate(columns)))
    table.index = pd.Index(_line_numbers(columns, has_quotes='"' in text))
    return table[_is_filled(columns)]


def table_from_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """Return a user's DataFrame as the same kind of table, with the index that it has."""
    columns = {}
    for number, (_, column) in enumerate(frame.items()):
        if column.dtype == object:
            column = column.map(_object_to_text, na_action="ignore")
        codes, distinct_values = pd.factorize(column)
        # A missing value has the code -1, which picks the "" at the end.
        texts = np.array([*map(str, distinct_values), ""], dtype=object)
        columns[number] = _to_categorical(texts)[codes]
    return pd.DataFrame(columns, index=frame.index)


def _object_to_text(value: Any) -> str:
    """Return any value as text, with tuples and arrays written as lists."""
    return str(np.asarray(value, dtype=object).tolist())


def _count_columns(text: str, separator: str) -> int:
    """Return a width that no row exceeds."""
    content = text.encode(errors="replace")
    if '"' in text:
        # A quoted value can spread a row over several lines, so also measure the text with
        # each quoted value cut down to one letter.
        content = re.sub(rb'"[^"]*"', b"q", content) + b"\n" + content

    lines = io.BytesIO(content)
    if separator == " ":
        return max(len(line.split()) for line in lines)
    separator_byte = separator.encode()
    return max(line.count(separator_byte) + 1 for line in lines)


def _read_columns(text: str, separator: str, width: int) -> list[Any]:
    """Return each column as a pd.Categorical of strings."""
    dummy_header = separator.join("_" * width) + "\n"  # pandas takes the width from the first line
    # Skip spaces only where they stand before a quote. Other spaces may be a board's empty squares.
    skip_spaces = ' "' in text and separator != " "
    chunks = pd.read_csv(
        io.BytesIO(dummy_header.encode() + text.encode(errors="replace")),
        sep=r"\s+" if separator == " " else separator,
        dtype=object,  # or pandas would take the game 0413 for the number 413
        na_filter=False,
        index_col=False,
        skip_blank_lines=False,
        skipinitialspace=skip_spaces,
        chunksize=_VALUES_PER_CHUNK // width,
    )

    pieces_of_columns: list[list[Any]] = [[] for _ in range(width)]
    for chunk in chunks:
        for pieces, (_, column) in zip(pieces_of_columns, chunk.items(), strict=True):
            pieces.append(_to_categorical(column.to_numpy()))
    return [
        union_categoricals(pieces) if len(pieces) > 1 else pieces[0] for pieces in pieces_of_columns
    ]


def _to_categorical(texts: Any) -> Any:
    """Return an array of strings as a pd.Categorical, without sorting or checking them."""
    codes, distinct_texts = pd.factorize(texts)
    return pd.Categorical.from_codes(codes, pd.Index(distinct_texts, dtype=object), validate=False)


def _place_of_unclosed_quote(text: str) -> str:
    """Return " on line N" for the last line with an odd number of quotation marks, if any has."""
    place = ""
    for number, line in enumerate(text.split("\n"), start=1):
        if line.count('"') % 2 == 1:
            place = f" on line {number}"
    return place


def _line_numbers(columns: list[Any], has_quotes: bool) -> Integers:
    """Return the line on which each row begins. A quoted value may have line breaks in it."""
    n_rows = len(columns[0])
    breaks_in_row = np.zeros(n_rows, dtype=np.int64)
    if has_quotes:
        for column in columns:
            breaks_in_value = np.array([text.count("\n") for text in column.categories.tolist()])
            breaks_in_row += breaks_in_value[column.codes]

    breaks_above_row = breaks_in_row.cumsum() - breaks_in_row
    return np.asarray(np.arange(1, n_rows + 1) + breaks_above_row)


def _is_filled(columns: list[Any]) -> Flags:
    """Return for each row whether any of its values is more than white space."""
    row_is_filled = np.zeros(len(columns[0]), dtype=bool)
    for column in columns:
        value_is_filled = np.array([bool(text.strip()) for text in column.categories.tolist()])
        row_is_filled |= value_is_filled[column.codes]
    return row_is_filled
