"""Fit any scikit-learn classifier: with sample weights, quietly, and so that Ctrl-C stops it."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import config_context
from sklearn.base import clone, is_classifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import check_scoring
from sklearn.model_selection import GridSearchCV, RandomizedSearchCV
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import has_fit_parameter
from threadpoolctl import threadpool_limits

from ttt_data.game.rules import Integers

# Where rows are repeated in place of weights, there are about this many at most.
MAX_REPEATED_ROWS = 300_000
PARAMETER_SEARCHES = (GridSearchCV, RandomizedSearchCV)


def fit(
    classifier: Any, inputs: NDArray[np.float32], cells: Integers, weights: NDArray[np.float32]
) -> Any:
    """Fit a copy of a scikit-learn classifier to predict the move from the board.

    This is ``clone(classifier).fit(inputs, cells, sample_weight=weights)``, made to work for any
    classifier. The weights reach the last step of a pipeline, also inside a grid search. A
    classifier that takes no weights gets each row repeated in proportion to its weight. Warnings
    about convergence are hidden, and Ctrl-C stops the program instead of leaving an MLP half
    trained.

    Parameters
    ----------
    classifier : scikit-learn classifier
        The classifier, pipeline or parameter search to copy. It is not changed.
    inputs : ndarray of shape (n_rows, n_inputs)
        The encoded boards.
    cells : ndarray of shape (n_rows,)
        The move that was made on each board, as a cell counted from 0.
    weights : ndarray of shape (n_rows,)
        The sample weight of each row.

    Returns
    -------
    scikit-learn classifier
        The fitted copy.

    Raises
    ------
    ValueError
        If `classifier` is not a classifier, or the three arrays do not have these shapes.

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
    >>> inputs, cells, weights = ttt.training_set(moves)
    >>> tree = ttt.fit(DecisionTreeClassifier(random_state=0), inputs, cells, weights)
    >>> empty_board = [0] * 18
    >>> tree.predict([empty_board])
    array([4])
    """
    if not can_be_fitted(classifier):
        raise ValueError(f"{classifier!r:.80} is not a scikit-learn classifier.")
    is_table = np.ndim(inputs) == 2
    if not (is_table and np.shape(inputs)[:1] == np.shape(cells) == np.shape(weights)):
        raise ValueError("Give the inputs, cells and weights that training_set makes.")

    classifier = clone(classifier)
    # One thread is as fast on networks this small, and gives the same sums on any number of cores.
    # With metadata routing on, each step of a pipeline would have to ask for the weights.
    with interruptible_fit(), threadpool_limits(1), config_context(enable_metadata_routing=False):
        keyword = _weights_keyword(classifier)
        if keyword is None:
            rows = _repeat_by_weight(weights)
            return classifier.fit(inputs[rows], cells[rows])
        if isinstance(classifier, PARAMETER_SEARCHES) and type(classifier.estimator) is Pipeline:
            return _fit_search_over_pipeline(classifier, inputs, cells, weights)
        return classifier.fit(inputs, cells, **{keyword: weights})


def can_be_fitted(classifier: Any) -> bool:
    """Return whether this is a classifier, and not for example a regressor or a class."""
    if isinstance(classifier, type) or not hasattr(classifier, "fit"):
        return False
    # Some, like StackingClassifier, show their predict_proba only once they are fitted.
    return hasattr(classifier, "predict_proba") or bool(is_classifier(classifier))


def _weights_keyword(classifier: Any) -> str | None:
    """Return the keyword by which the classifier's `fit` takes weights, or None if it takes none.

    This looks inside a pipeline or a search, which must train just as the classifier in it does.
    """
    if isinstance(classifier, Pipeline):
        step_name, last_step = classifier.steps[-1]
        step_keyword = _weights_keyword(last_step)
        if step_keyword is None:
            return None
        return f"{step_name}__{step_keyword}"
    if isinstance(classifier, PARAMETER_SEARCHES):
        return _weights_keyword(classifier.estimator)
    if has_fit_parameter(classifier, "sample_weight"):
        return "sample_weight"
    return None


def _repeat_by_weight(weights: NDArray[np.float32]) -> Integers:
    """Return the row numbers, each repeated about in proportion to its weight and at least once."""
    # The lightest row gets one copy, unless that makes too many rows. The weights average 1.
    copies_per_weight = min(1 / weights.min(), MAX_REPEATED_ROWS / len(weights))
    rounded = np.round(weights * copies_per_weight)
    copies = np.maximum(1, rounded).astype(int)
    return np.arange(len(weights)).repeat(copies)


class _WeightedPipeline(Pipeline):  # type: ignore[misc]
    """A Pipeline whose `fit` takes `sample_weight`, and hands it to the last step."""

    def fit(self, inputs: Any, cells: Any, sample_weight: Any) -> Any:
        keyword = _weights_keyword(self)
        if keyword is None:  # the search has put in a last step that takes no weights
            return super().fit(inputs, cells)
        return super().fit(inputs, cells, **{keyword: sample_weight})


def _fit_search_over_pipeline(search: Any, inputs: Any, cells: Any, weights: Any) -> Any:
    """Fit a parameter search over a pipeline, with the weights in both its fits and its scores.

    A search scores with weights only if they are called `sample_weight`, which no Pipeline takes.
    So a _WeightedPipeline stands in while the search runs.
    """
    pipeline = search.estimator
    search.estimator = _WeightedPipeline(**pipeline.get_params(deep=False))
    search.fit(inputs, cells, sample_weight=weights)

    # The stand-in must not stay in the result, which has to load without this package.
    search.estimator = pipeline
    if search.refit:
        search.best_estimator_ = Pipeline(**search.best_estimator_.get_params(deep=False))
    if search.scoring is None:
        search.scorer_ = check_scoring(pipeline)
    return search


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
