import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import plain
import pytest
from scipy.stats import chisquare

import ttt_data as ttt
from ttt_data.policy import sample
from ttt_data.selfplay import games

NAMES = ["U", "S", "L", "M", "P", "Q", "DQN", "DDQN", "simple", "minimax", "alphabeta", "easy"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("gamma", [None, 0, 1e-9, 1000, math.inf])
def test_every_player_keeps_the_contract(name, gamma, boards):
    player, boards = ttt.load(name, gamma=gamma), boards[::7]
    chances = player(boards)
    assert chances.dtype == np.float64
    assert (chances[boards != 0] == 0).all()
    assert np.allclose(chances.sum(axis=1), 1, rtol=0, atol=1e-12)
    assert np.allclose(player(boards[::-1])[::-1], chances, rtol=0, atol=1e-9)


def test_gamma_is_a_power_and_randomness_a_mix(boards):
    cubed = ttt.load("L", gamma=1)(boards) ** 3
    expected = cubed / cubed.sum(axis=1, keepdims=True)
    assert np.allclose(ttt.load("L")(boards), expected)
    assert (ttt.load("L", gamma=0)(boards) == ttt.load("U")(boards)).all()
    mixed = 0.9 * expected + 0.1 * ttt.load("U")(boards)
    assert np.allclose(ttt.load("L", randomness=0.1)(boards), mixed)


@pytest.mark.parametrize("options", [{"gamma": -1}, {"gamma": math.nan}, {"randomness": 1.5}])
def test_bad_gamma_or_randomness_is_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        ttt.load("L", **options)


def test_simple_takes_the_first_square_half_the_time():
    chances = ttt.load("simple").probabilities(["XO.XO.OX."])[0]
    assert chances[[2, 5, 8]] == pytest.approx([4 / 6, 1 / 6, 1 / 6])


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


def test_threads_can_share_a_player(texts):
    player = ttt.load("L")
    with ThreadPoolExecutor(8) as pool:
        moves = list(pool.map(lambda board: player.move(board, seed=0), texts[::10]))
    assert moves == [player.move(board, seed=0) for board in texts[::10]]
