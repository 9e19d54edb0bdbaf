"""Which columns of a user's table hold what."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ttt_data.datasets import words
from ttt_data.datasets.frames import input_columns, output_columns
from ttt_data.datasets.sheets import SEPARATORS, split_cells

SAMPLE_LINES = 300
RECORD_HEADER = ["x_player", "o_player", "moves", "winner", "rules"]  # of ttt play --record
# Column names, without their case, spaces and underscores.
ROLES = {
    "result": "winner|result|outcome|class|won|xwins|xwon",
    "mover": "player|mover|tomove|turn|side|nextplayer|currentplayer|playertomove",
    "game": "game|gameid",
    "count": "count",
    "rules": "rules",
    "board": "board|state|position|boardstate",
    "move": "move|bestmove|nextmove|action|square|cell",
    "moves": "moves|movelist|sequence|history|squares|cells",
    "other": "ply|index|id|unnamed:0|xplayer|oplayer|movenumber",
}
Rows = list[list[str]]


@dataclass
class Layout:
    """Columns by number. `shape` is one-hot, move, flags, games or finished."""

    shape: str
    board: list[int]
    moves: list[int]
    roles: dict[str, int] = field(default_factory=dict)
    separator: str = ","
    names: list[str] = field(default_factory=list)  # empty if there is no header
    first_line: int = 1
    width: int = 0  # a value past this many columns is one too many
    fit: float = 0  # the share of the sampled values that make sense this way


def find_layout(text: str, cells: int) -> Layout | None:
    """Try each separator on the top of the file, and keep the one that makes most sense."""
    top = re.match(rf"(?:\s*[^\n]*\n?){{0,{SAMPLE_LINES}}}", text)
    sample = top[0] if top else ""
    if sample.count('"') % 2 and len(sample) < len(text):  # cut inside a quoted value
        sample += '"'
    layouts, errors = [], []
    for separator in SEPARATORS:
        if separator != " " and separator not in sample:
            continue
        try:
            layout = _layout_of(split_cells(sample, separator), cells)
        except ValueError as error:
            errors.append(error)
            continue
        if layout:
            layout.separator = separator
            layouts.append(layout)
    if errors and not layouts:
        raise errors[0]
    # A header that names the moves is surer evidence than values that happen to fit.
    return max(
        layouts,
        key=lambda layout: (bool(layout.names and layout.roles), bool(layout.moves), layout.fit),
        default=None,
    )


def _layout_of(table: pd.DataFrame, cells: int) -> Layout | None:
    rows = [[word.strip().lower() for word in row] for row in table.to_numpy().tolist()]
    start, names = _find_header(rows, cells)
    rows = rows[start:]
    if not rows:
        return None
    usual_width = Counter(map(_length, rows)).most_common(1)[0][0]
    if names and usual_width == _length(names) + 1 and _is_index(rows, 0):
        names = ["", *names[:-1]]  # separated by spaces, an index has no heading
    if _length(names) < usual_width:
        names = []  # a title, or a heading over a list that spaces have split
    roles: dict[str, int] = {}
    for role, pattern in ROLES.items():
        for option in reversed(pattern.split("|")):  # the earlier name wins
            if option in names:
                roles[role] = names.index(option)
    width = _length(names) or usual_width
    named = "|".join(ROLES.values())
    free = [
        n for n in range(width) if not names or (names[n] and not re.fullmatch(named, names[n]))
    ]

    choices = [free]
    if not names:  # empty columns or a saved index may come first
        skip = next(n for n in range(width) if any(row[n] for row in rows))
        choices = [free[skip + 1 :]] * _is_index(rows, skip) + [free[skip:], free]
    layouts = [_by_columns(rows, names, roles, columns, cells) for columns in choices]
    best = max(filter(None, layouts), key=lambda layout: layout.fit, default=None)
    if best:
        best.names, best.first_line = names[:width], int(table.index[start])
        best.width = best.width or width
        best.roles = roles | best.roles
    return best


def _find_header(rows: Rows, cells: int) -> tuple[int, list[str]]:
    """The first row of data, and the names in the row above it."""

    def is_data(row: list[str]) -> bool:
        filled = [word for word in row if word]
        # pandas numbers the columns that have no names.
        if filled == list(map(str, range(len(filled)))) and (len(filled) > cells or not row[0]):
            return False
        if any(_is_board(word, cells) or _is_game(word, cells, 3) for word in filled):
            return True
        if any(re.fullmatch(ROLES["moves"], word) for word in filled):
            return False
        return (
            sum(words.is_data(word) or _is_game(word, cells, 2) for word in filled)
            > len(filled) / 2
        )

    start = next((n for n, row in enumerate(rows) if is_data(row)), len(rows))
    # A faulty first row of data must not pass for the header, so a row of known names comes first.
    known = "|".join([*ROLES.values(), r"(?:[xy]|move)\d+"])
    above = [[re.sub(r"[\s_#-]", "", word) for word in row] for row in rows[:start]]
    scores = [sum(bool(re.fullmatch(known, name)) for name in names) for names in above]
    if not above:
        return 0, []
    header = max(range(start), key=lambda n: (scores[n], n))
    is_title = _length(above[header]) < _length(above[-1])
    header = start - 1 if is_title and not scores[header] > 1 else header
    return header + 1, above[header]


def _by_columns(
    rows: Rows, names: list[str], roles: dict[str, int], free: list[int], cells: int
) -> Layout | None:
    def share(columns: list[int], test: Callable[[str], Any]) -> float:
        values = Counter(row[n] for row in rows for n in columns)
        return sum(count for word, count in values.items() if test(word)) / max(values.total(), 1)

    def is_flag(word: str) -> bool:
        return words.flag(word) != words.BAD

    def is_mark(word: str) -> bool:
        return words.mark(word) != words.BAD

    def is_number(word: str) -> bool:
        return words.whole_number(word) is not None

    inputs, outputs = input_columns(cells), output_columns(cells)
    if set(inputs + outputs) <= set(names):
        return Layout("one-hot", [*map(names.index, inputs)], [*map(names.index, outputs)], fit=1)
    if len(free) == 3 * cells and (fit := share(free, is_flag)) > 0.8:
        if {"x1", "y1"} <= set(names):
            return None  # some of the standard names are there, so their order cannot be assumed
        return Layout("one-hot", free[: 2 * cells], free[2 * cells :], fit=fit)

    # A board, in one column or in one for each cell, and what follows it.
    texts = [n for n in free if share([n], lambda word: _is_board(word, cells)) >= 0.5]
    board = [roles["board"]] if "board" in roles else texts[:1]
    fit = share(board, lambda word: _is_board(word, cells))
    if not fit:
        marks = [n for n in free if share([n], is_mark) >= 0.5] if names else free
        board = _in_numbered_order(marks[:cells], names) if len(marks) >= cells else []
        fit = share(board, is_mark) if share(board, is_mark) > 0.85 else 0
    if fit:
        rest = [n for n in free if n not in board]
        flags = [n for n in rest if share([n], is_flag) >= 0.5]
        numbers = [n for n in rest if share([n], is_number) >= 0.5]
        if "move" in roles:
            return Layout("move", board, [roles["move"]], fit=fit)
        if len(flags) == cells and (names or len(rest) == cells):
            return Layout("flags", board, _in_numbered_order(flags, names), fit=fit)
        if len(numbers) == 1 and (names or len(rest) == 1):
            return Layout("move", board, numbers, fit=fit)
        if not numbers and (names or len(rest) <= 1):
            return Layout(
                "finished", board, [], {} if names or not rest else {"result": rest[0]}, fit=fit
            )
        return None

    # A game, in one column or in one for each move.
    listed = [roles[role] for role in ("moves", "move", "game") if role in roles] + free
    lists = [n for n in listed if share([n], lambda word: _is_game(word, cells, 2)) >= 0.5]
    if "moves" in roles and share([roles["moves"]], lambda word: _is_game(word, cells, 1)):
        lists = lists[:1] or [roles["moves"]]
    if len(lists) == 1 and not (len(free) > 2 and not names and share(free, is_number) > 0.5):
        last = [n for n in free[-1:] if not names and n > lists[0]]
        is_result = share(last, lambda word: words.result(word) != words.BAD) >= 0.5
        fit = share(lists, lambda word: _is_game(word, cells, 1))
        return Layout("games", [], lists, {"result": last[0]} if is_result else {}, fit=fit)
    if names:
        numbered = [n for n in free if re.fullmatch(r"(move|m|turn|ply|step|)\d+", names[n])]
        columns = _in_numbered_order(numbered, names)
    else:  # games differ in length, and a result may follow the last move
        columns = list(range(free[0], len(rows[0]))) if free else []
    fit = share(columns[:2], lambda word: 0 <= words.number(word) <= cells)
    if fit >= 0.5 and len(columns) >= 2 and len(free if not names else columns) <= cells + 2:
        fit = share(columns, words.is_data) * 0.999  # a tie goes to a more specific layout
        return Layout("games", [], columns, fit=fit, width=0 if names else 10**6)
    return None


def _in_numbered_order(columns: list[int], names: list[str]) -> list[int]:
    """Columns named like c1, c2, ... go by their numbers; others stay in the file's order."""
    parts = [re.fullmatch(r"(\D*)(\d{1,3})", names[n]) for n in columns if names]
    found = [part for part in parts if part]
    if len(found) != len(columns) or len({part[1] for part in found}) != 1:
        return columns
    return [n for _, n in sorted(zip((int(part[2]) for part in found), columns, strict=True))]


def _length(row: list[str]) -> int:
    return max((n + 1 for n, word in enumerate(row) if word), default=0)


def _is_index(rows: Rows, column: int) -> bool:
    """Whether a column counts the rows, over enough of them that it is no coincidence."""
    numbers = [words.number(row[column]) for row in rows]
    return (
        len(rows) > 2
        and numbers in (list(range(n, n + len(rows))) for n in (0, 1))
        and (len(rows) > 9 or _length(rows[0]) > 10)
    )


def _is_board(word: str, cells: int) -> bool:
    return len(word) >= cells and words.BAD not in words.board(word, cells)


def _is_game(word: str, cells: int, shortest: int) -> bool:
    """With `shortest` above 1, strict enough to find a column that no name points out."""
    if shortest > 1 and (words.whole_number(word) is not None and len(word) < 5):
        return False
    moves = [move for move in words.move_list(word, cells) if move != words.BLANK]
    is_varied = shortest == 1 or len(set(moves)) == len(moves)  # else it is some other list
    return len(moves) >= shortest and is_varied and all(0 <= move <= cells + 1 for move in moves)
