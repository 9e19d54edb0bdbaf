"""The command `ttt grade`, which scores a folder of submissions."""

import math
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from typer import Argument, Option, Typer

from ttt_data.cli.options import AGENT_OPTIONS, with_options
from ttt_data.grading.grade import grade as grade_folder
from ttt_data.show.tables import text_table


def add_commands(app: Typer, arguments: list[str]) -> None:
    """Add `grade` to the application."""
    app.command()(grade)


@with_options(AGENT_OPTIONS)
def grade(
    folder: Annotated[Path, Argument(help="Holds a file, folder or .zip per student.")],
    function: Annotated[str, Option(help="The name that plays, in each .py.")] = "choose",
    gamma: Annotated[float, Option(help="Judge all at this gamma. inf is greedy.")] = math.inf,
    seed: Annotated[int, Option(help="For openings, and agents that move at random.")] = 0,
    timeout: Annotated[float, Option(metavar="SECONDS", help="Processor time for each.")] = 120,
    move_time: Annotated[float, Option(metavar="SECONDS", help="For a move, past 3x3.")] = 2,
    memory: Annotated[float, Option(metavar="MB", help="For each submission.")] = 1000,
    board: Annotated[
        str, Option(help="The rules, such as 3x3x3-misere or connect-four.")
    ] = "3x3x3",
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
        **agent_options,
    )

    print(f"Judged at gamma {gamma:g}, with seed {seed}.")
    print(text_table(grades.attrs["standings"]))
    _print_remarks(grades)

    skipped = grades.attrs["skipped"]
    if skipped:
        print(f"Skipped, as no submissions: {', '.join(skipped)}.")

    table_file = grades.attrs["saved_as"]  # not `out`, if another program held that open
    stem = out.with_suffix("")
    print(f"Wrote {table_file}, {stem}-leaderboard.html, and a report for each in {stem}-reports.")


def _print_remarks(grades: pd.DataFrame) -> None:
    """Print a line for each submission that has an error or notes, or plays like another."""
    for row in grades.to_dict("records"):
        remarks = [text for text in (row["error"], row["notes"]) if text]
        if row["same_as"]:
            remarks.append(f"It plays the same as {row['same_as']}.")
        if remarks:
            print(f"{row['name']}:", *remarks)
