"""A model that predicts how a position ends is a player."""

from pathlib import Path

import joblib
import numpy as np
import plain
import pytest
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import Ridge, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import ttt_data as ttt
from ttt_data.game.encoding import one_hot


def value_for_x(text):
    return np.sign(plain.value(text)) * (1 if plain.mover(text) == "X" else -1)


@pytest.fixture(scope="module")
def data(boards, texts):
    return one_hot(boards), np.array([value_for_x(text) for text in texts])


def test_a_tree_on_the_minimax_values_is_optimal_and_takes_every_win(data):
    X, y = data
    words = np.array(["O", "draw", "X"])[y + 1]
    behind_encoder = make_pipeline(ttt.BoardEncoder("mover-opponent"), DecisionTreeClassifier())
    for model in (
        DecisionTreeRegressor().fit(X, y),
        DecisionTreeRegressor().fit(X, 5 * y),
        DecisionTreeClassifier().fit(X, words),
        behind_encoder.fit(X, y),
        value_for_x,
    ):
        result = ttt.score(ttt.as_player(model, answers="outcome"))
        assert (result.exact, result.optimal_share, result.wins_passed_up) == (True, 1, 0)


def test_it_takes_the_move_that_a_plain_search_of_one_move_does(data, texts):
    model = Ridge().fit(*data)
    player = ttt.as_player(model, answers="outcome")
    for text in [text for text in texts if text.count(".") > 5]:
        sign = 1 if plain.mover(text) == "X" else -1
        after = ttt.BoardEncoder().transform([plain.after(text, n) for n in plain.free(text)])
        values = dict(zip(plain.free(text), sign * model.predict(after), strict=True))
        assert values[player.move(text, seed=0)] == pytest.approx(max(values.values()), abs=1e-5)


def test_the_rules_say_how_a_finished_game_has_ended():
    knows_nothing = DummyRegressor().fit(np.zeros((1, 18)), [0])
    misere = ttt.as_player(knows_nothing, answers="outcome", board="3x3x3-misere")
    assert misere.probabilities("XX.OO....")[0, 2] == 0
    four = DummyRegressor().fit(np.zeros((1, 84)), [0])
    assert ttt.as_player(four, answers="outcome", board="connect-four").move("121212") == 14


@pytest.mark.parametrize("model", [Ridge(), RidgeClassifier(), DecisionTreeRegressor()])
def test_a_refusal_names_the_option(model, data):
    with pytest.raises(ValueError, match=r"pass answers='outcome' \(--answers outcome\)"):
        ttt.score(model.fit(*data))


def test_a_classifier_of_moves_is_no_model_of_outcomes():
    with pytest.raises(ValueError, match="must be among 1"):
        ttt.as_player(ttt.load("L").estimator, answers="outcome")


@pytest.mark.parametrize("board", ["3x3x3", "connect-four"])
def test_it_is_exported_and_loads_as_it_was(board):
    games = ttt.play_games("U", "U", 50, board=board)
    moves = ttt.to_frame(games)
    model = Ridge().fit(ttt.training_set(moves)[0], games.winners[moves["game"]])
    player = ttt.as_player(model, answers="outcome", board=board)
    for file in ttt.export(player, "mine.joblib"):
        assert np.allclose(ttt.load(file)(games.positions()), player(games.positions()))


@pytest.mark.programs
def test_it_is_submitted_and_graded(data, run):
    Path("class").mkdir()
    joblib.dump(DecisionTreeRegressor().fit(*data), "class/loose.joblib")
    run("submit", "class/loose.joblib", "--answers", "outcome", "--out", "class/packed.zip")
    loose, packed = ttt.grade("class").to_dict("records")
    assert packed["optimal_share"] == 1 and packed["review"] == ""
    assert '--plays "loose=loose.joblib --answers outcome"' in loose["error"]
    settled = ttt.grade("class", plays={"loose": "loose.joblib --answers outcome"})
    assert list(settled["optimal_share"]) == [1, 1]
