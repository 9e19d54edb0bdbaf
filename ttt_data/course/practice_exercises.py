"""Check the exercises on sound practice: leaks, masks, splits, overfitting, seeds and intervals."""

import warnings
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss
from sklearn.tree import DecisionTreeClassifier

from ttt_data.course.answers import Answer, Solved, WrongAnswer
from ttt_data.datasets.frames import boards_and_moves, to_frame
from ttt_data.datasets.selection import winning_moves
from ttt_data.datasets.training_sets import training_set
from ttt_data.front.loading import play_games
from ttt_data.front.tables import expected_moves
from ttt_data.game.rules import Floats
from ttt_data.game.text import board_texts
from ttt_data.judge.comparisons import compare
from ttt_data.show.board import Board

TARGET_TRUE_LOSS = 1.7


def check_inputs(inputs_of: Answer) -> Solved:
    """Check `inputs_of(data)`, which must give the 18 inputs and no label."""
    data = _random_winning_moves(n_games=20)
    inputs = inputs_of.call("on a dataset", data.copy())

    expected = data.loc[:, "x1":"x18"]
    if np.array_equal(inputs, expected):
        return Solved("the labels had leaked into the inputs. A model could simply read them off.")
    raise WrongAnswer(
        f"for {len(data)} rows, your table has the shape {np.shape(inputs)}. "
        "It must hold all that describes the board, and nothing else."
    )


def check_mask(greedy_index: Answer) -> Solved:
    """Check `greedy_index(probabilities, row)`, which must give the likeliest empty cell."""
    data = _random_winning_moves(n_games=20)
    rows, _, _ = training_set(data)
    boards, _ = boards_and_moves(data)
    rng = np.random.default_rng(0)

    for row, text in zip(rows, board_texts(boards), strict=True):
        probabilities = rng.dirichlet(np.ones(9))
        expected = max(Board(text).legal_moves, key=lambda cell: probabilities[cell])
        given = greedy_index.call_for_number(f'on "{text}"', probabilities.copy(), row)
        if given != expected:
            message = f'on "{text}" you give index {given:g}: not the likeliest empty square.'
            raise WrongAnswer(message, Board(text))
    return Solved("it never names a square that X or O has taken.")


def check_cure(fit_model: Answer) -> Solved:
    """Check `fit_model(X, y)`, whose model must have a low true loss after only 500 games."""
    X, y, _ = training_set(_random_winning_moves(n_games=500))
    true_X, true_y, counts = training_set(winning_moves(expected_moves("U", "U")))
    probabilities = _predictions(fit_model, (X, y), true_X)

    loss = log_loss(true_y, probabilities, sample_weight=counts)
    if loss >= TARGET_TRUE_LOSS:
        raise WrongAnswer(f"the true loss is {loss:.3f}. It must be below {TARGET_TRUE_LOSS}.")
    return Solved(f"the true loss is {loss:.3f}.")


def check_split(accuracy_of: Answer) -> Solved:
    """Check `held_out_accuracy(model, X, y)`, on labels that follow a rule and on random ones."""
    rng = np.random.default_rng(0)
    X = rng.random((1000, 2))
    tree = DecisionTreeClassifier(random_state=0)

    case = "on labels that a tree can learn without a mistake"
    accuracy = accuracy_of.call_for_number(case, tree, X, X[:, 0] > 0.5)
    if not 0.95 <= accuracy <= 1:
        raise WrongAnswer(f"{case}, you get an accuracy of {accuracy:.0%}.")

    case = "on labels that are tosses of a coin"
    accuracy = accuracy_of.call_for_number(case, tree, X, rng.random(len(X)) > 0.5)
    if accuracy > 0.75:
        raise WrongAnswer(f"{case}, you get {accuracy:.0%}. Has the model seen the test rows?")
    return Solved("each row keeps its label, and the test rows are new to the model.")


def check_groups(groups_of: Answer) -> Solved:
    """Check `groups_of(data)`, which must give each board a group of its own."""
    data = _random_winning_moves(n_games=100)
    boards, _ = boards_and_moves(data)
    groups = groups_of.call_for_list("on a dataset", data.copy(), length=len(data))

    groups_per_board = pd.Series(groups).groupby(np.array(board_texts(boards))).nunique()
    if groups_per_board.max() > 1:
        text = str(groups_per_board.idxmax())
        message = f'the rows of "{text}" are in {groups_per_board.max()} different groups.'
        raise WrongAnswer(message, Board(text))
    if len(set(groups)) < len(groups_per_board):
        raise WrongAnswer("different boards share a group. Give each board a group of its own.")
    return Solved("no board can be in both the training folds and the test fold.")


def check_interval(interval: Answer) -> Solved:
    """Check `interval(runs)`, which gives the paired 95% interval of a gain."""
    runs = pd.DataFrame(
        {
            "arm": ["old", "new", "new", "old", "old", "new", "new", "old"],
            "seed": [2, 0, 3, 1, 3, 2, 1, 0],
            "win": [0.61, 0.74, 0.83, 0.66, 0.78, 0.63, 0.70, 0.71],
        }
    )
    low, high = interval.call_for_list("on 4 seeds", runs.copy(), length=2)

    expected = compare(runs, "new", "old", "win").iloc[0]
    yours = f"on 4 seeds, your interval runs from {low:.3f} to {high:.3f}"
    if not np.allclose([low, high], expected[["low", "high"]], atol=0.001):
        middle = "right" if abs((low + high) / 2 - expected["difference"]) < 0.001 else "wrong"
        advice = {
            "wrong": "Take old from new, and keep the wins as shares from 0 to 1.",
            "right": "For its width, pair by seed, and use pandas' std and the factor of 4 seeds.",
        }
        raise WrongAnswer(f"{yours}. Its middle is {middle}. {advice[middle]}")
    return Solved(f"{yours}, as that of ttt.compare does.")


def check_seeds(train: Answer) -> Solved:
    """Check `train(seed)`, whose model must depend on the seed, and on nothing else."""
    boards, _, _ = training_set(_random_winning_moves(n_games=5))
    first, again, other = (_predictions(train, (seed,), boards) for seed in (1, 1, 2))

    if np.allclose(first, other):
        raise WrongAnswer("the seeds 1 and 2 give the very same model.")
    if not np.allclose(first, again):
        raise WrongAnswer("two runs with the seed 1 give different models.")
    return Solved("each seed now has games of its own, so the interval covers that luck too.")


def _predictions(train: Answer, arguments: tuple[Any, ...], inputs: Floats) -> Floats:
    """Call a function that fits a classifier, and return that classifier's probabilities."""
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model = train.call("in training", *arguments)
    if not (hasattr(model, "predict_proba") and len(getattr(model, "classes_", [])) == 9):
        raise WrongAnswer(f"{train.name} must return a classifier that was fitted on the moves.")

    predict_proba = Answer(model.predict_proba)
    return np.asarray(predict_proba.call("on new boards", inputs))


def _random_winning_moves(n_games: int) -> pd.DataFrame:
    """Return the winners' moves of some random games."""
    return winning_moves(to_frame(play_games("U", "U", n_games, seed=0)))
