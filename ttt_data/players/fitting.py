"""Fit any scikit-learn classifier: quickly, quietly, and so that Ctrl-C stops it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

from ttt_data.game.rules import Floats, Integers
from ttt_data.model_inputs.feature_rows import are_standard_inputs, holds_texts, moves_never_made
from ttt_data.players.folding import can_fold, fold, unfold
from ttt_data.players.source import NEEDS_INPUTS_ATTRIBUTE

MAX_UNFOLDED_ROWS = 1_000_000  # past this, a weight is not turned into as many rows


def fit(classifier: Any, inputs: Any, cells: Any, weights: Any = None) -> Any:
    """Fit a copy of a scikit-learn classifier to predict the move from the board.

    This is ``clone(classifier).fit(inputs, cells)``, with four conveniences:

    - It is often much quicker. Equal rows are fitted once, with a weight, wherever that leaves the
      loss the same: for an MLP, logistic regression, a decision tree or gradient boosting.
    - The model gets an output for every move, even for one that never occurs in the data.
    - It takes weights for any classifier, pipeline or parameter search.
    - Warnings about convergence are hidden, and Ctrl-C stops the program instead of leaving an MLP
      half trained.

    Parameters
    ----------
    classifier : scikit-learn classifier
        The classifier, pipeline or parameter search to copy. It is not changed.
    inputs : array-like of shape (n_rows, n_inputs)
        The encoded boards.
    cells : array-like of shape (n_rows,)
        The move that was made on each board, as a cell counted from 0.
    weights : array-like of shape (n_rows,), default=None
        How many times each row counts. By default, once.

    Returns
    -------
    scikit-learn classifier
        The fitted copy.

    Raises
    ------
    ValueError
        If `classifier` is not a classifier, or the arrays do not have these shapes.

    See Also
    --------
    training_set : Make `inputs`, `cells` and `weights` from a DataFrame of moves.
    as_player : Turn the fitted classifier into a player.

    Examples
    --------
    A decision tree learns from the winners of random games to begin in the centre, cell 4.

    >>> import ttt_data as ttt
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> games = ttt.play_games("U", "U", n_games=20_000, seed=0)
    >>> moves = ttt.winning_moves(ttt.to_frame(games))
    >>> inputs, cells, _ = ttt.training_set(moves)
    >>> tree = ttt.fit(DecisionTreeClassifier(random_state=0), inputs, cells)
    >>> empty_board = [0] * 18
    >>> tree.predict([empty_board])
    array([4])
    """
    if not can_be_fitted(classifier):
        raise ValueError(f"{classifier!r:.80} is not a scikit-learn classifier.")
    inputs = _as_table(inputs)
    cells = np.asarray(cells)
    weights = np.ones(cells.shape) if weights is None else np.asarray(weights)
    if not (inputs.shape[:1] == cells.shape == weights.shape and cells.ndim == 1):
        raise ValueError("Give the inputs, cells and weights that training_set makes.")
    weights = weights.astype(np.float64)
    if not (np.isfinite(weights).all() and (weights >= 0).all() and weights.any()):
        raise ValueError("The weights must be numbers from 0 up, and not all 0.")

    model = clone(classifier)
    missing_moves = moves_never_made(inputs, cells)
    # One thread is as fast on networks this small, and gives the same sums on any number of cores.
    # With metadata routing on, a classifier inside another would have to ask for the weights.
    with interruptible_fit(), threadpool_limits(1), config_context(enable_metadata_routing=False):
        _fit_in_place(model, inputs, cells, weights, missing_moves)

    # These numbers would be mistaken for the standard inputs, and no column names say otherwise.
    has_names = hasattr(model, "feature_names_in_")
    if not (has_names or holds_texts(inputs) or are_standard_inputs(inputs)):
        setattr(model, NEEDS_INPUTS_ATTRIBUTE, True)
    return model


def can_be_fitted(classifier: Any) -> bool:
    """Return whether this is a classifier, and not for example a regressor or a class."""
    if isinstance(classifier, type) or not hasattr(classifier, "fit"):
        return False
    # Some, like StackingClassifier, show their predict_proba only once they are fitted.
    return hasattr(classifier, "predict_proba") or bool(is_classifier(classifier))


def _as_table(inputs: Any) -> Any:
    """Return a DataFrame as it is, since its column names matter, and all else as an array."""
    if isinstance(inputs, pd.DataFrame):
        return inputs
    return inputs.toarray() if issparse(inputs) else np.asarray(inputs)


def _fit_in_place(
    model: Any, inputs: Any, cells: Integers, weights: Floats, missing_moves: Integers
) -> None:
    """Fit a pipeline step by step, a search on the real rows alone, or a plain classifier."""
    if type(model) is Pipeline:
        if len(model) > 1:
            transformers = model[:-1]
            inputs = _as_table(transformers.fit_transform(inputs, cells))
            model.steps[:-1] = transformers.steps
        _fit_in_place(model[-1], inputs, cells, weights, missing_moves)
        return

    inputs, cells, sample_weight = _rows_for(model, inputs, cells, weights)
    is_search = hasattr(model, "refit") and hasattr(model, "estimator")
    if is_search:
        model.fit(inputs, cells)
        if model.refit and len(missing_moves) > 0:
            model.best_estimator_ = clone(model.best_estimator_)
            _fit_in_place(model.best_estimator_, inputs, cells, np.ones(len(cells)), missing_moves)
        return

    # A classifier has an output only for the classes that it saw, so show it each move once.
    inputs = _with_impossible_rows(inputs, len(missing_moves))
    cells = np.append(cells, missing_moves) if len(missing_moves) > 0 else cells
    if sample_weight is None:
        model.fit(inputs, cells)
    else:
        lightest = np.full(len(missing_moves), sample_weight[sample_weight > 0].min())
        model.fit(inputs, cells, sample_weight=np.append(sample_weight, lightest))


def _rows_for(
    model: Any, inputs: Any, cells: Integers, weights: Floats
) -> tuple[Any, Integers, Floats | None]:
    """Return the inputs, cells and sample weights, if any, to give to this model's `fit`."""
    if can_fold(model):
        rows, folded_weights = fold(model, inputs, cells, weights)
        return inputs.take(rows, axis=0), cells[rows], folded_weights
    if (weights == 1).all():
        return inputs, cells, None

    # A model that splits or resamples its rows needs a row for each move, wherever that can be had.
    can_unfold_exactly = (weights % 1 == 0).all() and weights.sum() <= MAX_UNFOLDED_ROWS
    if has_fit_parameter(model, "sample_weight") and not can_unfold_exactly:
        return inputs, cells, weights

    folds = getattr(model, "cv", None)
    if np.iterable(folds) or hasattr(folds, "test_fold"):
        raise ValueError(
            "Folds that list their rows do not work with weights, since each row is then repeated "
            "as often as it counts. Give cv a number, or a splitter such as PositionKFold."
        )
    rows = unfold(weights, MAX_UNFOLDED_ROWS)
    return inputs.take(rows, axis=0), cells[rows], None


