"""Encode boards as a user's fitted model takes them, going by the names of its columns."""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ttt_data.game.encoding import (
    ENCODINGS,
    STANDARD_ENCODING,
    Inputs,
    count_inputs,
    encode,
    input_names,
    one_hot,
)
from ttt_data.game.rules import EMPTY, Boards, O, Rules, X
from ttt_data.game.text import MARKS
from ttt_data.players.conventions import ASK_FOR_CODES, Convention
from ttt_data.players.source import NEEDS_INPUTS_ATTRIBUTE, board_of

# The ways in which a column's name, in lower case, may spell a mark.
_MARK_SPELLINGS = {
    **MARKS,
    "1": X,
    "-1": O,
    "2": O,
    "0": EMPTY,
    " ": EMPTY,
    "empty": EMPTY,
    "none": EMPTY,
    "nan": EMPTY,
}
_MARK_LAST = re.compile(r"(?P<cell>.+?)[_=](?P<mark>-?[012]|[a-z]+|[-._ ]?)(?:\.0)?")  # c0_O
_MARK_FIRST = re.compile(r"(?P<mark>[xo])_?(?P<cell>\d+)")  # O_0
_BLOCK_OF_MARK = {X: 0, O: 1, EMPTY: 2}  # in `_one_hot_with_empty`


@dataclass(frozen=True)
class Encoder:
    """A function from a batch of boards to a model's inputs."""

    make_inputs: Callable[[Boards], Any]
    encoding: str | None = None  # the name of our encoding, if the model takes just that
    # For a model that was fitted on a DataFrame: its columns, and which of the inputs each one is.
    names: Sequence[str] = ()
    order: Sequence[int] = ()

    def __call__(self, boards: Boards) -> Any:
        """Return the inputs, as a DataFrame if the model expects one."""
        inputs = self.make_inputs(boards)
        if not self.names:
            return inputs
        import pandas as pd

        return pd.DataFrame(inputs[:, self.order], columns=list(self.names))


def find_encoder(predictor: Any, rules: Rules, convention: Convention) -> Encoder:
    """Return the encoder that the convention and the model's column names call for."""
    inputs = STANDARD_ENCODING if convention.inputs is None else convention.inputs
    if convention.mark_codes:
        # The encoding "signed" passes numbers on as they are, under the model's column names.
        signed = find_encoder(predictor, rules, Convention(inputs="signed"))
        if signed.encoding not in (None, "signed"):  # a BoardEncoder has settled its inputs
            return signed
        return Encoder(lambda boards: signed(convention.format_boards(boards, rules)))
    if not (isinstance(inputs, str) and inputs in ENCODINGS):
        return Encoder(partial(convention.format_boards, rules=rules))

    if board_of(predictor) is not None:  # its BoardEncoder takes these, however it was fitted
        return Encoder(one_hot, STANDARD_ENCODING)

    kind = type(predictor).__name__
    names = [str(name) for name in getattr(predictor, "feature_names_in_", [])]
    for encoding in ENCODINGS:
        if names == input_names(encoding, rules):  # training_set or a BoardEncoder named these
            return _reordering_encoder(encoding, names, names, rules)

    if inputs == STANDARD_ENCODING:
        for pattern in (_MARK_LAST, _MARK_FIRST):
            if encoder := _dummy_encoder(pattern, names, rules, kind):
                return encoder

    _check_input_count(predictor, inputs, rules)
    if convention.inputs is None and hasattr(predictor, NEEDS_INPUTS_ATTRIBUTE):
        raise ValueError(
            f"This {kind} was not fitted on the standard inputs, which are X's squares and then "
            "O's. Say what it was fitted on, as in ttt.load(model, inputs='mover-opponent') "
            "(--inputs mover-opponent)."
        )
    has_one_number_each = all(len(_numbers_in(name)) == 1 for name in names)  # as in f0, f1, ...
    sorted_names = _sort_by_numbers(names) if has_one_number_each else None
    if sorted_names is None and convention.inputs is None:
        message = f"The columns of this {kind} do not say their order: taking X's squares first."
        warnings.warn(message, stacklevel=2)
    return _reordering_encoder(inputs, names, sorted_names or names, rules)


