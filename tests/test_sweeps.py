from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression

import ttt_data as ttt
from ttt_data.charts.figures import summarise
from ttt_data.experiments import sweeps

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


def test_the_number_of_workers_changes_nothing(table):
    pd.testing.assert_frame_equal(
        ttt.sweep("classic", GRID, jobs=2, **TINY), table, check_exact=True
    )


def test_nor_does_a_dask_cluster(table):
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with distributed.LocalCluster(n_workers=2, processes=True, **options) as cluster:
        again = ttt.sweep("classic", GRID, scheduler=cluster.scheduler_address, **TINY)
        assert cluster.scheduler.n_tasks >= 4
    pd.testing.assert_frame_equal(again, table, check_exact=True)


def test_an_interrupted_sweep_goes_on_where_it_stopped(table, monkeypatch):
    started, run = [], sweeps._run

    def run_and_stop_once(number, *rest):
        started.append(number)
        if len(started) == 3:
            raise KeyboardInterrupt
        return run(number, *rest)

    monkeypatch.setattr(sweeps, "_run", run_and_stop_once)
    with pytest.raises(KeyboardInterrupt):
        ttt.sweep("classic", GRID, jobs=1, **TINY)
    assert ttt.sweep("classic", GRID, jobs=1, **TINY).equals(table)
    assert started == [0, 1, 2, 2, 3]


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
    summary = summarise(pd.DataFrame({"group": 1, "win": values}), ["group"], "win")
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert summary.loc[0, ["low", "high"]].tolist() == pytest.approx(list(expected))
