"""ttt sweep."""

import sys
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from typer import Argument, Option, Typer

from ttt_data.cli.options import AGENT, Force, Out, with_options
from ttt_data.experiments import sweeps
from ttt_data.experiments.charts import plot_sweep
from ttt_data.experiments.recipes import RECIPES
from ttt_data.judge.comparisons import (
    MEASURES,
    compare,
    last_generations,
    measures,
    summarise,
    swept_settings,
)
from ttt_data.opponents.catalog import load
from ttt_data.system.plain_text import to_csv
from ttt_data.system.storage import check_closed, locked_folder, new_folder, write_atomically


def add_commands(app: Typer, arguments: list[str]) -> None:
    app.command()(sweep)


@with_options(AGENT)
def sweep(
    recipe: Annotated[str, Argument(help=f"One of {', '.join(RECIPES)}.")],
    settings: Annotated[
        list[str] | None, Argument(help="Each as NAME=VALUE,VALUE,... A value may be LABEL=VALUE.")
    ] = None,
    seeds: Annotated[int, Option(help="Run each combination with this many seeds.")] = 5,
    judge_gamma: Annotated[float | None, Option(help="Score all players at this gamma.")] = None,
    jobs: Annotated[int, Option(help="Processes to use. -1 is one per core.")] = -1,
    scheduler: Annotated[str | None, Option(help="The address of a Dask scheduler.")] = None,
    cache: Annotated[Path, Option(help="Where finished runs are kept.")] = Path("runs/cache"),
    out: Out = None,
    force: Force = False,
    **agent: Any,
) -> None:
    """Run a recipe over a grid of settings and seeds. If stopped, run it again to go on.

    Example: ttt sweep classic gamma=1,3 games=5000 --seeds 2
    """
    grid = _grid(settings or [])
    if (given := grid.get("opponent")) and any(agent.values()):
        named = given if isinstance(given, dict) else {who: who for who in given}
        agent["board"] = next(iter(grid.get("board", [])), None)
        grid["opponent"] = {
            name: who if who == "self" else load(who, **agent) for name, who in named.items()
        }
    with (
        nullcontext(out) if out else new_folder(Path("runs") / f"sweep-{recipe}") as folder,
        locked_folder(folder),
    ):
        files = folder / "sweep.csv", folder / "sweep.png"
        if not force and any(file.exists() for file in files):
            raise ValueError(
                f"{folder} holds a finished sweep. Choose another folder, or use --force."
            )
        check_closed(files)
        options: dict[str, Any] = {"judge_gamma": judge_gamma, "jobs": jobs, "scheduler": scheduler}
        table = sweeps.sweep(recipe, grid, seeds=seeds, cache=cache, **options)
        for row in table[table["error"] != ""].to_dict("records"):
            run = ", ".join(f"{name}={row[name]}" for name in [*swept_settings(table), "seed"])
            print(f"Failed: {run}: {row['error']}", file=sys.stderr)
        write_atomically({files[0]: to_csv(table), files[1]: plot_sweep(table).png()})
    measure = measures(table, MEASURES)[0]
    what = "Wins against U" if measure == "win" else "Points on the ladder"
    print(f"{what} at the last generation: the mean over seeds, and its 95% interval.")
    print("The gain over the first row is paired by seed.")
    print(_summary(table, measure))
    print(f"Saved the table and its chart in {folder}.")


def _grid(settings: list[str]) -> dict[str, Any]:
    grid: dict[str, Any] = {}
    for text in settings:
        name, _, values = text.partition("=")
        if not values:
            raise ValueError(
                f"Write each setting as NAME=VALUE,VALUE, like gamma=1,3, not {text!r}."
            )
        grid.setdefault(name.replace("-", "_"), []).extend(values.split(","))
    for name, listed in grid.items():
        parts = [value.partition("=") for value in listed]
        named = {label: value for label, _, value in parts if label and value}
        if len(named) == len(listed) and not any(Path(value).exists() for value in listed):
            grid[name] = named
    return grid


def _summary(table: pd.DataFrame, measure: str) -> str:
    swept = swept_settings(table)
    summary = summarise(last_generations(table), swept or ["player"], measure)
    arms = summary[swept].to_dict("records")
    gains = [_gain(table, arm, arms[0], measure) for arm in arms[1:]]
    summary["gain"] = ["", *gains] if swept else ""
    formats: Any = dict.fromkeys(["mean", "low", "high"], "{:.1%}".format)
    summary = summary.rename(columns={"count": "seeds"})
    return str(summary.to_string(index=False, formatters=formats, na_rep="-"))


def _gain(table: pd.DataFrame, arm: Any, baseline: Any, measure: str) -> str:
    with suppress(ValueError):  # no seed on which both finished
        gain, low, high, seeds = compare(table, arm, baseline, measure).iloc[0]
        return f"{gain:+.1%}" + (f" ({low:+.1%} to {high:+.1%})" if seeds > 1 else "")
    return "-"
