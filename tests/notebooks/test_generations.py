"""Notebook 2, in the orders that people run its cells."""

from itertools import pairwise
from pathlib import Path

import joblib
import numpy as np
import pytest
from notebook_cells import Notebook
from sklearn.neural_network import MLPClassifier

import ttt_data as ttt

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

DATA, FIT_S = "rng = np", "new_history"
FIT_L, FIT_MORE = "continue_from(S)", "continue_from(L)"
TABLE, DUELS = "ttt.match(player, U)", "ttt.match(player, previous)"
CHART, EXPORT = "plot_generations", "history.save"


@pytest.fixture
def generations(in_a_clone):
    """Notebook 2, run once at a small size."""
    notebook = Notebook("2-generations")
    smaller = "GAMES = 300; CLASSIFIER.set_params(max_iter=3)"
    notebook.run(*notebook.code[:2], smaller, *notebook.code[2:])
    return notebook


def saved_files():
    return {path: path.read_bytes() for path in Path("..").glob("*/*.*")}


@pytest.mark.parametrize(
    ("change", "again", "names"),
    [
        ("GAMMA = 10", [FIT_S, FIT_L], "USL"),
        ("GAMES = 200", [DATA], "USL"),
        ("SEED = 5", [DATA, FIT_S], "US"),
        ("GENERATIONS = 4", [FIT_MORE], ["U", "S", "L", "L2", "L3"]),
        ("GENERATIONS = 4", [FIT_MORE, FIT_MORE], ["U", "S", "L", "L2", "L3"]),
        ("GENERATIONS = 4", [FIT_MORE, FIT_L], "USL"),
    ],
)
def test_the_table_chart_and_files_have_the_same_players(change, again, names, generations, capsys):
    generations.run(change, *map(generations.cell, again))
    capsys.readouterr()
    generations.run(*map(generations.cell, [TABLE, DUELS, EXPORT]))
    table, chart = capsys.readouterr().out, generations.run(generations.cell(CHART))
    players = ["U", *(f"../models/{name}.joblib" for name in names[1:])]
    assert all(str(ttt.match(player, "U")) in table for player in players)
    assert all(str(ttt.match(later, earlier)) in table for earlier, later in pairwise(players))
    heights = [bar.get_height() for bar in chart.axes[0].containers[0]]
    assert heights == pytest.approx(ttt.score_table(players)["win_x"].tolist())
    assert {path.stem for path in Path("../models").glob("[SL]*.json")} == set(names[1:])
    assert ttt.load(players[1]).gamma == generations.names["GAMMA"]


def test_the_same_seed_gives_the_same_l_and_its_real_loss_curve(generations):
    before = saved_files()
    generations.run(*map(generations.cell, [FIT_L, FIT_L, EXPORT]))
    assert saved_files() == before
    drawn = generations.names["curve"]["training_loss"].tolist()
    assert joblib.load("../models/S.joblib").loss_curve_ == drawn


def test_fitting_s_again_after_l_gives_the_same_players(generations):
    before = saved_files()
    generations.run(*map(generations.cell, [FIT_S, FIT_L, EXPORT]))
    assert saved_files() == before


def test_the_players_and_their_data_are_those_of_the_classic_recipe(generations):
    generations.run("GENERATIONS = 3; RANDOMNESS = 0.1")
    generations.run(*map(generations.cell, [FIT_L, FIT_MORE, FIT_MORE, EXPORT]))
    run = ttt.train("classic", games=300, epochs=3, generations=3, randomness=0.1)
    boards = [".........", "XX.OO....", "X...O...X"]
    for name in ("S", "L", "L2"):
        saved = ttt.load(f"../models/{name}.json")
        assert np.allclose(saved.probabilities(boards), run.players[name].probabilities(boards))
        assert ttt.read_moves(f"../data/{name}.csv.gz").equals(run.data[name])
        assert ttt.read_moves(f"../data/{name}-sample.csv").equals(run.data[name].head(1000))


def test_fewer_generations_set_the_later_ones_aside(generations):
    more_and_export = [generations.cell(FIT_MORE), generations.cell(EXPORT)]
    generations.run("GENERATIONS = 3", *more_and_export)
    old = {path: content for path, content in saved_files().items() if "L2" in path.name}
    generations.run("GENERATIONS = 2", *more_and_export)
    assert len(old) == 4 and not any(path.exists() for path in old)
    assert all((path.parent / "earlier" / path.name).read_bytes() == old[path] for path in old)


def test_nothing_learns_from_an_l_whose_s_was_replaced(generations):
    with pytest.raises(ValueError, match="L is from an earlier run"):
        generations.run(*map(generations.cell, [FIT_S, FIT_MORE]))


def test_an_s_that_only_draws_is_told_to_add_randomness_and_the_old_l_is_forgotten(generations):
    generations.run("S = ttt.load('minimax'); history = course.new_history(rng)")
    generations.run("history.add(S, u_data); history.add(L, data)")
    with pytest.raises(ValueError, match="add randomness"):
        generations.run(generations.cell(FIT_L))
    assert generations.names["L"] not in generations.names["history"].players

    generations.run("RANDOMNESS = 0.1", generations.cell(FIT_L))
    assert generations.names["L"] in generations.names["history"].players


def test_an_l_that_only_draws_is_the_last_generation(generations, capsys):
    generations.run("GENERATIONS = 4; L = ttt.load('minimax'); history.add(L, data)")
    generations.run(generations.cell(FIT_MORE))
    assert "only draws against itself, so there is no L2" in capsys.readouterr().out
    assert generations.names["history"].players[-1] is generations.names["L"]


def test_a_classifier_without_a_loss_curve_runs_to_the_end(generations):
    tree = "from sklearn.tree import DecisionTreeClassifier; CLASSIFIER = DecisionTreeClassifier()"
    generations.run(tree, *generations.code[2:])
    assert type(joblib.load("../models/L.joblib")).__name__ == "DecisionTreeClassifier"


def stop_during(cell, notebook, monkeypatch):
    # Inside the block in which scikit-learn swallows the interrupt.
    monkeypatch.setattr(MLPClassifier, "_update_no_improvement_count", interrupt)
    with pytest.raises(KeyboardInterrupt):
        notebook.run(notebook.cell(cell))


def test_after_a_stop_in_the_fit_of_s_nothing_is_exported(generations, monkeypatch):
    before = saved_files()
    stop_during(FIT_S, generations, monkeypatch)
    with pytest.raises(RuntimeError, match="nothing to export"):
        generations.run(generations.cell(EXPORT))
    assert saved_files() == before


def test_after_a_stop_in_the_fit_of_l_the_old_l_is_not_the_model(generations, monkeypatch, capsys):
    old = Path("../models/L.json").read_bytes()
    stop_during(FIT_L, generations, monkeypatch)
    capsys.readouterr()
    generations.run(generations.cell(EXPORT))
    assert capsys.readouterr().out.endswith(f"Your model is {Path('../models/S.joblib')}.\n")
    assert not [*Path("..").glob("*/L.*")] and Path("../models/earlier/L.json").read_bytes() == old


def interrupt(*_):
    raise KeyboardInterrupt
