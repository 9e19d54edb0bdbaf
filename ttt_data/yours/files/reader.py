"""Users' tables of moves: propose a layout, let the user amend it, and test it on the game."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from typing import Any

import pandas as pd

from ttt_data.game.rules import CONNECT_FOUR, TIC_TAC_TOE, Rules
from ttt_data.system.storage import PathLike, as_path
from ttt_data.yours.files.advice import about_bare_boards, remedy
from ttt_data.yours.files.applying import SEATS, BareBoards, apply
from ttt_data.yours.files.columns import ColumnReader
from ttt_data.yours.files.layout import Columns, Layout
from ttt_data.yours.files.tables import find_table

BEARABLE_IF_UNNAMED = 0.3  # the share of wrong rows: any numbers are legal moves half of the time


def read_moves(
    path: PathLike | pd.DataFrame,
    *,
    to_move: str | int | None = None,
    count_from: int | None = None,
    result_of: str | None = None,
    skip_bad_rows: bool = False,
    board: Rules | str = TIC_TAC_TOE,
    columns: Any = None,
    marks: Any = None,
    mover: str | int | None = None,
    board_after: bool = False,
    moves_of: str | None = None,
) -> pd.DataFrame:
    """Every move in a DataFrame, or in a CSV, text, JSON or .xlsx file, as `to_frame` has them.

    The options are those of `ttt check`, which docs/your-data.md explains. Each is needed only
    where the table leaves it open. `attrs["notes"]` of the result says how it was read.

    `moves_of` keeps one player's moves: "X", "O", or a name in x_player and o_player. Their
    `winner` is left empty, so that all of them train a model.
    """
    options = layout_of(marks, mover, to_move, count_from, result_of, board_after, moves_of)
    reading = Reading(path, Rules.parse(board), options, columns, skip_bad_rows)
    if reading.moves is None:
        raise ValueError(f"{reading.name} holds finished boards, and no moves to learn from.")
    if len(reading.verdicts):
        examples = "; ".join(f"line {n}: {why}" for n, why in islice(reading.verdicts, 3))
        wrong = (
            f"{len(reading.verdicts):,} of the {reading.rows:,} rows of {reading.name} ({examples})"
        )
        if reading.moves.empty:
            raise ValueError(f"No sound row is left. Wrong: {wrong}.")
        if not skip_bad_rows:
            raise ValueError(
                f"Wrong: {wrong}. ttt check lists them all, and --skip-bad-rows leaves them out."
            )
        warnings.warn(f"Skipped {wrong}.", stacklevel=2)
    for note in filter(lambda note: note.startswith("Beware"), reading.notes):
        warnings.warn(note, stacklevel=2)
    reading.moves.attrs = {"notes": reading.notes, "sources": reading.sources}
    return reading.moves


def layout_of(
    marks: Any,
    mover: Any,
    to_move: Any,
    count_from: Any,
    result_of: Any,
    board_after: Any,
    moves_of: Any,
) -> Layout:
    marks = ",".join(map(str, marks)) if isinstance(marks, list | tuple) else marks
    marks, mover, to_move, result_of, moves_of = (
        None if each is None else str(each).lower()
        for each in (marks, mover, to_move, result_of, moves_of)
    )
    return Layout({}, marks, mover, to_move, count_from, result_of, bool(board_after), moves_of)


class Reading:
    """One table: its sound `moves`, the `verdicts` on the other rows, and `notes` on both."""

    def __init__(
        self,
        source: PathLike | pd.DataFrame,
        rules: Rules,
        given: Layout,
        columns: Any,
        skipping: bool = False,
    ) -> None:
        if isinstance(source, pd.DataFrame):
            self.name, self.sources = "The DataFrame", source.attrs.get("sources", [])
        else:
            self.name, self.sources = str(source), [str(as_path(source).absolute())]
        table, sample, roles, sheet = find_table(source, self.name, rules, columns, given.own_marks)
        if not _is_complete(roles, rules.cells):
            _check_is_no_connect_four(source, self.name, rules, given)
            raise ValueError(
                f"{self.name} has no rows that can be read as {rules} moves. It needs a board and "
                "a move, or a list of moves. Say where they are with --columns, or give its rules "
                "with --board, or reshape it in pandas and give that to read_moves."
            )
        given = replace(given, columns=roles)
        reader = ColumnReader(table, sample, given, rules)
        try:
            self.moves = apply(reader)
        except BareBoards:
            raise ValueError(f"{self.name} {about_bare_boards(reader, given)}.") from None
        self.lines = reader.lines
        self.layout, self.verdicts, self.rows = reader.layout, reader.verdicts, len(table)
        if columns is None:
            self._doubt(reader, given, skipping)
        if reader.questions:
            raise ValueError(f"{self.name} {reader.questions[0]}.")
        unused = sample.names_of_others({n for each in roles.values() for n in each})
        self.unused = [name for name in unused if given.moves_of is None or name not in SEATS]
        self.notes = [*self._describe(reader, sheet)]

    def _describe(self, reader: ColumnReader, sheet: str) -> Iterator[str]:
        holds = "finished boards" if self.moves is None else "boards and moves"
        place = f"{self.name}, sheet {sheet}," if sheet else self.name
        yield f"{place} holds {'games' if 'moves' in reader.roles else holds}. Rows: {self.rows:,}."
        yield f"Read as: {self.layout.options()}"
        if self.unused:
            yield f"Columns not used: {', '.join(self.unused)}."
        if reader.sample.first_line > 1 and not reader.sample.roles:
            yield f"What is above line {reader.sample.first_line} was taken as a header or title."
        yield from reader.notes
        if self.layout.moves_of is not None:
            yield f"Only the moves of {self.layout.moves_of} are kept. All train, won or not."
        elif self.moves is not None and len(self.moves):
            known = f"It says who won for {self.moves['winner'].notna().mean():.0%} of its moves."
            yield f"{known} Of those, the winners' moves train a model; of any others, all do."

    def _doubt(self, reader: ColumnReader, given: Layout, skipping: bool) -> None:
        """When most rows fail, our reading is likelier to be wrong than the file."""
        is_unnamed = len(reader.roles.get("move", [])) == 1 and "move" not in reader.sample.roles
        wrong, bearable = len(self.verdicts), BEARABLE_IF_UNNAMED if is_unnamed else 0.5
        if wrong < 3 or wrong <= self.rows * bearable:
            return
        advice, (reason, times) = remedy(reader, given), self.verdicts.commonest()
        is_pattern = times > self.rows / 2 or wrong >= 10  # and not a few assorted slips
        is_explained = reason == "no move is given" or "rules" in reader.roles
        is_expected = skipping and not (is_unnamed and reader.sample.names) and wrong < self.rows
        if (advice or is_pattern) and not (is_explained or is_expected):
            raise ValueError(
                f"{self.name} was not understood. Read as {self.layout.options()}, "
                f"{wrong:,} of its {self.rows:,} rows fail, mostly so: {reason}. "
                f"{advice or 'Try --columns, --marks or --board, or give read_moves a DataFrame'}."
            )


def _check_is_no_connect_four(source: Any, name: str, rules: Rules, given: Layout) -> None:
    """For a table that does not fit the default board."""
    roles: Columns = {}
    with suppress(ValueError):
        if rules == TIC_TAC_TOE:
            roles = find_table(source, name, CONNECT_FOUR, None, given.own_marks)[2]
    if "board" in roles and _is_complete(roles, CONNECT_FOUR.cells):
        raise ValueError(f"{name} has boards of 42 cells, and not of 9: pass --board connect-four.")


def _is_complete(roles: Columns, cells: int) -> bool:
    sizes = {role: len(columns) for role, columns in roles.items()}
    is_board = sizes.get("board") in (1, cells, 2 * cells) and sizes.get("move", 1) in (1, cells)
    is_single = all(sizes[role] == 1 for role in set(sizes) - {"board", "move", "moves"})
    return is_single and ("moves" in sizes or (is_board and sizes.get("row") == sizes.get("col")))
