"""ttt grade."""

import math
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from ttt_data.classroom import grading
from ttt_data.classroom.pages import ranked
from ttt_data.cli.options import AGENT, with_options


def add_commands(app: Typer, arguments: list[str]) -> None:
    app.command()(grade)


@with_options(AGENT)
def grade(
    folder: Annotated[Path, Argument(help="Holds a .py, .joblib, .json or folder per student.")],
    function: Annotated[str, Option(help="The name that plays, in each .py.")] = "choose",
    gamma: Annotated[float, Option(help="Judge all at this gamma. inf is greedy.")] = math.inf,
    seed: Annotated[int, Option(help="For agents that move at random.")] = 0,
    timeout: Annotated[float, Option(metavar="SECONDS", help="For each submission.")] = 120,
    memory: Annotated[float, Option(metavar="MB", help="For each submission.")] = 1000,
    board: Annotated[str, Option(help="The rules, such as 3x3x3-misere.")] = "3x3x3",
    out: Annotated[Path, Option(help="The table. The reports go beside it.")] = Path("grades.csv"),
    **agent: Any,
) -> None:
    """Score a folder of agents and models exactly. This runs their code, and is no sandbox.

    Example: ttt grade data/example-class
    """
    terms = {"function": function, "gamma": gamma, "seed": seed, **agent}
    grades = grading.grade(folder, timeout=timeout, memory=memory, board=board, out=out, **terms)
    print(f"Judged at gamma {gamma:g}, with seed {seed}.")
    print(ranked(grades).to_string(index=False))
    for row in grades.to_dict("records"):
        if remark := row["error"] or row["notes"]:
            print(f"{row['name']}: {remark}")
    table, stem = grades.attrs["saved_as"], out.with_suffix("")
    print(f"Wrote {table}, {stem}-leaderboard.html, and a report for each in {stem}-reports.")
