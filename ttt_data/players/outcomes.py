"""Play a model of outcomes: one that predicts how a position ends for X, from 1 down to -1.

The player tries each legal move, asks the model about the position that follows, and takes the
move that is best for its own side.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ttt_data.game.rules import Boards, Floats, Rules, in_batches, movers, place
from ttt_data.players.models import Function
from ttt_data.policy import softmax

BOARDS_PER_BATCH = 1024  # each has a position to predict for every legal move
CERTAINTY = 0.001  # by how much a finished game's win beats any prediction, and its loss trails
# The classes that a classifier may have. The words are those of a dataset's winner column.
OUTCOME_OF_CLASS = {1: 1, 0: 0, -1: -1, "X": 1, "draw": 0, "O": -1}
ADVICE = "If it predicts how a position ends for X, pass answers='outcome' (--answers outcome)"


def outcome_model(model: Any, encode: Callable[[Boards], Any], rules: Rules) -> Function:
    """Return a model that weighs each move by the outcome that is predicted after it."""
    classes = np.asarray(getattr(model, "classes_", []), dtype=object).ravel().tolist()
    if not set(classes) <= OUTCOME_OF_CLASS.keys():
        raise ValueError(
            f"With answers='outcome', the classes of this {type(model).__name__} must be among 1 "
            f"(X wins), 0 (a draw) and -1 (O wins), and they are {classes}."
        )

    def weigh_batch(boards: Boards) -> Floats:
        legal = rules.legal(boards)
        rows, cells = np.nonzero(legal)
        children = place(boards[rows], cells)
        winners, is_finished = rules.winners_and_finished(children)

        # The rules know how a finished game has ended, so the model is not asked.
        outcomes = winners.astype(np.float64)
        if not is_finished.all():
            outcomes[~is_finished] = _predict(model, encode(children[~is_finished]), classes)
        values = np.zeros(boards.shape)
        values[rows, cells] = outcomes * movers(boards)[rows]  # what is good for X is bad for O

        # A regressor may predict 1 or more, and that must not count as much as a real win.
        largest = np.abs(values).max(axis=1) + CERTAINTY
        values[rows, cells] *= np.where(is_finished, largest[rows], 1)
        return softmax(values, legal)

    weigh = partial(in_batches, weigh_batch, size=BOARDS_PER_BATCH)
    is_scikit_learn = hasattr(model, "get_params")
    return Function(weigh, rules, deterministic=is_scikit_learn or None)  # None finds it out


def _predict(model: Any, inputs: Any, classes: list[Any]) -> Floats:
    """Return the outcome that a model, or a function of one board, expects: (positions,)."""
    if not hasattr(model, "predict"):
        outcomes = [model(board) for board in inputs]
    elif classes and hasattr(model, "predict_proba"):
        outcomes = model.predict_proba(inputs) @ [OUTCOME_OF_CLASS[label] for label in classes]
    elif classes:
        outcomes = [OUTCOME_OF_CLASS[label] for label in model.predict(inputs)]
    else:
        outcomes = model.predict(inputs)

    numbers = np.asarray(outcomes, dtype=np.float64).ravel()
    if len(numbers) != len(inputs) or not np.isfinite(numbers).all():
        raise ValueError("with answers='outcome', it must give one number for each position")
    return numbers
