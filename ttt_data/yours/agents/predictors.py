"""Anything with a batched `predict`, as a model: classifiers, regressors, Keras networks."""

import re
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ttt_data.game.encoding import ENCODINGS, STANDARD, count_inputs, one_hot
from ttt_data.game.rules import Boards, Floats, O, Rules, X, in_batches
from ttt_data.players.models import Function, Model
from ttt_data.policy import softmax
from ttt_data.selfplay.games import random_positions
from ttt_data.yours.agents.column_names import flags_by_name, in_numbered_order
from ttt_data.yours.agents.conventions import Convention
from ttt_data.yours.agents.printed_output import OutputCapture


def predictor_model(predictor: Any, rules: Rules, convention: Convention) -> tuple[Model, bool]:
    """Also whether it is a plain classifier of cells on the standard inputs, as a .joblib holds."""
    kind, is_scikit = type(predictor).__name__, hasattr(predictor, "get_params")
    if not (hasattr(predictor, "predict") and _is_fitted(predictor)):
        raise ValueError(f"This {kind} is not a fitted model with a predict method.")
    if is_scikit and convention.inputs in ("text", "grid") and hasattr(predictor, "n_features_in_"):
        convention = replace(convention, inputs=None)  # that was meant for the functions beside it
    show, encoding = _inputs(predictor, rules, convention)
    cells = _cells_of_classes(predictor, rules, convention.count_from)
    is_plain = is_scikit and cells is not None and np.array_equal(cells, predictor.classes_)
    has_chances = hasattr(predictor, "predict_proba")
    if encoding and is_plain and (has_chances or _predicts_one(predictor, show(rules.empty()))):
        from ttt_data.players.estimators import classifier_model

        model = classifier_model(predictor, rules, encoding)
        _try_out(model, kind)
        return model, encoding == STANDARD

    def weigh(boards: Boards) -> Floats:
        with OutputCapture().capturing():  # such as Keras's progress bar
            numbers = _predict(predictor, show(boards), cells, rules, convention)
        if gives_scores(predictor, convention):
            return softmax(numbers, rules.legal(boards))
        if not numbers.min() >= 0:
            raise ValueError(
                "its outputs are no probabilities: pass answers='scores' (--answers scores)"
            )
        return numbers

    model = Function(
        lambda boards: in_batches(weigh, boards, 8192), rules, deterministic=is_scikit or None
    )
    _try_out(model, kind)
    return model, False


def _predicts_one(predictor: Any, inputs: Any) -> bool:
    return bool(np.size(predictor.predict(inputs)) == 1)


def _is_fitted(predictor: Any) -> bool:
    last = predictor.steps[-1][1] if hasattr(predictor, "steps") else predictor
    is_known_unfitted = hasattr(last, "get_params") and not any(n.endswith("_") for n in vars(last))
    return hasattr(predictor, "classes_") or not is_known_unfitted


def gives_scores(predictor: Any, convention: Convention) -> bool:
    is_regressor = hasattr(predictor, "get_params") and not hasattr(predictor, "classes_")
    return convention.answers == "scores" or (is_regressor and convention.answers is None)


def _inputs(
    predictor: Any, rules: Rules, convention: Convention
) -> tuple[Callable[[Boards], Any], str | None]:
    """How to show it boards, and the encoding if they are just that."""
    kind, given = type(predictor).__name__, convention.inputs
    encoding = given if isinstance(given, str) and given in ENCODINGS else None
    if given is not None and not encoding:
        return lambda boards: convention.show(boards, rules), None
    encoding, names = encoding or STANDARD, [*map(str, getattr(predictor, "feature_names_in_", []))]
    if encoding == STANDARD and (by_name := flags_by_name(names, rules)):
        flags, is_settled = by_name
        if not is_settled:
            _warn(f"The columns of this {kind} leave doubt: taking squares in turn, and 1 for X")
        marks = np.concatenate([np.eye(rules.cells, dtype=np.int8) * side for side in (X, O)])
        is_standard = np.array_equal(flags(marks), one_hot(marks))
        return lambda boards: _named(flags(boards), names), STANDARD if is_standard else None

    width = count_inputs(encoding, rules)
    _check_width(predictor, width, rules)
    has_numbers = all(len(re.findall(r"\d+", name)) == 1 for name in names)
    numbered = has_numbers and in_numbered_order(names)
    if names and not given and not numbered:
        _warn(f"The columns of this {kind} do not say their order: taking X's squares first")
    ordered = numbered or names
    order = [ordered.index(name) for name in names] or slice(None)
    is_ours = ordered == names or {*map(str.lower, names)} == {f"x{n + 1}" for n in range(width)}
    plain = replace(convention, inputs=encoding)

    def show(boards: Boards) -> Any:
        return _named(plain.show(boards, rules)[:, order], names)

    return show, encoding if is_ours else None


