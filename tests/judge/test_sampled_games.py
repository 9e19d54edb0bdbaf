"""Sampled matches, ratings and mistakes, against the exact judge and known values."""

import json
import math
import time
from pathlib import Path

import numpy as np
import pandas as pd
import plain
import pytest
from common import TINY
from sklearn.linear_model import LogisticRegression

import ttt_data as ttt
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.judge import sampled_games, sampled_mistakes
from ttt_data.judge.pairings import MatchResult
from ttt_data.judge.ratings import ELO_PER_STRENGTH, fit_ratings
from ttt_data.judge.sampled_games import default_openings
from ttt_data.opponents.solver import optimal_moves
from ttt_data.players.models import tabulate

FOUR = "connect-four"


def greedy(name, board):
    return ttt.load(name, board=board, gamma=math.inf)


def test_two_greedy_players_get_varied_openings_or_say_that_it_is_one_game(run):
    players = ttt.load("P-connect-four"), greedy("simple", FOUR)
    varied = ttt.match(*players, games=40)
    assert varied.distinct_games > 70 and "openings of 4" in varied.method
    same = ttt.match(*players, games=200, openings=0)
    assert same.distinct_games == 2 and "one game per seat" in str(same)
    assert same.as_x.intervals["win"][0] < 0.25
    printed = json.loads(run("match", "U", "U", "--board", FOUR, "--games", 30, "--json"))
    assert printed["distinct_games"] == 60


def test_each_opening_is_played_from_both_seats():
    players = ttt.load("U", board=FOUR), ttt.load("medium", board=FOUR)
    [(as_x, as_o)] = sampled_games.play_match(*players, 20, 4, np.random.default_rng(0))
    assert (as_x.moves[:, :4] == as_o.moves[:, :4]).all() and len(np.unique(as_x.moves[:, 0])) > 3


@pytest.mark.slow
@pytest.mark.parametrize(("name", "openings"), [("heuristic@1", 4), ("medium", 0)])
def test_intervals_cover_the_exact_value_about_95_times_in_100(name, openings):
    rules = Rules.parse("3x4x3-gravity")
    players = [greedy(name, rules), ttt.load("easy", board=rules, gamma=3)]
    players = [ttt.Player(each.name, tabulate(each, rules), rules) for each in players]
    true, covered = ttt.match(*players, openings=openings), []
    for seed in range(200):
        found = ttt.match(*players, games=40, openings=openings, seed=seed)
        spans = found.points_interval, found.as_o.intervals["win"]
        covered.append(
            [a <= p <= b for (a, b), p in zip(spans, (true.points, true.as_o.win), strict=True)]
        )
    shares = np.mean(covered, axis=0)
    assert true.exact and (shares > 0.92).all() and (shares < 1).all()


def test_a_slow_player_stops_when_its_time_is_up_and_says_so(monkeypatch):
    clock = [0.0]

    def slow(board):
        clock[0] += 0.1
        return board.rindex(".")

    monkeypatch.setattr(time, "monotonic", lambda: clock[0])
    with pytest.warns(UserWarning, match="stops after about 60 s"):
        result = ttt.match(ttt.as_player(slow, board=FOUR), "U")
    assert 50 < clock[0] < 70 and result.distinct_games < 200


def test_ratings_are_those_of_a_logistic_regression_in_which_all_matches_weigh_the_same():
    meetings = [
        MatchResult(0, 1, 0.7, 200),
        MatchResult(0, 2, 0.9, 100),
        MatchResult(1, 2, 0.55, 300),
    ]
    leads = np.array([np.eye(3)[m.first] - np.eye(3)[m.second] for m in meetings])
    weights = [share for m in meetings for share in (m.points, 1 - m.points)]
    peer = LogisticRegression(C=1e6, fit_intercept=False, tol=1e-9)
    peer.fit(leads.repeat(2, axis=0), [1, 0] * 3, weights)
    assert fit_ratings([*"abc"], meetings)["rating"].tolist() == pytest.approx(
        1500 + ELO_PER_STRENGTH * peer.coef_[0], abs=1
    )


@pytest.mark.slow
def test_the_intervals_of_ratings_cover_the_truth():
    rng, true, covered = np.random.default_rng(0), np.array([1700, 1500, 1300]), []
    for _ in range(200):
        odds = {(a, b): 10 ** ((true[a] - true[b]) / 400) for a, b in [(0, 1), (0, 2), (1, 2)]}
        meetings = [
            MatchResult(*p, rng.binomial(80, o / (1 + o)) / 80, 80) for p, o in odds.items()
        ]
        table = fit_ratings([*"abc"], meetings).sort_values("name")
        covered.append((table["low"] <= true) & (true <= table["high"]))
    assert 0.92 < np.mean(covered) < 0.98


def test_a_tournament_is_exact_where_matches_are(run):
    output = run("tournament", "U", "S", "P", "--out", "ratings.csv")
    table = pd.read_csv("ratings.csv")
    assert [*table] == ["name", "rating", "low", "high", "points"] and "(exact)" in output
    assert table["name"].tolist() == ["P", "S", "U"] and table["low"].equals(table["high"])
    against = [ttt.match("S", other).points for other in "UP"]
    assert table["points"][1] == pytest.approx(np.mean(against)) and Path("ratings.png").exists()


