"""ttt grade."""

import math
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ttt_data.cli.options import AGENT, with_options
from ttt_data.grading.grade import grade as grade_folder
from ttt_data.show.tables import text_table


def add_commands(app: Typer, arguments: list[str]) -> None:
    app.command()(grade)


@with_options(AGENT)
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
    **agent: Any,
) -> None:
    """Grade a folder of agents and models. This runs their code, and is no sandbox.

    Example: ttt grade data/example-class
    """
    terms = {"function": function, "gamma": gamma, "seed": seed, "move_time": move_time, **agent}
    grades = grade_folder(folder, timeout=timeout, memory=memory, board=board, out=out, **terms)
    print(f"Judged at gamma {gamma:g}, with seed {seed}.")
    print(text_table(grades.attrs["standings"]))
    for row in grades.to_dict("records"):
        same = row["same_as"] and f"It plays the same as {row['same_as']}."
        if remarks := [*filter(None, (row["error"], row["notes"], same))]:
            print(f"{row['name']}:", *remarks)
    if skipped := grades.attrs["skipped"]:
        print(f"Skipped, as no submissions: {', '.join(skipped)}.")
    table, stem = grades.attrs["saved_as"], out.with_suffix("")
    print(f"Wrote {table}, {stem}-leaderboard.html, and a report for each in {stem}-reports.")