def _check_width(predictor: Any, width: int, rules: Rules) -> None:
    keras_shape = getattr(predictor, "input_shape", None) or [width]
    takes = getattr(predictor, "n_features_in_", keras_shape[-1])
    if takes != width:
        fitting = [name for name in ENCODINGS if count_inputs(name, rules) == takes]
        fix = "its board, or a function as inputs"
        if fitting:
            fix = f"inputs={fitting[0]!r} (--inputs {fitting[0]})"
        raise ValueError(
            f"This {type(predictor).__name__} takes {takes} inputs, not {width}: pass {fix}."
        )


def _cells_of_classes(predictor: Any, rules: Rules, count_from: int | None) -> Any:
    """The cell of each class, or None if it does not choose among classes."""
    classes = getattr(predictor, "classes_", None)
    if classes is None or any(np.ndim(each) for each in classes):  # one yes or no for each cell
        return None
    kind, labels = type(predictor).__name__, np.asarray(classes).tolist()
    found = [re.fullmatch(r"(y?)(\d+)(\.0)?", str(label).lower()) for label in labels]
    numbers = np.array([int(each[2]) if each else -1 for each in found])
    is_squares = all(each and each[1] for each in found) or numbers.max() == rules.cells
    if 0 in numbers and numbers.max() < rules.cells:
        count_from = 0  # whatever was said of the functions in the same folder
    elif count_from is None and not is_squares:
        _warn(f"The classes of this {kind} could count from 1. Taking 0, or pass count_from=1")
    cells = numbers - (1 if is_squares else count_from or 0)
    if cells.min() < 0 or cells.max() >= rules.cells:
        raise ValueError(
            f"The classes of this {kind} must be cells from 0, squares from 1, "
            f"or y1 to y{rules.cells}; not {labels}."
        )
    return cells


def _predict(
    predictor: Any, inputs: Any, cells: Any, rules: Rules, convention: Convention
) -> Floats:
    """A number for each cell."""
    numbers = np.zeros((len(inputs), rules.cells))
    if hasattr(predictor, "predict_proba") and hasattr(predictor, "classes_"):
        output = predictor.predict_proba(inputs)
        if cells is not None:
            numbers[:, cells] = output
            return numbers
        if isinstance(output, list):  # for each cell, the chances of no and of yes
            pairs = zip(output, predictor.classes_, strict=True)
            output = np.column_stack([chances @ (labels == 1) for chances, labels in pairs])
    else:
        output = np.asarray(predictor.predict(inputs))
    output = output.reshape(len(inputs), -1)
    if output.shape[1] == rules.choices:
        output = rules.per_cell(output)
    if output.shape[1] == rules.cells:
        return np.asarray(output, dtype=np.float64)
    if cells is not None:
        moves = cells[(output == np.asarray(predictor.classes_)).argmax(axis=1)]
    else:
        moves = output.ravel() - (convention.count_from or 0)
    if output.shape[1] > 1 or not np.isin(moves, range(rules.cells)).all():
        advice = "pass count_from=1" if moves.max() == rules.cells else "give one number per cell"
        raise ValueError(
            f"it predicts {output[moves.argmax() % len(output)]!r:.80}, which is no cell: {advice}"
        )
    numbers[np.arange(len(numbers)), moves.astype(int)] = 1
    return numbers


def _try_out(model: Model, kind: str) -> None:
    """Now, and not in the middle of a score."""
    try:
        model.outputs(random_positions(model.rules, 2))
    except Exception as error:
        raise ValueError(
            f"This {kind} fails: {error!s:.300}. If it takes other inputs than it got, say which, "
            "as with inputs='signed' (--inputs signed)."
        ) from error


def _named(inputs: Any, names: list[str]) -> Any:
    if not names:
        return inputs
    import pandas as pd

    return pd.DataFrame(inputs, columns=names)


def _warn(message: str) -> None:
    warnings.warn(f"{message}.", stacklevel=5)
