"""The command `ttt sweep`, which trains over a grid of settings and compares the results."""

import ast
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from typer import Argument, Option

from ttt_data.charts.sweep_charts import plot_sweep
from ttt_data.cli.options import AGENT_OPTIONS, Force, Out, output_folder, split_label, with_options
from ttt_data.experiments.grid import plan_runs
from ttt_data.experiments.recipes import RECIPES
from ttt_data.experiments.sweeps import run_plans
from ttt_data.judge.comparisons import (
    DEFAULT_MEASURES,
    compare,
    last_generations,
    mean_with_interval,
    measure_columns,
    swept_settings,
)
from ttt_data.system.plain_text import to_csv
from ttt_data.system.storage import check_closed, locked_folder, write_atomically


@with_options(AGENT_OPTIONS)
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
    **agent_options: Any,
) -> None:
    """Run a recipe over a grid of settings and seeds. If stopped, run it again to go on.

    Example: ttt sweep classic gamma=1,3 games=5000 --seeds 2
    """
    grid = _parse_grid(settings or [])
    labels, plans = plan_runs(recipe, grid, seeds, fixed={"agent_options": agent_options})

    with output_folder(out, f"sweep-{recipe}") as folder, locked_folder(folder):
        table_file = folder / "sweep.csv"
        chart_file = folder / "sweep.png"
        if not force and (table_file.exists() or chart_file.exists()):
            raise ValueError(
                f"{folder} holds a finished sweep. Choose another folder, or use --force."
            )
        check_closed([table_file, chart_file])

        try:
            table = run_plans(labels, plans, judge_gamma, cache, jobs, scheduler)
        except Exception as error:
            if not hasattr(error, "__notes__"):  # which the error of a run has
                raise
            cause = f"{type(error).__name__}: {error}"
            raise ValueError(f"Every run failed. The first error was {cause}") from error
        _print_failures(table)
        write_atomically({table_file: to_csv(table), chart_file: plot_sweep(table).png()})

    _print_summary(table)
    print(f"Saved the table and its chart in {folder}.")


def _parse_grid(settings: list[str]) -> dict[str, Any]:
    """Return the grid for arguments such as gamma=1,3, or with labels, gamma=soft=1,sharp=10."""
    values_by_name: dict[str, list[str]] = {}
    for text in settings:
        name, _, values = text.partition("=")
        if not values:
            raise ValueError(
                f"Write each setting as NAME=VALUE,VALUE, like gamma=1,3, not {text!r}."
            )
        name = name.replace("-", "_")
        values_by_name.setdefault(name, []).extend(values.split(","))

    return {name: _parse_labels(name, values) for name, values in values_by_name.items()}


def _parse_value(name: str, text: str) -> Any:
    """Return a parameter of an estimator as Python reads it. A recipe reads its own settings."""
    with suppress(ValueError, SyntaxError):
        return ast.literal_eval(text) if "__" in name else text
    return text


def _parse_labels(name: str, values: list[str]) -> dict[str, Any] | list[Any]:
    """Return the values by label if each is LABEL=VALUE, and otherwise as they are."""
    labelled = {}
    for text in values:
        label, value = split_label(text)
        if label:
            labelled[label] = _parse_value(name, value)

    if len(labelled) == len(values):
        return labelled
    return [_parse_value(name, text) for text in values]


def _print_failures(table: pd.DataFrame) -> None:
    """Print the settings and the error of each run that failed, on standard error."""
    failed = table[table["error"] != ""]
    for row in failed.to_dict("records"):
        run = ", ".join(f"{name}={row[name]}" for name in [*swept_settings(table), "seed"])
        print(f"Failed: {run}: {row['error']}", file=sys.stderr)


def _print_summary(table: pd.DataFrame) -> None:
    """Print each combination's mean score, with its interval and its gain over the first."""
    measure = measure_columns(table, DEFAULT_MEASURES)[0]
    heading = "Wins against U" if measure == "win" else "Points on the ladder"
    print(f"{heading} at the last generation: the mean over seeds, and its 95% interval.")
    print("The gain over the first row is paired by seed.")

    swept = swept_settings(table)
    summary = mean_with_interval(last_generations(table), swept or ["player"], measure)
    summary = summary.rename(columns={"count": "seeds"})
    if swept:
        baseline, *others = summary[swept].to_dict("records")
        gains = [_describe_gain(table, arm, baseline, measure) for arm in others]
        summary["gain"] = ["", *gains]
    else:
        summary["gain"] = ""

    as_percent = "{:.1%}".format
    formatters: Any = {"mean": as_percent, "low": as_percent, "high": as_percent}
    print(summary.to_string(index=False, formatters=formatters, na_rep="-"))


def _describe_gain(table: pd.DataFrame, arm: Any, baseline: Any, measure: str) -> str:
    """Return by how much an arm beats the baseline, as text such as "+2.0% (+1.1% to +2.9%)"."""
    try:
        gain, low, high, seeds = compare(table, arm, baseline, measure).iloc[0]
    except ValueError:  # there is no seed on which both finished
        return "-"

    if seeds > 1:
        return f"{gain:+.1%} ({low:+.1%} to {high:+.1%})"
    return f"{gain:+.1%}"
