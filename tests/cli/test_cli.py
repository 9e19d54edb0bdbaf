import json
import signal
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import ttt_data as ttt

TTT = [sys.executable, "-m", "ttt_data"]


def test_score_and_match_print_the_promised_json(run):
    score = json.loads(run("score", "U", "--json"))
    assert score["exact"] is True and score["optimal_share"] == pytest.approx(0.57965, abs=1e-6)
    assert score["as_o"]["worst_case_loss"] == pytest.approx(191 / 192)
    match = json.loads(run("match", "U", "P", "--json"))
    assert [match["as_o"][key] for key in ("win", "draw", "loss")] == pytest.approx(
        [0, 1 / 192, 191 / 192]
    )


@pytest.mark.slow
def test_large_boards_are_sampled_and_say_so(run):
    score = json.loads(run("score", "U", "--board", "6x6x4", "--games", 500, "--json"))
    assert score["exact"] is False and score["optimal_share"] is None
    low, high = score["as_x"]["intervals"]["win"]
    assert low < score["as_x"]["win"] < high
    assert score["against_search"]["as_x"]["loss"] > 0.9
    assert "100%" in run("match", "P-3x4x3", "U")


def test_move_prints_a_square(run):
    assert run("move", "P", "XX.OO....") == "3\n"
    assert run("move", "P", "XX.OO....", "--to-move", "o") == "6\n"
    assert run("move", "P", "---XX-OO-") == "6\n"
    assert len({run("move", "U", ".........", "--seed", 3) for _ in range(5)}) == 1


def test_move_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *TTT[1:], "move", "P", "XX.OO...."]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.stdout == "3\n" and "numpy" in imported
    assert not imported & {"pandas", "sklearn", "matplotlib", "scipy"}


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("move L XXXOO....", "already won"),
        ("move P-3x4x3 .........", "3x4x3 board has 12"),
        ("move L ......... --seed -1", "seed"),
        ("score nobody", "no player file"),
        ("score L --gamma nan", "gamma"),
        ("score L --board 4x4x4", "plays on 3x3x3"),
        ("score U --board 5x5x4 --exact", "sampled score"),
        ("score minimax --board 5x5x4", "Use alphabeta"),
        ("score U --board 3x3x5", "winning line"),
        ("match U U --openings 5", "from 0 to 4"),
        ("match mcts@0 U", "must be a whole number from 1 to 10,000"),
        ("match heuristic@20 U --board connect-four", "from 1 to 8 moves deep"),
        ("tournament U", "2 to 100 players"),
        ("tournament U L P-3x4x3", "plays on 3x4x3"),
        ("tournament U L --out ratings.txt", ".csv"),
        ("move P-connect-four 4444444", "move 7 is full"),
        ("move P-connect-four 48", "not from 1 to 7"),
        ("move P-connect-four 12121212", "after the end"),
        ("move L 4453", "no gravity"),
        ("export L entry.py", "Kaggle"),
        ("match L P-3x4x3", "same board"),
        ("export Q q.joblib", ".json"),
        ("play P-3x4x3 --scrabble", "Number Scrabble needs"),
        ("play --as z", "x or o"),
        ("check nothing.csv", "no file"),
        ("train classic --games 0", "games must be"),
        ("train classic --to-move x", "--from"),
        ("sweep classic gama=1,2", "gamma"),
        ("sweep classic gamma", "NAME=VALUE"),
    ],
)
def test_bad_input_exits_2_with_its_cause(command, cause, run):
    assert cause in run(*command.split(), status=2)


@pytest.mark.slow
def test_training_reports_and_takes_a_new_folder_each_time(run):
    for _ in range(2):
        output = run("train", "dqn", "--games", 100, "--generations", 2, "--no-replay")
    assert all(word in output for word in ("win / draw / loss", "exploration", "training loss"))
    assert sorted(path.name for path in Path("runs").iterdir()) == ["dqn", "dqn-2"]
    assert ttt.load("runs/dqn/models/DQN.json").origin["settings"]["replay"] is False


def test_sweep_writes_its_table_and_chart(run):
    run(
        "sweep", "q-learning", "games=50", "generations=1", "opponent=self,U", "--jobs=1", "--out=s"
    )
    assert pd.read_csv("s/sweep.csv")["opponent"].tolist() == ["self"] * 5 + ["U"] * 5
    assert Path("s/sweep.png").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Sends a POSIX signal.")
@pytest.mark.programs
def test_ctrl_c_stops_training_cleanly():
    command = [*TTT, "train", "classic", "--games=2000", "--generations=50", "--out=run"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # even in a background job
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        _, error = process.communicate()
    assert process.returncode == 130 and "Traceback" not in error
    assert ttt.load("run/checkpoints/S-001.json").name == "S"
    assert not Path("run/models").exists()
