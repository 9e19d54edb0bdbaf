"""A fitted estimator is a player, and a network is an estimator, on any board."""

import json
from pathlib import Path

import joblib
import numpy as np
import pytest
from common import FORMATS
from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.validation import check_is_fitted

import ttt_data as ttt
from ttt_data.datasets.frames import boards_and_moves
from ttt_data.game.encoding import one_hot
from ttt_data.game.rules import CONNECT_FOUR

pytestmark = pytest.mark.filterwarnings("error", "ignore::sklearn.exceptions.ConvergenceWarning")
FOUR = "connect-four"
BOARDS, CELLS = boards_and_moves(ttt.to_frame(ttt.play_games("medium", "U", 30, board=FOUR)))
INPUTS = one_hot(BOARDS)
COLUMNS = CELLS % 7


def tree():
    return DecisionTreeClassifier(max_depth=6, random_state=0)


def mlp():
    return MLPClassifier((8,), max_iter=5, random_state=0)


def encoder():
    return ttt.BoardEncoder("lines", FOUR)


def test_an_estimator_is_taken_wherever_a_player_is(moves):
    fitted = ttt.fit(tree(), *ttt.training_set(moves))
    player = ttt.as_player(fitted)
    assert ttt.score(fitted) == ttt.score(player)
    assert ttt.match("L", fitted) == ttt.match("L", player)
    assert ttt.weaknesses(fitted).games == ttt.weaknesses(player).games
    assert ttt.score_table([fitted])["win"][0] == ttt.score(player).win
    names = ttt.tournament([fitted, fitted, "U"])["name"]
    assert set(names) == {"DecisionTreeClassifier (1)", "DecisionTreeClassifier (2)", "U"}
    assert ttt.train("q-learning", games=5, generations=1, opponent=fitted).players
    ttt.export(fitted, "mine.joblib")
    assert ttt.score("mine.joblib") == ttt.score(player)
    with pytest.raises(ValueError, match="not a fitted model"):
        ttt.score(tree())


@pytest.mark.parametrize("encoding", ["x-o", "mover-opponent", "signed", "lines"])
def test_the_encoders_column_names_say_how_to_read_a_model(encoding, moves, boards):
    X, y, _ = ttt.training_set(moves)
    named = ttt.BoardEncoder(encoding).set_output(transform="pandas")
    bare = tree().fit(named.fit_transform(X), y)
    whole = make_pipeline(named, tree()).fit(X, y)
    assert np.array_equal(ttt.load(bare)(boards), ttt.load(whole)(boards))


@pytest.mark.parametrize("name", ["L", "P", "DQN", "P-connect-four"])
def test_every_network_gives_a_fitted_estimator_that_plays_as_it_does(name):
    player = ttt.load(name, gamma=1)
    check_is_fitted(player.estimator)
    boards = ttt.play_games("U", "U", 5, board=player.rules).positions()
    assert ttt.load(player.estimator, gamma=1)(boards) == pytest.approx(player(boards), abs=1e-4)
    ttt.export(player, "a.joblib")
    again = ttt.load("a.joblib")
    assert np.array_equal(again(boards), player(boards)) and again.has_values == player.has_values


def test_which_players_have_an_estimator():
    assert type(ttt.load("L").estimator) is MLPClassifier
    assert [ttt.load(name).estimator for name in ("U", "Q", "L@10")] == [None] * 3


@pytest.mark.parametrize("make", [tree, mlp, LogisticRegression])
@pytest.mark.parametrize("first", [0, 1])
def test_classes_that_are_columns_are_played_as_columns(make, first):
    fitted = make().fit(INPUTS, COLUMNS + first)
    early = np.count_nonzero(BOARDS, axis=1) < 6  # no column is full yet
    chances = ttt.load(fitted, board=FOUR, gamma=1)(BOARDS[early])
    expected = fitted.predict_proba(INPUTS[early])
    assert CONNECT_FOUR.per_choice(chances) == pytest.approx(expected, abs=1e-5)


def test_a_predicted_column_is_played_as_a_column():
    class Centre(BaseEstimator):
        def fit(self, X, y):
            self.is_fitted_ = True
            return self

        def predict(self, X):
            return np.full(len(X), 3)

    assert ttt.load(Centre().fit(INPUTS, COLUMNS), board=FOUR).move("4") == 31


