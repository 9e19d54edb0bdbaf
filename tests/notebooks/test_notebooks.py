"""The notebooks' cells, run here in the orders that people run them."""

import re
from pathlib import Path

import numpy as np
import pytest
from common import ROOT
from notebook_cells import Notebook, run_every_cell_twice

import ttt_data as ttt

NAMES = sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))
# These mark the cells that a solution relies on.
DEFINITIONS = ("def softmax", "LINES =", "def common_sense", "def switch_off")
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


@pytest.mark.slow
@pytest.mark.parametrize("name", NAMES)
def test_the_exercises_are_unsolved_and_the_linked_solution_solves_them(name, capsys):
    notebook = Notebook(name)
    checks = [cell for cell in notebook.cells if "check" in cell.metadata.get("tags", [])]
    assert checks and all(check.outputs[0].text.startswith("Not yet") for check in checks)
    [anchor] = re.findall(r"solutions.md#([\w-]+)", *notebook.tagged("solution"))
    needed = [source for source in notebook.code if any(text in source for text in DEFINITIONS)]
    needed = [source.removesuffix("softmax(scores).round(2)") for source in needed]  # an example
    notebook.run(notebook.code[0], *needed, *solutions()[anchor])
    for check in checks:
        notebook.run(check.source)
        assert capsys.readouterr().out.startswith("Solved")


def solutions():
    """By the anchors of their headings."""
    page = (ROOT / "notebooks/solutions.md").read_text("utf-8")
    code = {}
    for section in page.split("\n## ")[1:]:
        title = section.splitlines()[0]
        anchor = re.sub(r"[.?`]", "", title).lower().replace(" ", "-")
        code[anchor] = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    return code


@pytest.mark.parametrize("name", NAMES)
def test_no_notebook_names_a_path_above_itself(name):
    assert not any("../" in source for source in Notebook(name).code)


def test_alone_it_uses_the_shipped_players_until_there_are_others_and_says_so(capsys):
    course = ttt.Course()
    assert course.player("L").origin == ttt.load("L").origin
    assert "shipped" in capsys.readouterr().out
    ttt.export("S", "models/L.json")
    assert course.player("L").origin == ttt.load("S").origin
    assert str(Path("models/L.json")) in capsys.readouterr().out


def test_an_example_is_copied_once_and_then_is_the_students():
    course = ttt.Course()
    assert len([*course.example("example-class").glob("*.py")]) == 5
    course.example("example-games.csv").write_text("mine")
    assert course.example("example-games.csv").read_text() == "mine"


def test_only_a_clones_own_notebooks_use_its_folders(in_a_clone, monkeypatch):
    assert ttt.Course().models == Path("../models")
    Path("../handout").mkdir()
    monkeypatch.chdir("../handout")
    assert ttt.Course().models == Path("models")


@pytest.mark.verify
@pytest.mark.parametrize("name", NAMES)
def test_alone_every_cell_gives_the_same_when_run_again(name, capsys, monkeypatch):
    run_every_cell_twice(name, capsys, monkeypatch)


@pytest.mark.slow
def test_the_shipped_networks_are_as_notebook_13_describes_them():
    """Its text names units of the shipped P. After retraining P, look again and rewrite it."""
    notebook = Notebook("13-inside")
    notebook.run(*notebook.code)
    names = notebook.names

    x_weights = names["weights_in"][:9, 4]
    assert set(x_weights.argsort()[-3:]) == {2, 4, 6}
    assert (names["weights_out"][4, [2, 4, 6]] < 0).all()
    assert (np.tanh(x_weights[[2, 4, 6]] + names["biases_in"][4]) > 0.99).all()
    assert (names["worst_case_loss"] > 0).all() and names["lowest"] > 0.9
    assert len(names["dead_units"]) == pytest.approx(256 / 6, abs=4)

    probed = names["probed"]
    assert (probed.idxmax(axis=1) == "raw inputs").all()
    assert (probed["untrained layer"] > 0.8).all()
    assert (probed["untrained layer"] > probed["P's hidden layer"]).any()

    blocks = names["blocks"]
    assert (blocks["none"] == 1).all() and blocks.loc["diagonal /", "unit 4"] == 1
    most_hurt = blocks[["unit 5", "unit 10", "unit 22"]].idxmin()
    assert most_hurt.tolist() == ["middle column", "bottom row", "top row"]
