"""ttt train."""

import sys
from contextlib import nullcontext
from dataclasses import Field, fields
from pathlib import Path
from typing import Any

from rich.console import Console
from typer import Exit, Typer

from ttt_data.cli.options import AGENT, FILE, Command, Force, Out, option, with_options
from ttt_data.experiments import training
from ttt_data.experiments.recipes import RECIPES, plan
from ttt_data.judge.results import RESULTS
from ttt_data.judge.tables import unbeatable_rows
from ttt_data.learners.settings import plain_value, setting_type
from ttt_data.opponents.catalog import load
from ttt_data.show.tables import percent
from ttt_data.system.plain_text import printable
from ttt_data.system.storage import new_folder
from ttt_data.yours.files.reader import read_moves

# The options for each input that a recipe may take.
INPUTS = {
    "resume": {"resume": option(str, "Go on from this player.", metavar="PLAYER")},
    "opponent": {"opponent": option(str, "Play it, not itself.", metavar="PLAYER"), **AGENT},
    "data": {
        "file": option(Path, "Moves for the first generation.", "--from"),
        **FILE,
        "skip_bad_rows": option(bool, "Leave wrong rows out.", "--skip-bad-rows"),
    },
}


def add_commands(app: Typer, arguments: list[str]) -> None:
    recipes = Typer(help="Train by a recipe.\n\nExample: ttt train classic", no_args_is_help=True)
    for name in [name for name in arguments[1:2] if name in RECIPES] or RECIPES:
        about = RECIPES[name].about
        details = f"{about} The defaults shown are for 3x3.\n\nExample: ttt train {name} --seed 1"
        recipes.command(name, help=details, short_help=about)(_train_command(name))
    app.add_typer(recipes, name="train")


def _train_command(name: str) -> Command:
    """A command with one option for each of the recipe's settings."""
    recipe = RECIPES[name]
    options = {spec.name: _option(spec) for spec in fields(recipe.settings)}
    options |= {"out": Out, "force": Force}
    for wanted, more in INPUTS.items():
        options |= more if recipe.takes(wanted) else {}

    @with_options(options)
    def command(**given: Any) -> None:
        _train(name, **{key: value for key, value in given.items() if value is not None})

    return command


def _option(spec: Field[Any]) -> Any:
    about = f"{spec.metadata['about']} Default: {plain_value(spec.default)}."
    kind = setting_type(spec)
    if kind is bool:
        return option(bool, about)
    metavars: dict[type | None, str] = {int: "N", float: "NUMBER", None: "TEXT"}
    return option(str, about, metavar=metavars[kind])


def _train(recipe: str, out: Path | None = None, force: bool = False, **given: Any) -> None:
    if "opponent" in given and given.keys() & AGENT:
        agent = {key: given.pop(key, None) for key in AGENT}
        given["opponent"] = load(given["opponent"], board=given.get("board"), **agent)
    reading = {key: given.pop(key) for key in INPUTS["data"] if given.get(key) is not None}
    if "file" in reading:
        rules = plan(recipe, **given).settings.rules
        given["data"] = read_moves(reading.pop("file"), board=rules, **reading)
        if "moves_of" in reading:  # a second generation would play like somebody else
            given.setdefault("generations", 1)
        print(printable("\n".join(given["data"].attrs["notes"])))
    elif any(value is not False for value in reading.values()):
        raise ValueError("The options for reading a file need --from FILE.")
    with nullcontext(out) if out else new_folder(Path("runs") / recipe) as folder:
        _train_into(folder, recipe, force, given)


def _train_into(out: Path, recipe: str, force: bool, given: dict[str, Any]) -> None:
    console = Console(highlight=False, markup=False, soft_wrap=True)

    def report(row: dict[str, Any]) -> None:
        console.print(_describe(row))

    try:
        with console.status(f"Training by the {recipe} recipe"):
            run = training.train_into(out, plan(recipe, **given), force, report, keep_all=False)
    except KeyboardInterrupt:
        print(
            f"Stopped. Each finished generation has a checkpoint in {out}, for --resume.",
            file=sys.stderr,
        )
        raise Exit(130) from None
    unbeatable = unbeatable_rows(run.scores)
    if len(unbeatable):
        print(f"First unbeatable after {unbeatable['games'].iloc[0]:,} games.")
    print(f"Saved {', '.join(run.players)} in {out / 'models'}, and the scores in {out}.")


def _describe(row: dict[str, Any]) -> str:
    seats = [
        f"as {seat.upper()} " + " / ".join(percent(row[f"{result}_{seat}"]) for result in RESULTS)
        for seat in "xo"
    ]
    numbers = [
        f"{key.replace('_', ' ')} {row[key]:.3g}"
        for key in ("exploration", "training_loss", "misses")
        if key in row
    ]
    heading = f"{row['player']}, generation {row['generation']}, {row['games']:,} games"
    how = "" if row["exact"] else " (sampled)"
    results = f"win / draw / loss against U {', '.join(seats)}{how}"
    if "ladder" in row:
        rungs = [f"{percent(row[key])} {key}" for key in row if key.startswith("vs ")]
        results = f"ladder {percent(row['ladder'])} (sampled points: {', '.join(rungs)})"
    return "; ".join([f"{heading}: {results}", *numbers])
