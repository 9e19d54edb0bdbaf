"""Notebook 2, in the orders that people run its cells."""

from pathlib import Path

import joblib
import pytest
from notebook_cells import Notebook
from sklearn.neural_network import MLPClassifier

import ttt_data as ttt

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

DATA, FIT_S, FIT_L = "rng = np", "trained = {}", "deepcopy(rng)"
TABLE, CHART, EXPORT = "ttt.match", "plot_generations", "ttt.export"


@pytest.fixture
def generations(in_a_clone):
    """Notebook 2, run once at a small size."""
    notebook = Notebook("2-generations")
    smaller = "GAMES = 300; CLASSIFIER.set_params(max_iter=3)"
    notebook.run(*notebook.code[:2], smaller, *notebook.code[2:])
    return notebook


def saved_files():
    return {path: path.read_bytes() for path in Path("../models").glob("*.*")}


@pytest.mark.parametrize(
    ("change", "again", "names"),
    [
        ("GAMMA = 10", [FIT_S, FIT_L], "USL"),
        ("GAMES = 200", [DATA], "USL"),
        ("SEED = 5", [DATA, FIT_S], "US"),
        ("GENERATIONS = 4", [FIT_L], ["U", "S", "L", "L2", "L3"]),
    ],
)
def test_the_table_chart_and_files_have_the_same_players(change, again, names, generations, capsys):
    generations.run(change, *map(generations.cell, again))
    capsys.readouterr()
    generations.run(generations.cell(TABLE), generations.cell(EXPORT))
    table, chart = capsys.readouterr().out, generations.run(generations.cell(CHART))
    players = ["U", *(f"../models/{name}.joblib" for name in names[1:])]
    assert all(str(ttt.match(player, "U")) in table for player in players)
    heights = [bar.get_height() for bar in chart.axes[0].containers[0]]
    assert heights == pytest.approx(ttt.score_table(players)["win_x"].tolist())
    assert {path.stem for path in Path("../models").glob("[SL]*.json")} == set(names[1:])
    assert ttt.load(players[1]).gamma == generations.names["GAMMA"]


def test_the_same_seed_gives_the_same_l_and_its_real_loss_curve(generations):
    before = saved_files()
    generations.run(*map(generations.cell, [FIT_L, FIT_L, EXPORT]))
    assert saved_files() == before
    assert (
        joblib.load("../models/S.joblib").loss_curve_ == generations.names["classifier"].loss_curve_
    )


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
