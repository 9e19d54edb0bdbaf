"""ttt check."""

import json
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from typer import Argument, Exit, Option, Typer

from ttt_data.cli.options import FILE, AsJson, with_options
from ttt_data.datasets.frames import boards_and_moves, count_moves
from ttt_data.game.rules import Integers, Rules
from ttt_data.game.sizes import can_be_listed
from ttt_data.game.text import board_texts
from ttt_data.judge.tables import optimal_share_of, tactics_of
from ttt_data.judge.tactics import TACTIC_COUNTS
from ttt_data.show.tables import percent
from ttt_data.system.plain_text import printable
from ttt_data.yours.files.reader import Reading, layout_of

LISTED_ROWS, DRAWN_MOVES, LISTED_LINES = 50, 3, 5
TACTICS = [("Immediate wins passed up", *TACTIC_COUNTS[:2]), ("Blocks missed", *TACTIC_COUNTS[2:])]


def add_commands(app: Typer, arguments: list[str]) -> None:
    app.command()(check)


@with_options(FILE)
def check(
    file: Annotated[Path, Argument(help="Moves or games as CSV, text, JSON or .xlsx.")],
    board: Annotated[str, Option(help="The rules, such as 4x4x4 or connect-four.")] = "3x3x3",
    list_all: Annotated[bool, Option("--all", help="List every wrong row.")] = False,
    as_json: AsJson = False,
    **given: Any,
) -> None:
    """Say what a file of moves holds, which rows are wrong, and how good its moves are.

    Example: ttt check games.csv
    """
    rules, columns = Rules.parse(board), given.pop("columns")
    reading = Reading(file, rules, layout_of(**given), columns)
    frame = pd.DataFrame() if reading.moves is None else reading.moves
    moves, rejected = count_moves(frame), len(reading.verdicts)
    share = optimal_share_of(frame, rules) if moves and can_be_listed(rules) else None
    tactics, faulty = tactics_of(frame, rules)
    listed = list(islice(reading.verdicts, None if list_all else LISTED_ROWS))
    if as_json:
        counts = {"moves": moves, "rejected_rows": rejected, "optimal_share": share}
        how = {"layout": reading.layout.options(), "unused_columns": reading.unused}
        problems = [{"line": line, "reason": reason} for line, reason in listed]
        print(json.dumps(counts | tactics | how | {"notes": reading.notes, "problems": problems}))
    else:
        print(printable("\n".join(reading.notes)))
        if moves:
            print(
                f"Its first moves, each at the *, with whoever began as X:\n{_drawn(frame, rules)}"
            )
        for line, reason in listed:
            print(f"  line {line}: {reason}")
        if rejected > len(listed):
            print(f"  and {rejected - len(listed):,} more, which --all lists")
        quality = "" if share is None else f" Optimal moves: {percent(share)}."
        print(f"Rejected rows: {rejected:,}. Accepted moves: {moves:,}.{quality}")
        for (label, made, due), rows in zip(TACTICS, faulty, strict=True):
            if tactics[due]:
                print(
                    f"{label}: {tactics[made]:,} of {tactics[due]:,}{_lines(reading.lines[rows])}."
                )
    if rejected:
        raise Exit(1)


def _lines(numbers: Integers) -> str:
    lines = [*map(str, pd.unique(numbers)[: LISTED_LINES + 1])]
    lines[LISTED_LINES:] = ["..."] * (len(lines) > LISTED_LINES)
    return f" (line{'s' * (len(lines) > 1)} {', '.join(lines)})" if lines else ""


def _drawn(frame: pd.DataFrame, rules: Rules) -> str:
    boards, moves = boards_and_moves(frame.head(DRAWN_MOVES))
    texts = [
        text[:cell] + "*" + text[cell + 1 :]
        for text, cell in zip(board_texts(boards), moves, strict=True)
    ]
    starts = range(0, rules.cells, rules.columns)
    return "\n".join(
        "".join("    " + " ".join(text[at : at + rules.columns]) for text in texts) for at in starts
    )
