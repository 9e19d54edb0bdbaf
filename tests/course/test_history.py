from pathlib import Path

import numpy as np
import pytest

import ttt_data as ttt

S, L = ttt.load("S"), ttt.load("L")
MOVES = ttt.to_frame(ttt.play_games("U", "U", 10, seed=0))


@pytest.fixture
def history():
    history = ttt.Course().new_history(np.random.default_rng(0))
    history.add(S, MOVES)
    history.add(L, MOVES)
    return history


def test_it_saves_each_player_with_its_data(history):
    assert history.save() == Path("models/L.joblib")
    assert ttt.score("models/S.json").win == ttt.score(S).win
    assert ttt.read_moves("data/L.csv.gz").equals(MOVES)


def test_going_on_from_a_player_forgets_the_later_ones_and_repeats_its_games(history):
    assert history.continue_from(S).random() == history.continue_from(S).random()
    assert [player.name for player in history.players] == ["U", "S"]
    with pytest.raises(ValueError, match="L is from an earlier run"):
        history.continue_from(L)
