"""A layout: which column of a table plays which role, and how its marks and moves are written.

The reader guesses a layout, and the user's options overrule any part of it.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ttt_data.files.parse_values import USUAL_MARKS, Marks, parse_mark, plain_mark
from ttt_data.files.table_sample import normalise_names
from ttt_data.game.rules import EMPTY, O, X

ColumnsByRole = dict[str, list[int]]  # counted from 0, as in {"board": [0], "move": [1]}

ROLES = ("board", "move", "moves", "row", "col", "player", "winner", "game", "count")
MOVE_ROLES = {"move", "moves", "row", "col"}


@dataclass(frozen=True)
class Layout:
    """All that must be known to read a table.

    Each field is an option of `ttt check`, which `read_moves` describes. None means that neither
    the user nor the table has settled it.
    """

    columns: ColumnsByRole = field(default_factory=dict)
    marks: str | None = None  # the texts for X, O and an empty square, with commas between
    mover: str | None = None
    to_move: str | None = None
    count_from: int | None = None
    result_of: str | None = None
    board_after: bool = False
    moves_of: str | None = None

    def __post_init__(self) -> None:
        if self.marks is not None and (self.marks.count(",") != 2 or len(self.custom_marks) != 3):
            raise ValueError(f"--marks is three different marks, as in X,O,. not {self.marks!r}.")

        for option, mark in (("--mover", self.mover), ("--to-move", self.to_move)):
            if mark is not None and self.side_of(mark) not in (X, O):
                raise ValueError(
                    f"{option} is the mark of a side, such as x, o, 1 or -1, not {mark!r}."
                )

        if str(self.count_from) not in ("None", "0", "1"):
            raise ValueError(f"--count-from is 0 or 1, not {self.count_from!r}.")
        if self.result_of not in (None, "x", "o", "mover"):
            raise ValueError(f"--result-of is x, o or mover, not {self.result_of!r}.")

    @property
    def custom_marks(self) -> Marks:
        """The marks that the user gave with --marks; empty without that option."""
        if not self.marks:
            return {}

        texts = [plain_mark(text.strip()) for text in self.marks.split(",")]
        return dict(zip(texts, (X, O, EMPTY), strict=True))

    def side_of(self, mark: str) -> int:
        """Return X or O for a mark that the user typed, be it a usual one or one of their own."""
        return parse_mark(mark, USUAL_MARKS | self.custom_marks)

    def options(self) -> str:
        """Return the command-line options that would give this layout."""
        values = vars(self) | {"columns": _format_columns_option(self.columns)}
        options = []
        for name, value in values.items():
            flag = "--" + name.replace("_", "-")
            if value is True:
                options.append(flag)
            elif value is not None and value is not False:
                options.append(f"{flag}={shlex.quote(str(value))}")
        return " ".join(options)


def all_columns(columns_by_role: ColumnsByRole) -> set[int]:
    """Return every column that has a role."""
    return {column for columns in columns_by_role.values() for column in columns}


def has_usable_roles(columns_by_role: ColumnsByRole, n_cells: int) -> bool:
    """Return whether there are games or boards, and each role has a fitting number of columns."""
    allowed = {"board": (1, n_cells, 2 * n_cells), "move": (1, n_cells)}
    widths_fit = all(
        role == "moves" or len(columns) in allowed.get(role, [1])
        for role, columns in columns_by_role.items()
    )
    has_both_or_neither = ("row" in columns_by_role) == ("col" in columns_by_role)
    has_boards = "board" in columns_by_role and has_both_or_neither
    return widths_fit and (has_boards or "moves" in columns_by_role)


def overrule_columns(guessed: ColumnsByRole, given: ColumnsByRole) -> ColumnsByRole:
    """Return the user's columns, together with the guessed ones that do not clash with them."""
    taken = all_columns(given)
    clashing = {role for role, columns in guessed.items() if taken.intersection(columns)}
    if MOVE_ROLES & set(given):  # a table holds its moves in just one way
        clashing |= MOVE_ROLES
    if given.get("moves"):  # whole games need no board
        clashing.add("board")

    kept = {role: columns for role, columns in guessed.items() if role not in clashing}
    return {role: columns for role, columns in (kept | given).items() if columns}


def parse_columns_option(option: str, names: list[str], width: int) -> ColumnsByRole:
    """Parse "board=1-9,move=best" for a table with these column names.

    A role with nothing after it gets no columns, which keeps a guess for it from being used.
    """
    if not option:
        return {}

    columns_by_role: ColumnsByRole = {}
    role = ""
    for part in option.split(","):
        new_role, _, item = part.lower().rpartition("=")
        role = new_role.strip() or role  # in "board=1,3", the 3 goes with the role before it
        item = item.strip()

        columns = _columns_meant_by(item, names)
        is_in_table = columns and columns[0] >= 0 and columns[-1] < width
        if role not in ROLES or (item and not is_in_table):
            raise ValueError(
                f"--columns cannot use {part!r}. Write it like board=1-9,move=10, with the roles "
                f"{', '.join(ROLES)}, and numbers from 1 to {width} or the header's names."
            )
        columns_by_role.setdefault(role, []).extend(columns)
    return columns_by_role


def columns_option_text(option: Any) -> str:
    """Return the user's --columns as the command line takes it, or "" if it was not given."""
    if option is None:
        return ""
    if not isinstance(option, Mapping):
        return str(option)

    # {"board": [1, 2], "move": "best"} becomes "board=1,2,move=best".
    parts = []
    for role, columns in option.items():
        items = ",".join(map(str, np.ravel(columns)))
        parts.append(f"{role}={items}")
    return ",".join(parts)


def _columns_meant_by(item: str, names: list[str]) -> list[int]:
    """Return the columns, from 0, that "3", "1-9" or a name stands for; none if it is unknown."""
    numbers = re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", item)
    if numbers:
        first = int(numbers[1])
        last = int(numbers[2] or numbers[1])
        return list(range(first - 1, last))

    [name] = normalise_names([item])
    return [names.index(name)] if name and name in names else []


def _format_columns_option(columns_by_role: ColumnsByRole) -> str:
    """Return text such as "board=1-9,move=10", which counts the columns from 1."""
    parts = []
    for role in ROLES:
        if role not in columns_by_role:
            continue
        numbers = [column + 1 for column in columns_by_role[role]]
        is_range = len(numbers) > 1 and numbers == list(range(numbers[0], numbers[-1] + 1))
        items = f"{numbers[0]}-{numbers[-1]}" if is_range else ",".join(map(str, numbers))
        parts.append(f"{role}={items}")
    return ",".join(parts)
