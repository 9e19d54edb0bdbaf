"""A sample of a user's table: its header and its top rows, by which the columns are judged."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from ttt_data.files.parse_values import parse_number

Row = list[str]

SAMPLE_LINES = 300
# The column names that we know, as `normalise_names` gives them. The earlier name of a role wins.
NAMES_BY_ROLE = {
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
KNOWN_NAMES = {name for names in NAMES_BY_ROLE.values() for name in names}

_SCORE_NAME = r"\w*(score|value|eval|reward|depth|utility)"

_MAX_RISING_SQUARES = 9  # a column that rises for longer cannot hold tic-tac-toe squares
_MAX_VALUES_IN_A_GAME_ROW = 10  # nine moves and a result


@dataclass(frozen=True)
class Sample:
    """The top rows of a table's data, tidied, and the names in its header."""

    rows: list[Row]
    names: Row  # empty if there is no header
    first_line: int  # the line number of the first row of data
    width: int  # the columns that count; a longer row has too many values
    header: Row  # as the table writes it; empty if there is none

    @cached_property
    def column_named(self) -> dict[str, int]:
        """The column that the header names for each role. Roles that it lacks are left out."""
        columns = {}
        for role, names in NAMES_BY_ROLE.items():
            in_header = [name for name in names if name in self.names]
            if in_header:
                columns[role] = self.names.index(in_header[0])
        return columns

    def heading_of(self, column: int) -> str:
        """Return a column's name as the table writes it, or "" if it has none."""
        headings = dict(zip(normalise_names(self.header), self.header, strict=True))
        return headings.get(self._name_of(column), "").strip()

    def is_ignored(self, column: int) -> bool:
        """Return whether a column's name says that it holds nothing of use, as `id` does."""
        return self._name_of(column) in NAMES_BY_ROLE["ignored"]

    def is_named_like_a_score(self, column: int) -> bool:
        """Return whether a column's name says that it rates or measures something."""
        return re.fullmatch(_SCORE_NAME, self._name_of(column)) is not None

    def share(self, columns: list[int], test: Callable[[str], bool]) -> float:
        """Return the share of these columns' values that pass the test; 0 if there are none."""
        counts = Counter(row[column] for row in self.rows for column in columns)
        n_passed = sum(count for text, count in counts.items() if test(text))
        return n_passed / max(counts.total(), 1)

    def columns_mostly(self, columns: list[int], test: Callable[[str], bool]) -> list[int]:
        """Return those of the columns in which at least half of the values pass the test."""
        return [column for column in columns if self.share([column], test) >= 0.5]

    def choices_of_free_columns(self) -> list[list[int]]:
        """Return each list of columns that may hold the boards and moves, the likeliest first.

        With a header, there is one list: the columns whose names we do not know. With none, the
        data may begin after an index, after empty columns, or in the very first column.
        """
        if self.names:
            named = [column for column, name in enumerate(self.names) if name]
            return [[column for column in named if self.names[column] not in KNOWN_NAMES]]

        filled = self._filled_columns()
        first_filled = filled[0] if filled else 0
        starts = [first_filled, 0]
        if is_index_column(self.rows, first_filled):
            starts.insert(0, first_filled + 1)
        return [list(range(start, self.width)) for start in starts]

    def names_of_unused_columns(self, used: set[int]) -> list[str]:
        """Return the name, or else the number from 1, of each other column that holds anything."""
        labels = []
        for column in self._filled_columns():
            if column not in used:
                name = self.names[column] if self.names else ""
                labels.append(name or str(column + 1))
        return labels

    def _name_of(self, column: int) -> str:
        return self.names[column] if column < len(self.names) else ""

    def _filled_columns(self) -> list[int]:
        """Return the columns that hold anything."""
        return [column for column in range(self.width) if any(row[column] for row in self.rows)]


def normalise_names(names: Row) -> Row:
    """Return the names in lower case, without spaces, underscores, dashes and #."""
    return [re.sub(r"[\s_#-]", "", name.lower()) for name in names]


def row_length(row: Row) -> int:
    """Return the length of a row without the empty values at its end."""
    return max((column + 1 for column, text in enumerate(row) if text), default=0)


def is_index_column(rows: list[Row], column: int) -> bool:
    """Return whether a column counts upward, in a table where that cannot be moves or marks."""
    numbers = [parse_number(row[column]) for row in rows]
    is_rising = numbers[0] >= 0 and all(above < below for above, below in pairwise(numbers))
    if not is_rising:
        return False

    if len(rows) > _MAX_RISING_SQUARES:
        return True
    return len(rows) > 2 and row_length(rows[0]) > _MAX_VALUES_IN_A_GAME_ROW
