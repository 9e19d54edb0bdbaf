"""`PositionKFold`: cross-validation that tests on positions which the model has not seen."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_random_state

from ttt_data.game.rules import Integers, Rules
from ttt_data.game.symmetry import canonical, unique_boards
from ttt_data.model_inputs.feature_rows import read_marks_of_any_encoding
from ttt_data.system.checks import check_whole_number


class PositionKFold(BaseCrossValidator):  # type: ignore[misc]
    """K-fold cross-validation in which no position is in both the training and the test rows.

    A game has few positions, and each has many rows. So an ordinary `KFold` tests on boards that
    were in training too. This splitter is grouped cross-validation: it keeps all the rows of a
    position together, and those of its turned and mirrored copies. It finds the positions in X, and
    needs no `groups`.

    Parameters
    ----------
    n_splits : int, default=5
        The number of folds. They have equally many positions, but not equally many rows.
    board : str or Rules, default="3x3x3"
        The game that the rows are from, such as "connect-four".
    random_state : int, RandomState or None, default=0
        The seed by which the positions are dealt into folds.

    See Also
    --------
    scorer : Judge each fitted model by how well it plays.
    training_set : Make X and y from a dataset.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> from sklearn.model_selection import cross_val_score
    >>> from sklearn.tree import DecisionTreeClassifier
    >>> moves = ttt.winning_moves(ttt.to_frame(ttt.play_games("U", "U", n_games=500)))
    >>> X, y, _ = ttt.training_set(moves)
    >>> accuracies = cross_val_score(DecisionTreeClassifier(), X, y, cv=ttt.PositionKFold(3))
    >>> accuracies.shape
    (3,)
    """

    def __init__(
        self, n_splits: int = 5, *, board: Rules | str = "3x3x3", random_state: Any = 0
    ) -> None:
        check_whole_number("n_splits", n_splits, low=2)
        self.n_splits = n_splits
        self.board = board
        self.random_state = random_state

    def split(
        self, X: Any, y: Any = None, groups: Any = None
    ) -> Iterator[tuple[Integers, Integers]]:
        """Yield the training rows and the test rows of each fold.

        The training rows come position by position, in random order. So the first part of them,
        which is what `learning_curve` takes, is a random sample of the positions.

        Parameters
        ----------
        X : list of str, or array-like of shape (n_rows, n_inputs)
            The boards: as text, as the standard inputs, or in another of `training_set`'s
            encodings.
        y : None
            Not used.
        groups : None
            Not used.

        Yields
        ------
        train : ndarray
            The indices of the training rows.
        test : ndarray
            The indices of the test rows.

        Examples
        --------
        Two corners are one position, so they stay together.

        >>> import ttt_data as ttt
        >>> boards = ["X........", "....X....", "........X"]
        >>> sorted(test.tolist() for train, test in ttt.PositionKFold(2).split(boards))
        [[0, 2], [1]]
        """
        rules = Rules.parse(self.board)
        boards = read_marks_of_any_encoding(X, rules)
        positions, position_of_row = unique_boards(canonical(boards, rules))
        if len(positions) < self.n_splits:
            raise ValueError(
                f"X has {len(positions)} different positions, too few for {self.n_splits} folds."
            )

        # Shuffle the positions, and deal them out like cards.
        place_of_position = check_random_state(self.random_state).permutation(len(positions))
        place_of_row = place_of_position[position_of_row]
        shuffled_rows = np.argsort(place_of_row, kind="stable")
        fold_of_row = place_of_row[shuffled_rows] % self.n_splits

        for fold in range(self.n_splits):
            yield shuffled_rows[fold_of_row != fold], shuffled_rows[fold_of_row == fold]

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of folds.

        Parameters
        ----------
        X, y, groups : None
            Not used.

        Returns
        -------
        int
            The setting `n_splits`.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.PositionKFold().get_n_splits()
        5
        """
        return self.n_splits
