"""A CSV file of played games, with one row for each. Rows are only ever added to it."""

import codecs
import csv
import io
from collections.abc import Sequence
from pathlib import Path

from ttt_data.game.rules import Rules
from ttt_data.system.plain_text import encode_for_excel, escape_formula
from ttt_data.system.storage import check_closed, fallback_path, is_open_elsewhere
from ttt_data.yours.files.extract_moves import RECORD_HEADER as RECORD_HEADER

MAX_HEADER_BYTES = 200


def check_record(path: Path) -> None:
    """Refuse a file that cannot be written, or that holds something other than recorded games."""
    check_closed([path])
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:  # opened for writing, so that a read-only file fails now
        file.seek(0)
        start = file.read(MAX_HEADER_BYTES).removeprefix(codecs.BOM_UTF8)
    if not start:
        return

    header = start.splitlines()[0].replace(b'"', b"")
    if header != ",".join(RECORD_HEADER).encode():
        raise ValueError(f"{path} holds something other than recorded games. Choose another file.")


def append_game(
    path: Path, names: Sequence[str], moves: Sequence[int], winner: str | None, rules: Rules
) -> Path:
    """Add a game to a record, and return the file that it was written to.

    That is a new file if another program holds `path` open. `names` are those of X and of O,
    `moves` are cells, and `winner` is "X", "O", "draw", or None for an unfinished game.
    """
    if is_open_elsewhere(path):
        path = fallback_path(path)

    safe_names = [escape_formula(name) for name in names]
    move_numbers = " ".join(str(rules.number_of(cell)) for cell in moves)
    line = _csv_line([*safe_names, move_numbers, winner or "", str(rules)])

    with path.open("a+b", buffering=0) as file:
        size = file.seek(0, io.SEEK_END)
        if size == 0:
            content = encode_for_excel(_csv_line(RECORD_HEADER) + line)
        else:
            if not _ends_with_line_break(file):  # an editor may have left it so
                line = "\n" + line
            content = line.encode(errors="replace")
        _append_all_or_nothing(file, content)
    return path


def _csv_line(fields: Sequence[str]) -> str:
    """Return one row of a CSV file, with its line break."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(fields)
    return text.getvalue()


def _ends_with_line_break(file: io.FileIO) -> bool:
    """Return whether the last byte of a file, which must not be empty, ends a line."""
    file.seek(-1, io.SEEK_END)
    return file.read(1) in b"\r\n"


def _append_all_or_nothing(file: io.FileIO, content: bytes) -> None:
    """Write to the end of a file. If that fails, cut the file back, so that no half row is left."""
    size_before = file.seek(0, io.SEEK_END)
    try:
        while content:
            bytes_written = file.write(content)  # an unbuffered write may take only a part
            content = content[bytes_written:]
    except BaseException:
        file.truncate(size_before)
        raise
