"""Every sentence of a report is true of the code."""

import html
import re
from functools import cache
from pathlib import Path

import plain
import pytest
from common import ROOT

import ttt_data as ttt
from ttt_data.grading.review import for_student

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("reports")]
SOLVER = (ROOT / "tests" / "plain.py").read_text()
BEST = "min(free(board), key=lambda cell: value(after(board, cell)))"
CLASS = {
    "book": """def choose(board):
    if board.count(".") == 7: return {}[board]
    if board == "X........": return None
    return board.index(".")
""",
    "takes_3": "def choose(board): return 3 if board[4] == 'X' else board.index('.')",
    "slips": f"""{SOLVER}
import numpy as np
def choose(board):
    return board.index(".") if np.random.default_rng().random() < 1e-15 else {BEST}
""",
    "wraps": """import ttt_data
player = ttt_data.load("P", gamma=float("inf"))
def choose(board): return player.move(board)
""",
    "remembers": """turns = 0
def choose(board):
    global turns
    turns = 0 if board.count(".") >= 8 else turns + 1
    free = [cell for cell, mark in enumerate(board) if mark == "."]
    return free[turns % len(free)]
""",
    "narrow": f"""{SOLVER}
def best(board):
    return {BEST}
def reached(board, is_mine):
    if winner(board):
        return set()
    moves = [best(board)] if is_mine else free(board)
    later = [reached(after(board, cell), not is_mine) for cell in moves]
    return set().union(*later, [board] if is_mine else [])
OWN = reached(EMPTY, True) | reached(EMPTY, False)
def choose(board):
    if board in OWN:
        return best(board)
    return None if board.count(".") == 1 else board.index(".")
""",
    "long_line": "print('x' * 400)\ndef choose(board): return board.index('.')",
    "signed": "def choose(board): return list(board).index(0)",
    "two_arguments": "def choose(board, player): return board.index('.')",
}


def grade(folder, codes, **options):
    (folder / "class").mkdir()
    for name, code in codes.items():
        (folder / "class" / f"{name}.py").write_text(code)
    return ttt.grade(folder / "class", out=folder / "grades.csv", **options).set_index("name")


def words_of(page):
    text = re.sub(r"<(svg|style).*?</\1>", "", page.read_text("utf-8"), flags=re.DOTALL)
    return " ".join(html.unescape(re.sub("<.*?>", " ", text)).split())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("reports")


@pytest.fixture(scope="module")
def grades(folder):
    return grade(folder, CLASS)


@pytest.fixture(scope="module")
def pages(folder, grades):
    return {page.stem: words_of(page) for page in folder.glob("grades-reports/*")}


def test_failures_are_counted_by_kind_and_line(grades, pages):
    for text in (grades.loc["book", "notes"], pages["book"]):
        assert "72 of them it raised KeyError in line 2 of book.py" in text  # 9 x 8 boards
        assert "1 of them it returned None" in text


def test_a_taken_square_is_named_both_ways_and_ringed(folder, pages):
    assert "returned 3: index 3, which is square 4, is taken. The ring" in pages["takes_3"]
    page = (folder / "grades-reports/takes_3.html").read_text("utf-8")
    assert ttt.Board("...OX....", ring=3).drawing().svg() in page


def test_each_mistake_comes_with_a_better_move(folder, grades):
    figure = r"<title>([XO.]{9})</title>.*?<figcaption>As .*?square (\d) \(index.(\d)\)"
    for name in ("book", "takes_3", "remembers"):
        page = (folder / f"grades-reports/{name}.html").read_text("utf-8")
        mistakes = page.split("commonest mistakes")[1]
        advice = re.findall(figure, mistakes)
        assert len(advice) == mistakes.count("<figure>") > 0
        for board, square, index in advice:
            assert int(square) == int(index) + 1
            assert -plain.value(plain.after(board, int(index))) == plain.value(board)


def test_only_an_exact_agent_is_called_unbeatable(folder, grades, pages):
    assert grades.loc["wraps", "exact"] and "It is unbeatable" in pages["wraps"]
    assert not grades.loc["slips", "exact"] and "It is unbeatable" not in pages["slips"]
    assert "no proof" in pages["slips"]
    assert "An estimate rests on a sample" in words_of(folder / "grades-leaderboard.html")


def test_an_agent_that_remembers_is_said_to_be_estimated(pages):
    assert "5,000 games per seat" in pages["remembers"] and "pieced together" in pages["remembers"]


def test_a_report_names_what_played_and_the_cause_of_a_low_score_even_when_settled():
    code = "import os\nos.path.exists('q.json')\ndef best(board): return board.rindex('.')"
    grades = grade(Path(), {"kim": code}, plays={"kim": "kim.py:best"})
    page = words_of(Path("grades-reports/kim.html"))
    assert grades["review"]["kim"] == "" and "not final" not in page
    assert "played is best , in kim.py" in page and "looked for q.json, which is missing" in page


def test_an_unbeatable_agent_is_shown_the_boards_that_its_games_never_reach(pages):
    page = pages["narrow"]
    assert "It is unbeatable" in page and "loses the game" not in page
    assert "never reach them" in page and "Better: square" in page


def test_a_flag_says_on_a_phone_why_and_how_to_settle_it(folder, grades, browser):
    page = browser.new_page(viewport={"width": 340, "height": 700})
    for name in ("grades-reports/long_line.html", "grades-leaderboard.html"):
        page.goto((folder / name).as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
    flag = page.get_by_role("listitem").filter(has_text="two_arguments").inner_text()
    assert "its only argument" in flag and "--plays two_arguments=none" in flag
    page.close()


def test_advice_is_for_the_student(grades, pages):
    assert (
        '--plays "signed=signed.py:choose --inputs x=A,o=B,empty=C"'
        in grades.loc["signed", "error"]
    )
    assert 'hand it in with "ttt submit FILE --inputs x=A,o=B,empty=C"' in pages["signed"]
    assert "the board as its only argument" in pages["two_arguments"]
    assert for_student("It used over 9 MB of memory (--memory).") == "It used over 9 MB of memory."


def test_a_report_gives_the_time_limit_and_not_its_option():
    grade(Path(), {"loops": "while True: pass"}, timeout=1)
    page = words_of(Path("grades-reports/loops.html"))
    assert "ran out of its 1 s" in page and "--" not in page


def test_a_misere_report_says_the_rule_and_the_real_ceiling():
    grade(Path(), {"kim": "def choose(board): return board.index('.')"}, board="3x3x3-misere")
    page = words_of(Path("grades-reports/kim.html"))
    assert "whoever gets 3 in a row loses" in page
    assert "As X: walks into a forced loss. Better: square 5" in page  # only the centre draws
    assert "Yours Perfect play at its best Most wins at any risk" in page

    @cache
    def most_wins(board, seat):
        if plain.winner(board):  # who made the line, and so has lost
            return plain.winner(board) not in ("draw", seat)
        wins = [most_wins(plain.after(board, cell), seat) for cell in plain.free(board)]
        return max(wins) if plain.mover(board) == seat else sum(wins) / len(wins)

    for seat in "XO":
        [at_any_risk] = re.findall(rf"Wins as {seat} \S+ \S+ (\S+)", page)
        assert at_any_risk == f"{most_wins(plain.EMPTY, seat):.1%}"
