import errno
import json
import math
import os
import shutil
import signal
import subprocess
import sys
import time
from functools import cache
from pathlib import Path

import pandas as pd
import plain
import psutil
import pytest
from common import ROOT, files_in

import ttt_data as ttt

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("grading")]
EXAMPLE = ROOT / "data" / "example-class"
FIRST = "def choose(board): return board.index('.')\n"
# A formula to a spreadsheet, and markup to a browser. Windows allows no < in a file's name.
HOSTILE = "=1+&lt;b" if sys.platform == "win32" else "=1+<b>"
FAULTY = {
    "crashes": ("import os; os.abort()", "crashed"),
    "exits": ("import sys; sys.exit(0)", "SystemExit"),
    "hoards": (
        "a = []\nwhile True: a.append(bytearray(b'x') * 10**7)",
        "over 400 MB of memory (--memory)",
    ),
    "nameless": ("def pick(board): pass", "defines no choose"),
    "signed": ("def choose(board): return list(board).index(0)", "--inputs x=A,o=B,empty=C"),
    "syntax": ("\ndef choose(:", "in line 2 of syntax.py"),
}


def is_gone(pid):
    try:
        return psutil.Process(pid).status() == "zombie"
    except psutil.NoSuchProcess:
        return True


def hand_in(**codes):
    Path("class").mkdir(exist_ok=True)
    for name, code in codes.items():
        Path(f"class/{name}.py").write_text(code)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("term") / "class"
    shutil.copytree(EXAMPLE, folder, copy_function=shutil.copy)  # Wine has no copy2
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
        f"open({str(Path('pid').resolve())!r}, 'w').write(str(child.pid))\n"
        "while True: print('thinking')"
    )
    assert "loops or is too slow (--timeout 2)" in ttt.grade("class", timeout=2)["error"][0]
    assert is_gone(int(Path("pid").read_text()))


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
        "import helpers, ttt_data\n"
        "choose = ttt_data.as_player(helpers.choose, allow_failures=True)",
        "utf-8-sig",
    )
    [row] = ttt.grade("class").to_dict("records")
    assert row["win_x"] == 0 < row["win_o"] and "scored as lost" in row["notes"]


def test_identical_play_is_named(grades):
    assert grades.loc["perfect", "same_as"] == "shipped P"
    assert grades.loc["starter", "same_as"] == HOSTILE and grades.loc["dice", "same_as"] == ""
    assert grades.loc["nested", ["file", "same_as"]].tolist() == ["models/L.joblib", "shipped L"]


def test_reports_are_in_the_students_words(grades, folder):
    pages = {path.stem: path.read_text("utf-8") for path in folder.parent.glob("grades-reports/*")}
    assert not any(word in page for page in pages.values() for word in ("gamma", "aims for"))
    assert f"Place 1 of {grades['points'].count()}, with" in pages["perfect"]
    assert "misses the win" not in pages["perfect"]
    assert pages["forgetful"].count("returned None") == 1
    assert "in line 5 of talker.py" in pages["talker"]
    board = (folder.parent / "grades-leaderboard.html").read_text("utf-8")
    for part in ('href="grades-reports/dice.html"', "estimate", "fails on 18", "<b>Points</b> are"):
        assert part in board


def test_nobody_sees_what_another_wrote_and_the_folder_stays_as_it_was():
    caching = """import os, tempfile
for cache in ("cache", "../cache", os.path.join(tempfile.gettempdir(), "cache")):
    if not os.path.exists(cache): open(cache, "w").write("{0}")
    assert open(cache).read() == "{0}"
"""
    hand_in(**{name: caching.format(name) + FIRST for name in ("al", "bo", "cy")})
    before = files_in("class")
    assert not ttt.grade("class", board="2x2x2")["error"].any() and files_in("class") == before


def test_a_notebook_is_run_and_a_cell_that_fails_is_flagged():
    cells = ["%matplotlib inline\n!pip install x\nfirst = 0", "input()", FIRST + "display(first)"]
    notebook = {"cells": [{"cell_type": "code", "source": source} for source in cells]}
    hand_in(plain=FIRST)
    Path("class/kim.ipynb").write_text(json.dumps(notebook))
    row = ttt.grade("class", board="2x3x2").iloc[0]
    assert row["same_as"] == "plain" and "in line 1 of code cell 2" in row["review"]
    assert "cell 1" not in row["review"] and "cell 3" not in row["review"]
    assert "code cell 1 was not run: pip install x" in row["notes"]


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_limits_count_processor_time_and_real_memory():
    forks = """import os, time
shared = bytearray(b"x") * 100_000_000
for _ in range(4):
    if not os.fork(): time.sleep(99)
time.sleep(2)
"""
    hand_in(forks=forks + FIRST, sleeps="import time; time.sleep(99)")
    errors = ttt.grade("class", board="2x2x2", timeout=1, memory=300)["error"]
    assert errors[0] == "" and "slept or waited for 5 s (--timeout 1)" in errors[1]


