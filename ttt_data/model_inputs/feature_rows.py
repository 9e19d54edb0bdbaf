"""Read the boards back from what scikit-learn calls X: rows of inputs, or boards as text."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array

from ttt_data.datasets.frames import input_columns
from ttt_data.game.encoding import count_inputs, from_one_hot
from ttt_data.game.rules import Boards, Flags, Rules
from ttt_data.game.text import parse_board


def holds_texts(rows: Any) -> bool:
    """Return whether the rows are a list, or a single column, of boards as text."""
    values = np.asarray(rows)
    is_one_column = values.ndim in (1, 2) and values.size == len(values) > 0
    return is_one_column and isinstance(values.flat[0], str)


def is_invented(rows: Any) -> Flags:
    """Return which rows are all 1. `training_set` adds such a row for each move that is missing."""
    is_one = np.asarray(rows) == 1
    return np.asarray(is_one.reshape(len(is_one), -1).all(axis=1))


def read_boards(rows: Any, rules: Rules) -> Boards:
    """Return the boards of rows that are text or the standard inputs: (rows, cells).

    An invented row gives the empty board.
    """
    if holds_texts(rows):
        return _parse_texts(np.ravel(rows), rules)

    standard_columns = input_columns(rules.cells)
    if isinstance(rows, pd.DataFrame) and set(rows.columns) == set(standard_columns):
        rows = rows[standard_columns]  # they may be in any order
    inputs = check_array(rows, ensure_non_negative=True)
    if inputs.shape[1] != len(standard_columns):
        raise ValueError(
            f"X has {inputs.shape[1]} features, but ttt_data is expecting {len(standard_columns)} "
            f"features as input on {rules}. Give the columns x1 to {standard_columns[-1]} alone, "
            "or say which board they are from, as in board='connect-four'."
        )

    x_marks, o_marks = np.split(inputs, 2, axis=1)
    is_board = np.isin(inputs, (0, 1)).all(axis=1) & (x_marks * o_marks == 0).all(axis=1)
    wrong_rows = np.flatnonzero(~is_board & ~is_invented(inputs))
    if len(wrong_rows):
        raise ValueError(
            f"Row {wrong_rows[0]} of X is no board. The standard inputs are a 0 or 1 for X on each "
            "square and then for O, and no square has both."
        )
    return from_one_hot(inputs)


def read_marks_of_any_encoding(rows: Any, rules: Rules) -> Boards:
    """Return the marks in rows of text or of any of our encodings: (rows, cells).

    In an encoding that puts the mover first, X and O come out swapped where O is to move. That is
    still enough to tell positions apart.
    """
    if holds_texts(rows):
        return read_boards(rows, rules)
    inputs = check_array(rows)
    if inputs.shape[1] == count_inputs("signed", rules) and np.isin(inputs, (-1, 0, 1)).all():
        return np.asarray(inputs, dtype=np.int8)
    if inputs.shape[1] == count_inputs("lines", rules):
        return read_boards(inputs[:, : 2 * rules.cells], rules)  # the marks come first
    return read_boards(rows, rules)


def _parse_texts(texts: NDArray[Any], rules: Rules) -> Boards:
    """Parse each distinct text once, since a dataset repeats its boards many times."""
    distinct_texts, index_of_row = np.unique(texts.astype(str), return_inverse=True)
    boards = []
    for text in distinct_texts:
        marks, first_mover = parse_board(str(text), rules, None)
        boards.append(marks * first_mover)  # as if X had begun
    return np.array(boards, dtype=np.int8)[index_of_row]
