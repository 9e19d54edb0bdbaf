"""`scorer`: let scikit-learn's model selection judge a model by how well it plays."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ttt_data.front.loading import load
from ttt_data.front.scores import match, score
from ttt_data.game.rules import Rules
from ttt_data.policy import check_gamma

HIGHER_IS_BETTER = ("win", "win_x", "win_o", "draw_x", "draw_o", "optimal_share")
LOWER_IS_BETTER = ("loss_x", "loss_o", "worst_case_loss_x", "worst_case_loss_o")
NEEDS_EVERY_POSITION = ("optimal_share", "worst_case_loss_x", "worst_case_loss_o")


@dataclass(frozen=True)
class StrengthScorer:
    """What `scorer` returns. It is a class, so that it can be sent to other processes."""

    measure: str
    gamma: float | None
    board: Rules | None

    def __call__(self, estimator: Any, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Return the measure of a fitted estimator. Its games do not depend on the test rows."""
        player = load(estimator, gamma=self.gamma, board=self.board, count_from=_first_label(y))
        if self.measure in NEEDS_EVERY_POSITION:
            result = score(player, exact=True)
        else:
            result = match(player, "U")
        value = float(result.row()[self.measure])
        return -value if self.measure in LOWER_IS_BETTER else value

    def _accept_sample_weight(self) -> bool:
        """Tell GridSearchCV that weights may be passed. It asks this of each scorer in a dict."""
        return True


def scorer(
    measure: str = "win", gamma: float | None = None, *, board: Rules | str | None = None
) -> StrengthScorer:
    """Make a scorer that judges a fitted model by how well it plays, and not by its accuracy.

    Pass it as ``scoring=`` to `GridSearchCV`, `cross_validate` or `learning_curve`. The model
    plays whole games, so the test rows are not used. It works with ``n_jobs=-1``.

    Parameters
    ----------
    measure : str, default="win"
        A column of `score_table`, such as "win", the share of wins against the random player U,
        or "optimal_share". scikit-learn always looks for the highest score. So the measures of
        losing, "loss_x", "loss_o", "worst_case_loss_x" and "worst_case_loss_o", are negated.
    gamma : float, default=None
        The gamma at which the model plays. By default it is that of `score`: 3 for a classifier.
        ``math.inf`` is greedy.
    board : str or Rules, default=None
        The game. By default it is that of the model's `BoardEncoder`, or else 3x3x3.

    Returns
    -------
    callable
        A function of ``(estimator, X, y)`` that returns a float, where higher is better. Past 16
        cells it is an estimate from sampled games, with the same seed for every model.

    See Also
    --------
    PositionKFold : The splitter to use with it.
    score : All the measures of one player.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> from sklearn.model_selection import GridSearchCV
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> moves = ttt.winning_moves(ttt.to_frame(ttt.play_games("U", "U", n_games=2000)))
    >>> X, y, _ = ttt.training_set(moves)
    >>> search = GridSearchCV(
    ...     DecisionTreeClassifier(random_state=0),
    ...     {"max_depth": [1, 8]},
    ...     scoring=ttt.scorer("optimal_share"),
    ...     cv=ttt.PositionKFold(2),
    ... )
    >>> search.fit(X, y).best_params_
    {'max_depth': 8}
    """
    measures = HIGHER_IS_BETTER + LOWER_IS_BETTER
    if not (isinstance(measure, str) and measure in measures):
        raise ValueError(f"measure must be one of {', '.join(measures)}, not {measure!r:.80}.")
    if gamma is not None:
        check_gamma(gamma)
    rules = None if board is None else Rules.parse(board)
    return StrengthScorer(measure, gamma, rules)


def _first_label(test_labels: Any) -> int | None:
    """Return 0 if the test rows show that the moves count from 0, as the training rows may not."""
    has_zero = 0 in np.ravel(test_labels).tolist()
    return 0 if has_zero else None