@pytest.mark.slow
def test_a_player_that_never_loses_gets_a_finite_rating_and_the_seed_decides_all():
    tables = [ttt.tournament(["U", "P-connect-four"], games=10, openings=0) for _ in range(2)]
    best = tables[0].iloc[0]
    assert best["points"] == 1 and 1500 < best["low"] < best["high"] < 3000
    assert tables[0].equals(tables[1])


def test_players_of_one_name_are_told_apart():
    generations = ttt.train("q-learning", **TINY["q-learning"]).generations[1:]
    assert set(ttt.tournament(generations)["name"]) == {"Q, generation 1", "Q, generation 2"}
    paths = [str(ttt.export(each, f"{n}.json")[0]) for n, each in enumerate(generations)]
    assert set(ttt.tournament([*paths, "U", "U"])["name"]) == {*paths, "U (3)", "U (4)"}


@pytest.mark.programs
def test_agents_in_files_play_a_tournament_on_all_cores(run):
    Path("left.py").write_text("def agent(obs, config):\n    return obs.board.index(0)\n")
    output = run("tournament", "left.py", "medium", "U", "--board", FOUR, "--games", 10)
    assert output.splitlines()[2].split()[:2] == ["1", "medium"] and "agent" in output


@pytest.mark.slow
def test_a_large_run_climbs_a_ladder_and_shows_nothing_unmeasured(run):
    options = "--board", "4x5x4-gravity", "--games", 200, "--generations", 1, "--layers", 8
    assert "ladder" in run("train", "coached", *options, "--out", "run")
    scores = pd.read_csv("run/scores.csv")
    assert scores.notna().any().all() and Path("run/scores.png").exists()
    assert scores["ladder"].tolist() == pytest.approx(
        scores.filter(like="vs ").mean(axis=1).tolist()
    )


def test_sweeps_compare_on_the_ladder():
    table = pd.DataFrame({"games": [1, 1, 2, 2], "seed": [0, 1] * 2, "error": "", "win": 1.0})
    table["ladder"] = [0.1, 0.2, 0.4, 0.5]
    assert ttt.compare(table, 2, 1).loc["ladder", "difference"] == pytest.approx(0.3)


def test_wins_passed_up_and_blocks_missed_are_counted_on_every_board(boards, texts):
    def wins(text, mark):
        return [
            c for c in plain.free(text) if plain.winner(text[:c] + mark + text[c + 1 :]) == mark
        ]

    blocks = [
        (len(wins(text, "XO"[plain.mover(text) == "X"])), len(plain.free(text)))
        for text in texts
        if not wins(text, plain.mover(text))
    ]
    exact = ttt.score("U")
    assert exact.blocks_needed == sum(count > 0 for count, _ in blocks)
    assert exact.blocks_missed == pytest.approx(sum(1 - n / free for n, free in blocks if n))
    careful, careless = (
        ttt.score(ttt.load(n, board="4x5x4-gravity"), games=4) for n in ("medium", "U")
    )
    assert careful.wins_passed_up == careful.blocks_missed == 0 < careful.blocks_needed
    assert 0 < careless.blocks_missed <= careless.blocks_needed


@pytest.mark.slow
def test_a_mistake_that_is_called_proved_is_one_by_the_solver():
    rules = Rules.parse("4x4x4-gravity")
    pairs = tuple(ttt.play_games("U", "U", 25, seed, board=rules) for seed in (0, 1))
    mistakes = [each for each in sampled_mistakes.find_mistakes(pairs, 20) if each.proved]
    boards = np.array([ttt.Board(each.board, rules=rules) for each in mistakes])
    optimal = optimal_moves(position_graph(rules).find(boards), rules)
    assert len({each.kind for each in mistakes}) == 4
    assert not optimal[np.arange(len(boards)), [each.move for each in mistakes]].any()


def test_a_sample_shows_lost_games_and_never_says_unbeatable(monkeypatch):
    monkeypatch.setattr(sampled_mistakes, "GAMES_PER_SEAT", 3)
    found = ttt.weaknesses(ttt.load("U", board=FOUR))
    for game in found.games:
        assert ttt.Board(rules=FOUR).play(*game.moves).winner == "XO".replace(game.seat, "")
    assert found.games and "missed block" in found._repr_html_()
    perfect = ttt.load("minimax")
    varying = ttt.Player(
        "noisy",
        lambda boards: perfect(boards) * np.random.default_rng().uniform(1, 2, boards.shape),
    )
    found = ttt.weaknesses(varying)
    assert not found.games and not found.unbeatable and "cannot prove" in found.verdict()


@pytest.mark.parametrize("board", ["5x5x3", "5x5x3-gravity", "5x5x4", "connect-four"])
def test_no_move_of_a_random_opening_can_be_blamed_for_a_missed_block(board):
    games = ttt.play_games(*[ttt.load("U", board=board)] * 2, 2000)
    boards = games.boards()[:, default_openings(games.rules) - 1]
    assert not np.any(games.rules.wins_and_blocks(boards))
