"""A file as people really save it, to a table of text that knows its line numbers."""

import codecs
import csv
import gzip
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import union_categoricals

MAX_BYTES = 250_000_000  # of text, after any decompression
MAX_WORKBOOK_BYTES = 100_000_000  # unpacked: about 100,000 one-hot rows
MAX_LINES, MAX_COLUMNS, MAX_VALUES = 3_000_000, 500, 150_000_000
SEPARATORS = ("\t", ";", ",", " ")  # in order of preference, where several would do


def read_text(path: Path) -> str:
    """The file's text, with \\n ending each line. A workbook comes as tab-separated text."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}.")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(_too_large(path))
    content = path.read_bytes()
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise ValueError(f"{path} is compressed, but cut short or damaged.") from None
    text = _workbook_text(content, path) if content.startswith(b"PK\x03\x04") else _decode(content)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if "\0" in text or re.search(r"[\x01-\x08\x0e-\x1a]", text[:100_000]):
        raise ValueError(f"{path} is a binary file, not a table. Save it as CSV or .xlsx.")
    if len(content) > MAX_BYTES or text.count("\n") > MAX_LINES:
        raise ValueError(_too_large(path))
    if not re.search(r"[^\s,;]", text):
        raise ValueError(f"{path} is empty.")
    return text


def split_cells(text: str, separator: str) -> pd.DataFrame:
    """The rows that hold anything, indexed by line number. Every column is categorical.

    A column has few different values, so each is understood once, however long the file.
    """
    unquoted = re.sub(r'"[^"]*"', "q", text) if '"' in text else text
    lines = (unquoted + "\n" + text if '"' in text else text).split("\n")
    if separator == " ":
        width = max(len(line.split()) for line in lines)
    else:
        width = max(line.count(separator) for line in lines) + 1
    if width > MAX_COLUMNS or width * text.count("\n") > MAX_VALUES:
        raise ValueError(
            f"The table is too large: the limits are {MAX_COLUMNS} columns and "
            f"{MAX_VALUES:,} values. Remove columns, or split the file."
        )
    del lines, unquoted
    # pandas takes the width from the first line, so give it a full one.
    ruler = separator.join("_" * width) + "\n"
    parts: list[list[Any]] = []
    try:
        # As text, since pandas would take 0413 for a number; in chunks, since text is bulky.
        for chunk in pd.read_csv(
            io.BytesIO((ruler + text).encode(errors="replace")),
            sep=r"\s+" if separator == " " else separator,
            dtype=object,
            na_filter=False,
            index_col=False,
            skip_blank_lines=False,
            skipinitialspace=separator != " ",
            chunksize=2_000_000 // width,
        ):
            parts.append([_categorical(column.to_numpy()) for _, column in chunk.items()])
    except pd.errors.ParserError:
        odd = [n for n, line in enumerate(text.split("\n"), start=1) if line.count('"') % 2]
        place = f" on line {odd[-1]}" if odd else ""
        raise ValueError(f"The table has a quotation mark{place} that is never closed.") from None
    cells = pd.DataFrame({n: union_categoricals([part[n] for part in parts]) for n in range(width)})
    filled = np.zeros(len(cells), dtype=bool)
    breaks = np.zeros(len(cells), dtype=np.int64)  # inside quotes
    for number in cells:
        column = cells[number].cat
        words, codes = column.categories.astype(str).str, column.codes.to_numpy()
        filled |= np.asarray(words.strip() != "")[codes]
        if '"' in text:
            breaks += np.asarray(words.count("\n"), dtype=np.int64)[codes]
    cells.index = pd.Index(np.arange(1, len(cells) + 1) + breaks.cumsum() - breaks)
    return cells[filled]


def read_column(
    column: "pd.Series[Any]", meaning: Callable[[str], Any], dtype: Any
) -> NDArray[Any]:
    """The meaning of each value, which is handed over trimmed and in lower case."""
    meanings = [meaning(word.strip().lower()) for word in column.cat.categories.tolist()]
    return np.asarray(np.array(meanings, dtype=dtype)[column.cat.codes.to_numpy()])


def _categorical(words: NDArray[Any]) -> pd.Categorical:
    codes, different = pd.factorize(words)
    return pd.Categorical.from_codes(codes, pd.Index(different, dtype=object))


def _decode(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encoding = "utf-32"
    elif content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif re.match(rb"([\t-~]\0){4}|(\0[\t-~]){4}", content):  # UTF-16 with no mark
        encoding = "utf-16-le" if content[0] else "utf-16-be"
    else:
        encoding = "utf-8-sig"
    try:
        return content.decode(encoding)
    except UnicodeDecodeError:  # all that matters is ASCII; the rest is names and titles
        return content.removeprefix(codecs.BOM_UTF8).decode("latin-1")


def _workbook_text(content: bytes, path: Path) -> str:
    from openpyxl import load_workbook

    try:
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        texts = []
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and the like
            if size <= MAX_WORKBOOK_BYTES:
                book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
                texts = [_sheet_text(sheet) for sheet in book.worksheets]
    except Exception as error:  # openpyxl lets every kind of error through
        raise ValueError(f"{path} is not an .xlsx workbook, or is damaged.") from error
    if size > MAX_WORKBOOK_BYTES:
        raise ValueError(
            f"{path} unpacks to over {MAX_WORKBOOK_BYTES // 10**6} MB. Save it as CSV."
        )
    *_, longest = sorted(["", *texts], key=len)
    if sum(bool(text.strip()) for text in texts) > 1:
        title = book.worksheets[texts.index(longest)].title
        warnings.warn(f"{path} has several sheets. Reading the fullest, {title!r}.", stacklevel=2)
    return longest


def _sheet_text(sheet: Any) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    sheet.reset_dimensions()  # the size that a workbook claims is often wrong
    for number, row in enumerate(sheet.iter_rows(values_only=True)):
        if number > MAX_LINES:
            break
        words = ("" if cell is None else re.sub(r"[\r\n]+", "/", str(cell)) for cell in row)
        writer.writerow([*words, ""])
    return text.getvalue()


def _too_large(path: Path) -> str:
    limits = f"{MAX_BYTES // 10**6} MB and {MAX_LINES:,} lines"
    return f"{path} is too large: the limits are {limits}. Split it."
