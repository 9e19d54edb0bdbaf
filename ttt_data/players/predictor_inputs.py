"""Encode boards as a user's fitted model takes them."""

import warnings
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ttt_data.game.encoding import (
    ENCODINGS,
    STANDARD_ENCODING,
    count_inputs,
    encode,
    input_names,
    one_hot,
)
from ttt_data.game.rules import Boards, O, Rules, X
from ttt_data.players.column_names import (
    DummyColumns,
    numbers_in,
    parse_dummy_columns,
    sort_by_numbers,
)
from ttt_data.players.conventions import Convention
from ttt_data.players.mark_codes import ASK_FOR_CODES, parse_mark_codes
from ttt_data.players.source import NEEDS_INPUTS_ATTRIBUTE, board_of


class Encoder(NamedTuple):
    """A function from a batch of boards to a model's inputs."""

    encode: Callable[[Boards], Any]
    encoding: str | None  # the name of our encoding, if the inputs are just that


def find_encoder(predictor: Any, rules: Rules, convention: Convention) -> Encoder:
    """Return the encoder that the convention and the model's column names call for."""
    inputs = STANDARD_ENCODING if convention.inputs is None else convention.inputs
    if codes := parse_mark_codes(inputs):
        # The encoding "signed" passes numbers on as they are, under the model's column names.
        signed = find_encoder(predictor, rules, Convention(inputs="signed"))
        if signed.encoding not in (None, "signed"):  # a BoardEncoder has settled its inputs
            return signed
        return Encoder(lambda boards: signed.encode(codes.apply(boards)), encoding=None)
    if not (isinstance(inputs, str) and inputs in ENCODINGS):
        return Encoder(partial(convention.format_boards, rules=rules), encoding=None)

    if board_of(predictor) is not None:  # its BoardEncoder takes these, however it was fitted
        return Encoder(one_hot, STANDARD_ENCODING)

    kind = type(predictor).__name__
    names = [str(name) for name in getattr(predictor, "feature_names_in_", [])]
    for encoding in ENCODINGS:
        if names == input_names(encoding, rules):  # training_set or a BoardEncoder named these
            return _reordering_encoder(encoding, names, names, rules)

    dummies = parse_dummy_columns(names, rules) if inputs == STANDARD_ENCODING else None
    if dummies is not None:
        if not dummies.is_certain:
            message = (
                f"The columns of this {kind} leave doubt: taking squares in turn, and 1 for X."
            )
            warnings.warn(message, stacklevel=2)
        return _dummy_encoder(dummies, names, rules)

    _check_input_count(predictor, inputs, rules)
    if convention.inputs is None and hasattr(predictor, NEEDS_INPUTS_ATTRIBUTE):
        raise ValueError(
            f"This {kind} was not fitted on the standard inputs, which are X's squares and then "
            "O's. Say what it was fitted on, as in ttt.load(model, inputs='mover-opponent') "
            "(--inputs mover-opponent)."
        )
    sorted_names = _sort_if_numbered(names)
    if sorted_names is None and convention.inputs is None:
        message = f"The columns of this {kind} do not say their order: taking X's squares first."
        warnings.warn(message, stacklevel=2)
    return _reordering_encoder(inputs, names, sorted_names or names, rules)


def _dummy_encoder(dummies: DummyColumns, names: list[str], rules: Rules) -> Encoder:
    """Return the encoder for columns that are each named after a cell and a mark."""

    def encode_boards(boards: Boards) -> Any:
        return _with_column_names(dummies.encode(boards), names)

    # They are the standard inputs if they agree with those on every board that has a single mark.
    identity = np.eye(rules.cells, dtype=np.int8)
    single_marks = np.concatenate([identity * X, identity * O])
    is_standard = np.array_equal(dummies.encode(single_marks), one_hot(single_marks))
    return Encoder(encode_boards, encoding=STANDARD_ENCODING if is_standard else None)


def _reordering_encoder(
    encoding: str, names: list[str], names_in_our_order: list[str], rules: Rules
) -> Encoder:
    """Return the encoder that gives one of our encodings, in the order of the model's columns."""
    column_order = [names_in_our_order.index(name) for name in names]

    def encode_boards(boards: Boards) -> Any:
        inputs = encode(boards, encoding, rules)
        if not names:
            return inputs
        return _with_column_names(inputs[:, column_order], names)

    # Our own names, x1, x2, ..., are understood in any order.
    our_names = {f"x{index + 1}" for index in range(count_inputs(encoding, rules))}
    has_our_names = {name.lower() for name in names} == our_names
    is_our_encoding = has_our_names or names == names_in_our_order
    return Encoder(encode_boards, encoding if is_our_encoding else None)


def _sort_if_numbered(names: list[str]) -> list[str] | None:
    """Sort names that differ in one number, such as f0, f1, ...; return None for any others."""
    if any(len(numbers_in(name)) != 1 for name in names):
        return None
    return sort_by_numbers(names)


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


def _with_column_names(inputs: Any, names: list[str]) -> Any:
    """Return the inputs as a DataFrame, as a model that was fitted on one expects."""
    import pandas as pd

    return pd.DataFrame(inputs, columns=names)
