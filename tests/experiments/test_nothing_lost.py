"""Runs and exports leave everything else as it was."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from common import FORMATS, TINY, files_in
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import ttt_data as ttt
from ttt_data.system.storage import new_folder, write_atomically

CLASSIC, Q = TINY["classic"], TINY["q-learning"]
posix = pytest.mark.skipif(sys.platform == "win32", reason="Needs POSIX signals or modes.")


@pytest.mark.usefixtures("no_chart")
def test_a_run_claims_its_folder_when_it_starts():
    with new_folder(Path("runs/a")) as first, new_folder(Path("runs/a")) as second:
        assert (first.name, second.name) == ("a", "a-2")

    def start_another(_):
        with pytest.raises(ValueError, match="Another run"):
            ttt.train("q-learning", out="run", **Q)

    ttt.train("q-learning", out="run", report=start_another, **Q)
    assert sorted(path.name for path in Path("run").iterdir()) == [
        "checkpoints",
        "data",
        "models",
        "scores.csv",
        "scores.png",
    ]


@pytest.mark.programs
def test_a_closed_pipe_or_a_narrow_encoding_costs_nothing():
    command = [sys.executable, "-m", "ttt_data", "train", "q-learning", "--games=50", "--out=日本"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, env=os.environ | {"PYTHONIOENCODING": "ascii"}
    ) as process:
        process.stdout.close()
    assert process.returncode == 0 and ttt.load("日本/models/Q.json")


def test_control_codes_in_a_name_do_not_reach_the_terminal(run):
    ttt.export("S", "s.json")
    Path("s.json").write_text(Path("s.json").read_text().replace('"S"', '"Zoë\\u001b[2J"'), "utf-8")
    output = run("score", "s.json")
    assert "Zoë" in output and "\x1b" not in output


@pytest.mark.filterwarnings("error::UserWarning")
def test_export_replaces_only_the_same_player_or_a_twin():
    ttt.export("P", "mine.json")
    with pytest.warns(UserWarning, match=r"mine-2\.json"):
        ttt.export("S", "mine.joblib")
    assert ttt.load("mine-2.json").name == "P"
    ttt.export("L", "mine.joblib")
    ttt.export("M", "same.json"), ttt.export("M", "same.joblib")
    for suffix in ("json", "joblib"):  # a pair from the first release
        Path(f"old.{suffix}").write_bytes((FORMATS / f"1/network.{suffix}").read_bytes())
    ttt.export("L", "old.joblib")
    assert len([*Path().iterdir()]) == 7
    Path("notes.json").write_text('{"todo": "a ttt_data player"}')
    with pytest.warns(UserWarning, match=r"notes-2\.json"):
        ttt.export("S", "notes.joblib")
    assert "todo" in Path("notes-2.json").read_text()


@pytest.mark.usefixtures("no_chart")
def test_a_run_never_destroys_its_own_input(run):
    ttt.train("classic", out="c", **CLASSIC)
    data, opponent = Path("c/data/L.csv.gz"), Path("c/models/L.json")
    before = data.read_bytes(), opponent.read_bytes()
    output = run(
        "train", "classic", "--from", data, "--out=c", "--force", "--games=99", "--epochs=1"
    )
    assert "L-2.csv.gz" in output and Path("c/data/L-2.csv.gz").read_bytes() == before[0]
    before = opponent.read_bytes()
    ttt.train("q-learning", opponent=opponent, out="c", force=True, **Q)
    assert opponent.read_bytes() == before and not Path("c/models/S.json").exists()


@pytest.mark.usefixtures("no_chart")
def test_an_opponent_survives_its_run_whatever_options_it_is_loaded_with(run):
    ttt.train("classic", out="c", **CLASSIC)
    opponent = Path("c/models/L.json")
    before = opponent.read_bytes()
    options = ("--count-from=0", "--games=10", "--out=c", "--force")
    run("train", "q-learning", "--opponent", opponent, *options)
    assert opponent.read_bytes() == before


@pytest.mark.slow
def test_resuming_in_place_keeps_the_earlier_scores():
    ttt.train("q-learning", out="q", **Q)
    before = Path("q/scores.csv").read_text()
    ttt.train("q-learning", resume="q/models/Q.json", out="q", force=True, **Q)
    assert Path("q/scores.csv").read_text().startswith(before)
    with pytest.warns(UserWarning, match=r"scores-2\.csv"):
        ttt.train("q-learning", resume="q/checkpoints/Q-001.json", out="q", force=True, **Q)
    assert pd.read_csv("q/scores.csv")["generation"].tolist() == [0, 1, 2, 3]
    assert len(pd.read_csv("q/scores-2.csv")) == 5


def test_a_users_chart_is_not_overwritten_without_force():
    Path("scores.png").write_text("mine")
    with pytest.raises(ValueError, match=r"scores\.png"):
        ttt.train("q-learning", out=".", **Q)


def test_a_model_that_cannot_be_saved_is_refused_before_training():
    model = make_pipeline(FunctionTransformer(lambda inputs: inputs), LogisticRegression())
    with pytest.raises(ValueError, match="lambda"):
        ttt.train("classic", classifier=model, out="run", report=pytest.fail)


@posix
def test_overwriting_keeps_the_mode():
    Path("secret").touch(0o600)
    write_atomically({Path("secret"): b"new"})
    assert Path("secret").stat().st_mode & 0o777 == 0o600


@pytest.mark.usefixtures("no_chart")
def test_a_file_that_is_held_open_leaves_the_run_unmixed(monkeypatch):
    ttt.train("q-learning", out="run", **Q)
    before, replace = files_in("run"), Path.replace

    def refuse_the_table(source, target):
        if "scores.csv" in (source.name, target.name):
            raise PermissionError(13, "In use", str(source))
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refuse_the_table)
    with pytest.raises(OSError, match="In use") as refusal:
        ttt.train("classic", out="run", force=True, **CLASSIC)
    assert refusal.value.filename == str(Path("run/scores.csv"))
    assert {p: v for p, v in files_in("run").items() if "checkpoints-2" not in p.parts} == before


@posix
def test_sigterm_while_writing_leaves_no_part():
    script = """import os, signal, pathlib, ttt_data.system.storage as storage
os.fsync = lambda _: signal.raise_signal(signal.SIGTERM)
storage.write_atomically({pathlib.Path("a"): b"a"})"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -signal.SIGTERM
    assert not [*Path().iterdir()]
