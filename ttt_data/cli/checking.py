"""The command `ttt check`, which reports on a file of moves."""

import json
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from typer import Argument, Exit, Option, Typer

from ttt_data.cli import EXIT_REJECTED_ROWS
from ttt_data.cli.options import FILE_OPTIONS, AsJson, with_options
from ttt_data.datasets.frames import boards_and_moves, count_moves
from ttt_data.files.reader import Reading, layout_from_options
from ttt_data.game.rules import Integers, Rules
from ttt_data.game.sizes import can_be_listed
from ttt_data.game.text import board_texts
from ttt_data.judge.tables import count_dataset_tactics, dataset_optimal_share
from ttt_data.show.tables import percent
from ttt_data.system.plain_text import printable

BOARD_HELP = "The rules, such as 4x4x4 or connect-four. Default: those of saved games, or 3x3x3."
MAX_LISTED_ROWS = 50  # of those that were rejected, unless --all is given
MAX_DRAWN_MOVES = 3
MAX_LISTED_LINES = 5  # for each kind of tactical mistake

# Each kind of tactical mistake: its label, and the keys of its counts of mistakes and of chances.
TACTICS = [
    ("Immediate wins passed up", "wins_passed_up", "wins_offered"),
    ("Blocks missed", "blocks_missed", "blocks_needed"),
]


@dataclass(frozen=True)
class _Findings:
    """What checking a file found."""

    moves: pd.DataFrame  # the rows that were accepted
    move_count: int
    rejected_count: int
    problems: list[tuple[int, str]]  # the line and the reason of each rejected row to be listed
    optimal_share: float | None  # None without moves, or on a board too large to solve
    tactic_counts: dict[str, int]
    mistaken_rows: list[Integers]  # for each of TACTICS, the rows of `moves` with that mistake


def add_commands(app: Typer, arguments: list[str]) -> None:
    """Add `check` to the application."""
    app.command()(check)


@with_options(FILE_OPTIONS)
def check(
    file: Annotated[Path, Argument(help="Moves or games as CSV, text, JSON or .xlsx.")],
    board: Annotated[str | None, Option(help=BOARD_HELP)] = None,
    list_all: Annotated[bool, Option("--all", help="List every wrong row.")] = False,
    as_json: AsJson = False,
    **file_options: Any,
) -> None:
    """Say what a file of moves holds, which rows are wrong, and how good its moves are.

    Example: ttt check games.csv
    """
    columns = file_options.pop("columns")
    reading = Reading(file, board, layout_from_options(**file_options), columns)
    findings = _examine(reading, reading.rules, list_all=list_all)

    if as_json:
        _print_json(findings, reading)
    else:
        _print_report(findings, reading, reading.rules)

    if findings.rejected_count > 0:
        raise Exit(EXIT_REJECTED_ROWS)


def _examine(reading: Reading, rules: Rules, *, list_all: bool) -> _Findings:
    """Count a file's accepted and rejected rows, and have the judge rate its moves."""
    moves = pd.DataFrame() if reading.moves is None else reading.moves
    move_count = count_moves(moves)

    optimal_share = None
    if move_count > 0 and can_be_listed(rules):
        optimal_share = dataset_optimal_share(moves, rules)
    tactic_counts, mistaken_rows = count_dataset_tactics(moves, rules)

    limit = None if list_all else MAX_LISTED_ROWS
    return _Findings(
        moves=moves,
        move_count=move_count,
        rejected_count=len(reading.verdicts),
        problems=list(islice(reading.verdicts, limit)),
        optimal_share=optimal_share,
        tactic_counts=tactic_counts,
        mistaken_rows=mistaken_rows,
    )


def _print_json(findings: _Findings, reading: Reading) -> None:
    """Print the findings as one line of JSON, for a program to read."""
    report = {
        "moves": findings.move_count,
        "rejected_rows": findings.rejected_count,
        "optimal_share": findings.optimal_share,
        **findings.tactic_counts,
        "layout": reading.layout.options(),
        "unused_columns": reading.unused,
        "notes": reading.notes,
        "problems": [{"line": line, "reason": reason} for line, reason in findings.problems],
    }
    print(json.dumps(report))


def _print_report(findings: _Findings, reading: Reading, rules: Rules) -> None:
    """Print how the file was understood, its wrong rows, and the quality of its moves."""
    print(printable("\n".join(reading.notes)))
    if findings.move_count > 0:
        print("Its first moves, each at the *, with whoever began as X:")
        print(_draw_first_moves(findings.moves, rules))

    for line, reason in findings.problems:
        print(f"  line {line}: {reason}")
    unlisted = findings.rejected_count - len(findings.problems)
    if unlisted > 0:
        print(f"  and {unlisted:,} more, which --all lists")

    totals = f"Rejected rows: {findings.rejected_count:,}. Accepted moves: {findings.move_count:,}."
    if findings.optimal_share is not None:
        totals += f" Optimal moves: {percent(findings.optimal_share)}."
    print(totals)

    for tactic, rows in zip(TACTICS, findings.mistaken_rows, strict=True):
        label, mistakes_key, chances_key = tactic
        mistakes = findings.tactic_counts[mistakes_key]
        chances = findings.tactic_counts[chances_key]
        if chances > 0:
            print(f"{label}: {mistakes:,} of {chances:,}{_cite_lines(reading.lines[rows])}.")


def _cite_lines(line_numbers: Integers) -> str:
    """Return the first few distinct line numbers as text, such as " (lines 4, 9)", or else ""."""
    distinct = pd.unique(line_numbers)
    if len(distinct) == 0:
        return ""

    listed = [str(number) for number in distinct[:MAX_LISTED_LINES]]
    if len(distinct) > MAX_LISTED_LINES:
        listed.append("...")
    noun = "line" if len(distinct) == 1 else "lines"
    return f" ({noun} {', '.join(listed)})"


def _draw_first_moves(moves: pd.DataFrame, rules: Rules) -> str:
    """Return the first few boards side by side as text, each with a * where its move went."""
    boards, cells = boards_and_moves(moves.head(MAX_DRAWN_MOVES))
    marked_boards = [
        text[:cell] + "*" + text[cell + 1 :]
        for text, cell in zip(board_texts(boards), cells, strict=True)
    ]

    lines = []
    for row_start in range(0, rules.cells, rules.columns):
        row_of_each_board = [text[row_start : row_start + rules.columns] for text in marked_boards]
        lines.append("".join("    " + " ".join(row) for row in row_of_each_board))
    return "\n".join(lines)