def _reordering_encoder(
    encoding: str, names: list[str], names_in_our_order: list[str], rules: Rules
) -> Encoder:
    """Return the encoder that gives one of our encodings, in the order of the model's columns."""
    order = [names_in_our_order.index(name) for name in names]
    # Our own names, x1, x2, ..., are understood in any order.
    has_our_names = all(
        name.lower() == f"x{index + 1}" for name, index in zip(names, order, strict=True)
    )
    is_our_encoding = has_our_names or names == names_in_our_order
    make_inputs = partial(encode, encoding=encoding, rules=rules)
    return Encoder(make_inputs, encoding if is_our_encoding else None, names, order)


def _dummy_encoder(
    pattern: re.Pattern[str], names: list[str], rules: Rules, kind: str
) -> Encoder | None:
    """Return the encoder for columns that are each named after a cell and a mark.

    `pd.get_dummies` makes those. Return None unless the pattern fits every name, and together they
    cover the board.
    """
    columns = []  # the cell and the mark of each, as they are spelled
    for name in names:
        match = pattern.fullmatch(name.lower())
        if match is None or match["mark"] not in _MARK_SPELLINGS:
            return None
        columns.append((match["cell"], match["mark"]))

    cells = list(dict.fromkeys(cell for cell, _ in columns))
    marks = {mark for _, mark in columns}
    if len(cells) != rules.cells:
        return None

    sorted_cells = _sort_by_numbers(cells)
    if sorted_cells is None or "2" in marks:  # of the marks 1 and 2, nothing says which is X
        message = f"The columns of this {kind} leave doubt: taking squares in turn, and 1 for X."
        warnings.warn(message, stacklevel=3)
    cells = sorted_cells or cells

    order = []
    for cell, mark in columns:
        block = _BLOCK_OF_MARK[_MARK_SPELLINGS[mark]]
        order.append(block * rules.cells + cells.index(cell))
    is_standard = order == list(range(2 * rules.cells))
    return Encoder(_one_hot_with_empty, STANDARD_ENCODING if is_standard else None, names, order)


def _one_hot_with_empty(boards: Boards) -> Inputs:
    """Return a block of inputs for X's marks, one for O's, and one for the empty cells."""
    return np.concatenate([boards == mark for mark in _BLOCK_OF_MARK], axis=1, dtype=np.float32)


def _sort_by_numbers(names: list[str]) -> list[str] | None:
    """Sort names such as c0, c1 or r0c0, r0c1 by their numbers; None if they differ in more."""
    without_numbers = {re.sub(r"\d+", "#", name.lower()) for name in names}
    if len(without_numbers) > 1:
        return None
    return sorted(names, key=_numbers_in)


def _numbers_in(name: str) -> list[int]:
    """Return the numbers in a name: [0, 12] for "r0c12"."""
    return [int(digits) for digits in re.findall(r"\d+", name)]


def _check_input_count(predictor: Any, encoding: str, rules: Rules) -> None:
    """Raise a ValueError if the model says that it takes more or fewer inputs than it would get."""
    n_given = count_inputs(encoding, rules)
    keras_shape = getattr(predictor, "input_shape", None) or [n_given]
    n_taken = getattr(predictor, "n_features_in_", keras_shape[-1])
    if n_taken == n_given:
        return

    fitting_encodings = [name for name in ENCODINGS if count_inputs(name, rules) == n_taken]
    if n_taken == rules.cells:
        advice = f"That is one for each square, so say how it codes the marks: {ASK_FOR_CODES}"
    elif fitting_encodings:
        options = [f"inputs={name!r} (--inputs {name})" for name in fitting_encodings]
        advice = f"Say what it was fitted on: pass {' or '.join(options)}"
    else:
        advice = (
            "Pass its board, as in ttt.load(model, board='connect-four'), or a function as inputs"
        )
    kind = type(predictor).__name__
    raise ValueError(f"This {kind} takes {n_taken} inputs, not {n_given}. {advice}.")