def test_our_faults_are_one_error(run, monkeypatch):
    hand_in(al=FIRST, bo=f"raise OSError({errno.ENOSPC}, {os.strerror(errno.ENOSPC)!r})")
    assert os.strerror(errno.ENOSPC) in run("grade", "class", "--board", "2x2x2", status=2)
    monkeypatch.setattr("ttt_data.agents.process.COMMAND", [sys.executable, "-c", ""])
    assert "our own process" in run("grade", "class", status=2)
    Path("grades-leaderboard.html").mkdir()
    assert "is a folder" in run("grade", "class", status=2) and not Path("grades.csv").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="paths are short there")
def test_a_name_too_long_for_a_report_spoils_none():
    hand_in(**{"a" * 251: FIRST, "a" * 252: FIRST, "bo": FIRST})
    ttt.grade("class", board="2x2x2", out="grades.csv")
    assert len([*Path("grades-reports").iterdir()]) == 3


@pytest.mark.skipif(sys.platform == "win32", reason="signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGHUP", "SIGKILL"])
def test_stopping_leaves_no_process_and_ctrl_c_keeps_the_rows(ending):
    pid, done = Path("pid").resolve(), Path("done").resolve()
    stays = f"import os; open({str(pid)!r}, 'w').write(f'{{os.getpid()}}\\n')\nwhile True: pass"
    hand_in(al=FIRST, bo=stays)
    one_core = os.environ | {"LOKY_MAX_CPU_COUNT": "1", "TMPDIR": str(done)}
    done.mkdir()
    command = [sys.executable, "-m", "ttt_data", "grade", "class", "--board", "2x2x2"]

    def listen():  # a background job ignores these
        for each in (signal.SIGINT, signal.SIGHUP):
            signal.signal(each, signal.SIG_DFL)

    options = {"env": one_core, "stderr": subprocess.DEVNULL, "preexec_fn": listen}
    with subprocess.Popen(command, **options) as grader:
        while grader.poll() is None and not (pid.exists() and pid.read_text()):
            time.sleep(0.05)
        grader.send_signal(getattr(signal, ending))
    for _ in range(100):
        time.sleep(0.05 * (not is_gone(int(pid.read_text()))))
    assert is_gone(int(pid.read_text())) and (ending == "SIGKILL" or not [*done.iterdir()])
    if ending == "SIGINT":
        rows = pd.read_csv("grades-partial.csv")
        assert rows["win_x"].notna().tolist() == [True, False] and grader.returncode == 130
        assert rows["notes"].str.startswith("Partial").all() and not Path("grades.csv").exists()


def test_a_class_of_30_fits_on_paper_and_a_report_on_a_phone(browser):
    for number in range(30):
        ttt.export(ttt.load("S", randomness=number / 40), f"class/a_rather_long_name_{number}.json")
    ttt.grade("class", out="grades.csv")
    page = browser.new_page(viewport={"width": 680, "height": 900})  # A4, less its margins
    page.emulate_media(media="print")
    page.goto(Path("grades-leaderboard.html").resolve().as_uri())
    ends = "cells => cells.map((cell) => cell.getBoundingClientRect().right)"
    shares = page.locator("h2 ~ table td", has_text="%").evaluate_all(ends)
    assert len(shares) == 30 * 29 and max(page.locator("td").evaluate_all(ends)) <= 680
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 340, "height": 700})
    page.get_by_role("link", name="name_29").click()
    page.get_by_role("heading", name="commonest mistakes").wait_for()
    assert min(board.bounding_box()["height"] for board in page.locator("svg").all()) > 100
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    page.close()


def test_in_misere_p_never_wins_and_a_copy_of_minimax_is_named():
    wrap = "import ttt_data\nP = ttt_data.load({})\ndef choose(board): return P.move(board, seed=0)"
    hand_in(wraps=wrap.format("'P'"))
    ttt.export(ttt.load("minimax", board="3x3x3-misere"), "class/copies.json")
    copies, wraps = ttt.grade("class", board="3x3x3-misere").to_dict("records")
    assert wraps["win_x"] == wraps["win_o"] == 0 and copies["same_as"] == "shipped minimax"
    assert round((copies["win_x"] + copies["win_o"]) / 2, 2) == 0.79
