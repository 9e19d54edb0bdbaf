"""Make a table of text or of a DataFrame, and apply a function to the text of its values.

A table is a DataFrame whose index holds the line numbers. Its columns are numbered from 0, and are
categorical: a column has few different values, so each is parsed once, however long the file is.
"""

import io
import re
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import DTypeLike, NDArray
from pandas.api.types import union_categoricals

from ttt_data.game.rules import Flags, Integers

MAX_COLUMNS = 500
MAX_VALUES = 150_000_000
_VALUES_PER_CHUNK = 2_000_000  # strings are bulky, so only so many are held at once


def map_values(
    table: pd.DataFrame, function: Callable[[str], Any], dtype: DTypeLike
) -> NDArray[Any]:
    """Apply a function to the text of every value, and return an array of shape (rows, columns).

    If the function returns lists, each item of a list gets a column of its own.
    """
    return np.column_stack([_map_column(column, function, dtype) for _, column in table.items()])


def rows_with(table: pd.DataFrame, test: Callable[[str], bool]) -> Flags:
    """Return for each row whether the text of any of its values passes the test."""
    found = np.zeros(len(table), dtype=bool)
    for _, column in table.items():  # one at a time, to save memory
        found |= _map_column(column, test, bool)
    return found


def _map_column(column: Any, function: Callable[[str], Any], dtype: DTypeLike) -> NDArray[Any]:
    """Apply a function to each different value once, and then look the rows up by their codes."""
    results = [function(text) for text in column.array.categories.tolist()]
    codes: Integers = column.array.codes
    return np.array(results, dtype=dtype)[codes]


def table_from_text(text: str, separator: str) -> pd.DataFrame:
    """Return the rows that hold anything. A header is a row like any other."""
    width = _count_columns(text, separator)
    if width > MAX_COLUMNS or width * text.count("\n") > MAX_VALUES:
        raise ValueError(
            f"The table is too large: over {MAX_COLUMNS} columns or {MAX_VALUES:,} values."
        )

    try:
        table = _read_table(text, separator, width)
    except pd.errors.ParserError:
        place = _place_of_unclosed_quote(text)
        raise ValueError(f"The table has a quotation mark{place} that is never closed.") from None

    table.index += 1
    if '"' in text:  # a quoted value may have line breaks in it
        n_breaks = np.zeros(len(table), dtype=int)
        for _, column in table.items():
            n_breaks += _map_column(column, lambda value: value.count("\n"), int)
        table.index += n_breaks.cumsum() - n_breaks

    return table[rows_with(table, lambda value: value.strip() != "")]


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

    split_at = None if separator == " " else separator.encode()  # None is any run of spaces
    return max(len(line.split(split_at)) for line in io.BytesIO(content))


def _read_table(text: str, separator: str, width: int) -> pd.DataFrame:
    """Return every row of the text, blank ones too, numbered from 0."""
    dummy_header = separator.join("_" * width) + "\n"  # pandas takes the width from the first line
    # Skip spaces only where they stand before a quote. Other spaces may be a board's empty squares.
    skip_spaces = ' "' in text and separator != " "
    chunks = pd.read_csv(
        io.BytesIO(dummy_header.encode() + text.encode(errors="replace")),
        sep=r"\s+" if separator == " " else separator,
        dtype=object,  # otherwise, even as "category", the game 0413 becomes the number 413
        na_filter=False,
        index_col=False,
        skip_blank_lines=False,
        skipinitialspace=skip_spaces,
        chunksize=_VALUES_PER_CHUNK // width,
    )

    pieces: dict[int, list[Any]] = {number: [] for number in range(width)}  # one from each chunk
    for chunk in chunks:
        for number, (_, column) in enumerate(chunk.items()):
            pieces[number].append(_to_categorical(column.to_numpy()))
    return pd.DataFrame({number: union_categoricals(pieces[number]) for number in pieces})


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
