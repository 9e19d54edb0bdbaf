"""`fit` gives what scikit-learn gives on the plain rows, however it gets there."""

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import GradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

import ttt_data as ttt
from ttt_data.datasets.training_sets import merge_equal_rows
from ttt_data.players.folding import fold, unfold

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
TREE = DecisionTreeClassifier(random_state=0)


def winners_moves(n_games, board="3x3x3"):
    return ttt.winning_moves(ttt.to_frame(ttt.play_games("U", "U", n_games, board=board)))


@pytest.fixture(scope="module")
def frame():
    return winners_moves(1500)


@pytest.mark.parametrize(
    "classifier",
    [
        TREE,
        LogisticRegression(C=0.01),
        MLPClassifier((4,), solver="lbfgs", alpha=30, max_iter=5, random_state=0),
        GradientBoostingClassifier(n_estimators=2, random_state=0),
        make_pipeline(StandardScaler(), LogisticRegression(C=0.001)),
        make_pipeline(OneHotEncoder(), "passthrough", LogisticRegression(C=0.01)),
    ],
)
def test_folding_leaves_the_loss_the_same(classifier, frame):
    X, y, _ = ttt.training_set(frame)
    ours = ttt.fit(classifier, X, y).predict_proba(X)
    theirs = clone(classifier).fit(X, y).predict_proba(X)
    assert log_loss(y, ours) == pytest.approx(log_loss(y, theirs), abs=1e-3)


@pytest.mark.parametrize(
    "classifier",
    [
        RandomForestClassifier(3, random_state=0),
        MLPClassifier((4,), early_stopping=True, max_iter=2, random_state=0),
        DecisionTreeClassifier(min_samples_leaf=20, random_state=0),
        LogisticRegression(class_weight="balanced"),
        GridSearchCV(TREE, {"max_depth": [2, 6]}),
        KNeighborsClassifier(),
    ],
)
def test_whatever_counts_splits_or_resamples_rows_gets_them_as_they_are(classifier, frame):
    X, y, weights = ttt.training_set(frame)
    ours = ttt.fit(classifier, X, y, weights)
    theirs = clone(classifier).fit(X, y)
    assert np.allclose(ours.predict_proba(X[:300]), theirs.predict_proba(X[:300]), atol=1e-3)


def test_the_folded_rows_of_an_mlp_keep_every_rows_share(frame):
    X, y, weights = ttt.training_set(frame)
    rows, folded = fold(MLPClassifier(), X, y, weights)
    _, group, counts = np.unique(np.c_[X, y], axis=0, return_inverse=True, return_counts=True)
    assert np.allclose(np.bincount(group[rows], folded) / len(rows), counts / len(X))
    assert len(counts) < len(rows) < len(X) and folded.max() < 5


def test_counts_reach_a_classifier_that_a_search_puts_in_and_that_takes_no_weights(frame):
    search = GridSearchCV(Pipeline([("step", TREE)]), {"step": [LinearDiscriminantAnalysis()]})
    X, y, _ = ttt.training_set(frame)
    counted = ttt.fit(search, *ttt.training_set(merge_equal_rows(frame)))
    expected = LinearDiscriminantAnalysis().fit(X, y)
    assert np.allclose(counted.predict_proba(X), expected.predict_proba(X), atol=1e-4)


def test_a_search_on_counted_rows_scores_as_on_plain_ones(frame):
    search = GridSearchCV(TREE, {})
    counted = ttt.training_set(merge_equal_rows(frame))
    plain = ttt.fit(search, *ttt.training_set(frame))
    assert ttt.fit(search, *counted).best_score_ == pytest.approx(plain.best_score_, abs=0.02)
    with pytest.raises(ValueError, match="list their rows"):
        ttt.fit(GridSearchCV(TREE, {}, cv=list(KFold().split(counted[0]))), *counted)


def test_unfolding_keeps_the_shares_within_its_limit():
    assert np.bincount(unfold(np.array([2.0, 0, 3]), 100)).tolist() == [2, 0, 3]
    assert np.bincount(unfold(np.array([1e9, 3e9]), 100)).tolist() == [25, 75]
    assert np.bincount(unfold(np.array([0.1, 0.3]), 100)).tolist() == [1, 3]


@pytest.mark.parametrize(
    ("classifier", "encoding"),
    [
        (TREE, "x-o"),
        (TREE, "mover-opponent"),
        (TREE, "signed"),
        (TREE, "lines"),
        (KNeighborsClassifier(1), "x-o"),
        (make_pipeline(ttt.BoardEncoder("lines"), TREE), "x-o"),
        (GridSearchCV(TREE, {}, cv=ttt.PositionKFold(2)), "x-o"),
    ],
)
def test_every_move_gets_an_output_and_no_board_learns_a_wrong_one(classifier, encoding):
    X, y, _ = ttt.training_set(winners_moves(1), encoding=encoding)
    model = ttt.fit(classifier, X, y)
    assert model.classes_.tolist() == list(range(9))
    assert model.predict(X).tolist() == y.tolist()


def test_labels_that_are_no_cells_get_no_more_classes(frame):
    X, y, _ = ttt.training_set(frame)
    assert ttt.fit(TREE, X, y > 4).classes_.tolist() == [False, True]
    assert ttt.fit(TREE, X, y % 2).classes_.tolist() == [0, 1]
    assert ttt.fit(TREE, X[y < 8], y[y < 8] + 1).classes_.tolist() == list(range(1, 9))
    X, y, _ = ttt.training_set(winners_moves(20, "connect-four"))
    assert ttt.fit(TREE, X, y % 7).classes_.tolist() == list(range(7))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("encoding", ["mover-opponent", "signed", "lines"])
@pytest.mark.parametrize("classifier", [TREE, MLPClassifier((8,), max_iter=3, random_state=0)])
def test_a_model_remembers_the_encoding_of_its_training_set(classifier, encoding, frame):
    X, y, _ = ttt.training_set(frame, encoding=encoding)
    told = ttt.as_player(ttt.fit(classifier, X.to_numpy(), y), inputs=encoding)
    model = ttt.fit(classifier, X, y)
    ttt.export(model, "mine.joblib")
    for player in (model, "mine.joblib", "mine.json"):
        assert ttt.match(player, "U").win == pytest.approx(ttt.match(told, "U").win, abs=1e-4)


def test_scikit_learns_own_fit_remembers_it_too_and_unnamed_inputs_must_be_explained(frame):
    X, y, _ = ttt.training_set(frame, encoding="mover-opponent")
    unnamed = ttt.fit(TREE, X.to_numpy(), y)
    with pytest.raises(ValueError, match="inputs='mover-opponent'"):
        ttt.score(unnamed)
    told = ttt.load(unnamed, inputs="mover-opponent")
    assert ttt.score(clone(TREE).fit(X, y)).win == pytest.approx(ttt.score(told).win, abs=0.005)
