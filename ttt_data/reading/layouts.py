"""Which columns of a user's table hold what."""

import re
from dataclasses import dataclass, field
from functools import partial

from ttt_data.datasets.frames import input_columns, output_columns
from ttt_data.reading import words
from ttt_data.reading.samples import Sample, sample_of
from ttt_data.reading.sheets import SEPARATORS, split_cells

SAMPLE_LINES = 300
RECORD_HEADER = ["x_player", "o_player", "moves", "winner", "rules"]  # of ttt play --record


@dataclass
class Layout:
    """Columns by number. `shape` is one-hot, move, flags, games or finished."""

    sample: Sample
    shape: str
    board: list[int]
    moves: list[int]
    fit: float  # the share of the sampled values that make sense this way
    unnamed_result: list[int] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return self.sample.names

    @property
    def roles(self) -> dict[str, int]:
        return self.sample.roles | dict(zip(["result"], self.unnamed_result, strict=False))

    @property
    def is_ragged(self) -> bool:
        """Whether its rows are bare lists of moves, which differ in length."""
        return self.shape == "games" and len(self.moves) > 1 and not self.names


def find_layout(text: str, cells: int) -> tuple[str, Layout] | None:
    """Try each separator on the top of the file, and keep the one that makes most sense."""
    found = re.match(rf"(?:\s*[^\n]*\n?){{0,{SAMPLE_LINES}}}", text)
    top = found[0] if found else ""
    if top.count('"') % 2 and len(top) < len(text):  # cut inside a quoted value
        top += '"'
    candidates, errors = [], []
    for separator in (mark for mark in SEPARATORS if mark in top or mark == " "):
        try:
            sample = sample_of(split_cells(top, separator), cells)
        except ValueError as error:
            if separator != " " and top.count(separator) >= top.strip().count("\n"):
                raise  # it is on every line, so this is the file's own fault
            errors.append(error)
            continue
        for free in sample.unexplained_columns() if sample else []:
            if sample and (layout := _layout_of(sample, free, cells)):
                candidates.append((separator, layout))
    if errors and not candidates:
        raise errors[0]
    return max(candidates, key=lambda candidate: _evidence(candidate[1]), default=None)


def _evidence(layout: Layout) -> tuple[bool, bool, float, bool]:
    # A header that we understand is surer than values that happen to fit. And almost any
    # numbers fit a list of moves, so that loses a tie.
    return bool(layout.sample.roles), bool(layout.moves), layout.fit, layout.shape != "games"


def _layout_of(sample: Sample, free: list[int], cells: int) -> Layout | None:
    names, inputs, outputs = sample.names, input_columns(cells), output_columns(cells)
    if set(inputs) <= set(names):
        board = [*map(names.index, inputs)]
        if set(outputs) <= set(names):
            return Layout(sample, "one-hot", board, [*map(names.index, outputs)], 1)
        return _after_board(sample, board, [n for n in free if n not in board], 1, cells)
    if len(free) == 3 * cells and (fit := sample.share(free, words.is_flag)) > 0.8:
        if {"x1", "y1"} <= set(names):
            return None  # some of the standard names, so their order cannot be assumed
        return Layout(sample, "one-hot", free[: 2 * cells], free[2 * cells :], fit)
    if found := _find_board(sample, free, cells):
        board, fit = found
        return _after_board(sample, board, [n for n in free if n not in board], fit, cells)
    return _game_in_one_column(sample, free, cells) or _game_in_columns(sample, free, cells)


def _find_board(sample: Sample, free: list[int], cells: int) -> tuple[list[int], float] | None:
    """A board in one column or in one for each cell, and how well it fits."""
    is_board, roles = partial(words.is_board, cells=cells), sample.roles
    texts = [roles["board"]] if "board" in roles else sample.mostly(free, is_board)[:1]
    if fit := sample.share(texts, is_board):
        return texts, fit
    marks = sample.mostly(free, words.is_mark) if sample.names else free
    if cells <= len(marks) <= 2 * cells + 1:
        board = _in_numbered_order(marks[:cells], sample.names)
        if (fit := sample.share(board, words.is_mark)) > 0.85:
            return board, fit
    return (texts, 0) if {"board", "move"} <= set(roles) else None


def _after_board(
    sample: Sample, board: list[int], rest: list[int], fit: float, cells: int
) -> Layout | None:
    """A move, flags or nothing. With no header, no column may be left unexplained."""
    if "move" in sample.roles:
        return Layout(sample, "move", board, [sample.roles["move"]], fit)
    flags, numbers = (sample.mostly(rest, test) for test in (words.is_flag, words.is_number))
    if len(flags) == cells and (sample.names or flags == rest):
        return Layout(sample, "flags", board, _in_numbered_order(flags, sample.names), fit)
    if len(numbers) == 1 and (sample.names or numbers == rest):
        return Layout(sample, "move", board, numbers, fit)
    if not numbers and (sample.names or len(rest) <= 1):
        return Layout(sample, "finished", board, [], fit, [] if sample.names else rest)
    return None


def _game_in_one_column(sample: Sample, free: list[int], cells: int) -> Layout | None:
    is_game, roles = partial(words.is_game, cells=cells), sample.roles
    named = [roles[role] for role in ("moves", "move", "game") if role in roles]
    lists = sample.mostly(named + free, partial(is_game, shortest=2))
    if "moves" in roles and (sample.share(named[:1], is_game) or not lists):
        lists = named[:1]
    is_numbers = len(free) > 2 and not sample.names and sample.share(free, words.is_number) > 0.5
    if len(lists) != 1 or is_numbers:
        return None
    result = [] if sample.names else sample.mostly(free, words.is_result)[-1:]
    return Layout(sample, "games", [], lists, sample.share(lists, is_game), result)


def _game_in_columns(sample: Sample, free: list[int], cells: int) -> Layout | None:
    result = [] if sample.names else sample.mostly(free[:1], words.is_result)  # it may come first
    free = free[len(result) :]
    if sample.names:
        pattern = r"(move|m|turn|ply|step|)\d+"
        free = [n for n in free if re.fullmatch(pattern, sample.names[n])]
        columns = _in_numbered_order(free, sample.names)
    else:  # to the end of the longest row
        columns = list(range(free[0], len(sample.rows[0]))) if free else []
    starts_well = sample.share(columns[:2], lambda word: 0 <= words.number(word) <= cells) >= 0.5
    if not (starts_well and len(columns) >= 2 and len(free) <= cells + 2):
        return None
    fit = sample.share(columns, words.is_data)
    return Layout(sample, "games", [], columns, fit, result)


def _in_numbered_order(columns: list[int], names: list[str]) -> list[int]:
    """Columns named like c1, c2, ... go by their numbers; others stay in the file's order."""
    parts = [re.fullmatch(r"(\D*)(\d{1,3})", names[n]) for n in columns if names]
    found = [part for part in parts if part]
    if len(found) != len(columns) or len({part[1] for part in found}) != 1:
        return columns
    return [n for _, n in sorted(zip((int(part[2]) for part in found), columns, strict=True))]
