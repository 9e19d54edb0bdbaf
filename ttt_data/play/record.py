"""A CSV file of played games, with one row for each."""

import codecs
import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path

from ttt_data.datasets.frames import RECORD_HEADER
from ttt_data.game.rules import Rules
from ttt_data.system.plain_text import encode_for_excel, escape_formula
from ttt_data.system.storage import (
    check_closed,
    check_writable,
    fallback_path,
    is_open_elsewhere,
    write_atomically,
)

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

    move_numbers = " ".join(str(rules.number_of(cell)) for cell in moves)
    _append_row(path, [*names, move_numbers, winner or "", str(rules)])
    return path


class BoardRecord:
    """The file in which a notebook's board keeps its finished games.

    Other boards may add to the same file, so it is read anew each time, and a board takes out
    only the rows that it put in.
    """

    def __init__(self, path: Path, rules: Rules) -> None:
        """Refuse a file that cannot be used. A new one is not made until it has a game."""
        check_writable([path])
        if path.exists():
            check_record(path)
        self.path = path.absolute()  # the notebook may change its folder later
        self.rules = rules
        self._written: dict[str, Sequence[str]] = {}

    def update(self, games: Mapping[str, Sequence[str]]) -> None:
        """Add the rows of this board's new games, and remove those of games that were taken back.

        If that fails, the next call tries again.
        """
        taken_back = [game_id for game_id in self._written if game_id not in games]
        for game_id in taken_back:
            _remove_row(self.path, self._written[game_id])
            del self._written[game_id]

        for game_id, row in games.items():
            if game_id not in self._written:
                check_record(self.path)
                _append_row(self.path, row)
                self._written[game_id] = row

    def count_games(self) -> int:
        """Return how many games the file holds, from this board or any other."""
        if not self.path.exists():
            return 0
        with self.path.open(encoding="utf-8", errors="replace", newline="") as file:
            rows = [row for row in csv.reader(file) if row]
        return len(rows[1:])  # the first is the header


def _remove_row(path: Path, row: Sequence[str]) -> None:
    """Take the last row that equals this one out of a record, and delete a record left empty."""
    if not path.exists():
        return
    check_closed([path])

    # An editor may have changed the line breaks, or dropped the last one.
    content = b"\n".join(path.read_bytes().splitlines()) + b"\n"
    line = _csv_line(row).encode(errors="replace")
    before, found, after = content.rpartition(b"\n" + line)
    if not found:
        return

    remaining = before + b"\n" + after
    has_games = len(remaining.strip().splitlines()) > 1
    write_atomically({path: remaining if has_games else None})


def _append_row(path: Path, row: Sequence[str]) -> None:
    """Add a row to a record, after the header if the file is new."""
    line = _csv_line(row)
    with path.open("a+b", buffering=0) as file:
        file.seek(0)
        before = file.read()
        if not before:
            content = encode_for_excel(_csv_line(RECORD_HEADER) + line)
        else:
            if not before.endswith((b"\r", b"\n")):  # an editor may have left it so
                line = "\n" + line
            content = line.encode(errors="replace")
        _append_all_or_nothing(file, content)


def _csv_line(fields: Sequence[str]) -> str:
    """Return one row of a CSV file, with its line break."""
    safe_fields = [escape_formula(field) for field in fields]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(safe_fields)
    return text.getvalue()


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
