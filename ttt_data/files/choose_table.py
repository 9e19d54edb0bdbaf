"""List the ways to read a source as a table, and choose the one that makes most sense.

A candidate is a sheet, a separator, and a guess at the roles of the columns. Each is judged by a
sample of its top rows, and only the winner is split in full.

What counts is whether the values can be parsed, and not whether the moves are legal. Otherwise the
candidate that hides a wrong row would win: split at commas, "5,,9" lacks a move, but as one value
it is a sound game.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from ttt_data.files.guess_columns import Guess, guess_columns
from ttt_data.files.layout import MOVE_ROLES, ColumnsByRole, overrule_columns, parse_columns_option
from ttt_data.files.open_file import Content
from ttt_data.files.parse_values import Marks
from ttt_data.files.split_text import rows_with, table_from_frame, table_from_text
from ttt_data.files.table_sample import (
    SAMPLE_LINES,
    Sample,
    is_data_row,
    repeats_header,
    take_sample,
)
from ttt_data.game.rules import Rules

SEPARATORS = ("\t", ";", ",", " ", "|")  # in order of preference, where several would do


class Candidate(NamedTuple):
    """One way to read a source."""

    sheet: str  # its title; empty unless the file is a workbook
    separator: str
    sample: Sample
    guess: Guess
    given: ColumnsByRole  # by the user's --columns


class ChosenTable(NamedTuple):
    """A table's rows of data, and what we found out about it while choosing it."""

    table: pd.DataFrame
    sample: Sample
    columns: ColumnsByRole  # our guess, overruled by the user's --columns
    sheet: str


def choose_table(
    content: Content, name: str, rules: Rules, typed_columns: str, custom_marks: Marks
) -> ChosenTable:
    """Return the likeliest table in a source, which messages call `name`."""
    error = ValueError(f"{name} has no rows that can be read as {rules} moves.")
    candidates = []
    for sheet, separator, sample in _samples(content, rules.cells, custom_marks):
        try:
            given = parse_columns_option(typed_columns, sample.names, sample.rows.shape[1])
        except ValueError as option_error:
            error = option_error  # raised only if the option fits no sample at all
            continue
        for guess in guess_columns(sample, rules.cells):
            candidates.append(Candidate(sheet, separator, sample, guess, given))
    if not candidates:
        raise error

    sheet, separator, sample, guess, given = max(candidates, key=_rank)  # the first wins a tie
    if isinstance(content, pd.DataFrame):
        table = table_from_frame(content)
    else:
        first_line = sample.table.index[0]
        table = table_from_text(content[sheet], separator).loc[first_line:]
        _check_for_stray_quotes(table, separator, sample.width, rules.cells)
    columns = overrule_columns(guess.columns, given)

    # With no header, games further down may be longer than any in the sample.
    moves = columns.get("moves", [])
    last_sampled_column = sample.rows.shape[1] - 1
    if not sample.header and len(moves) > 1 and moves[-1] == last_sampled_column:
        columns["moves"] = list(range(moves[0], table.shape[1]))

    return ChosenTable(table[~repeats_header(table, sample.header)], sample, columns, sheet)


def _rank(candidate: Candidate) -> tuple[bool, int, bool, float, bool]:
    """Return what speaks for a candidate. Tuples compare item by item, so the weightiest leads."""
    _, _, sample, guess, given = candidate
    has_moves = not MOVE_ROLES.isdisjoint(guess.columns)

    # A header that we understand is surer than values that happen to fit.
    has_known_header = bool(sample.column_named) and (guess.fit > 0 or has_moves)

    # Where the user names the roles, our guess says little, so the split into most columns wins.
    n_roles_that_decide = 1 if sample.header else 2
    n_columns = sample.width if len(given) >= n_roles_that_decide else 0

    # Almost any numbers fit a list of moves, so such a guess loses a tie.
    return has_known_header, n_columns, has_moves, guess.fit, "moves" not in guess.columns


def _samples(
    content: Content, n_cells: int, custom_marks: Marks
) -> Iterator[tuple[str, str, Sample]]:
    """Yield each sheet with each separator, and their sample. The longest sheet comes first."""
    if isinstance(content, pd.DataFrame):  # which is split already
        has_header = any(isinstance(label, str) for label in content.columns)
        header = [str(label) for label in content.columns] if has_header else []
        top_rows = table_from_frame(content.head(SAMPLE_LINES))
        if not content.empty and (sample := take_sample(top_rows, n_cells, custom_marks, header)):
            yield "", "", sample
        return

    for sheet in sorted(content, key=lambda title: -len(content[title])):
        top = _top_lines(content[sheet])
        for separator in _possible_separators(top):
            try:
                sample = take_sample(table_from_text(top, separator), n_cells, custom_marks)
            except ValueError:
                if _is_likely_separator(separator, top):
                    raise  # this is the file's own fault, and not that of a wrong separator
                continue
            if sample is None:
                continue
            yield sheet, separator, sample
            if separator != " " and len(sample.column_named) > 1:
                break  # the header shows the separator, and any other would take it for a title


def _top_lines(text: str) -> str:
    """Return the start of the text, as far as its first SAMPLE_LINES lines that are not blank."""
    match = re.match(rf"(?:\s*[^\n]*\n?){{0,{SAMPLE_LINES}}}", text)
    top = match[0] if match else ""

    is_cut_inside_quotes = top.count('"') % 2 == 1 and top != text
    return top + '"' if is_cut_inside_quotes else top


def _possible_separators(text: str) -> list[str]:
    """Return the separators in the text. A space is always tried, as a table may be one column."""
    if not text.strip():
        return []
    return [separator for separator in SEPARATORS if separator in text or separator == " "]


def _is_likely_separator(separator: str, text: str) -> bool:
    """Return whether a separator occurs about once a line. A space needs to be the only one."""
    if separator == " ":
        return _possible_separators(text) == [" "]
    return text.count(separator) >= text.strip().count("\n")


def _check_for_stray_quotes(table: pd.DataFrame, separator: str, width: int, n_cells: int) -> None:
    """Refuse a table in which a stray quotation mark has swallowed the rows up to the next one."""

    def holds_rows(value: str) -> bool:
        if "\n" not in value:
            return False
        rows = [line.split(separator) for line in value.lower().split("\n")]
        return any(len(row) == width and is_data_row(row, n_cells) for row in rows)

    lines = table.index[rows_with(table, holds_rows)]
    if not lines.empty:
        raise ValueError(f"The table has a quotation mark on line {lines[0]} that swallows rows.")
