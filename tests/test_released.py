"""Programs written against the last release's docs keep working. tests/released/ pins those."""

import inspect
import json
import re
import runpy
from dataclasses import fields
from pathlib import Path

import pytest

import ttt_data as ttt
from ttt_data.experiments.recipes import RECIPES

RELEASED = Path(__file__).parent / "released"
INTERFACE = json.loads((RELEASED / "interface.json").read_bytes())

# The defaults that have changed since. CHANGELOG.md says why.
NEW_DEFAULTS = {("fit", "weights"): "None", ("scorer", "gamma"): "None"}


def pinned(part):
    """Each name with what was released under it."""
    return list(INTERFACE[part].items())


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [[each.name, each.kind.name, default_of(each.default)] for each in found]


def default_of(value):
    return "required" if value is inspect.Parameter.empty else str(value)


@pytest.mark.parametrize(("name", "released"), pinned("calls"))
def test_every_call_takes_its_released_arguments(name, released):
    owner, _, method = name.partition(".")
    function = getattr(getattr(ttt, owner), method) if method else getattr(ttt, owner)
    now = parameters(function)
    released = [[*each[:2], NEW_DEFAULTS.get((name, each[0]), each[2])] for each in released]
    by_place = [each for each in released if each[1] == "POSITIONAL_OR_KEYWORD"]
    assert now[: len(by_place)] == by_place
    assert [each for each in released if each not in now] == []
    assert all(each[2] != "required" for each in now if each not in released)


def test_results_keep_their_attributes():
    results = {
        "Board": ttt.Board(),
        "Player": ttt.load("U"),
        "play_games": ttt.play_games("U", "U", 1),
        "score": ttt.score("U"),
        "weaknesses": ttt.weaknesses("U"),
        "search": ttt.search("XX.OO...."),
        "train": ttt.train("q-learning", games=1, generations=1),
    }
    for name, attributes in pinned("attributes"):
        assert [each for each in attributes if not hasattr(results[name], each)] == []


@pytest.mark.parametrize(("recipe", "released"), pinned("settings"))
def test_every_recipe_keeps_its_settings_and_defaults(recipe, released):
    now = {spec.name: str(spec.default) for spec in fields(RECIPES[recipe].settings)}
    assert released.items() <= now.items()


@pytest.mark.parametrize(("command", "released"), pinned("flags"))
def test_every_command_keeps_its_flags(command, released, run, monkeypatch):
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 300)
    shown = re.findall(r"--[a-z-]+", run(*command.split(), "--help"))
    assert set(released) <= set(shown)


@pytest.mark.slow
def test_the_released_example_of_a_learner_runs(monkeypatch):
    monkeypatch.setattr("ttt_data.experiments.recipes.RECIPES", dict(RECIPES))
    runpy.run_path(RELEASED / "add_a_learner.py", run_name="__main__")
    assert ttt.score("runs/counting/models/C.json").as_x.win > 0.8
