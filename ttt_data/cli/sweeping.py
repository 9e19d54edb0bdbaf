"""ttt sweep."""

import sys
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from typer import Argument, Option, Typer

from ttt_data.charts.figures import last_generations, plot_sweep, summarise, swept_settings
from ttt_data.cli.options import Force, Out
from ttt_data.experiments import sweeps
from ttt_data.experiments.recipes import RECIPES
from ttt_data.experiments.run_folder import check_writable, unused_path
from ttt_data.storage import write_whole


def add_commands(app: Typer, arguments: list[str]) -> None:
    app.command()(sweep)


def sweep(
    recipe: Annotated[str, Argument(help=f"One of {', '.join(RECIPES)}.")],
    settings: Annotated[list[str] | None, Argument(help="Each as NAME=VALUE,VALUE,...")] = None,
    seeds: Annotated[int, Option(help="Run each combination with this many seeds.")] = 5,
    judge_gamma: Annotated[float | None, Option(help="Score all players at this gamma.")] = None,
    jobs: Annotated[int, Option(help="Processes to use. -1 is one per core.")] = -1,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
    cache: Annotated[Path, Option(help="Where finished runs are kept.")] = Path("runs/cache"),
    out: Out = None,
    force: Force = False,
) -> None:
    """Run a recipe over a grid of settings and seeds. If stopped, run it again to go on.

    Example: ttt sweep classic gamma=1,3 games=5000 --seeds 2
    """
    grid: dict[str, list[str]] = {}
    for text in settings or []:
        name, _, values = text.partition("=")
        if not values:
            raise ValueError(
                f"Write each setting as NAME=VALUE,VALUE, like gamma=1,3, not {text!r}."
            )
        grid.setdefault(name.replace("-", "_"), []).extend(values.split(","))
    out = out or unused_path(Path("runs") / f"sweep-{recipe}")
    if (out / "sweep.csv").exists() and not force:
        raise ValueError(f"{out} holds a finished sweep. Choose another folder, or use --force.")
    check_writable(out)
    table = sweeps.sweep(
        recipe,
        grid,
        seeds=seeds,
        judge_gamma=judge_gamma,
        cache=cache,
        jobs=jobs,
        scheduler=scheduler,
    )
    swept = swept_settings(table)
    for row in table[table["error"] != ""].to_dict("records"):
        run = ", ".join(f"{name}={row[name]}" for name in [*swept, "seed"])
        print(f"Failed: {run}: {row['error']}", file=sys.stderr)
    chart = plot_sweep(table).png()
    write_whole({out / "sweep.csv": table.to_csv(index=False).encode(), out / "sweep.png": chart})
    print("Wins against U at the last generation: the mean over seeds, and its 95% interval.")
    print(_summary(last_generations(table), swept or ["player"]))
    print(f"Saved the table and its chart in {out}.")


def _summary(last: pd.DataFrame, by: list[str]) -> str:
    formats: Any = dict.fromkeys(["mean", "low", "high"], "{:.1%}".format)
    summary = summarise(last, by, "win").rename(columns={"count": "seeds"})
    return str(summary.to_string(index=False, formatters=formats, na_rep="-"))
