"""ttt check."""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, Typer

from ttt_data.cli.options import AsJson, CountFrom, ResultOf, ToMove
from ttt_data.datasets.frames import count_moves
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import can_be_listed
from ttt_data.reading.reader import Reading
from ttt_data.reports.scores import percent
from ttt_data.reports.tables import optimal_share_of

LISTED_ROWS = 50


def add_commands(app: Typer, arguments: list[str]) -> None:
    app.command()(check)


def check(
    file: Annotated[Path, Argument(help="Moves or games as CSV, TSV, text or .xlsx.")],
    to_move: ToMove = None,
    count_from: CountFrom = None,
    result_of: ResultOf = None,
    board: Annotated[str, Option(help="Rows x columns x line length.")] = "3x3x3",
    list_all: Annotated[bool, Option("--all", help="List every wrong row.")] = False,
    as_json: AsJson = False,
) -> None:
    """Say what a file of moves holds, which rows are wrong, and how good its moves are.

    Example: ttt check games.csv
    """
    rules = Rules.parse(board)
    reading = Reading(file, rules, to_move, count_from, result_of)
    moves, rejected = count_moves(reading.moves), len(reading.verdicts)
    share = optimal_share_of(reading.moves, rules) if moves and can_be_listed(rules) else None
    listed = list(islice(reading.verdicts, None if list_all else LISTED_ROWS))
    if as_json:
        counts = {"moves": moves, "rejected_rows": rejected, "optimal_share": share}
        problems = [{"line": line, "reason": reason} for line, reason in listed]
        print(json.dumps(counts | {"notes": reading.notes, "problems": problems}))
    else:
        print(*reading.notes, *(f"  line {line}: {reason}" for line, reason in listed), sep="\n")
        if rejected > len(listed):
            print(f"  and {rejected - len(listed):,} more, which --all lists")
        quality = "" if share is None else f" Optimal moves: {percent(share)}."
        print(f"Rejected rows: {rejected:,}. Accepted moves: {moves:,}.{quality}")
    if rejected:
        raise Exit(1)
