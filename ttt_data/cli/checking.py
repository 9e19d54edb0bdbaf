"""The command `ttt check`, which reports on a file of moves."""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from typer import Argument, Exit, Option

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
    moves = pd.DataFrame() if reading.moves is None else reading.moves
    move_count = count_moves(moves)

    optimal_share = None
    if move_count > 0 and can_be_listed(reading.rules):
        optimal_share = dataset_optimal_share(moves, reading.rules)
    tactic_counts, mistaken_rows = count_dataset_tactics(moves, reading.rules)

    problems = islice(reading.verdicts, None if list_all else MAX_LISTED_ROWS)
    report = {
        "moves": move_count,
        "rejected_rows": len(reading.verdicts),
        "optimal_share": optimal_share,
        **tactic_counts,
        "layout": reading.layout.options(),
        "unused_columns": reading.unused,
        "notes": reading.notes,
        "problems": [{"line": line, "reason": reason} for line, reason in problems],
    }
    if as_json:
        print(json.dumps(report))
    else:
        _print_rows(report, moves, reading.rules)
        _print_tactics(tactic_counts, mistaken_rows, reading.lines)

    if report["rejected_rows"]:
        raise Exit(EXIT_REJECTED_ROWS)


def _print_rows(report: dict[str, Any], moves: pd.DataFrame, rules: Rules) -> None:
    """Print how the file was understood, its wrong rows, and the totals."""
    print(printable("\n".join(report["notes"])))
    if report["moves"] > 0:
        print("Its first moves, each at the *, with whoever began as X:")
        _print_first_moves(moves, rules)

    for problem in report["problems"]:
        print(f"  line {problem['line']}: {problem['reason']}")
    unlisted = report["rejected_rows"] - len(report["problems"])
    if unlisted > 0:
        print(f"  and {unlisted:,} more, which --all lists")

    totals = f"Rejected rows: {report['rejected_rows']:,}. Accepted moves: {report['moves']:,}."
    if report["optimal_share"] is not None:
        totals += f" Optimal moves: {percent(report['optimal_share'])}."
    print(totals)


def _print_tactics(counts: dict[str, int], mistaken_rows: list[Integers], lines: Integers) -> None:
    """Print how often each of TACTICS went wrong, and where. `lines` has each row's line."""
    for (label, mistakes, chances), rows in zip(TACTICS, mistaken_rows, strict=True):
        if counts[chances] > 0:
            where = _cite_lines(lines[rows])
            print(f"{label}: {counts[mistakes]:,} of {counts[chances]:,}{where}.")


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


def _print_first_moves(moves: pd.DataFrame, rules: Rules) -> None:
    """Print the first few boards side by side, each with a * where its move went."""
    boards, cells = boards_and_moves(moves.head(MAX_DRAWN_MOVES))
    marked_boards = [
        text[:cell] + "*" + text[cell + 1 :]
        for text, cell in zip(board_texts(boards), cells, strict=True)
    ]

    for start in range(0, rules.cells, rules.columns):
        rows = [" ".join(text[start : start + rules.columns]) for text in marked_boards]
        print("", *rows, sep="    ")
