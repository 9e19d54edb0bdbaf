"""A sweep of the user's own function, and settings that reach into an estimator."""

import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest
from common import ROOT
from scipy import stats
from sklearn.tree import DecisionTreeClassifier

import ttt_data as ttt
from ttt_data.experiments.grid import plan_runs

STUMP = DecisionTreeClassifier(max_depth=1)


def fitted(seed, model=STUMP, games=200):
    moves = ttt.winning_moves(ttt.to_frame(ttt.play_games("U", "U", games, seed=seed)))
    return ttt.fit(model, *ttt.training_set(moves))


def test_each_run_is_a_row_with_the_judges_scores():
    table = ttt.sweep(fitted, {"games": [100, 200]}, seeds=[3, 4], jobs=1)
    assert list(table)[:3] == ["games", "seed", "player"] and len(table) == 4
    assert table["win"][2] == ttt.score(fitted(3)).win
    assert ttt.compare(table, 200, 100)["seeds"].tolist() == [2, 2]
    assert len(ttt.plot_sweep(table).axes) == 2 and not Path("runs").exists()


def test_settings_reach_into_an_estimator_and_leave_it_as_it_was():
    table = ttt.sweep(fitted, {"model__max_depth": [1, 2]}, seeds=1, jobs=1)
    deeper = fitted(0, DecisionTreeClassifier(max_depth=2))
    assert table["win"][1] == ttt.score(deeper).win and STUMP.max_depth == 1

    labels, plans = plan_runs("classic", {"classifier__alpha": [0.5]}, 2, {"layers": 7})
    assert labels[1] == {"classifier__alpha": 0.5, "seed": 1}
    mlp = plans[1].settings.classifier
    assert (mlp.alpha, mlp.hidden_layer_sizes, mlp.random_state) == (0.5, (7,), None)
    with pytest.raises(ValueError, match="Invalid parameter 'alpah'"):
        ttt.sweep("classic", {"classifier__alpah": [1]})
    with pytest.raises(ValueError, match="must be a setting that holds"):
        ttt.sweep("dqn", {"classifier__alpha": [1]})


def test_runs_in_threads_do_not_share_their_random_numbers():
    drawn = {}

    def draws(seed):
        time.sleep(0.05)  # long enough for the other run to start
        drawn[seed] = random.random()
        return ttt.load("U")

    _, plans = plan_runs(draws, {}, 2, {})
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(lambda plan: next(plan.generations()), plans))
    assert drawn == {seed: random.Random(seed).random() for seed in (0, 1)}


def test_a_setting_that_the_function_lacks_is_refused_before_any_run():
    with pytest.raises(ValueError, match="must take the arguments seed, depth"):
        ttt.sweep(fitted, {"depth": [1]})


def test_one_failure_is_a_row_and_all_failures_raise_the_first():
    def fails(seed, below):
        return ttt.load("U") if seed >= below else {}[seed]

    assert ttt.sweep(fails, {"below": [1]}, seeds=2, jobs=1)["error"].tolist() == [
        "KeyError: 0",
        "",
    ]
    with pytest.raises(KeyError, match="0") as error:
        ttt.sweep(fails, {"below": [2]}, seeds=2, jobs=1)
    assert "in fails" in error.value.__notes__[0]
    with pytest.raises(ValueError, match="not None"):
        ttt.sweep(lambda seed: None, {}, jobs=1)


@pytest.mark.parametrize("columns", [["size", "seed", "win"], ["seed", "size", "win"]])
def test_a_table_of_ones_own_is_compared_and_drawn(columns):
    small, large = [0.5, 0.6, 0.4], [0.7, 0.7, 0.65]
    table = pd.DataFrame({"size": [1] * 3 + [9] * 3, "seed": [0, 1, 2] * 2, "win": small + large})
    [row] = ttt.compare(table[columns], 9, 1).to_dict("records")
    expected = stats.ttest_rel(large, small).confidence_interval()
    assert (row["low"], row["high"]) == pytest.approx(tuple(expected))
    labels = ttt.plot_sweep(table[columns]).axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["size = 1", "size = 9"]
    with pytest.raises(ValueError, match="same settings and seed"):
        ttt.compare(pd.concat([table, table]), 9, 1)


SCRIPT = """
from sklearn.tree import DecisionTreeClassifier
import ttt_data as ttt
GAMES = 100
def tree(seed, depth):
    moves = ttt.winning_moves(ttt.to_frame(ttt.play_games("U", "U", GAMES, seed=seed)))
    return ttt.fit(DecisionTreeClassifier(max_depth=depth), *ttt.training_set(moves))
def table(**options):
    return ttt.sweep(tree, {"depth": [2, 9]}, seeds=2, **options)
"""


@pytest.mark.programs
def test_a_scripts_function_gives_one_table_on_one_core_on_all_and_on_dask():
    pytest.importorskip("distributed")
    cluster = """
if __name__ == "__main__":
    from distributed import LocalCluster
    with LocalCluster(n_workers=1, dashboard_address=None, host="127.0.0.1") as cluster:
        on_dask = table(scheduler=cluster.scheduler_address)
    assert on_dask.equals(table(jobs=1)) and on_dask.equals(table(jobs=2))
"""
    Path("idea.py").write_text(SCRIPT + cluster)
    subprocess.run([sys.executable, "idea.py"], check=True)


@pytest.mark.programs
def test_the_documented_learner_works_in_a_parallel_sweep():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    example = page.split("```python\n")[1].split("```")[0]
    check = "assert not sweep('counting', {'games': [9]}, seeds=2, jobs=2)['error'].any()"
    Path("learner.py").write_text(example + check)
    subprocess.run([sys.executable, "learner.py"], check=True)
