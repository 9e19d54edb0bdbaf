"""Fitting any scikit-learn classifier: with weights, quietly, and so that it can be stopped."""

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

MAX_REPEATED_ROWS = 300_000
SEARCHES = (GridSearchCV, RandomizedSearchCV)


def fit(
    classifier: Any, inputs: NDArray[np.float32], cells: Integers, weights: NDArray[np.float32]
) -> Any:
    """`clone(classifier).fit(inputs, cells, sample_weight=weights)`, which Ctrl-C really stops.

    A classifier that takes no weights gets repeated rows.
    """
    if not can_be_fitted(classifier):
        raise ValueError(f"{classifier!r:.80} is not a scikit-learn classifier.")
    if not (np.ndim(inputs) == 2 and np.shape(inputs)[:1] == np.shape(cells) == np.shape(weights)):
        raise ValueError("Give the inputs, cells and weights that training_set makes.")
    classifier = clone(classifier)
    # One thread is as fast on networks this small, and gives the same sums on any number of cores.
    with interruptible_fit(), threadpool_limits(1), config_context(enable_metadata_routing=False):
        keyword = _weights_keyword(classifier)
        if keyword and isinstance(classifier, SEARCHES) and type(classifier.estimator) is Pipeline:
            return _search_pipelines(classifier, inputs, cells, weights)
        if keyword:
            return classifier.fit(inputs, cells, **{keyword: weights})
        scale = min(1 / weights.min(), MAX_REPEATED_ROWS / len(cells))
        rows = np.arange(len(cells)).repeat(np.maximum(1, np.round(weights * scale)).astype(int))
        return classifier.fit(inputs[rows], cells[rows])


def can_be_fitted(classifier: Any) -> bool:
    # Some, like StackingClassifier, show their predict_proba only once they are fitted.
    is_instance = hasattr(classifier, "fit") and not isinstance(classifier, type)
    return is_instance and (hasattr(classifier, "predict_proba") or is_classifier(classifier))


def _weights_keyword(classifier: Any) -> str | None:
    """How `fit` takes weights. A wrapper must train just as the classifier inside it does."""
    if isinstance(classifier, Pipeline):
        step, last = classifier.steps[-1]
        inner = _weights_keyword(last)
        return inner and f"{step}__{inner}"
    if isinstance(classifier, SEARCHES):
        return _weights_keyword(classifier.estimator)
    if has_fit_parameter(classifier, "sample_weight"):
        return "sample_weight"
    return None


class _WeightedPipeline(Pipeline):  # type: ignore[misc]
    def fit(self, inputs: Any, cells: Any, sample_weight: Any) -> Any:
        keyword = _weights_keyword(self)
        return super().fit(inputs, cells, **({keyword: sample_weight} if keyword else {}))


def _search_pipelines(search: Any, inputs: Any, cells: Any, weights: Any) -> Any:
    """A search scores with weights only if they are called sample_weight, which no Pipeline takes.

    Our stand-in does. It must not stay in the result, which has to load without this package.
    """
    plain = search.estimator
    search.estimator = _WeightedPipeline(**plain.get_params(deep=False))
    search.fit(inputs, cells, sample_weight=weights)
    search.estimator = plain
    if search.refit:
        search.best_estimator_ = Pipeline(**search.best_estimator_.get_params(deep=False))
    if search.scoring is None:
        search.scorer_ = check_scoring(plain)
    return search


@contextmanager
def interruptible_fit() -> Iterator[None]:
    """Fit within this, so that Ctrl-C stops the program and not just the fit.

    An MLP catches KeyboardInterrupt, warns, and returns half trained as if it had finished.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "Training interrupted by user")
        warnings.filterwarnings("ignore", "Got `batch_size`")  # few rows make one small batch
        warnings.filterwarnings("ignore", "The least populated class")
        warnings.filterwarnings("ignore", "The number of unique classes")
        warnings.simplefilter("ignore", ConvergenceWarning)  # the number of epochs is a setting
        try:
            yield
        except UserWarning as warning:
            if "interrupted" in str(warning):
                raise KeyboardInterrupt from None
            raise
