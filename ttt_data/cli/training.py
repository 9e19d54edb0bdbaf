"""The command `ttt train`, with a subcommand for each recipe and an option for each setting."""

import sys
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any

from rich.console import Console
from typer import Exit, Typer

from ttt_data.cli import EXIT_INTERRUPTED
from ttt_data.cli.options import (
    AGENT_OPTIONS,
    FILE_OPTIONS,
    Command,
    Force,
    Options,
    Out,
    option,
    output_folder,
    with_options,
)
from ttt_data.experiments.recipe_help import DEFAULTS_NOTE, INPUT_HELP, describe_settings
from ttt_data.experiments.recipes import RECIPES, Recipe, check_settings_have_effect, make_plan
from ttt_data.experiments.runs import run_in_folder
from ttt_data.files.reader import read_moves
from ttt_data.judge.results import RESULTS
from ttt_data.judge.tables import unbeatable_rows
from ttt_data.learners.settings import setting_type
from ttt_data.show.tables import percent
from ttt_data.system.plain_text import printable

# The options for each input that a recipe may take.
INPUT_OPTIONS = {
    "resume": {"resume": option(str, INPUT_HELP["resume"], metavar="PLAYER")},
    "opponent": {
        "opponent": option(str, INPUT_HELP["opponent"], metavar="PLAYER"),
        **AGENT_OPTIONS,
    },
    "data": {
        "file": option(Path, INPUT_HELP["data"], "--from"),
        **FILE_OPTIONS,
        "skip_bad_rows": option(bool, "Leave wrong rows out.", "--skip-bad-rows"),
    },
}
# What the help shows for the value of a setting, by its type. None is any other type.
METAVARS: dict[type | None, str] = {int: "N", float: "NUMBER", None: "TEXT"}
PRINTED_STATISTICS = ("exploration", "training_loss", "misses")


def train_app(recipes: Iterable[str]) -> Typer:
    """Return the group `ttt train`, with a command for each of these recipes."""
    app = Typer(help="Train by a recipe.\n\nExample: ttt train classic", no_args_is_help=True)
    for name in recipes:
        about = RECIPES[name].about
        full_help = f"{about} {DEFAULTS_NOTE}\n\nExample: ttt train {name} --seed 1"
        app.command(name, help=full_help, short_help=about)(_make_command(name))
    return app


def _make_command(name: str) -> Command:
    """Return the function behind `ttt train NAME`."""
    recipe = RECIPES[name]
    options = _setting_options(recipe) | {"out": Out, "force": Force}
    for input_name, input_options in INPUT_OPTIONS.items():
        if recipe.takes(input_name):
            options |= input_options

    @with_options(options)
    def command(**values: Any) -> None:
        given = {key: value for key, value in values.items() if value is not None}
        _train(name, **given)

    return command


def _setting_options(recipe: Recipe) -> Options:
    """Return an option for each of a recipe's settings."""
    descriptions = describe_settings(recipe)

    options = {}
    for setting in fields(recipe.settings):
        help_text = descriptions[setting.name]
        kind = setting_type(setting)
        if kind is bool:
            options[setting.name] = option(bool, help_text)
        else:  # even a number is taken as text, which the settings class parses and checks
            options[setting.name] = option(str, help_text, metavar=METAVARS[kind])
    return options


def _train(recipe: str, out: Path | None = None, force: bool = False, **given: Any) -> None:
    """Train with the options that the user gave, reading any file of moves first."""
    if RECIPES[recipe].takes("opponent"):
        agent_options = _pop_options(given, AGENT_OPTIONS)
        if agent_options and given.get("opponent", "self") == "self":
            raise ValueError(
                "--inputs, --count-from and --answers say how an agent works, so they need "
                "--opponent PLAYER."
            )
        given["agent_options"] = agent_options

    file_options = _pop_options(given, INPUT_OPTIONS["data"])
    file = file_options.pop("file", None)
    if file is not None:
        rules = make_plan(recipe, **given).settings.rules
        if "board" in given or "resume" in given:  # otherwise the file may name its board
            file_options["board"] = rules
        given["data"] = read_moves(file, **file_options)
        given["board"] = given["data"].attrs["board"]
        print(printable("\n".join(given["data"].attrs["notes"])))
        if "moves_of" in file_options:  # a second generation would play like somebody else
            given.setdefault("generations", 1)
    elif any(value is not False for value in file_options.values()):
        raise ValueError("The options for reading a file need --from FILE.")

    with output_folder(out, recipe) as folder:
        _train_and_report(recipe, given, folder, force=force)


def _pop_options(given: dict[str, Any], options: Options) -> dict[str, Any]:
    """Remove these options from `given`, and return the values of those that were there."""
    return {name: given.pop(name) for name in options if name in given}


def _train_and_report(recipe: str, given: dict[str, Any], folder: Path, *, force: bool) -> None:
    """Train into a folder, printing a line for each generation and then what was saved."""
    plan = make_plan(recipe, **given)
    check_settings_have_effect([plan])
    console = Console(highlight=False, markup=False, soft_wrap=True)

    def report(row: dict[str, Any]) -> None:
        console.print(_describe_generation(row))

    try:
        with console.status(f"Training by the {recipe} recipe"):
            run = run_in_folder(plan, folder, force=force, report=report, keep_generations=False)
    except KeyboardInterrupt:
        message = f"Stopped. Each finished generation has a checkpoint in {folder}, for --resume."
        print(message, file=sys.stderr)
        raise Exit(EXIT_INTERRUPTED) from None

    unbeatable = unbeatable_rows(run.scores)
    if len(unbeatable) > 0:
        print(f"First unbeatable after {unbeatable['games'].iloc[0]:,} games.")
    print(f"Saved {', '.join(run.players)} in {folder / 'models'}, and the scores in {folder}.")


def _describe_generation(row: dict[str, Any]) -> str:
    """Return a generation's row of scores as one line of text."""
    heading = f"{row['player']}, generation {row['generation']}, {row['games']:,} games"
    results = _describe_ladder(row) if "ladder" in row else _describe_results_against_u(row)

    parts = [f"{heading}: {results}"]
    for name in PRINTED_STATISTICS:
        if name in row:
            parts.append(f"{name.replace('_', ' ')} {row[name]:.3g}")
    return "; ".join(parts)


def _describe_results_against_u(row: dict[str, Any]) -> str:
    """Return the shares of wins, draws and losses in each seat, as text."""
    seats = []
    for seat in ("x", "o"):
        shares = [percent(row[f"{result}_{seat}"]) for result in RESULTS]
        seats.append(f"as {seat.upper()} {' / '.join(shares)}")

    text = f"win / draw / loss against U {', '.join(seats)}"
    if not row["exact"]:
        text += " (sampled)"
    return text


def _describe_ladder(row: dict[str, Any]) -> str:
    """Return the share of points on the ladder, and against each of its opponents, as text."""
    opponents = [f"{percent(row[column])} {column}" for column in row if column.startswith("vs ")]
    return f"ladder {percent(row['ladder'])} (sampled points: {', '.join(opponents)})"
