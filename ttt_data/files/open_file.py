"""Open a file as people really save it: text, ARFF, JSON or .xlsx, gzipped or not."""

import csv
import gzip
import io
import json
import re
import warnings
import zipfile
import zlib
from pathlib import Path
from typing import Any

import pandas as pd

from ttt_data.files.split_text import MAX_COLUMNS

MAX_TEXT_BYTES = 250_000_000  # after any decompression
MAX_JSON_OR_XLSX_BYTES = 100_000_000  # these formats take more memory to read
MAX_LINE_BYTES = 100_000
MAX_LINES = 3_000_000

Content = dict[str, str] | pd.DataFrame  # the text of each sheet by its title, or a ready table

_BYTES_PER_MB = 10**6
_GZIP_SIGNATURE = b"\x1f\x8b"
_ZIP_SIGNATURE = b"PK\x03\x04"  # an .xlsx workbook is a zip file
_BYTE_ORDER_MARK = "\ufeff"
_DOS_END_OF_FILE = "\x1a"

# How far into a file to look for the signs of each format.
_JSON_SEARCH_BYTES = 999
_BINARY_SEARCH_CHARACTERS = 100_000
_ARFF_SEARCH_CHARACTERS = 1_000_000


def open_file(path: Path) -> Content:
    """Return the text of each sheet by its title; or, for JSON, a DataFrame of the records.

    A text file counts as one sheet, whose title is empty. The format is told from the content, and
    not from the file's name.
    """
    content = _read_bytes(path)
    if content.startswith(_ZIP_SIGNATURE):
        return _read_workbook(content, path)

    is_json = _looks_like_json(content)
    _check_size(content, path, is_json)
    text = _decode(content, path)

    if is_json:
        return _read_json(text, path)
    return {"": _arff_to_csv(text)}


