from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import ttt_data as ttt
from ttt_data.experiments import sweeps
from ttt_data.judge.comparisons import mean_with_interval

GRID = {"gamma": [1, np.inf], "games": [200]}
TINY = {"seeds": 2, "layers": 8, "epochs": 3}


@pytest.fixture(scope="module")
def table():
    return ttt.sweep("classic", GRID, jobs=1, cache=None, **TINY)


def test_a_row_per_run_and_generation_equal_to_training_alone(table):
    assert list(table)[:4] == ["gamma", "games", "seed", "generation"]
    assert len(table) == 2 * 2 * 2
    alone = ttt.train("classic", gamma=1, games=200, seed=1, layers=8, epochs=3).scores
    assert table.query("gamma == 1 and seed == 1")["win"].tolist() == alone["win"].tolist()[1:]


def test_an_interrupted_sweep_goes_on_where_it_stopped(table, monkeypatch):
    started, run = [], sweeps._train_and_score

    def run_and_stop_once(plan, *rest):
        started.append((plan.settings.gamma, plan.settings.seed))
        if len(started) == 3:
            raise KeyboardInterrupt
        return run(plan, *rest)

    monkeypatch.setattr(sweeps, "_train_and_score", run_and_stop_once)
    with pytest.raises(KeyboardInterrupt):
        ttt.sweep("classic", GRID, jobs=1, **TINY)
    assert ttt.sweep("classic", GRID, jobs=1, **TINY).equals(table)
    assert started == [(1, 0), (1, 1), (np.inf, 0), (np.inf, 0), (np.inf, 1)]


def test_a_failed_run_is_reported_and_the_rest_go_on():
    grid = {"classifier": [LogisticRegression(C=-1), "logistic"]}
    table = ttt.sweep("classic", grid, seeds=1, games=100, generations=1, jobs=1)
    assert "'C' parameter" in table["error"][0]
    assert table["error"][1] == "" and table["win"][1] > 0
    assert ttt.plot_sweep(table).png().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ({"gama": [1]}, "Choose from: .*gamma"),
        ({"gamma": [1, -1]}, "gamma must be"),
        ({"layers": ["8", 8]}, "read alike"),
        ({"resume": ["Q"]}, "another kind"),
        ({"gamma": []}, "has 0"),
        ({"gamma": range(10**4)}, "10,000 runs"),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(grid, cause):
    with pytest.raises(ValueError, match=cause):
        ttt.sweep("classic", grid)
    assert not Path("runs").exists()


def test_intervals_agree_with_scipy():
    values = [0.8, 0.83, 0.79, 0.9]
    summary = mean_with_interval(pd.DataFrame({"group": 1, "win": values}), ["group"], "win")
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert summary.loc[0, ["low", "high"]].tolist() == pytest.approx(list(expected))


@pytest.mark.slow
def test_named_arms_and_their_paired_difference(run):
    arms = {"plain": {}, "=mine": {"symmetries": True, "epochs": 2}}
    table = ttt.sweep("classic", {"arm": arms}, seeds=3, jobs=1, games=100, layers=4, epochs=1)
    last = table[table["player"] == "L"].pivot(index="seed", columns="arm", values="win")
    expected = stats.ttest_rel(last["=mine"], last["plain"]).confidence_interval()
    found = ttt.compare(table, "=mine", "plain").loc["win"]
    assert [found["low"], found["high"], found["seeds"]] == pytest.approx([*expected, 3])
    assert [text.get_text() for text in ttt.plot_sweep(table).axes[0].get_yticklabels()] == list(
        arms
    )
    with pytest.raises(ValueError, match=r"Choose from.*plain"):
        ttt.compare(table, "other", "plain")
    output = run(
        "sweep", "q-learning", "games=few=5,@many=500", "generations=1", "--jobs=1", "--out=s"
    )
    assert "% to +" in output and set(pd.read_csv("s/sweep.csv")["games"]) == {"few", "'@many"}


def test_the_cache_follows_the_files_content_and_skips_users_code(moves):
    def wins(**more):
        options = {"seeds": 1, "jobs": 1, "generations": 1, "classifier": "logistic"} | more
        return ttt.sweep("classic", {}, data="g.csv", **options)["win"][0]

    moves[:100].to_csv("g.csv")
    first = wins()
    moves[100:].to_csv("g.csv")
    assert wins() != first and len(list(Path("runs/cache").iterdir())) == 2
    wins(classifier=make_pipeline(FunctionTransformer(lambda x: x), LogisticRegression()))
    assert len(list(Path("runs/cache").iterdir())) == 2
