"""Of a source's sheets and possible separators, find the table that makes most sense."""

import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from ttt_data.game.rules import Rules
from ttt_data.reading.layout import Columns, amended, parse_columns
from ttt_data.reading.proposing import propose
from ttt_data.reading.samples import Sample, is_data_row, sample_of
from ttt_data.reading.sheets import cells_of_frame, open_file, split_cells
from ttt_data.storage import PathLike, as_path

SAMPLE_LINES = 300
SEPARATORS = ("\t", ";", ",", " ", "|")  # in order of preference, where several would do


def find_table(
    source: PathLike | pd.DataFrame, name: str, rules: Rules, given: Any
) -> tuple[pd.DataFrame, Sample, Columns, str]:
    """The rows, a sample of them, their roles with the `given` ones in force, and the sheet."""
    opened = (
        source.set_axis(range(1, len(source) + 1))
        if isinstance(source, pd.DataFrame)
        else open_file(as_path(source))
    )
    if isinstance(opened, pd.DataFrame):
        table = cells_of_frame(opened)
        header = [*map(str, opened)] if any(isinstance(each, str) for each in opened) else []
        found = (
            [("", "", sample_of(table[:SAMPLE_LINES], rules.cells, header))] if opened.size else []
        )
    else:
        fullest = sorted(opened, key=lambda title: -len(opened[title]))
        found = [(title, *each) for title in fullest for each in _samples(opened[title], rules)]
    candidates, error = [], ValueError(f"{name} has no rows that can be read as {rules} moves.")
    for title, separator, sample in found:
        if sample:
            roles, evidence = propose(sample, rules.cells)
            try:
                own = (
                    {} if given is None else parse_columns(given, sample.names, len(sample.rows[0]))
                )
                rank = (
                    evidence[0],
                    len(sample.names) if own else 0,
                    sample.width * (len(own) > 1),
                    *evidence,
                )
                candidates.append((rank, title, separator, sample, amended(roles, own)))
            except ValueError as fault:
                error = fault
    if not candidates:
        raise error
    _, title, separator, sample, roles = max(candidates, key=lambda candidate: candidate[0])
    if not isinstance(opened, pd.DataFrame):
        table = split_cells(opened[title], separator).loc[sample.first_line :]
        _check_quotes(table, separator, sample, rules)
    if (
        not sample.names
        and len(roles.get("moves", [])) > 1
        and roles["moves"][-1] == len(sample.rows[0]) - 1
    ):
        roles["moves"] = list(range(roles["moves"][0], table.shape[1]))  # later games may be longer
    return table, sample, roles, title


def _samples(text: str, rules: Rules) -> Iterator[tuple[str, Sample | None]]:
    top = (re.match(rf"(?:\s*[^\n]*\n?){{0,{SAMPLE_LINES}}}", text) or [""])[0]
    if top.count('"') % 2 and len(top) < len(text):  # cut inside a quoted value
        top += '"'
    for separator in (mark for mark in SEPARATORS if top.strip() and mark in top + " "):
        try:
            yield separator, sample_of(split_cells(top, separator), rules.cells)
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
