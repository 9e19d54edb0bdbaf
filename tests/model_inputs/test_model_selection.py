"""PositionKFold and scorer, in scikit-learn's own tools."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score, learning_curve
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

import ttt_data as ttt
from ttt_data.datasets.frames import boards_and_moves
from ttt_data.game.text import board_texts

pytestmark = pytest.mark.filterwarnings("error")
TREE = DecisionTreeClassifier(random_state=0)


def winners_moves(n_games, board="3x3x3"):
    return ttt.winning_moves(ttt.to_frame(ttt.play_games("U", "U", n_games, board=board)))


def raw_rows(frame):
    return frame.loc[:, "x1":"x18"], boards_and_moves(frame)[1]


def plain_position(inputs):
    """The smallest of a board's eight orientations, found the slow way."""
    grid = (inputs[:9] - inputs[9:]).reshape(3, 3)
    turned = [np.rot90(each, turns) for each in (grid, grid.T) for turns in range(4)]
    return min(tuple(each.ravel()) for each in turned)


@pytest.fixture(scope="module")
def frame():
    return winners_moves(10_000)


def test_no_position_is_on_both_sides_and_every_row_is_tested_once():
    X, _ = raw_rows(winners_moves(200))
    positions = [plain_position(row) for row in X.to_numpy().astype(int)]
    tested = []
    for train, test in ttt.PositionKFold(4).split(X):
        assert not {positions[row] for row in train} & {positions[row] for row in test}
        assert len(train) + len(test) == len(X)
        tested += test.tolist()
    assert sorted(tested) == list(range(len(X)))


def test_every_form_of_the_boards_is_split_by_position():
    frame = winners_moves(100)
    X, _ = raw_rows(frame)

    def folds(rows):
        return [sorted(test) for _, test in ttt.PositionKFold(3).split(rows)]

    texts = board_texts(boards_and_moves(frame)[0])
    assert folds(texts) == folds(X) == folds(X[X.columns[::-1]])
    for encoding in ("signed", "mover-opponent", "lines"):
        for fold in folds(ttt.BoardEncoder(encoding).transform(X)):
            tested = {plain_position(row) for row in X.to_numpy()[fold].astype(int)}
            rest = np.delete(X.to_numpy(), fold, axis=0).astype(int)
            assert not tested & {plain_position(row) for row in rest}
    with pytest.raises(ValueError, match="x1 to x18 alone"):
        folds(frame.loc[:, "x1":"y9"])


def test_an_ordinary_split_scores_the_training_set_as_it_does_the_datasets_own_rows(frame):
    X, y, _ = ttt.training_set(frame)
    accuracy = cross_val_score(TREE, X, y, cv=5).mean()
    assert accuracy == cross_val_score(TREE, *raw_rows(frame), cv=5).mean()
    assert 0.2575 < accuracy < 0.3456  # between guessing and the best possible


@pytest.mark.filterwarnings("ignore:The number of unique classes", "ignore:.*any legal move")
@pytest.mark.parametrize("encoding", ["x-o", "lines"])
def test_the_folds_are_a_partition_even_if_some_moves_never_occur(encoding):
    X, y, _ = ttt.training_set(winners_moves(2))
    assert len(set(y)) < 9
    model = make_pipeline(ttt.BoardEncoder(encoding), TREE)
    assert cross_val_predict(model, X, y, cv=ttt.PositionKFold(3)).shape == y.shape


def test_the_scorer_agrees_with_score_by_default(frame):
    X, y, _ = ttt.training_set(frame)
    tree = ttt.fit(TREE, X, y)
    assert ttt.scorer()(tree, X, y) == ttt.score(tree).win < ttt.scorer(gamma=np.inf)(tree, X, y)


def test_one_search_takes_accuracy_strength_and_weights():
    X, y, weights = ttt.training_set(winners_moves(300))
    scoring = {"accuracy": "accuracy", "win": ttt.scorer()}
    search = GridSearchCV(TREE, {}, scoring=scoring, refit="win", cv=ttt.PositionKFold(2))
    assert 0.4 < search.fit(X, y, sample_weight=weights).best_score_ < 1


@pytest.mark.slow
def test_a_forests_learning_curve_rises(frame):
    X, y, weights = ttt.training_set(frame)
    _, _, scores = learning_curve(
        RandomForestClassifier(10, random_state=0),
        X,
        y,
        train_sizes=[0.05, 0.3, 1.0],
        cv=ttt.PositionKFold(2),
        scoring=ttt.scorer("optimal_share"),
        params={"sample_weight": weights},
    )
    assert (np.diff(scores.mean(axis=1)) > 0).all()


def test_the_scorer_is_the_judges_figure_and_negates_losses(frame):
    X, y, weights = ttt.training_set(frame)
    tree = ttt.fit(TREE, X, y, weights)
    row = ttt.score(ttt.load(tree, gamma=2)).row()
    for measure in set(row) - {"player", "exact"}:
        sign = -1 if "loss" in measure else 1
        assert ttt.scorer(measure, gamma=2)(tree, X, y) == sign * row[measure]
    with pytest.raises(ValueError, match="optimal_share"):
        ttt.scorer("accuracy")


@pytest.mark.programs
def test_a_search_over_a_pipeline_ranks_by_strength_on_all_cores(frame):
    X, y, weights = ttt.training_set(frame)
    search = GridSearchCV(
        make_pipeline(ttt.BoardEncoder("mover-opponent"), TREE),
        {"decisiontreeclassifier__max_depth": [1, 3, None]},
        scoring=ttt.scorer(),
        cv=ttt.PositionKFold(2),
        n_jobs=-1,
    )
    search = ttt.fit(search, X, y, weights)
    depths = search.cv_results_["param_decisiontreeclassifier__max_depth"]
    for depth, found in zip(depths, search.cv_results_["mean_test_score"], strict=True):
        model = clone(search.estimator).set_params(decisiontreeclassifier__max_depth=depth)
        fits = [ttt.fit(model, X[rows], y[rows], weights[rows]) for rows, _ in search.cv.split(X)]
        wins = [ttt.score(fit).win for fit in fits]
        assert found == pytest.approx(np.mean(wins))
    assert ttt.score(search).win == ttt.score(search.best_estimator_).win
