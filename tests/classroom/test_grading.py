import math
import shutil
import sys
from functools import cache
from pathlib import Path

import pandas as pd
import plain
import psutil
import pytest
from common import ROOT

import ttt_data as ttt

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("grading")]
EXAMPLE = ROOT / "data" / "example-class"
FIRST = "def choose(board): return board.index('.')\n"
# A formula to a spreadsheet, and markup to a browser. Windows allows no < in a file's name.
HOSTILE = "=1+&lt;b" if sys.platform == "win32" else "=1+<b>"
FAULTY = {
    "crashes": ("import os; os.abort()", "crashed"),
    "exits": ("import sys; sys.exit(0)", "SystemExit"),
    "hoards": ("a = []\nwhile True: a.append(bytearray(b'x') * 10**7)", "over 400 MB"),
    "nameless": ("def pick(board): pass", "defines no choose"),
    "signed": ("def choose(board): return list(board).index(0)", "--inputs signed"),
    "syntax": ("def choose(:", "SyntaxError"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term") / "class"
    shutil.copytree(EXAMPLE, folder)
    for name, (code, _) in FAULTY.items():
        (folder / f"{name}.py").write_text(code)
    (folder / f"{HOSTILE}.py").write_text(FIRST + "print('<script>')")
    (folder / "empty").mkdir()
    ttt.export("L", folder / "nested" / "models" / "L.joblib")
    ttt.export("P", folder / "perfect.json")
    return folder


@pytest.fixture(scope="module")
def grades(folder):
    return ttt.grade(folder, memory=400, out=folder.parent / "grades.csv").set_index("name")


def test_scores_and_points_are_the_judges(grades, folder):
    players = {"nested": ttt.load("L", gamma=math.inf), "perfect": ttt.load("P")}
    players["starter"] = ttt.load("simple", gamma=math.inf)
    expected = ttt.score_table(players.values()).set_axis(list(players))
    measures = list(grades)[:5]
    pd.testing.assert_frame_equal(
        grades.loc[list(players), measures], expected[measures], check_names=False
    )
    assert grades["points"].mean() == pytest.approx(0.5)
    assert (
        grades.loc["searcher", "optimal_share"] == 1
        and "rows of marks" in grades.loc["searcher", "notes"]
    )
    assert not grades.loc["dice", "exact"] and "squares from 1" in grades.loc["dice", "notes"]
    assert grades.loc["dice", "win_x"] == pytest.approx(737 / 1260, abs=0.02)


def test_the_round_robin_is_the_exact_match():
    ttt.export("S", "class/S.json"), ttt.export("L", "class/L.json")
    duel = ttt.match("L", "S")
    points = sum(seat.win + seat.draw / 2 for seat in (duel.as_x, duel.as_o)) / 2
    assert ttt.grade("class", gamma=3)["points"].tolist() == pytest.approx([points, 1 - points])


def test_a_bad_answer_loses_that_game_and_no_more(grades):
    @cache
    def wins(board):
        if plain.winner(board):
            return plain.winner(board) == "X"
        moves = plain.free(board)
        if plain.mover(board) == "X":
            moves = [cell for cell in (4, 0, 2, 6, 8, 1, 3, 5) if cell in moves][:1]
        return sum(wins(plain.after(board, cell)) for cell in moves) / max(len(moves), 1)

    row = grades.loc["forgetful"]
    assert row["win_x"] == pytest.approx(wins(plain.EMPTY)) and row["error"] == ""
    assert "scored as lost" in row["notes"] and "returned None" in row["notes"]


def test_each_faulty_submission_has_its_reason(grades):
    causes = {name: cause for name, (_, cause) in FAULTY.items()}
    for name, cause in (causes | {"talker": "waited for input", "empty": "holds no"}).items():
        assert cause in grades.loc[name, "error"] and math.isnan(grades.loc[name, "win_x"]), name


def test_names_stay_text_and_everyone_has_a_report(grades, folder):
    assert pd.read_csv(folder.parent / "grades.csv")["name"][0] == f"'{HOSTILE}"
    pages = {path.stem: path.read_text("utf-8") for path in folder.parent.glob("grades-reports/*")}
    assert set(pages) == set(grades.index) and not list(folder.rglob("__pycache__"))
    everything = pages[HOSTILE] + (folder.parent / "grades-leaderboard.html").read_text("utf-8")
    assert "<script" not in everything and HOSTILE not in everything
    assert "It can be beaten as O" in pages["nested"] and "<svg" in pages["nested"]
    assert "It is unbeatable" in pages["perfect"]


def test_a_loop_is_stopped_with_all_that_it_started():
    Path("class").mkdir()
    Path("class/loops.py").write_text(
        "import subprocess, sys\n"
        "child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
        "open('pid', 'w').write(str(child.pid))\nwhile True: print('thinking')"
    )
    assert "out of time" in ttt.grade("class", timeout=4)["error"][0]
    pid = int(Path("class/pid").read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == "zombie"


def test_the_result_is_the_same_each_time():
    Path("class").mkdir()
    Path("class/own.py").write_text(
        "import numpy as np, random\nrng = np.random.default_rng()\n"
        "rng.random(random.Random().randrange(99))\n"
        "def choose(board): return rng.choice([n for n, m in enumerate(board) if m == '.'])"
    )
    assert ttt.grade("class", board="2x3x2").equals(ttt.grade("class", board="2x3x2"))


def test_a_folders_main_file_plays_and_may_wrap_its_own_agent():
    Path("class/kim").mkdir(parents=True)
    Path("class/kim/helpers.py").write_text("def choose(board): return board.index('.') or None")
    Path("class/kim/main.py").write_text(
        "import helpers, ttt_data\nchoose = ttt_data.as_player(helpers.choose)", "utf-8-sig"
    )
    [row] = ttt.grade("class").to_dict("records")
    assert row["win_x"] == 0 < row["win_o"] and "scored as lost" in row["notes"]