def test_unclear_columns_are_refused():
    middle = DummyClassifier().fit(INPUTS[:3], [2, 3, 3])
    with pytest.raises(ValueError, match="from 0 or from 1"):
        ttt.load(middle, board=FOUR)
    assert ttt.load(middle, board=FOUR, count_from=1, gamma=np.inf).move("1") == 37
    with pytest.raises(ValueError, match="from 0 to 7"):
        ttt.load(DummyClassifier().fit(INPUTS[:2], [0, 7]), board=FOUR)


@pytest.mark.parametrize("make", [tree, mlp])
def test_a_model_with_no_legal_move_gets_a_warning(make):
    fitted = make().fit(INPUTS[:3], [0, 8, 9])  # cells high in the air
    with pytest.warns(UserWarning, match="no chance to any legal move"):
        ttt.load(fitted, board=FOUR)


def own_inputs(boards):
    return boards.reshape(-1, 6, 7).sum(axis=1)


@pytest.mark.parametrize(
    ("model", "X", "y", "options", "has_json"),
    [
        (tree(), INPUTS, CELLS, {"board": FOUR}, False),
        (tree(), BOARDS, COLUMNS + 1, {"board": FOUR, "inputs": "signed"}, False),
        (tree(), own_inputs(BOARDS), COLUMNS, {"board": FOUR, "inputs": own_inputs}, False),
        (make_pipeline(encoder(), StandardScaler(), mlp()), INPUTS, COLUMNS, {}, False),
        (make_pipeline(encoder(), mlp()), INPUTS, COLUMNS, {}, True),
        (mlp(), INPUTS, COLUMNS, {"board": FOUR}, True),
    ],
)
def test_any_estimator_is_saved_loaded_and_searched_behind(model, X, y, options, has_json):
    player = ttt.as_player(model.fit(X, y), "mine", gamma=2, **options)
    assert len(ttt.export(player, "a.joblib")) == 1 + has_json
    assert np.array_equal(joblib.load("a.joblib").predict(X), model.predict(X))
    if not has_json:
        for suffix in ("json", "mjs", "html", "py"):
            with pytest.raises(ValueError, match=r"Export it as \.joblib"):
                ttt.export(player, f"b.{suffix}")
    for _ in range(2):  # with its .json if it has one, and then alone
        again = ttt.load("a.joblib")
        assert (again.name, again.gamma, again.rules) == ("mine", 2, CONNECT_FOUR)
        assert np.array_equal(again(BOARDS), player(BOARDS))
        Path("a.json").unlink(missing_ok=True)
    assert ttt.load("a.joblib@30").move("121212") == 14  # the search finds the win


def test_an_earlier_json_is_not_taken_for_the_new_models():
    ttt.export("L", "a.joblib")
    with pytest.warns(UserWarning, match="a-2.json"):
        ttt.export(make_pipeline(encoder(), tree()).fit(INPUTS, COLUMNS), "a.joblib")
    assert ttt.load("a.joblib").rules == CONNECT_FOUR and ttt.load("a-2.json").name == "L"


@pytest.mark.programs
def test_a_pipeline_is_rated_and_graded(monkeypatch):
    monkeypatch.setattr("ttt_data.grading.swiss_tournament.ROUNDS", 1)
    monkeypatch.setattr("ttt_data.grading.swiss_tournament.GAMES", 2)
    model = make_pipeline(encoder(), tree()).fit(INPUTS, COLUMNS)
    assert ttt.tournament([model, "U"], games=50)["name"][0] == "Pipeline"
    ttt.export(model, "class/kim.joblib")
    row = ttt.grade("class", board=FOUR).iloc[0]
    assert (row["error"], row["failures"], row["games"]) == ("", 0, 4)


@pytest.mark.filterwarnings("ignore:.*scikit-learn")
def test_a_saved_estimator_with_its_own_settings_still_opens():
    expected = json.loads((FORMATS / "4" / "expected.json").read_text())
    player = ttt.load(FORMATS / "4" / "columns.joblib")
    assert (player.name, player.gamma, player.rules) == ("columns", 2, CONNECT_FOUR)
    assert player.probabilities(list(expected)) == pytest.approx(
        np.array(list(expected.values())), abs=1e-5
    )
