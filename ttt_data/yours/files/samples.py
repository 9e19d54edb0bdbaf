"""The top of a user's table: its header, if it has one, and some rows to judge the columns by."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import pandas as pd

from ttt_data.yours.files import words

MAX_TITLE_ROWS = 20
# The names of columns, without case, spaces and underscores. The earlier name wins.
ROLES = {
    "winner": ("winner", "result", "outcome", "class", "won"),
    "player": ("tomove", "playertomove", "player", "mover", "turn", "side", "currentplayer"),
    "game": ("game", "gameid"),
    "count": ("count",),
    "rules": ("rules",),
    "board": ("board", "state", "position", "boardstate"),
    "move": ("move", "bestmove", "nextmove", "action", "square", "cell"),
    "moves": ("moves", "movelist", "sequence", "history", "squares", "cells"),
    "row": ("row",),
    "col": ("col", "column"),
    "ignored": ("ply", "index", "id", "unnamed:0", "xplayer", "oplayer", "movenumber"),
}
KNOWN_NAMES = {name for names in ROLES.values() for name in names}
Row = list[str]


@dataclass(frozen=True)
class Sample:
    rows: list[Row]
    names: Row  # empty if there is no header
    first_line: int  # of the data
    width: int

    @property
    def roles(self) -> dict[str, int]:
        named = [(role, name) for role in ROLES for name in ROLES[role] if name in self.names]
        return {role: self.names.index(name) for role, name in reversed(named)}

    def unexplained_columns(self) -> list[list[int]]:
        """The columns that no known name explains. With no header, each way that they may start."""
        if self.names:
            return [[n for n, name in enumerate(self.names) if name and name not in KNOWN_NAMES]]
        filled = next((n for n in range(self.width) if any(row[n] for row in self.rows)), 0)
        starts = [filled + 1] * _is_index(self.rows, filled) + [filled, 0]
        return [list(range(start, self.width)) for start in starts]

    def names_of_others(self, used: set[int]) -> list[str]:
        """The name, or else the number, of each other column that holds anything."""
        others = [
            n for n in range(self.width) if n not in used and any(row[n] for row in self.rows)
        ]
        return [(self.names and self.names[n]) or str(n + 1) for n in others]

    def share(self, columns: list[int], test: Callable[[str], bool]) -> float:
        """The share of these columns' values that pass the test."""
        values = Counter(row[n] for row in self.rows for n in columns)
        return sum(count for word, count in values.items() if test(word)) / max(values.total(), 1)

    def mostly(self, columns: list[int], test: Callable[[str], bool]) -> list[int]:
        return [n for n in columns if self.share([n], test) >= 0.5]


def sample_of(
    table: pd.DataFrame, cells: int, marks: words.Marks, header: Row | None = None
) -> Sample | None:
    """Only a DataFrame comes with its `header` known."""
    rows = [
        [_in_letters(words.tidy(word, cells), cells, marks) for word in row]
        for row in table.to_numpy().tolist()
    ]
    if header is not None and rows:
        return Sample(rows, as_names(header), int(table.index[0]), table.shape[1])
    start = _first_row_of_data(rows, cells)
    if start >= len(rows):
        return None
    names, rows = as_names(rows[start - 1]) if start else [], rows[start:]
    width = Counter(map(_length, rows)).most_common(1)[0][0]
    if names and width == _length(names) + 1 and _is_index(rows, 0):
        names = ["", *names[:-1]]  # separated by spaces, an index has no heading
    if _length(names) < width and not {"board", "x1"} & set(names):
        names = []  # a title, or a heading over a list that the separator has split
    width = max(width, _length(names))
    return Sample(rows, names[:width], int(table.index[start]), width)


def _in_letters(word: str, cells: int, marks: words.Marks) -> str:
    """The user's own marks as ours, so that a board of them is known for one."""
    if not marks or (words.is_number(word) and len(word) < cells):
        return word
    found = [marks[word]] if word in marks else words.board(word, cells, marks)
    return word if words.BAD in found else "".join("o.x"[mark + 1] for mark in found)


def _first_row_of_data(rows: list[Row], cells: int) -> int:
    # A row of known names settles it, whatever the title above or the row below looks like.
    known = [_count_known(as_names(row)) for row in rows[:MAX_TITLE_ROWS]]
    header = known.index(max(known)) if known else 0
    if any(known) and sum(is_data_row(row, cells) for row in rows[:header]) < 2:
        return header + 1
    if len(rows) > 1 and _length(rows[0]) == len(rows[0]) >= 5 and _is_numbering(rows[0], 0):
        return 1  # pandas' header, over every column of a table of moves
    start = next((n for n, row in enumerate(rows) if is_data_row(row, cells)), len(rows))
    if 0 < start < len(rows):  # a faulty first row must not pass for a header
        above, below = rows[start - 1], rows[start]
        ends_alike = _length(above) == _length(below) > 1 and all(
            words.is_number(row[_length(row) - 1]) for row in (above, below)
        )
        return start - (ends_alike and not _is_numbering(above, cells))
    return start


def _count_known(names: Row) -> int:
    """How many names we know; 0 for a title that happens to have one such word in it."""
    known = sum(
        bool(name in KNOWN_NAMES or re.fullmatch(r"[xy]\d+|(move|turn)\d+.*", name))
        for name in names
    )
    numbers = [int(name) for name in names if re.fullmatch(r"[0-9]{1,2}", name)]
    if known and len(numbers) > 3 and all(b == a + 1 for a, b in pairwise(numbers)):
        known += len(numbers)  # numbered columns, beside a name that we know
    is_alone = len([*filter(None, names)]) == 1
    return known if known > 1 or (is_alone and set(names) & set(ROLES["moves"])) else 0


def is_data_row(row: Row, cells: int) -> bool:
    filled = [word for word in row if word]
    if _is_numbering(row, cells):
        return False
    if any(words.is_board(word, cells) or words.is_game(word, cells, 3) for word in filled):
        return True
    pieces = re.findall(r"\w+", " ".join(filled))
    is_numbers = len(pieces) > 1 and sum(map(str.isdigit, pieces)) > len(pieces) / 2
    return is_numbers or sum(map(words.is_data, filled)) > len(filled) / 2


def _is_numbering(row: Row, cells: int) -> bool:
    """Whether this is the header that pandas gives to columns with no names."""
    filled = [word for word in row if word]
    return filled == list(map(str, range(len(filled)))) and (len(filled) > cells or not row[0])


def _is_index(rows: list[Row], column: int) -> bool:
    """Whether a column counts upward, in a table where that cannot be moves or marks."""
    numbers = [words.number(row[column]) for row in rows]
    is_rising = numbers[0] >= 0 and all(a < b for a, b in pairwise(numbers))
    return is_rising and (len(rows) > 9 or (len(rows) > 2 and _length(rows[0]) > 10))


def as_names(row: Row) -> Row:
    return [re.sub(r"[\s_#-]", "", word.lower()) for word in row]


def _length(row: Row) -> int:
    return max((n + 1 for n, word in enumerate(row) if word), default=0)
