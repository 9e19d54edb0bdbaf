"""Sampled ratings against exact ones, and the counts that sampled matches keep."""

import tracemalloc

import numpy as np
import pytest
from joblib import parallel_config

import ttt_data as ttt
from ttt_data.judge import intervals
from ttt_data.judge.intervals import Z_95
from ttt_data.players.models import tabulate

MIXED = ["U", "simple", "S", "Q", "M"]  # whose results do not fit the Bradley-Terry model


def as_table(name, **settings):
    """The same player, but quicker."""
    player = ttt.load(name, **settings)
    return ttt.Player(player.name, tabulate(player, player.rules))


def errors_and_margins(players, games, openings, n_seeds):
    """For each seed and player, the distance from the exact rating, and half the interval."""
    exact = ttt.tournament(players, openings=openings).set_index("name")["rating"]
    errors = []
    margins = []
    for seed in range(n_seeds):
        with parallel_config(backend="sequential"):
            table = ttt.tournament(players, games=games, openings=openings, seed=seed)
        table = table.set_index("name").loc[exact.index]
        errors.append(table["rating"] - exact)
        margins.append(table["high"] - table["rating"])
    return np.array(errors), np.array(margins)


def width_over_right_width(errors, margins):
    return margins.mean() / (Z_95 * np.sqrt((errors**2).mean(axis=0)).mean())


@pytest.mark.slow
@pytest.mark.parametrize(("games", "n_seeds"), [(10, 60), (3000, 30)])
def test_the_intervals_cover_the_exact_ratings_at_few_games_and_at_many(games, n_seeds):
    errors, margins = errors_and_margins([as_table(name) for name in MIXED], games, 2, n_seeds)
    is_covered = abs(errors) <= margins
    assert is_covered.mean() > 0.9 and is_covered.mean(axis=0).min() > 0.8
    assert 0.8 < width_over_right_width(errors, margins) < 1.3


@pytest.mark.slow
def test_where_most_games_are_drawn_the_intervals_are_as_narrow_as_the_errors():
    players = [as_table("minimax"), as_table("hard", randomness=0.05), as_table("medium")]
    assert ttt.match(players[0], players[1]).as_o.draw > 0.8
    errors, margins = errors_and_margins(players, games=100, openings=0, n_seeds=60)
    assert (abs(errors) <= margins).mean() > 0.9
    assert 0.8 < width_over_right_width(errors, margins) < 1.3


@pytest.mark.slow
def test_a_few_drawn_games_prove_no_equality():
    table = ttt.tournament(["minimax", "hard"], games=5, openings=0)
    assert table["points"].tolist() == [0.5, 0.5] and (table["high"] > 1520).all()


def test_repeated_openings_narrow_a_match_down_to_its_exact_result():
    players = [ttt.load(name, gamma=np.inf) for name in ("S", "L")]
    low, high = ttt.match(*players, games=5000, openings=2).points_interval
    assert low < ttt.match(*players, openings=2).points < high < low + 0.02


def test_distinct_games_are_counted_across_batches_up_to_a_limit(monkeypatch):
    games = ttt.play_games("S", "S", 3000)
    batches = [(games[start : start + 100],) * 2 for start in range(0, 3000, 100)]
    n_distinct = len({tuple(moves) for moves in games.moves.tolist()})

    monkeypatch.setattr(intervals, "MAX_DISTINCT", n_distinct + 1)
    sample = intervals.Sample.from_batches(batches, openings=0)
    assert sample.distinct_games == 2 * n_distinct and "at least" not in sample.describe_method()

    monkeypatch.setattr(intervals, "MAX_DISTINCT", 50)
    sample = intervals.Sample.from_batches(batches, openings=0)
    assert "at least 100 distinct" in sample.describe_method() and sample.independent_pairs == 3000


@pytest.mark.slow
def test_a_longer_match_takes_no_more_memory(monkeypatch):
    monkeypatch.setattr(intervals, "MAX_DISTINCT", 20_000)

    def peak_bytes(games):
        tracemalloc.start()
        ttt.match("U", "U", games=games)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return peak

    assert peak_bytes(600_000) < 1.5 * peak_bytes(100_000)
