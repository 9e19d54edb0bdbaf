"""`help(ttt.train)` lists what `ttt train RECIPE --help` does, and only Python users pay for it."""

import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest

import ttt_data as ttt
from ttt_data.experiments.recipe_help import describe_all_recipes
from ttt_data.experiments.recipes import RECIPES
from ttt_data.experiments.training import train  # now, before any fixture shortens the defaults

INPUT_FLAGS = {"resume": "--resume", "opponent": "--opponent", "data": "--from"}


def listed_under(recipe, text):
    """The description of each setting and input that the text lists for a recipe."""
    paragraphs = text.split("\n\n")
    heading = paragraphs.index(f'"{recipe}": {RECIPES[recipe].about}')
    bullets = paragraphs[heading + 1].replace("\n  ", " ")
    return dict(re.findall(r"^- (\w+): (.*)", bullets, re.MULTILINE))


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], text=True)


@pytest.fixture
def command_help(run, monkeypatch):
    """The help of a recipe's command, with each option on one line."""
    monkeypatch.setattr("typer.rich_utils.MAX_WIDTH", 300)
    return lambda recipe: run("train", recipe, "--help")


@pytest.mark.parametrize("recipe", RECIPES)
def test_python_and_the_command_line_describe_a_recipe_alike(recipe, command_help):
    listed = listed_under(recipe, train.__doc__)
    shown = command_help(recipe)

    settings = [setting.name for setting in fields(RECIPES[recipe].settings)]
    inputs = [name for name, flag in INPUT_FLAGS.items() if f" {flag} " in shown]
    assert list(listed) == settings + inputs

    for name, description in listed.items():
        flag = INPUT_FLAGS.get(name, "--" + name.replace("_", "-"))
        assert re.search(rf" {flag} .* {re.escape(description)}", shown), name
    assert all("Default: " in listed[name] for name in settings)
    assert all("The defaults shown are for 3x3." in text for text in (shown, train.__doc__))


def test_both_show_a_default_that_depends_on_the_board(command_help, monkeypatch):
    settings = RECIPES["q-learning"].settings
    monkeypatch.setattr(settings, "defaults_for", lambda rules: {"games": 1000 + rules.cells})

    assert listed_under("q-learning", describe_all_recipes())["games"].endswith("Default: 1009.")
    assert "Default: 1009." in command_help("q-learning")


@pytest.mark.programs
def test_the_command_line_and_a_sweep_load_only_the_learner_in_use():
    script = """
import contextlib, sys
import ttt_data as ttt
from ttt_data.cli import main
ttt.sweep("q-learning", {}, games=5, generations=1, seeds=1, jobs=1)  # all that a worker does
with contextlib.suppress(SystemExit):
    main(["train", "q-learning", "--games=5", "--generations=1"])
print(*sys.modules)
"""
    imported = set(python("-c", script).split())
    assert "ttt_data.learners.q_learning" in imported
    assert not imported & {"sklearn", "ttt_data.experiments.training", "ttt_data.learners.dqn"}


@pytest.mark.programs
def test_training_works_without_docstrings():
    script = "import ttt_data as ttt; print(*ttt.train('q-learning', games=5).players)"
    assert python("-OO", "-c", script) == "Q\n"


@pytest.mark.programs
def test_a_new_learner_may_be_unfinished_or_import_train_itself():
    Path("mine.py").write_text(
        "from ttt_data import train\nfrom ttt_data.learners.q_learning import QLearning as Mine\n"
    )
    script = """
from ttt_data.experiments.recipes import RECIPES, Recipe
RECIPES["mine"] = Recipe("mine:Mine", "Mine.")
RECIPES["unfinished"] = Recipe("not_written_yet:Unfinished", "Unfinished.")
import mine
print(*mine.train("mine", games=5).players)
print(mine.train.__doc__)
"""
    output = python("-c", script)
    assert output.startswith("Q\n") and "ttt train unfinished --help" in output


def test_a_run_prints_as_one_line():
    run = ttt.train("classic", games=300, generations=5, classifier="logistic", randomness=0.5)
    wins = f"{run.scores['win'].iloc[-1]:.1%}"
    assert repr(run) == (
        f"<Run: trained S, L, ..., L4; after generation 5 and 1,500 games, L4 wins {wins} "
        "against U>"
    )
