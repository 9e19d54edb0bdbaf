import numpy as np
import plain
import pytest
from scipy.stats import chisquare

import ttt_data as ttt
from ttt_data.policy import sample
from ttt_data.selfplay import games


def test_sampling_follows_the_probabilities():
    chances = np.array([0, 0.5, 0, 0.3, 0.2, 0])
    counts = np.bincount(sample(np.tile(chances, (20_000, 1)), np.random.default_rng(0)))
    assert np.flatnonzero(counts).tolist() == [1, 3, 4]
    assert chisquare(counts[counts > 0], chances[chances > 0] * 20_000).pvalue > 0.001


@pytest.mark.parametrize("is_tiny", [False, True])
def test_both_ways_to_play_give_legal_games_at_the_exact_rates(is_tiny, monkeypatch):
    monkeypatch.setattr(games, "is_tiny", lambda rules: is_tiny)
    played = ttt.play_games("S", "U", 40_000, seed=1)
    for moves, winner in zip(played.moves[:500], played.winners, strict=False):
        end = plain.after(plain.EMPTY, *moves[moves >= 0])
        assert plain.winner(end) == ("draw", "X", "O")[winner]
    exact = ttt.match(ttt.load("S"), ttt.load("U")).as_x
    expected = np.array([exact.loss, exact.draw, exact.win]) * 40_000
    assert chisquare(np.bincount(played.winners + 1), expected).pvalue > 0.001


def test_the_seed_decides_the_games():
    first, again, other = (ttt.play_games("U", "L", 200, seed).moves for seed in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


@pytest.mark.parametrize("n_games", [0, -1, 10**12, 2.5])
def test_a_bad_number_of_games_is_refused(n_games):
    with pytest.raises(ValueError, match="number of games"):
        ttt.play_games("U", "U", n_games)


def test_games_print_as_a_count_of_their_results():
    played = games.Games(np.zeros((1203, 9), np.int8), np.repeat([1, -1, 0], [1200, 2, 1]))
    assert repr(played) == "<Games on 3x3x3: 1,200 won by X, 2 by O, 1 drawn>"
