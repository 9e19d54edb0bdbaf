"""The commands `ttt submit`, which packs one agent, and `ttt grade`, which scores a class."""

import math
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from typer import Argument, Option

from ttt_data.cli.options import AGENT_OPTIONS, with_options
from ttt_data.game.rules import Rules
from ttt_data.grading.grade import grade as grade_folder
from ttt_data.grading.review import for_student, played_by
from ttt_data.grading.settings import SUBMIT_SEED, GradingSettings
from ttt_data.grading.submit import submit as pack_and_grade
from ttt_data.show.tables import text_table
from ttt_data.system.plain_text import printable

Board = Annotated[str, Option(help="The rules, such as 3x3x3-misere or connect-four.")]
Timeout = Annotated[float, Option(metavar="SECONDS", help="Processor time for a submission.")]
MoveTime = Annotated[float, Option(metavar="SECONDS", help="For a move, past 3x3.")]
Memory = Annotated[float, Option(metavar="MB", help="For a submission.")]


@with_options(AGENT_OPTIONS)
def submit(
    file: Annotated[str, Argument(metavar="FILE[:FUNCTION]", help="The agent that plays.")],
    more: Annotated[
        list[Path] | None, Argument(help="Files or folders to add to those that it reads.")
    ] = None,
    board: Board = "3x3x3",
    out: Annotated[
        Path | None, Option(help="The zip. Its report goes beside it. Default: submission.zip.")
    ] = None,
    timeout: Timeout = 120,
    move_time: MoveTime = 2,
    memory: Memory = 1000,
    **agent_options: Any,
) -> None:
    """Pack your agent into one zip to hand in, and grade it as your teacher will.

    Example: ttt submit data/example-class/starter.py
    """
    settings = GradingSettings(
        function="choose",
        board=str(Rules.parse(board)),
        gamma=math.inf,
        seed=SUBMIT_SEED,
        timeout=timeout,
        move_time=move_time,
        memory=memory,
        **agent_options,
    )
    receipt = pack_and_grade(file, more or [], settings, out)
    student = receipt.student

    print(f"{printable(played_by(student))} plays, on the board {settings.board}.")
    print(text_table(receipt.scores))
    for note in dict.fromkeys([*student.notes, student.describe_failures()]):
        if note:
            print(printable(for_student(note)))
    if student.causes:
        print("Is this result lower than you expected? Then look at the following.")
        for cause in student.causes.values():
            print(f"- {printable(for_student(cause))}")

    print(f"Packed: {printable(', '.join(receipt.packed)):.1000}.")
    print(f"Open {receipt.report_file} for the whole report. Hand in {receipt.zip_file}.")


@with_options(AGENT_OPTIONS)
def grade(
    folder: Annotated[Path, Argument(help="The class's folder, or its .zip as downloaded.")],
    plays: Annotated[
        list[str] | None,
        Option(metavar="NAME=FILE[:FUNCTION]", help="Settle a flag: say what plays, or NAME=none."),
    ] = None,
    function: Annotated[str, Option(help="The name that plays, in each .py.")] = "choose",
    gamma: Annotated[float, Option(help="Judge all at this gamma. inf is greedy.")] = math.inf,
    seed: Annotated[int, Option(help="For openings, and agents that move at random.")] = 0,
    timeout: Timeout = 120,
    move_time: MoveTime = 2,
    memory: Memory = 1000,
    board: Board = "3x3x3",
    out: Annotated[Path, Option(help="The table. The reports go beside it.")] = Path("grades.csv"),
    **agent_options: Any,
) -> None:
    """Grade a folder of agents and models. This runs their code, and is no sandbox.

    Example: ttt grade data/example-class
    """
    grades = grade_folder(
        folder,
        function=function,
        gamma=gamma,
        seed=seed,
        timeout=timeout,
        move_time=move_time,
        memory=memory,
        board=board,
        out=out,
        plays=_parse_plays(plays or []),
        **agent_options,
    )

    _print_flags(grades)
    print(f"Judged at gamma {gamma:g}, with seed {seed}.")
    print(text_table(grades.attrs["standings"]))
    _print_remarks(grades)

    skipped = grades.attrs["skipped"]
    if skipped:
        print(f"Skipped, as no submissions: {', '.join(skipped)}.")

    table_file = grades.attrs["saved_as"]  # not `out`, if another program held that open
    stem = out.with_suffix("")
    print(f"Wrote {table_file}, {stem}-leaderboard.html, and a report for each in {stem}-reports.")


def _parse_plays(options: list[str]) -> dict[str, str]:
    """Turn each "kim=agent.py:choose" into a name and what plays."""
    plays = {}
    for option in options:
        name, _, played = option.partition("=")
        if not name or not played:
            raise ValueError(f"--plays takes NAME=FILE or NAME=FILE:FUNCTION, not {option!r:.80}.")
        plays[name] = played
    return plays


def _print_flags(grades: pd.DataFrame) -> None:
    """Print a line for each grade that is in doubt."""
    flagged = grades[grades["review"] != ""]
    if len(flagged):
        print(f"To review: {len(flagged)} of {len(grades)}. Look at these before you give marks.")
        for row in flagged.to_dict("records"):
            print(f"{row['name']}:", *filter(None, [row["error"], row["review"]]))
        print()


def _print_remarks(grades: pd.DataFrame) -> None:
    """Print a line for each submission that has notes, or plays like another."""
    named_as_alike: set[str] = set()
    for row in grades.to_dict("records"):
        settled_error = "" if row["review"] else row["error"]
        remarks = [remark for remark in (settled_error, row["notes"]) if remark]
        if row["same_as"] and row["name"] not in named_as_alike:  # each group only once
            remarks.append(f"It plays the same as {row['same_as']}.")
            named_as_alike.update(row["same_as"].split(", "))
        if remarks:
            print(f"{row['name']}:", *remarks)
