"""Read what a user's fitted model predicts as a number for each cell."""

import re
import warnings
from typing import Any

import numpy as np

from ttt_data.game.rules import Flags, Floats, Integers, Rules
from ttt_data.players.outcomes import ADVICE

_CLASS_LABEL = re.compile(r"y?(?P<number>\d+)(\.0)?")  # 4, 4.0 or y5
_RESULT_LABEL = re.compile(
    r"(-?1|0)(\.0)?|[xowld]|true|false|positive|negative|.*(win|won|los[set]|draw|tie).*"
)


def check_classes_are_moves(predictor: Any, rules: Rules) -> None:
    """Raise a ValueError if a class cannot be a move, however the moves are counted."""
    labels = _class_labels(predictor) or []
    texts = [str(label).lower() for label in labels]
    if all(_label_number(text) >= 0 for text in texts):
        return

    kind = type(predictor).__name__
    if all(_RESULT_LABEL.fullmatch(text) for text in texts):
        raise ValueError(
            f"The classes of this {kind} are results, and not moves: {labels}. {ADVICE}."
        )
    raise _wrong_classes_error(kind, labels, rules)


def cells_of_classes(predictor: Any, rules: Rules, count_from: int | None) -> Flags | None:
    """Mark the cell, or all cells of the column, that each class means: (classes, cells).

    Return None if the model does not pick one class.
    """
    labels = _class_labels(predictor)
    if labels is None:
        return None

    kind = type(predictor).__name__
    label_texts = [str(label).lower() for label in labels]
    numbers = np.array([_label_number(text) for text in label_texts])
    has_y_labels = numbers.min() >= 0 and all(text.startswith("y") for text in label_texts)

    if rules.gravity and numbers.min() >= 0 and numbers.max() <= rules.columns:
        # As cells these would be the top row, where no game begins. So they are columns.
        first_column = 1 if has_y_labels else _first_column(numbers, rules, count_from, kind)
        return rules.per_cell(np.eye(rules.columns, dtype=bool)[numbers - first_column])

    # What the classes show comes first: count_from may be meant for other agents in the folder.
    if has_y_labels or numbers.max() == rules.cells:
        count_from = 1
    elif 0 in numbers and numbers.max() < rules.cells:
        count_from = 0
    elif count_from is None:
        message = f"The classes of this {kind} could count from 1. Taking 0, or pass count_from=1."
        warnings.warn(message, stacklevel=2)
        count_from = 0

    cells: Integers = numbers - count_from
    if cells.min() < 0 or cells.max() >= rules.cells:
        raise _wrong_classes_error(kind, labels, rules)
    return np.eye(rules.cells, dtype=bool)[cells]


def _class_labels(predictor: Any) -> list[Any] | None:
    """Return the classes of a model that picks one class, and None for any other model."""
    classes = getattr(predictor, "classes_", None)
    if classes is None:
        return None
    is_multi_output = any(np.ndim(entry) > 0 for entry in classes)  # a yes or no for each cell
    return None if is_multi_output else list(np.asarray(classes).tolist())


def _wrong_classes_error(kind: str, labels: list[Any], rules: Rules) -> ValueError:
    return ValueError(
        f"The classes of this {kind} must be cells from 0, squares from 1, "
        f"or y1 to y{rules.cells}; not {labels}."
    )


def _first_column(numbers: Integers, rules: Rules, count_from: int | None, kind: str) -> int:
    """Return whether classes that are columns count from 0 or from 1, or refuse if unclear."""
    counts_from_0 = 0 in numbers
    counts_from_1 = rules.columns in numbers
    if counts_from_0 and counts_from_1:
        raise ValueError(
            f"The classes of this {kind} run from 0 to {rules.columns}, and {rules} has "
            f"{rules.columns} columns. Number them from 0, or from 1."
        )
    if counts_from_0 or counts_from_1:
        return 1 if counts_from_1 else 0
    if count_from is None:
        raise ValueError(
            f"The classes of this {kind} are the columns {numbers.tolist()}, which could count "
            "from 0 or from 1. Say which, as with count_from=0 (--count-from 0)."
        )
    return count_from


def _label_number(label: str) -> int:
    """Return the number in a class label, or -1 if the label does not name a move."""
    match = _CLASS_LABEL.fullmatch(label)
    return int(match["number"]) if match else -1


def predict_per_cell(
    predictor: Any, inputs: Any, cells_by_class: Flags | None, rules: Rules, count_from: int | None
) -> Floats:
    """Return the model's probabilities or scores for a batch, shape (boards, cells).

    `cells_by_class` is from `cells_of_classes`. A model that predicts one move gives that cell a 1.
    """
    n_boards = len(inputs)
    per_cell = np.zeros((n_boards, rules.cells))

    if hasattr(predictor, "predict_proba") and hasattr(predictor, "classes_"):
        output = predictor.predict_proba(inputs)
        if cells_by_class is not None:
            return np.asarray(output @ cells_by_class, dtype=np.float64)
        if isinstance(output, list):
            output = _probabilities_of_yes(output, predictor.classes_)
    else:
        output = np.asarray(predictor.predict(inputs))

    output = output.reshape(n_boards, -1)
    if output.shape[1] == rules.choices:  # which under gravity is one for each column
        output = rules.per_cell(output)
    if output.shape[1] == rules.cells:
        return np.asarray(output, dtype=np.float64)

    # What is left is a model that predicts one move for each board.
    if cells_by_class is not None:
        class_indices = (output == np.asarray(predictor.classes_)).argmax(axis=1)
        return np.asarray(cells_by_class[class_indices], dtype=np.float64)

    moves = output.ravel() - (count_from or 0)
    _check_one_cell_each(output, moves, rules)
    per_cell[np.arange(n_boards), moves.astype(int)] = 1
    if rules.gravity:  # the number of a cell in the top row is also that of its column
        is_column = moves < rules.columns
        per_cell[is_column] = rules.per_cell(per_cell[is_column, : rules.columns])
    return per_cell


def _probabilities_of_yes(probabilities: list[Floats], classes: list[Any]) -> Floats:
    """Return each output's probability of class 1, shape (boards, outputs).

    A multi-output classifier gives an array for each output, with a column for each class that it
    saw there. An output that was never 1 has no such column, and gets 0.
    """
    columns = []
    for output_probabilities, output_classes in zip(probabilities, classes, strict=True):
        is_yes = output_classes == 1
        columns.append(output_probabilities @ is_yes)
    return np.column_stack(columns)


def _check_one_cell_each(output: Any, moves: Any, rules: Rules) -> None:
    """Raise a ValueError unless the output, read as `moves`, is one cell for each board."""
    if output.shape[1] <= 1 and np.isin(moves, range(rules.cells)).all():
        return
    advice = "Pass count_from=1" if moves.max() == rules.cells else "Give one number per cell"
    if output.shape[1] == 1 and np.abs(output).max() < 2:
        advice = ADVICE
    example = output[moves.argmax() % len(output)]
    raise ValueError(f"it predicts {example!r:.80}, which is no cell. {advice}")
