"""Programs written against a release keep working. Never edit the files in tests/released/."""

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
INTERFACE = json.loads((RELEASED / "interface.json").read_text())


def parameters(function):
    found = inspect.signature(function).parameters.values()
    return [[each.name, each.kind.name, default_of(each.default)] for each in found]


def default_of(value):
    return "required" if value is inspect.Parameter.empty else str(value)


@pytest.mark.parametrize("name", INTERFACE["calls"])
def test_every_call_takes_its_released_arguments(name):
    owner, _, method = name.partition(".")
    function = getattr(getattr(ttt, owner), method) if method else getattr(ttt, owner)
    released, now = INTERFACE["calls"][name], parameters(function)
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
    for name, attributes in INTERFACE["attributes"].items():
        assert [each for each in attributes if not hasattr(results[name], each)] == []


@pytest.mark.parametrize("recipe", INTERFACE["settings"])
def test_every_recipe_keeps_its_settings_and_defaults(recipe):
    now = {spec.name: str(spec.default) for spec in fields(RECIPES[recipe].settings)}
    assert INTERFACE["settings"][recipe].items() <= now.items()


@pytest.mark.parametrize("command", INTERFACE["flags"])
def test_every_command_keeps_its_flags(command, run, monkeypatch):
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 300)
    shown = re.findall(r"--[a-z-]+", run(*command.split(), "--help"))
    assert set(INTERFACE["flags"][command]) <= set(shown)


def test_the_released_example_of_a_learner_runs(monkeypatch):
    monkeypatch.setattr("ttt_data.experiments.recipes.RECIPES", dict(RECIPES))
    runpy.run_path(RELEASED / "add_a_learner.py", run_name="__main__")
    assert ttt.score("runs/counting/models/C.json").as_x.win > 0.8