def _read_bytes(path: Path) -> bytes:
    """Return the unpacked content, but at most one byte more than the limit allows."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}.")

    with path.open("rb") as file:
        is_gzipped = file.peek(len(_GZIP_SIGNATURE)).startswith(_GZIP_SIGNATURE)
        try:
            stream = gzip.GzipFile(fileobj=file) if is_gzipped else file
            return stream.read(MAX_TEXT_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise ValueError(f"{path} is compressed, but cut short or damaged.") from None


def _looks_like_json(content: bytes) -> bool:
    """Return whether the content begins with a record or a list of records."""
    start = content.lstrip()[:_JSON_SEARCH_BYTES]
    start = start.replace(b"\0", b"")  # UTF-16 has a zero byte beside each ASCII character
    # \W{0,3} skips a byte-order mark.
    return re.match(rb'\W{0,3}\{\s*"|\W{0,3}\[\s*\{', start) is not None


def _check_size(content: bytes, path: Path, is_json: bool) -> None:
    """Refuse content with too many bytes, too many lines or too long a line."""
    max_bytes = MAX_JSON_OR_XLSX_BYTES if is_json else MAX_TEXT_BYTES
    n_lines = max(content.count(b"\r"), content.count(b"\n"))
    is_too_wide = not is_json and _has_very_long_line(content)  # JSON is often all on one line

    if is_too_wide or n_lines > MAX_LINES or len(content) > max_bytes:
        raise ValueError(
            f"{path} is too large: the limits are {max_bytes // _BYTES_PER_MB} MB, and "
            f"{MAX_LINES:,} lines of {MAX_LINE_BYTES:,} bytes. Split it."
        )


def _has_very_long_line(content: bytes) -> bool:
    """Look for a block with no line end in it, which is far quicker than measuring each line."""
    for start in range(0, len(content) - MAX_LINE_BYTES, MAX_LINE_BYTES):
        block = content[start : start + MAX_LINE_BYTES]
        if b"\n" not in block and b"\r" not in block:
            return True
    return False


def _decode(content: bytes, path: Path) -> str:
    """Return the content as text, with Unix line ends. It must be UTF-8, or another UTF."""
    try:
        text = content.decode(json.detect_encoding(content))
    except UnicodeDecodeError as error:
        _check_is_text(content.decode(error.encoding, errors="replace"), path)
        line = len(error.object[: error.start + 1].splitlines())
        raise ValueError(
            f"{path} is not in the encoding UTF-8, as line {line} shows. Excel's plain CSV has "
            'another, such as cp1252. Save it as "CSV UTF-8", or as .xlsx.'
        ) from None

    text = re.sub(r"\r(\r?\n)?", "\n", text)
    text = text.replace(_BYTE_ORDER_MARK, "")  # files that were joined have one each
    text = text.rstrip(_DOS_END_OF_FILE)
    _check_is_text(text, path)
    return text


def _check_is_text(text: str, path: Path) -> None:
    """Refuse a binary file, and a file with nothing but separators in it."""
    has_control_codes = re.search(r"[\x01-\x08\x0e-\x1a]", text[:_BINARY_SEARCH_CHARACTERS])
    if "\0" in text or has_control_codes:
        raise ValueError(f"{path} is a binary file, not a table. Save it as CSV or .xlsx.")
    if not re.search(r"[^\s,;]", text):
        raise ValueError(f"{path} is empty.")


def _read_json(text: str, path: Path) -> pd.DataFrame:
    """Read JSON as a table whose index counts the records from 1, or for JSON Lines the lines."""
    try:
        records = _json_records(text)
    except (ValueError, RecursionError):
        records = {}  # broken JSON gets the same advice as JSON of another shape

    rows = list(records.values())
    if not rows or not all(isinstance(row, dict) and len(row) <= MAX_COLUMNS for row in rows):
        raise ValueError(
            f"{path} looks like JSON, but is neither a list of records nor a record per line. Save "
            'it with to_json(orient="records"), or give read_moves a DataFrame with a row per move.'
        )
    return pd.DataFrame(rows, index=list(records), dtype=object)


def _json_records(text: str) -> dict[int, Any]:
    """Return each record of a JSON text under its number; none if it has another shape."""
    try:
        whole = json.loads(text)
    except json.JSONDecodeError:
        numbered_lines = enumerate(text.split("\n"), start=1)
        return {number: json.loads(line) for number, line in numbered_lines if line.strip()}

    if isinstance(whole, list):
        return dict(enumerate(whole, start=1))
    if all(map(_is_pandas_column, whole.values())):
        return dict(enumerate(pd.DataFrame(whole, dtype=object).to_dict("records"), start=1))

    # One object is a record, unless it is a whole table that is nested in some other way.
    is_nested = len(whole) > 1 and all(isinstance(each, dict | list) for each in whole.values())
    return {} if is_nested else {1: whole}


def _is_pandas_column(value: Any) -> bool:
    """Return whether this is a column as a plain to_json() writes it: {"0": ..., "1": ...}."""
    return isinstance(value, dict) and all(map(str.isdigit, value))


def _arff_to_csv(text: str) -> str:
    """Turn ARFF, which is Weka's format, into CSV. Return any other text as it is.

    The @data line becomes the header. Other lines that begin with % or @ are left blank, so that
    each row keeps its line number.
    """
    if not re.search(r"(?im)^@data\s*$", text[:_ARFF_SEARCH_CHARACTERS]):
        return text
    names = re.findall(r"(?im)^@attribute\s+['\"]?([\w-]+)", text)
    header = ",".join(names)

    def header_or_blank(line: re.Match[str]) -> str:
        return header if line[0].strip().lower() == "@data" else ""

    return re.sub(r"(?m)^[%@].*", header_or_blank, text)


def _read_workbook(content: bytes, path: Path) -> dict[str, str]:
    """Return the text of each visible sheet of an .xlsx workbook, by its title."""
    from openpyxl import load_workbook

    try:
        parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
        unpacked_bytes = sum(part.file_size for part in parts)
        if unpacked_bytes <= MAX_JSON_OR_XLSX_BYTES:
            with warnings.catch_warnings(action="ignore"):  # about styles and the like
                workbook = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
                visible = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
                return {sheet.title: _sheet_to_text(sheet) for sheet in visible}
    except Exception as error:  # openpyxl lets every kind of error through
        raise ValueError(f"{path} is not an .xlsx workbook, or is damaged.") from error

    max_mb = MAX_JSON_OR_XLSX_BYTES // _BYTES_PER_MB
    raise ValueError(f"{path} unpacks to over {max_mb} MB. Save it as CSV.")


def _sheet_to_text(sheet: Any) -> str:
    """Return a worksheet as text, with a line for each row and tabs between the values."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    sheet.reset_dimensions()  # the size that a workbook claims is often wrong

    for row in sheet.iter_rows(max_col=MAX_COLUMNS - 1, values_only=True):
        filled = {
            column: re.sub(r"[\r\n]+", "/", str(value))  # so that a row stays on one line
            for column, value in enumerate(row)
            if value is not None
        }
        # End on one empty value, so that even a sheet of one column has tabs.
        width = max(filled, default=0) + 2
        writer.writerow([filled.get(column, "") for column in range(width)])
    return text.getvalue()
