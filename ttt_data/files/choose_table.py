"""Try each sheet of a file with each separator, and choose the table that makes most sense."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from ttt_data.files.find_header import is_data_row, repeats_header, take_sample
from ttt_data.files.guess_columns import Evidence, guess_columns
from ttt_data.files.layout import ColumnsByRole, overrule_columns, parse_columns_option
from ttt_data.files.open_file import open_file
from ttt_data.files.parse_values import Marks
from ttt_data.files.split_text import table_from_frame, table_from_text
from ttt_data.files.table_sample import SAMPLE_LINES, Sample
from ttt_data.game.rules import Rules
from ttt_data.system.storage import PathLike, as_path

SEPARATORS = ("\t", ";", ",", " ", "|")  # in order of preference, where several would do


@dataclass(frozen=True)
class ChosenTable:
    """A table's rows of data, and what we found out about it while choosing it."""

    table: pd.DataFrame
    sample: Sample
    columns: ColumnsByRole  # our guess, overruled by the user's --columns
    sheet: str  # its title; empty unless the file is a workbook


class _Candidate(NamedTuple):
    """One way to split a source into a table, and the sample that it gives."""

    sample: Sample
    sheet: str = ""
    separator: str = ""


def choose_table(
    source: PathLike | pd.DataFrame,
    name: str,
    rules: Rules,
    columns_option: Any,
    custom_marks: Marks,
) -> ChosenTable:
    """Return the likeliest table in a file or a DataFrame. Messages call the source `name`."""
    content: dict[str, str] | pd.DataFrame
    if isinstance(source, pd.DataFrame):
        content = source.set_axis(range(1, len(source) + 1))  # as if these were line numbers
    else:
        content = open_file(as_path(source))

    if isinstance(content, pd.DataFrame):
        table = table_from_frame(content)
        candidates = _candidates_in_frame(content, table, rules, custom_marks)
        best, columns = _best_candidate(candidates, name, rules, columns_option)
    else:
        candidates = _candidates_in_sheets(content, rules, custom_marks)
        best, columns = _best_candidate(candidates, name, rules, columns_option)
        table = table_from_text(content[best.sheet], best.separator).loc[best.sample.first_line :]
        _check_for_stray_quotes(table, best, rules)
    table = table[~repeats_header(table, best.sample.header)]

    # With no header, games further down may be longer than any in the sample.
    moves = columns.get("moves", [])
    last_sampled_column = len(best.sample.rows[0]) - 1
    if not best.sample.names and len(moves) > 1 and moves[-1] == last_sampled_column:
        columns["moves"] = list(range(moves[0], table.shape[1]))

    return ChosenTable(table, best.sample, columns, best.sheet)


def _candidates_in_frame(
    frame: pd.DataFrame, table: pd.DataFrame, rules: Rules, custom_marks: Marks
) -> list[_Candidate]:
    """Return the one candidate of a DataFrame, which is split already; none if it is empty."""
    if frame.empty:
        return []
    has_header = any(isinstance(label, str) for label in frame.columns)
    header = [str(label) for label in frame.columns] if has_header else []
    sample = take_sample(table[:SAMPLE_LINES], rules.cells, custom_marks, header)
    return [] if sample is None else [_Candidate(sample)]


def _candidates_in_sheets(
    sheets: dict[str, str], rules: Rules, custom_marks: Marks
) -> list[_Candidate]:
    """Split the top of each sheet by each separator. The longest sheet comes first, to win ties."""
    candidates = []
    for sheet in sorted(sheets, key=lambda title: -len(sheets[title])):
        top = _top_lines(sheets[sheet])
        for separator in _possible_separators(top):
            try:
                sample = take_sample(table_from_text(top, separator), rules.cells, custom_marks)
            except ValueError:
                if _is_likely_separator(separator, top):
                    raise  # this is the file's own fault, and not that of a wrong separator
                continue
            if sample is None:
                continue
            candidates.append(_Candidate(sample, sheet, separator))
            if separator != " " and len(sample.column_named) > 1:
                break  # the header shows the separator, and any other would take it for a title
    return candidates


def _top_lines(text: str) -> str:
    """Return the start of the text, as far as its first SAMPLE_LINES lines that are not blank."""
    match = re.match(rf"(?:\s*[^\n]*\n?){{0,{SAMPLE_LINES}}}", text)
    top = match[0] if match else ""

    is_cut_inside_quotes = top.count('"') % 2 == 1 and len(top) < len(text)
    return top + '"' if is_cut_inside_quotes else top


def _possible_separators(text: str) -> list[str]:
    """Return the separators in the text. A space is always tried, as a table may be one column."""
    if not text.strip():
        return []
    return [separator for separator in SEPARATORS if separator in text or separator == " "]


def _is_likely_separator(separator: str, text: str) -> bool:
    """Return whether a separator occurs about once a line. A space needs to be the only one."""
    if separator == " ":
        return not any(other in text for other in SEPARATORS if other != " ")
    return text.count(separator) >= text.strip().count("\n")


def _best_candidate(
    candidates: list[_Candidate], name: str, rules: Rules, columns_option: Any
) -> tuple[_Candidate, ColumnsByRole]:
    """Return the candidate that ranks highest, and its columns. The first wins a tie."""
    error = ValueError(f"{name} has no rows that can be read as {rules} moves.")
    ranked = []
    for candidate in candidates:
        sample = candidate.sample
        given: ColumnsByRole = {}
        if columns_option is not None:
            try:
                given = parse_columns_option(columns_option, sample.names, len(sample.rows[0]))
            except ValueError as option_error:
                error = option_error  # raised only if the option fits no candidate at all
                continue

        guessed, evidence = guess_columns(sample, rules.cells)
        rank = _rank(sample, evidence, n_given_roles=len(given))
        ranked.append((rank, candidate, overrule_columns(guessed, given)))

    if not ranked:
        raise error
    _, best, columns = max(ranked, key=lambda entry: entry[0])
    return best, columns


def _rank(sample: Sample, evidence: Evidence, n_given_roles: int) -> tuple[bool, int, Evidence]:
    """Return a key by which the better candidate is the greater.

    Where the user names the roles, our own guess says little, so the split into most columns wins.
    """
    if n_given_roles > 1:
        n_columns = sample.width
    elif n_given_roles == 1:
        n_columns = len(sample.names)
    else:
        n_columns = 0  # the same for every candidate, so that the evidence decides
    return evidence.has_known_header, n_columns, evidence


def _check_for_stray_quotes(table: pd.DataFrame, candidate: _Candidate, rules: Rules) -> None:
    """Refuse a table in which a stray quotation mark has swallowed the rows up to the next one."""

    def is_whole_row(line: str) -> bool:
        row = line.lower().split(candidate.separator)
        return len(row) == candidate.sample.width and is_data_row(row, rules.cells)

    for _, column in table.items():
        multiline_values = [text for text in column.cat.categories.tolist() if "\n" in text]
        for text in multiline_values:
            line_numbers = column.index[column == text]  # none, if it is above the data
            if len(line_numbers) > 0 and any(map(is_whole_row, text.split("\n"))):
                raise ValueError(
                    f"The table has a quotation mark on line {line_numbers[0]} that swallows rows."
                )
