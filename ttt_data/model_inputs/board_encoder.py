"""`BoardEncoder`: our encodings as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import validate_data

from ttt_data.datasets.frames import input_columns
from ttt_data.game.encoding import STANDARD_ENCODING, Inputs, encode, input_names
from ttt_data.game.rules import Rules
from ttt_data.model_inputs.feature_rows import holds_texts, read_boards


class BoardEncoder(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turn boards into a model's inputs, as the first step of a Pipeline.

    It takes boards as text, or as the standard inputs: a 0 or 1 for X on each square, and then for
    O. It learns nothing from the data. A Pipeline that begins with it knows its board, so `score`
    and `export` need not be told.

    Parameters
    ----------
    encoding : {"x-o", "mover-opponent", "signed", "lines"}, default="x-o"
        The inputs to make. `get_feature_names_out` says what each one is.
    board : str or Rules, default="3x3x3"
        The game, such as "4x4x4" or "connect-four".

    Attributes
    ----------
    n_features_in_ : int
        The number of columns, if it was fitted on numbers.
    feature_names_in_ : ndarray of str
        Their names, if those numbers were in a DataFrame.

    See Also
    --------
    training_set : Make the standard inputs from a dataset.
    PositionKFold : Split them for cross-validation.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> encoder = ttt.BoardEncoder().set_output(transform="pandas")
    >>> inputs = encoder.fit_transform(["O...X...."])
    >>> inputs[["X on square 5", "O on square 1", "O on square 5"]]
       X on square 5  O on square 1  O on square 5
    0            1.0            1.0            0.0
    """

    def __init__(self, encoding: str = STANDARD_ENCODING, board: Rules | str = "3x3x3") -> None:
        self.encoding = encoding
        self.board = board

    def fit(self, X: Any, y: Any = None) -> Self:
        """Check the settings and the boards.

        Parameters
        ----------
        X : list of str, or array-like of shape (n_boards, 2 * n_cells)
            The boards, as text or as the standard inputs.
        y : None
            Not used.

        Returns
        -------
        BoardEncoder
            This encoder.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.BoardEncoder("signed").fit(["XX.OO...."])
        BoardEncoder(encoding='signed')
        """
        self._encode(X)
        if not holds_texts(X):
            validate_data(self, X, skip_check_array=True)  # records the number and names of columns
        return self

    def transform(self, X: Any) -> Inputs:
        """Encode boards.

        Parameters
        ----------
        X : list of str, or array-like of shape (n_boards, 2 * n_cells)
            The boards, as text or as the standard inputs. Either will do, however it was fitted.
            A DataFrame's columns must be x1, x2, ..., or those that it was fitted on.

        Returns
        -------
        ndarray of shape (n_boards, n_inputs)
            The inputs, as float32.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.BoardEncoder("signed").transform(["XX.OO...."])
        array([[ 1.,  1.,  0., -1., -1.,  0.,  0.,  0.,  0.]], dtype=float32)
        """
        if isinstance(X, pd.DataFrame) and not holds_texts(X):
            # The names x1, x2, ... say what each column is, so they may come in any order.
            has_standard_names = set(X) >= set(input_columns(Rules.parse(self.board).cells))
            if hasattr(self, "feature_names_in_") and not has_standard_names:
                validate_data(self, X, reset=False, skip_check_array=True)
        return self._encode(X)

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        """Return what each input means.

        Parameters
        ----------
        input_features : array-like of str, default=None
            The names of the columns that it was fitted on. They are only checked.

        Returns
        -------
        ndarray of str
            A name for each column that `transform` returns.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.BoardEncoder().get_feature_names_out()[4]
        'X on square 5'
        """
        if input_features is not None:
            fitted_names = getattr(self, "feature_names_in_", input_features)
            if not np.array_equal(input_features, fitted_names):
                raise ValueError("input_features is not equal to feature_names_in_")
            if len(input_features) != getattr(self, "n_features_in_", len(input_features)):
                raise ValueError("input_features should have length equal to number of features")
        names = input_names(self.encoding, Rules.parse(self.board))
        return np.array(names, dtype=object)

    def _encode(self, rows: Any) -> Inputs:
        rules = Rules.parse(self.board)
        first_column = str(getattr(rows, "columns", [""])[0])
        if first_column.startswith("mover on"):
            raise ValueError(
                "X is encoded already. Give the standard inputs, as training_set does by default."
            )
        return encode(read_boards(rows, rules), self.encoding, rules)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.positive_only = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags


# A saved Pipeline names the module of each step. The public name will not move, and this file may.
BoardEncoder.__module__ = "ttt_data"
