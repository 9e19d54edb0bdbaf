"""Of a source's sheets and possible separators, find the table that makes most sense."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ttt_data.game.rules import Rules
from ttt_data.system.storage import PathLike, as_path
from ttt_data.yours.files.layout import Columns, amended, parse_columns
from ttt_data.yours.files.proposing import propose
from ttt_data.yours.files.samples import Sample, is_data_row, sample_of
from ttt_data.yours.files.sheets import cells_of_frame, open_file, split_cells
from ttt_data.yours.files.words import Marks

Way = tuple[str, str]  # a sheet and a separator

SAMPLE_LINES = 300
SEPARATORS = ("\t", ";", ",", " ", "|")  # in order of preference, where several would do


def find_table(
    source: PathLike | pd.DataFrame, name: str, rules: Rules, given: Any, marks: Marks
) -> tuple[pd.DataFrame, Sample, Columns, str]:
    """The rows, a sample of them, their roles with the `given` ones in force, and the sheet."""
    if isinstance(source, pd.DataFrame):
        opened: Any = source.set_axis(range(1, len(source) + 1))
    else:
        opened = open_file(as_path(source))
    if isinstance(opened, pd.DataFrame):
        table = cells_of_frame(opened)
        header = [*map(str, opened)] if any(isinstance(each, str) for each in opened) else []
        sample = (
            sample_of(table[:SAMPLE_LINES], rules.cells, marks, header) if opened.size else None
        )
        (sheet, _), sample, roles = _best({("", ""): sample}, name, rules, given)
    else:
        fullest = sorted(opened, key=lambda title: -len(opened[title]))
        ways = {
            (title, by): each
            for title in fullest
            for by, each in _samples(opened[title], rules, marks)
        }
        (sheet, separator), sample, roles = _best(ways, name, rules, given)
        table = split_cells(opened[sheet], separator).loc[sample.first_line :]
        _check_quotes(table, separator, sample, rules)
    moves = roles.get("moves", [])
    if not sample.names and len(moves) > 1 and moves[-1] == len(sample.rows[0]) - 1:
        roles["moves"] = list(range(moves[0], table.shape[1]))  # later games may be longer
    return table, sample, roles, sheet


def _best(
    samples: dict[Way, Sample | None], name: str, rules: Rules, given: Any
) -> tuple[Way, Sample, Columns]:
    ranked, error = [], ValueError(f"{name} has no rows that can be read as {rules} moves.")
    for way, sample in samples.items():
        if sample is None:
            continue
        try:
            own = {} if given is None else parse_columns(given, sample.names, len(sample.rows[0]))
        except ValueError as fault:
            error = fault
            continue
        roles, (has_header, *evidence) = propose(sample, rules.cells)
        # Where the user names the roles, our own guess says little: take the finest split.
        width = sample.width if len(own) > 1 else len(sample.names) * len(own)
        ranked.append(((has_header, width, *evidence), (way, sample, amended(roles, own))))
    if not ranked:
        raise error
    return max(ranked, key=lambda pair: pair[0])[1]


def _samples(text: str, rules: Rules, marks: Marks) -> Iterator[tuple[str, Sample | None]]:
    top = (re.match(rf"(?:\s*[^\n]*\n?){{0,{SAMPLE_LINES}}}", text) or [""])[0]
    if top.count('"') % 2 and len(top) < len(text):  # cut inside a quoted value
        top += '"'
    for separator in (mark for mark in SEPARATORS if top.strip() and mark in top + " "):
        try:
            yield separator, sample_of(split_cells(top, separator), rules.cells, marks)
        except ValueError:
            is_everywhere = top.count(separator) >= top.strip().count("\n")
            if is_everywhere if separator != " " else not set(top) & set("\t;,|"):
                raise  # this is the file's own fault, and not that of a wrong separator


def _check_quotes(table: pd.DataFrame, separator: str, sample: Sample, rules: Rules) -> None:
    """A stray quotation mark swallows every row up to the next one."""
    for _, column in table.items():
        for word in (word for word in column.cat.categories.tolist() if "\n" in word):
            rows = [line.lower().split(separator) for line in word.split("\n")]
            lines = column.index[column == word]
            if len(lines) and any(
                len(row) == sample.width and is_data_row(row, rules.cells) for row in rows
            ):
                raise ValueError(
                    f"The table has a quotation mark on line {lines[0]} that swallows rows."
                )
