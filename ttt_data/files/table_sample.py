"""A sample of a user's table: its header and its top rows, by which every guess is judged."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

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

_SCORE_ENDINGS = ("score", "value", "eval", "reward", "depth", "utility")

_MAX_RISING_SQUARES = 9  # a column that rises for longer cannot hold tic-tac-toe squares
_MAX_VALUES_IN_A_GAME_ROW = 10  # nine moves and a result


@dataclass(frozen=True)
class Sample:
    """The top rows of a table's data, tidied, and the names in its header."""

    rows: list[Row]
    width: int  # the columns that count; a longer row has too many values
    names: Row  # one for each of those columns; "" where it has none
    header: Row  # as the table writes it; empty if there is none
    first_line: int  # the line number of the first row of data

    @cached_property
    def column_named(self) -> dict[str, int]:
        """The column that the header names for each role. Roles that it lacks are left out."""
        columns = {}
        for role, names in NAMES_BY_ROLE.items():
            in_header = [name for name in names if name in self.names]
            if in_header:
                columns[role] = self.names.index(in_header[0])
        return columns

    @cached_property
    def filled_columns(self) -> list[int]:
        """The columns that hold anything."""
        return [column for column in range(self.width) if self.share([column], bool) > 0]

    def columns_called(self, names: Row) -> list[int]:
        """Return the columns with these names, or an empty list if the header lacks any of them."""
        try:
            return [self.names.index(name) for name in names]
        except ValueError:
            return []

    def is_named_like_a_score(self, column: int) -> bool:
        """Return whether a column's name says that it rates or measures something."""
        return self.names[column].endswith(_SCORE_ENDINGS)

    def share(self, columns: list[int], test: Callable[[str], bool]) -> float:
        """Return the share of these columns' values that pass the test; 0 if there are none."""
        counts = Counter(row[column] for row in self.rows for column in columns)
        n_passed = sum(count for text, count in counts.items() if test(text))
        return n_passed / max(counts.total(), 1)

    def columns_mostly(self, columns: list[int], test: Callable[[str], bool]) -> list[int]:
        """Return those of the columns in which at least half of the values pass the test."""
        return [column for column in columns if self.share([column], test) >= 0.5]


def normalise_names(names: Row) -> Row:
    """Return the names in lower case, without spaces, underscores, dashes and #."""
    return [re.sub(r"[\s_#-]", "", name.lower()) for name in names]


def row_length(row: Row) -> int:
    """Return the length of a row without the empty values at its end."""
    return max((column + 1 for column, text in enumerate(row) if text), default=0)


def is_index_column(rows: list[Row], column: int) -> bool:
    """Return whether a column counts upward, in a table where that cannot be moves or marks."""
    numbers = [parse_number(row[column]) for row in rows]
    is_rising = numbers[0] >= 0 and all(np.diff(numbers) > 0)

    n_rows = len(rows)
    is_too_wide_for_games = n_rows > 2 and row_length(rows[0]) > _MAX_VALUES_IN_A_GAME_ROW
    return is_rising and (n_rows > _MAX_RISING_SQUARES or is_too_wide_for_games)
