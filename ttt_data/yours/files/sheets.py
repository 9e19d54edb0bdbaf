"""A file as people really save it, to tables of text that know their line numbers."""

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

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

MAX_BYTES, MAX_LINE_BYTES = 250_000_000, 100_000  # of text, after any decompression
MAX_WHOLE_BYTES = 100_000_000  # of a workbook or of JSON, which take more memory to read
MAX_LINES, MAX_COLUMNS, MAX_VALUES = 3_000_000, 500, 150_000_000


def open_file(path: Path) -> dict[str, str] | pd.DataFrame:
    """The text of each sheet by its title, with \\n ending each line; or JSON's records."""
    if not path.is_file():
        raise FileNotFoundError(f"There is no file {str(path)!r}.")
    with path.open("rb") as file:
        is_packed = file.peek(2).startswith(b"\x1f\x8b")
        try:
            content = (gzip.GzipFile(fileobj=file) if is_packed else file).read(MAX_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise ValueError(f"{path} is compressed, but cut short or damaged.") from None
    if content.startswith(b"PK\x03\x04"):
        return _workbook(content, path)
    is_json = re.match(rb'\W{0,3}\{\s*"|\W{0,3}\[\s*\{', content.lstrip()[:999].replace(b"\0", b""))
    blocks = (
        content[at : at + MAX_LINE_BYTES]
        for at in range(0, len(content) - MAX_LINE_BYTES, MAX_LINE_BYTES)
    )
    is_too_wide = not is_json and not all(b"\n" in block or b"\r" in block for block in blocks)
    lines, most = max(map(content.count, b"\r\n")), MAX_WHOLE_BYTES if is_json else MAX_BYTES
    if is_too_wide or lines > MAX_LINES or len(content) > most:
        limits = f"{most // 10**6} MB, and {MAX_LINES:,} lines of {MAX_LINE_BYTES:,} bytes"
        raise ValueError(f"{path} is too large: the limits are {limits}. Split it.")
    # By its byte-order mark, else UTF-8. All that matters is ASCII; the rest is names and titles.
    text = content.decode(json.detect_encoding(content), errors="replace")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    if "\0" in text or re.search(r"[\x01-\x08\x0e-\x1a]", text[:100_000]):
        raise ValueError(f"{path} is a binary file, not a table. Save it as CSV or .xlsx.")
    if not re.search(r"[^\s,;]", text):
        raise ValueError(f"{path} is empty.")
    return _records(text, path) if is_json else {"": _without_arff(text)}


def split_cells(text: str, separator: str) -> pd.DataFrame:
    """The rows that hold anything, indexed by line number. Every column is categorical.

    A column has few different values, so each is understood once, however long the file.
    """
    content, mark = text.encode(errors="replace"), separator.encode()
    lines = io.BytesIO(
        re.sub(rb'"[^"]*"', b"q", content) + b"\n" + content if '"' in text else content
    )
    width = max(len(line.split()) if mark == b" " else line.count(mark) + 1 for line in lines)
    if width > MAX_COLUMNS or width * text.count("\n") > MAX_VALUES:
        raise ValueError(
            f"The table is too large: over {MAX_COLUMNS} columns or {MAX_VALUES:,} values."
        )
    ruler = separator.join("_" * width) + "\n"  # pandas takes the width from the first line
    try:
        # As text, since pandas would take 0413 for a number; in chunks, since text is bulky.
        chunks = pd.read_csv(
            io.BytesIO(ruler.encode() + content),
            sep=r"\s+" if separator == " " else separator,
            dtype=object,
            na_filter=False,
            index_col=False,
            skip_blank_lines=False,
            skipinitialspace=' "' in text and separator != " ",  # else spaces may be a board's
            chunksize=2_000_000 // width,
        )
        parts = [
            [_categorical(column.to_numpy()) for _, column in chunk.items()] for chunk in chunks
        ]
    except pd.errors.ParserError:
        odd = [n for n, line in enumerate(text.split("\n"), start=1) if line.count('"') % 2]
        place = f" on line {odd[-1]}" if odd else ""
        raise ValueError(f"The table has a quotation mark{place} that is never closed.") from None
    columns = [
        union_categoricals([part[n] for part in parts]) if parts[1:] else parts[0][n]
        for n in range(width)
    ]
    cells = pd.DataFrame(dict(enumerate(columns)))
    filled, breaks = np.zeros(len(cells), dtype=bool), np.zeros(len(cells), dtype=np.int64)
    for column in columns:
        words, codes = column.categories.tolist(), column.codes
        filled |= np.array([bool(word.strip()) for word in words])[codes]
        if '"' in text:  # inside which a line can break
            breaks += np.array([word.count("\n") for word in words])[codes]
    cells.index = pd.Index(np.arange(1, len(cells) + 1) + breaks.cumsum() - breaks)
    return cells[filled]


def cells_of_frame(frame: pd.DataFrame) -> pd.DataFrame:
    """A DataFrame as `split_cells` would give it."""
    cells = {}
    for number, (_, column) in enumerate(frame.items()):
        if column.dtype == object:  # which may hold lists and arrays
            column = column.map(lambda item: str(np.asarray(item, dtype=object).tolist()), "ignore")
        codes, different = pd.factorize(column)
        cells[number] = _categorical(np.array([*map(str, different), ""], dtype=object))[codes]
    return pd.DataFrame(cells, frame.index)


def _categorical(words: Any) -> Any:
    codes, different = pd.factorize(words)
    return pd.Categorical.from_codes(codes, pd.Index(different, dtype=object), validate=False)


def _records(text: str, path: Path) -> pd.DataFrame:
    try:
        lines = {n: line for n, line in enumerate(text.split("\n"), start=1) if line.strip()}
        is_list = text.lstrip().startswith("[")
        records = json.loads(text if is_list else f"[{','.join(lines.values())}]")
        if all(isinstance(record, dict) and len(record) <= MAX_COLUMNS for record in records):
            return pd.DataFrame(
                records, range(1, len(records) + 1) if is_list else list(lines), dtype=object
            )
    except (ValueError, RecursionError):
        pass
    raise ValueError(
        f"{path} looks like JSON, but is neither a list of records nor a record per line. Make a "
        "DataFrame of it with a row per move, and give that to read_moves."
    )


def _without_arff(text: str) -> str:
    """Its @data line becomes the header, and its other lines with % or @ are left blank."""
    if not re.search(r"(?im)^@data\s*$", text[:1_000_000]):
        return text
    header = ",".join(re.findall(r"(?im)^@attribute\s+['\"]?([\w-]+)", text))
    return re.sub(r"(?m)^[%@].*", lambda line: header * (line[0].strip().lower() == "@data"), text)


def _workbook(content: bytes, path: Path) -> dict[str, str]:
    from openpyxl import load_workbook

    try:
        size = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist())
        if size <= MAX_WHOLE_BYTES:
            with warnings.catch_warnings(action="ignore"):  # about styles and the like
                sheets = load_workbook(
                    io.BytesIO(content), read_only=True, data_only=True
                ).worksheets
                return {
                    each.title: _sheet_text(each)
                    for each in sheets
                    if each.sheet_state == "visible"
                }
    except Exception as error:  # openpyxl lets every kind of error through
        raise ValueError(f"{path} is not an .xlsx workbook, or is damaged.") from error
    raise ValueError(f"{path} unpacks to over {MAX_WHOLE_BYTES // 10**6} MB. Save it as CSV.")


def _sheet_text(sheet: Any) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    sheet.reset_dimensions()  # the size that a workbook claims is often wrong
    for row in sheet.iter_rows(max_col=MAX_COLUMNS - 1, values_only=True):
        filled = {
            n: re.sub(r"[\r\n]+", "/", str(cell)) for n, cell in enumerate(row) if cell is not None
        }
        writer.writerow([filled.get(n, "") for n in range(max(filled, default=0) + 2)])
    return text.getvalue()
