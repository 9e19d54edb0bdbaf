"""A class on a large board."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import ttt_data as ttt
from ttt_data.grading import swiss_tournament
from ttt_data.judge.pairings import MatchResult, swiss_pairs

CENTRE = """def agent(obs, config):
    {}
    return next(column for column in (3, 2, 4, 1, 5, 0, 6) if not obs.board[column])
"""
CLASS = {
    "centre": CENTRE.format("pass"),
    "twin": CENTRE.format("print('thinking')"),
    "illegal": CENTRE.format("if obs.step == 11: return 9"),
    "hangs": CENTRE.format("while obs.step == 11 and obs.board[34]: pass"),
    "exits": CENTRE.format("if obs.step == 11 and obs.board[34]: __import__('os')._exit(3)"),
    "never": CENTRE.format("raise KeyError"),
    "from_one": "import random\ndef choose(board):\n"
    "    return random.choice([n + 1 for n in range(7) if board[n] == '.'])",
}


@pytest.fixture
def short(monkeypatch):
    monkeypatch.setattr(swiss_tournament, "ROUNDS", 3)
    monkeypatch.setattr(swiss_tournament, "GAMES", 8)
    monkeypatch.setattr(
        swiss_tournament, "baseline_search", lambda rules: ttt.load("heuristic@2", board=rules)
    )
    Path("class").mkdir()


@pytest.mark.programs
def test_a_bad_move_loses_that_game_and_no_more(short):
    for name, code in CLASS.items():
        Path(f"class/{name}.py").write_text(code)
    ttt.export("P-connect-four", "class/copy.json")
    grades = ttt.grade("class", board="connect-four", move_time=0.2, out="grades.csv")
    grades = grades.set_index("name")
    assert "KeyError() in line 2 of never.py" in grades.loc["never", "error"]
    played = grades.drop("never")
    assert (played["games"] == 48).all() and played["rating"].idxmax() == "copy"
    assert ((played["low"] < played["rating"]) & (played["rating"] < played["high"])).all()
    causes = {"illegal": "columns run from 0", "hangs": "--move-time 0.2", "exits": "status 3"}
    for name, cause in causes.items():
        assert 0 < grades.loc[name, "failures"] <= 24 and cause in grades.loc[name, "notes"]
    assert grades.loc["from_one", "failures"] == 0 and "from 1" in grades.loc["from_one", "notes"]
    assert grades.loc["copy", "same_as"] == "shipped P-connect-four"
    assert "twin" in grades.loc["centre", "same_as"]
    report = Path("grades-reports/centre.html").read_text()
    for part in ("95% interval", "(medium)", "missed block", "Where it lost a game", "<svg"):
        assert part in report
    assert "the first 4 were drawn at random" in report


@pytest.mark.programs
def test_a_final_runs_connectx_agents_as_kaggle_does(short):
    clock = "config.timeout, config.actTimeout, obs.remainingOverageTime"
    agents = {
        "clock": CENTRE.format(f"assert ({clock}) == (0.5, 0.5, 0)"),
        "memory": "seen = [-1]\n"
        + CENTRE.format("assert seen[-1] < obs.step; seen.append(obs.step)"),
        "one_argument": CENTRE.format("pass").replace("agent(obs, config)", "choose(obs)"),
        "numpy_move": "import numpy as np\n"
        + CENTRE.format("if obs.step == 9 and not obs.board[3]: return np.int64(3)"),
        "bad_book": CENTRE.format("if obs.step < 6: return {}[obs.step]"),
    }
    for name, code in agents.items():
        Path(f"class/{name}.py").write_text(code)
    grades = ttt.grade("class", board="connect-four", move_time=0.5).set_index("name")
    assert (grades["games"] == 48).all()
    assert (grades["failures"].drop("bad_book") == 0).all()
    assert "only in a game's first 6 moves" in grades.loc["bad_book", "notes"]
    is_warned = grades["notes"].str.contains("Kaggle would reject")
    assert grades.index[is_warned].tolist() == ["numpy_move"]


@pytest.mark.programs
def test_the_same_seed_gives_the_same_table(short):
    for name in ("al", "bo", "cy"):
        Path(f"class/{name}.py").write_text(
            "import random\ndef choose(board):\n"
            "    return random.choice([n for n, mark in enumerate(board) if mark == '.'])"
        )
    first, again, other = (ttt.grade("class", board="4x4x3", seed=seed) for seed in (0, 0, 1))
    assert first.equals(again) and not first["rating"].equals(other["rating"])


def test_a_few_swiss_rounds_rate_a_large_class_within_their_intervals():
    rng, students, meetings = np.random.default_rng(0), 120, []
    truth = np.append(rng.normal(0, 300, students), [-100, 400, -700, 550])
    for count in range(swiss_tournament.ROUNDS):
        if count < 2:
            pairs = [(student, students + count) for student in range(students)]
            pairs += [(120, 121), (120, 122), (121, 123)]
        else:
            ratings = swiss_tournament.ratings(len(truth), meetings)["rating"]
            pairs = swiss_pairs(ratings.to_numpy(), students, meetings)
        seats = Counter(side for pair in pairs for side in pair if side < students)
        assert len(seats) == students and set(seats.values()) == {1}
        for one, other in pairs:
            chance, games = (
                1 / (1 + 10 ** ((truth[other] - truth[one]) / 400)),
                2 * swiss_tournament.GAMES,
            )
            meetings.append(MatchResult(one, other, rng.binomial(games, chance) / games, games))
    table, truth = (
        swiss_tournament.ratings(len(truth), meetings),
        pd.Series(truth - truth.mean() + 1500),
    )
    assert truth.between(table["low"], table["high"]).mean() > 0.88
    assert table["rating"].corr(truth) > 0.98
