"""Notebook 2, in the orders that people run its cells."""

import re
import subprocess
import sys
from pathlib import Path

import joblib
import numpy as np
import pytest
from notebook_cells import Notebook
from sklearn.neural_network import MLPClassifier

import ttt_data as ttt

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

LOOP, TABLE, CHART, EXPORT = "players = [U]", "ttt.match(player, U)", "score_table", "ttt.export"


@pytest.fixture
def generations(in_a_clone):
    """Notebook 2's settings, its loop and its export, run once at a small size."""
    notebook = Notebook("2-generations")
    smaller = "GAMES = 300; CLASSIFIER.set_params(max_iter=3)"
    notebook.run(*notebook.code[:2], smaller, notebook.code[2])
    run_cells(notebook, LOOP, EXPORT)
    return notebook


def run_cells(notebook, *texts):
    return notebook.run(*map(notebook.cell, texts))


def saved_models():
    return {path: path.read_bytes() for path in Path("../models").glob("*.*")}


@pytest.mark.parametrize(
    ("change", "names"),
    [("GAMMA = 10", "USL"), ("GENERATIONS = 1", "US"), ("GENERATIONS = 3", ["U", "S", "L", "L2"])],
)
def test_the_table_chart_and_files_have_the_same_players(change, names, generations, capsys):
    generations.run(change)
    chart = run_cells(generations, LOOP, TABLE, EXPORT, CHART)
    table = capsys.readouterr().out

    players = ["U", *(f"../models/{name}.joblib" for name in names[1:])]
    assert all(str(ttt.match(player, "U")) in table for player in players)
    heights = [bar.get_height() for bar in chart.axes[0].containers[0]]
    assert heights == pytest.approx(ttt.score_table(players)["win_x"].tolist())
    assert {path.stem for path in Path("../models").glob("[SL]*.json")} == set(names[1:])
    assert ttt.load(players[1]).gamma == generations.names["GAMMA"]


def test_the_same_seed_gives_the_same_files(generations):
    before = saved_models()
    run_cells(generations, LOOP, EXPORT)
    assert saved_models() == before


def test_the_loss_curve_is_that_of_the_saved_s(generations):
    generations.run(*generations.code[2:5])
    assert joblib.load("../models/S.joblib").loss_curve_ == generations.names["losses"]


def test_the_players_and_their_data_are_those_of_the_classic_recipe(generations):
    generations.run("GENERATIONS = 3; RANDOMNESS = 0.1")
    run_cells(generations, LOOP, EXPORT)
    run = ttt.train("classic", games=300, epochs=3, generations=3, randomness=0.1)
    boards = [".........", "XX.OO....", "X...O...X"]
    for name in ("S", "L", "L2"):
        saved = ttt.load(f"../models/{name}.json")
        assert np.allclose(saved.probabilities(boards), run.players[name].probabilities(boards))
        assert ttt.read_moves(f"../data/{name}.csv.gz").equals(run.data[name])
        assert ttt.read_moves(f"../data/{name}-sample.csv").equals(run.data[name].head(1000))


def test_fewer_generations_set_the_later_ones_aside(generations):
    old = {path: path.read_bytes() for path in Path("..").glob("*/L[.-]*")}
    generations.run("GENERATIONS = 1")
    run_cells(generations, LOOP, EXPORT)
    assert len(old) == 4 and not any(path.exists() for path in old)
    assert all((path.parent / "earlier" / path.name).read_bytes() == old[path] for path in old)


def test_a_teacher_that_only_draws_is_told_to_add_randomness_which_helps(generations, capsys):
    generations.run("U = ttt.load('minimax')")
    run_cells(generations, LOOP)
    assert "only draws against itself. Raise RANDOMNESS" in capsys.readouterr().out

    generations.run("RANDOMNESS = 0.1")
    run_cells(generations, LOOP)
    assert len(generations.names["players"]) == 3


def test_a_classifier_without_a_loss_curve_runs_to_the_end(generations):
    tree = "from sklearn.tree import DecisionTreeClassifier; CLASSIFIER = DecisionTreeClassifier()"
    generations.run(tree, *generations.code[2:])
    assert type(joblib.load("../models/L.joblib")).__name__ == "DecisionTreeClassifier"


def test_the_plain_joblib_cell_never_names_a_taken_square(generations, capsys):
    generations.run("x_marks = [1, 0, 1, 1, 0, 0, 0, 1, 0]; o_marks = [0, 1, 0, 0, 1, 0, 1, 0, 1]")
    capsys.readouterr()
    run_cells(generations, "joblib.load")
    assert capsys.readouterr().out == "index: 5\n"


@pytest.mark.programs
def test_the_lesson_loads_no_module_for_other_peoples_code_and_files():
    notebook = Notebook("2-generations")
    lesson = notebook.code[2 : notebook.code.index(notebook.tagged("attempt")[0])]
    program = [*notebook.code[:2], "GAMES = 300", *lesson, "import sys; print(*sys.modules)"]
    printed = subprocess.check_output([sys.executable, "-c", "\n".join(program)], text=True)
    assert "ttt_data.judge" in printed
    assert not re.findall(r"ttt_data\.(?:agents|files|grading)\S*", printed)


def test_a_fit_that_was_stopped_gives_no_player(generations, monkeypatch):
    # Inside the block in which scikit-learn swallows the interrupt.
    monkeypatch.setattr(MLPClassifier, "_update_no_improvement_count", interrupt)
    with pytest.raises(KeyboardInterrupt):
        run_cells(generations, LOOP)
    assert [player.name for player in generations.names["players"]] == ["U"]


def interrupt(*_):
    raise KeyboardInterrupt