def _with_impossible_rows(inputs: Any, n_rows: int) -> Any:
    """Return the inputs followed by rows that are like no board, and so teach nothing of one."""
    if n_rows == 0:
        return inputs
    numbers = np.asarray(inputs)
    all_on = np.full((n_rows, numbers.shape[1]), max(numbers.max(), 1), dtype=numbers.dtype)
    numbers = np.concatenate([numbers, all_on])
    if isinstance(inputs, pd.DataFrame):
        return pd.DataFrame(numbers, columns=inputs.columns)
    return numbers


@contextmanager
def interruptible_fit() -> Iterator[None]:
    """Make Ctrl-C stop the program and not just the fit, and hide warnings that do not apply.

    An MLP catches KeyboardInterrupt, warns, and returns half trained as if it had finished. Within
    this context, that warning becomes a KeyboardInterrupt again.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Training interrupted by user")
        # A small dataset is no fault: it makes one small batch, and some moves are rare in it.
        warnings.filterwarnings("ignore", "Got `batch_size`")
        warnings.filterwarnings("ignore", "The least populated class")
        warnings.filterwarnings("ignore", "The number of unique classes")
        warnings.simplefilter("ignore", ConvergenceWarning)  # the number of epochs is a setting
        try:
            yield
        except UserWarning as warning:
            if "interrupted" in str(warning):
                raise KeyboardInterrupt from None
            raise
