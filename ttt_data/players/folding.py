"""Fold equal rows into one row with a weight, and unfold weights into rows again.

A game has few positions, so a dataset repeats its rows many times. A loss that adds up a term for
each row is the same on the folded rows, and far quicker to work out.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

from ttt_data.game.encoding import from_one_hot
from ttt_data.game.rules import Floats, Integers
from ttt_data.game.symmetry import unique_boards
from ttt_data.model_inputs.feature_rows import are_standard_inputs

# The classifiers whose loss stays the same, provided that they have these settings. With any
# others they count, split or resample their rows, and a weight is then not as good as a repeat.
ANY_LEAF_SIZE = {"min_samples_leaf": 1, "min_samples_split": 2}
FOLDABLE: dict[type, dict[str, Any]] = {
    MLPClassifier: {"early_stopping": False},
    LogisticRegression: {"class_weight": None},
    DecisionTreeClassifier: {"class_weight": None, **ANY_LEAF_SIZE},
    GradientBoostingClassifier: {"subsample": 1, "n_iter_no_change": None, **ANY_LEAF_SIZE},
}

# The largest weight in a minibatch, as a multiple of the mean weight of a distinct row.
# A heavier row makes the gradient steps erratic.
MAX_RELATIVE_WEIGHT = 3


def can_fold(classifier: Any) -> bool:
    """Return whether folding the rows is known to leave this classifier's loss the same."""
    needed = FOLDABLE.get(type(classifier))
    return needed is not None and needed.items() <= classifier.get_params().items()


def fold(classifier: Any, inputs: Any, cells: Integers, weights: Floats) -> tuple[Integers, Floats]:
    """Return the numbers of the rows to fit on, and the weight of each."""
    labels, label_ids = np.unique(cells, return_inverse=True)
    keys = _board_ids(inputs) * len(labels) + label_ids
    _, rows, group_of_row = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.bincount(group_of_row, weights=weights).astype(np.float64)

    takes_minibatches = isinstance(classifier, MLPClassifier) and classifier.solver != "lbfgs"
    if not takes_minibatches:
        return rows, counts

    # Split each row that would be too heavy into copies that share its weight.
    max_weight = MAX_RELATIVE_WEIGHT * counts.mean()
    copies = np.ceil(counts / max_weight).astype(int)
    shares = counts.repeat(copies) / copies.repeat(copies)
    # With a mean of 1, a minibatch weighs as much against the penalty `alpha` as one of plain rows.
    return rows.repeat(copies), (shares / shares.mean()).astype(np.float32)


def unfold(weights: Floats, max_rows: int) -> Integers:
    """Return the row numbers, each repeated in proportion to its weight."""
    lightest = weights[weights > 0].min()
    rows_per_weight = min(max(1, 1 / lightest), max(max_rows, len(weights)) / weights.sum())
    # Rounding the running total, and not each weight, keeps the light rows' share.
    running_total = np.round(np.cumsum(weights * rows_per_weight)).astype(int)
    copies = np.diff(running_total, prepend=0)
    rows = np.arange(len(weights)).repeat(copies)
    # Copies that stayed side by side would all land in one fold. Any fixed shuffle parts them.
    return np.random.default_rng(0).permutation(rows)


def _board_ids(inputs: Any) -> Integers:
    """Return a number for each row of inputs, which is the same for equal rows."""
    if are_standard_inputs(inputs):  # the usual case, and much the quicker
        _, board_ids = unique_boards(from_one_hot(np.asarray(inputs)))
        return board_ids
    table = pd.DataFrame(np.asarray(inputs))
    return table.groupby(list(table), sort=False, dropna=False).ngroup().to_numpy()
