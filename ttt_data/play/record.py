"""A file of played games, one CSV row each, that only ever grows."""

import codecs
import csv
import io
from collections.abc import Sequence
from pathlib import Path

from ttt_data.game.rules import Rules
from ttt_data.system.plain_text import for_excel, no_formula
from ttt_data.system.storage import check_closed, fallback_path, is_open_elsewhere
from ttt_data.yours.files.applying import RECORD_HEADER as RECORD_HEADER


def check_record(path: Path) -> None:
    """Refuse a file that rows of games would spoil, or that cannot be written."""
    check_closed([path])
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a+b") as file:
        file.seek(0)
        start = file.read(200).removeprefix(codecs.BOM_UTF8)
    if start and start.splitlines()[0].replace(b'"', b"") != ",".join(RECORD_HEADER).encode():
        raise ValueError(f"{path} holds something other than recorded games. Choose another file.")


def append_game(
    path: Path, names: Sequence[str], moves: Sequence[int], winner: str | None, rules: Rules
) -> Path:
    """Gives the file to go on with: a new one, if `path` was opened in another program."""
    path = fallback_path(path) if is_open_elsewhere(path) else path
    squares = " ".join(str(rules.number_of(cell)) for cell in moves)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    with path.open("a+b", buffering=0) as file:
        size = file.seek(0, io.SEEK_END)
        file.seek(max(size - 1, 0))
        if not size:
            writer.writerow(RECORD_HEADER)
        elif file.read(1) not in b"\r\n":
            text.write("\n")
        writer.writerow([*map(no_formula, names), squares, winner or "", rules])
        content = text.getvalue().encode(errors="replace") if size else for_excel(text.getvalue())
        try:
            while content:
                content = content[file.write(content) :]
        except BaseException:
            file.truncate(size)  # leave no half row
            raise
    return path
