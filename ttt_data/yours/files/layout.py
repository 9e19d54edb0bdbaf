"""A layout: all that must be known to read a table. One is proposed, and the user amends it."""

import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ttt_data.game.rules import EMPTY, O, X
from ttt_data.yours.files import words
from ttt_data.yours.files.samples import as_names

Columns = dict[str, list[int]]  # by role, from 0

ROLES = ("board", "move", "moves", "row", "col", "player", "winner", "game", "count")
MOVE_ROLES = {"move", "moves", "row", "col"}


@dataclass(frozen=True)
class Layout:
    """Each field is an option of `ttt check`. None is what nobody has said."""

    columns: Columns = field(default_factory=dict)
    marks: str | None = None  # X,O,EMPTY
    mover: str | None = None
    to_move: str | None = None
    count_from: int | None = None
    result_of: str | None = None
    board_after: bool = False
    moves_of: str | None = None

    def __post_init__(self) -> None:
        if self.marks is not None and not len(self.marks.split(",")) == len(self.own_marks) == 3:
            raise ValueError(f"--marks is three different marks, as in X,O,. not {self.marks!r}.")
        for option, mark in (("--mover", self.mover), ("--to-move", self.to_move)):
            if mark is not None and self.side(mark) not in (X, O):
                raise ValueError(
                    f"{option} is the mark of a side, such as x, o, 1 or -1, not {mark!r}."
                )
        if str(self.count_from) not in ("None", "0", "1"):
            raise ValueError(f"--count-from is 0 or 1, not {self.count_from!r}.")
        if self.result_of not in (None, "x", "o", "mover"):
            raise ValueError(f"--result-of is x, o or mover, not {self.result_of!r}.")

    @property
    def own_marks(self) -> words.Marks:
        given = [word.strip() for word in self.marks.split(",")] if self.marks else []
        plain = [str(words.whole_number(word)) if words.is_number(word) else word for word in given]
        return dict(zip(plain, (X, O, EMPTY), strict=False))

    def side(self, mark: str) -> int:
        return words.mark(mark, words.LETTERS | words.NUMBERS | self.own_marks)

    def options(self) -> str:
        """The command line that would give it."""
        spans = [f"{role}={_spans(self.columns[role])}" for role in ROLES if role in self.columns]
        options = []
        for name, value in (vars(self) | {"columns": ",".join(spans)}).items():
            flag = f"--{name.replace('_', '-')}"
            if value is not None and value is not False:
                options.append(flag if value is True else f"{flag}={shlex.quote(str(value))}")
        return " ".join(options)


def parse_columns(given: Any, names: list[str], width: int) -> Columns:
    """From "board=1-9,move=best", or a dict of the same. A role with nothing after it is unused."""
    if isinstance(given, Mapping):
        given = ",".join(
            f"{role}={','.join(map(str, np.ravel(each)))}" for role, each in given.items()
        )
    columns, role = Columns(), ""
    for part in str(given).split(","):
        named, _, item = (word.strip().lower() for word in part.rpartition("="))
        role, found = named or role, _columns_of(item, names)
        if role not in ROLES or (item and not (found and 0 <= found[0] <= found[-1] < width)):
            raise ValueError(
                f"--columns cannot use {part!r}. Write it like board=1-9,move=10, with the roles "
                f"{', '.join(ROLES)}, and numbers from 1 to {width} or the header's names."
            )
        columns.setdefault(role, []).extend(found)
    return columns


def amended(proposed: Columns, given: Columns) -> Columns:
    """The user's columns, and of the proposed ones those that do not clash with them."""
    taken = {column for columns in given.values() for column in columns}
    dropped = {role for role, columns in proposed.items() if taken & set(columns)}
    if MOVE_ROLES & set(given):
        dropped |= MOVE_ROLES | ({"board"} if given.get("moves") else set())
    kept = {role: columns for role, columns in proposed.items() if role not in dropped}
    return {role: columns for role, columns in (kept | given).items() if columns}


def _columns_of(item: str, names: list[str]) -> list[int]:
    if span := re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", item):
        return list(range(int(span[1]) - 1, int(span[2] or span[1])))
    [name] = as_names([item])
    return [names.index(name)] if name and name in names else []


def _spans(columns: list[int]) -> str:
    is_run = len(columns) > 1 and columns == list(range(columns[0], columns[-1] + 1))
    return (
        f"{columns[0] + 1}-{columns[-1] + 1}" if is_run else ",".join(str(n + 1) for n in columns)
    )
