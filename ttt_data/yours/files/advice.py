"""What to tell the owner of a file that cannot be read. An option is tried before it is advised."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from ttt_data.game.rules import Boards, Rules
from ttt_data.game.validity import first_movers, impossible_boards
from ttt_data.yours.files import words
from ttt_data.yours.files.applying import apply
from ttt_data.yours.files.columns import ColumnReader
from ttt_data.yours.files.layout import Layout
from ttt_data.yours.files.tables import SAMPLE_LINES

MOST = 0.9  # the share of the top rows that a reading must fit
IN_PANDAS = 'The docs show a few lines of pandas for that, under "Other layouts" in your-data.md'
UCI_ORDER = "column by column from the bottom, as in the UCI data"
REMEDIES: dict[str, dict[str, Any]] = {
    "each board already holds its move: pass --board-after": {"board_after": True},
    "it counts from 0: pass --count-from 0": {"count_from": 0},
    "it counts from 1: pass --count-from 1": {"count_from": 1},
    "-1 is an empty square: pass --marks=1,0,-1": {"marks": "1,0,-1"},
    "2 is an empty square: pass --marks=1,0,2": {"marks": "1,0,2"},
}


def remedy(reader: ColumnReader, given: Layout) -> str:
    """The first option with which most of the top rows are sound, if there is one."""
    remedies = dict(REMEDIES)
    if turned := _in_uci_order(reader):
        option = Layout({"board": turned}).options()
        change = {"columns": given.columns | {"board": turned}}
        remedies[f"its cells run {UCI_ORDER}: pass {option}"] = change
    fitting = (text for text, change in remedies.items() if _fits(reader, given, change))
    return next((f"Probably {text}" for text in fitting), "")


def about_bare_boards(reader: ColumnReader, given: Layout) -> str:
    """For unfinished boards with no move: what else the table holds, and the way in."""
    rules, count, boards = reader.rules, len(reader.table), _top(reader, given).marks()
    used = {column for columns in given.columns.values() for column in columns}
    others = [column for column in range(reader.sample.width) if column not in used]
    if (turned := _in_uci_order(reader)) and _legal(boards, rules) < MOST:
        layout = replace(given, columns=given.columns | {"board": turned})
        if _legal(upright := _top(reader, layout).marks(), rules) >= MOST:
            legal = " legal" * (_legal(upright, rules) == 1 and count == len(upright))
            return (
                f"holds {count:,}{legal} boards without moves, {UCI_ORDER}. To learn from them, "
                f"turn them upright and let a player choose the moves. {IN_PANDAS}"
            )
    if scores := _scores(reader, others):
        return (
            f"holds {count:,} boards without moves, and in {scores} a score for each "
            f"{rules.noun}. The best scored can be the move. {IN_PANDAS}"
        )
    for column in others:
        # Results are numbers too, and can pass for moves, but they have only three values.
        is_varied = len({row[column] for row in reader.sample.rows}) > 3
        changes = [
            {"columns": given.columns | {"move": [column]}, "count_from": first} for first in (0, 1)
        ]
        if is_varied and any(_fits(reader, given, change) for change in changes):
            return f"holds boards, and probably moves: pass --columns move={column + 1}"
    marked = np.count_nonzero(boards, axis=1)
    adds_one = (np.count_nonzero(np.diff(boards, axis=0), axis=1) == 1) & (np.diff(marked) == 1)
    if adds_one.any() and (adds_one | (marked[1:] <= 1)).mean() >= MOST:
        moves, games = (np.append(False, adds_one) | (marked == 1)).sum(), 1 + (~adds_one).sum()
        where = "" if count == len(boards) else f" in its first {len(boards)} rows"
        return (
            f"holds runs of boards without moves: {games:,} games with {moves:,} moves{where}. "
            f"Each row adds a mark to the last, and that mark is the move. {IN_PANDAS}"
        )
    return (
        f"holds {count:,} boards but no moves. Name a column of moves with --columns, or let a "
        f"player choose them. {IN_PANDAS}"
    )


def _top(reader: ColumnReader, layout: Layout) -> ColumnReader:
    top = reader.table[:SAMPLE_LINES].apply(lambda column: column.cat.remove_unused_categories())
    return ColumnReader(top, reader.sample, layout, reader.rules)


def _fits(reader: ColumnReader, given: Layout, change: dict[str, Any]) -> bool:
    with suppress(ValueError):  # the user's own options may rule it out
        apply(trial := _top(reader, replace(given, moves_of=None, **change)))
        return bool(trial.verdicts.accepted.mean() >= MOST)
    return False


def _legal(marks: Boards, rules: Rules) -> float:
    """The share that can come up in a game."""
    boards = marks * first_movers(marks, marks[:, 0] * 0, rules)[:, None]
    return float(1 - np.any([*impossible_boards(boards, rules).values()], axis=0).mean())


def _in_uci_order(reader: ColumnReader) -> list[int]:
    """The board's columns row by row from the top, were they in that order."""
    rules, columns = reader.rules, reader.roles.get("board", [])
    if not (rules.gravity and len(columns) == rules.cells):
        return []
    return [*map(int, np.rot90(np.reshape(columns, (rules.columns, rules.rows))).ravel())]


def _scores(reader: ColumnReader, others: list[int]) -> str:
    """Where the table has a number for each choice: in a list, or in so many columns."""
    sample, choices = reader.sample, reader.rules.choices
    for column in sample.mostly(others, lambda word: word.count(",") == choices - 1):
        return f"column {column + 1}"
    numbers = sample.mostly(others, lambda word: words.is_number(word.replace(".", "", 1)))
    return f"columns {numbers[0] + 1} to {numbers[-1] + 1}" if len(numbers) == choices else ""
