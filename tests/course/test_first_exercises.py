"""The predictions against measurements, and other answers than those of the solutions."""

import numpy as np
import pytest
from scipy import stats
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, precision_score
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

import ttt_data as ttt

INPUTS = [f"x{number}" for number in range(1, 19)]


def true_shares(text):
    truth = ttt.winning_moves(ttt.expected_moves("U", "U"))
    X, y, counts = ttt.training_set(truth)
    is_match = (X[:, :9] - X[:, 9:] == np.array(ttt.Board(text))).all(axis=1)
    return np.bincount(y[is_match], counts[is_match]) / counts[is_match].sum()


def chance_at_gamma_2():
    player = ttt.as_player(lambda board: [0.3, 0.2] + 7 * [0.5 / 7], gamma=2)
    return 100 * player.probabilities(["..XOOXXXO"])[0, 0]


def precision_of_warnings():
    is_trap, is_warning, boards = [1, 1, 0, 0], [1, 0, 1, 0], [9, 1, 99, 891]
    return 100 * precision_score(is_trap, is_warning, sample_weight=boards)


def seeds_for_a_quarter_of_the_width():
    seeds = np.arange(25, 1000)
    widths = stats.t.ppf(0.975, seeds - 1) / np.sqrt(seeds)
    return seeds[widths <= widths[0] / 4][0]


@pytest.mark.parametrize(
    ("exercise", "measure"),
    [
        ("predict a share", lambda: 100 * true_shares("XX.OO.XO.")[2]),
        ("predict a chance", chance_at_gamma_2),
        ("predict a loss", lambda: log_loss(range(10), softmax(np.zeros((10, 10)), axis=1))),
        ("predict a precision", precision_of_warnings),
        ("predict an accuracy", lambda: 100 * (true_shares("XX.OO....") ** 2).sum()),
        ("predict the seeds", seeds_for_a_quarter_of_the_width),
    ],
)
def test_a_prediction_is_right_if_it_is_what_one_measures(exercise, measure, capsys):
    value = measure()
    assert ttt.Course().check(exercise, value)
    assert not ttt.Course().check(exercise, 0.8 * value)
    assert capsys.readouterr().out.endswith("is too low.\n")


def paired(runs):
    wins = runs.pivot_table(index="seed", columns="arm", values="win")
    return stats.ttest_rel(wins["new"], wins["old"]).confidence_interval()


def unpaired(runs):
    new, old = (runs.loc[runs["arm"] == arm, "win"] for arm in ("new", "old"))
    return stats.ttest_ind(new, old).confidence_interval()


def forgets_the_mean(W, X, y, rate):
    return W - rate * X.T @ (softmax(X @ W, axis=1) - np.eye(9)[y])


def keeps_the_slope_of_relu(parameters, X, y):
    W1, b1, W2, b2 = parameters
    hidden = np.tanh(X @ W1 + b1)
    errors = (softmax(hidden @ W2 + b2, axis=1) - np.eye(9)[y]) / len(y)
    return X.T @ (errors @ W2.T * (hidden > 0))


def cured_by(**change):
    model = MLPClassifier((128,), learning_rate_init=0.01, max_iter=80, random_state=0)
    return model.set_params(**change).fit


def never_seeded(seed):
    moves = ttt.to_frame(ttt.play_games("U", "U", 50, seed=np.random.default_rng()))
    return LogisticRegression().fit(*ttt.training_set(moves))


@pytest.mark.parametrize(
    ("exercise", "answer"),
    [
        ("inputs", lambda data: data[INPUTS].to_numpy()),
        ("mask", lambda probabilities, row: (probabilities * (1 - row[:9] - row[9:])).argmax()),
        ("cure", lambda X, y: LogisticRegression().fit(X, y)),
        ("cure", cured_by(max_iter=9)),
        ("cure", cured_by(alpha=1)),
        ("cure", cured_by(early_stopping=True)),
        ("groups", lambda data: data[INPUTS] @ 2 ** np.arange(18)),
        ("interval", paired),
    ],
)
def test_another_right_answer_is_accepted(exercise, answer):
    assert ttt.Course().check(exercise, answer)


@pytest.mark.parametrize(
    ("exercise", "answer", "message"),
    [
        ("predict a share", "67%", "as one number"),
        ("predict a share", 2 / 3, "Give a percentage"),
        ("predict a share", np.nan, "as one number"),
        ("inputs", lambda data: data.loc[:, "x1":"y1"], ", 19)"),
        ("mask", lambda probabilities, row: (row[:9] + row[9:]).argmin(), "not the likeliest"),
        ("step", forgets_the_mean, "against the gradient, times the rate"),
        ("backpropagation", keeps_the_slope_of_relu, "a finite difference gives"),
        ("cure", lambda X, y: DecisionTreeClassifier().fit(X, y), "must be below 1.7"),
        ("cure", lambda X, y: MLPClassifier(), "a classifier that was fitted"),
        ("cure", lambda X, y: LogisticRegression().fit(X[:, :9], y), "expecting 9 features"),
        ("split", lambda model, X, y: model.fit(X, y).score(X, y), "seen the test rows?"),
        ("groups", lambda data: data["game"], "different groups"),
        ("groups", lambda data: data["ply"], "different boards share a group"),
        ("interval", unpaired, "For its width, pair by seed"),
        ("interval", lambda runs: 100 * np.array(paired(runs)), "as shares from 0 to 1"),
        ("seeds", never_seeded, "give different models"),
    ],
)
def test_a_wrong_answer_is_told_what_is_wrong(exercise, answer, message, capsys):
    assert not ttt.Course().check(exercise, answer)
    assert message in capsys.readouterr().out
