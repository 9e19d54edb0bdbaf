"""Read the boards back from what scikit-learn calls X: rows of inputs, or boards as text."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array
from sklearn.utils.validation import check_non_negative

from ttt_data.datasets.frames import input_columns
from ttt_data.game.encoding import count_inputs, from_one_hot
from ttt_data.game.rules import MAX_SIDE_CELLS, Boards, Flags, Integers, Rules
from ttt_data.game.text import parse_board


def holds_texts(rows: Any) -> bool:
    """Return whether the rows are a list, or a single column, of boards as text."""
    values = np.asarray(rows)
    is_one_column = values.ndim in (1, 2) and values.size == len(values) > 0
    return is_one_column and isinstance(values.flat[0], str)


def are_standard_inputs(rows: Any) -> bool:
    """Return whether each row is X's squares and then O's, in a game that X began."""
    marks = _mark_blocks(rows)
    if marks is None:
        return False
    x_marks, o_marks = marks
    lead_of_x = np.einsum("ij->i", x_marks.view(np.int8) - o_marks.view(np.int8))
    return bool(np.isin(lead_of_x, (0, 1)).all())


def moves_never_made(rows: Any, labels: NDArray[Any]) -> Integers:
    """Return the cells that are missing from the labels, or none unless the labels are cells."""
    no_moves = np.array([], dtype=int)
    is_taken = _taken_cells(rows)
    if is_taken is None or labels.dtype.kind not in "iu":
        return no_moves

    # Labels that are all small may be columns under gravity, or no moves at all.
    cells = is_taken.shape[1]
    widths = [width for width in range(1, min(cells, MAX_SIDE_CELLS + 1)) if cells % width == 0]
    if labels.min() < 0 or not max(widths, default=0) < labels.max() < cells:
        return no_moves
    if is_taken[np.arange(len(labels)), labels].any():  # they are squares from 1, for example
        return no_moves
    return np.flatnonzero(np.bincount(labels, minlength=cells) == 0)


def _taken_cells(rows: Any) -> Flags | None:
    """Return which cells hold a mark, as (rows, cells), or None if the inputs do not show it."""
    if isinstance(rows, pd.DataFrame) and "mover on" in str(rows.columns[0]):
        rows = rows.filter(regex="^(mover|opponent) on ")  # "lines" has more columns after these
    elif isinstance(rows, pd.DataFrame) and str(rows.columns[0]).startswith(("square", "row")):
        return np.asarray(rows != 0)  # the encoding "signed"
    marks = _mark_blocks(rows)
    return None if marks is None else marks[0] | marks[1]


def _mark_blocks(rows: Any) -> tuple[Flags, Flags] | None:
    """Return the two halves of the inputs if each is one side's marks, and otherwise None."""
    inputs = np.asarray(rows)
    if inputs.ndim != 2 or inputs.shape[1] % 2 == 1:
        return None
    is_one = inputs == 1
    first_side, second_side = np.split(is_one, 2, axis=1)
    if not (is_one | (inputs == 0)).all() or (first_side & second_side).any():
        return None
    return first_side, second_side


def read_boards(rows: Any, rules: Rules) -> Boards:
    """Return the boards of rows that are text or the standard inputs: (rows, cells)."""
    if holds_texts(rows):
        return _parse_texts(np.ravel(rows), rules)

    columns = input_columns(rules.cells)
    if isinstance(rows, pd.DataFrame) and set(columns) <= set(rows.columns):
        if len(rows.columns) > len(columns):
            raise ValueError(
                f"X is a whole dataset. Give the columns x1 to {columns[-1]} alone, as "
                "training_set does. If it is from a larger board, say which, as in board='4x4x4'."
            )
        rows = rows[columns]  # they may be in any order

    inputs = check_array(rows)
    if inputs.shape[1] == rules.cells and np.isin(inputs, (-1, 0, 1)).all():
        raise ValueError(
            f"X has {rules.cells} features, one for each square, but ttt_data is expecting "
            f"{len(columns)} features as input. If 1 is X, -1 is O and 0 is empty, give "
            "np.hstack([X == 1, X == -1])."
        )
    check_non_negative(inputs, "ttt_data")
    if inputs.shape[1] != len(columns):
        raise ValueError(
            f"X has {inputs.shape[1]} features, but ttt_data is expecting {len(columns)} "
            f"features as input on {rules}. Give the columns x1 to {columns[-1]} alone, "
            "or say which board they are from, as in board='connect-four'."
        )

    x_marks, o_marks = np.split(inputs, 2, axis=1)
    is_board = np.isin(inputs, (0, 1)).all(axis=1) & (x_marks * o_marks == 0).all(axis=1)
    if not is_board.all():
        raise ValueError(
            f"Row {is_board.argmin()} of X is no board. The standard inputs are a 0 or 1 for X on "
            "each square and then for O, and no square has both."
        )
    return from_one_hot(inputs)


def read_marks_of_any_encoding(rows: Any, rules: Rules) -> Boards:
    """Return the marks in rows of text or of any of our encodings: (rows, cells).

    In an encoding that puts the mover first, X and O come out swapped where O is to move. That is
    still enough to tell positions apart.
    """
    has_standard_names = "x1" in getattr(rows, "columns", ())
    if has_standard_names or holds_texts(rows):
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
