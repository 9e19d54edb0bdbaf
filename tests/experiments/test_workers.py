"""Sweeps on real worker processes, here and under Dask."""

import os
import subprocess
import sys
import threading
import time
from functools import partial
from pathlib import Path

import pandas as pd
import psutil
import pytest

import ttt_data as ttt
from ttt_data.experiments import workers

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("workers")]
TINY = {"seeds": 2, "layers": 8, "epochs": 3, "games": 200, "cache": None}
TASKS = {
    0: partial(pow, 2, 3),
    1: partial(os._exit, 1),
    2: partial(int, "x"),
    3: partial(pow, 3, 2),
}


@pytest.fixture(scope="module")
def scheduler():
    distributed = pytest.importorskip("distributed")
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with distributed.LocalCluster(
        n_workers=1, scheduler_kwargs={"allowed_failures": 0}, **options
    ) as cluster:
        yield cluster.scheduler_address


def test_workers_change_nothing_and_read_no_file_of_their_own(scheduler, moves, monkeypatch):
    for folder, rows in (("a", moves[:200]), ("b", moves[200:])):
        Path(folder).mkdir()
        rows.to_csv(f"{folder}/g.csv")
    for folder in ("a", "../b"):
        monkeypatch.chdir(folder)
        alone = ttt.sweep("classic", {}, data="g.csv", jobs=1, **TINY)
        for where in ({"jobs": 2}, {"scheduler": scheduler}):
            spread = ttt.sweep("classic", {}, data="g.csv", **where, **TINY)
            pd.testing.assert_frame_equal(spread, alone, check_exact=True)


def test_joblib_and_sweeps_take_turns_in_one_process():
    script = f"""
import joblib, ttt_data as ttt
for _ in range(2):
    assert not any(ttt.sweep("classic", {{}}, jobs=2, **{TINY})["error"])
    assert joblib.Parallel(2)(joblib.delayed(abs)(n) for n in (-1, -2)) == [1, 2]
    assert len(ttt.tournament(["U", "S"], games=10)) == 2
"""
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, "")


def check_only_the_faulty_are_lost(results):
    assert (results[0], results[3]) == (8, 9)
    assert "killed" in results[1].reason and "ValueError" in results[2].reason


def test_a_killed_local_worker_loses_one_task():
    check_only_the_faulty_are_lost(dict(workers.run_locally(TASKS, 2)))


def test_a_killed_or_lacking_dask_worker_loses_one_task(scheduler):
    tasks = TASKS | {4: partial(__import__, "no_such_package")}
    results = dict(workers.run_on_cluster(tasks, scheduler))
    check_only_the_faulty_are_lost(results)
    assert "Install it on every worker" in results[4].reason


def test_a_cluster_with_no_workers_does_not_hang(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "MAX_SECONDS_WITHOUT_WORKERS", 0)
    with distributed.LocalCluster(
        n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        [(_, result)] = workers.run_on_cluster({0: int}, cluster.scheduler_address)
    assert "no workers" in result.reason


def test_a_lost_scheduler_says_how_to_go_on():
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 0, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(**options) as cluster:
        (closing := threading.Timer(2, cluster.close)).start()
        results = dict(workers.run_on_cluster({0: int, 1: int}, cluster.scheduler_address))
        closing.join()
    assert all("goes on from the cache" in results[key].reason for key in (0, 1))


@pytest.mark.skipif(sys.platform == "win32", reason="Sends a POSIX signal.")
def test_sigterm_ends_the_workers():
    command = [
        "-m",
        "ttt_data",
        "sweep",
        "q-learning",
        "games=10,1000000000",
        "--seeds=1",
        "--jobs=2",
    ]
    with subprocess.Popen([sys.executable, *command]) as process:
        while not list(Path("runs/cache").glob("*.json")):
            assert process.poll() is None
            time.sleep(0.1)
        children = psutil.Process(process.pid).children(recursive=True)
        process.terminate()
    _, left = psutil.wait_procs(children, timeout=3)
    assert len(children) >= 2 and all(child.status() == "zombie" for child in left)
    assert [path.name for path in Path("runs").iterdir()] == ["cache"]
