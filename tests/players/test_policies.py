import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ttt_data as ttt

NAMES = ["U", "S", "L", "M", "P", "Q", "DQN", "DDQN", "simple", "minimax", "alphabeta", "easy"]


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("gamma", [None, 0, 1e-9, 1000, math.inf])
def test_every_player_keeps_the_contract(name, gamma, boards):
    player = ttt.load(name, gamma=gamma)
    boards = boards[::7]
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


def test_threads_can_share_a_player(texts):
    player = ttt.load("L")
    with ThreadPoolExecutor(8) as pool:
        moves = list(pool.map(lambda board: player.move(board, seed=0), texts[::10]))
    assert moves == [player.move(board, seed=0) for board in texts[::10]]
