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


def class_numbers(predictor: Any, rules: Rules) -> Integers | None:
    """Return the number in each of a model's classes, or None if it does not pick one class.

    Raise a ValueError if a class cannot be a move, however the moves are counted.
    """
    classes = getattr(predictor, "classes_", None)
    # A multi-output classifier has a list of classes for each cell: a yes and a no.
    if classes is None or any(np.ndim(entry) > 0 for entry in classes):
        return None

    labels = np.asarray(classes).tolist()
    texts = [str(label).lower() for label in labels]
    matches = [match for text in texts if (match := _CLASS_LABEL.fullmatch(text))]
    if len(matches) == len(texts):
        return np.array([int(match["number"]) for match in matches])

    if all(_RESULT_LABEL.fullmatch(text) for text in texts):
        kind = type(predictor).__name__
        raise ValueError(
            f"The classes of this {kind} are results, and not moves: {labels}. {ADVICE}."
        )
    raise _wrong_classes_error(predictor, rules)


def cells_of_classes(
    predictor: Any, numbers: Integers, rules: Rules, count_from: int | None
) -> Flags:
    """Mark the cell, or all cells of the column, that each class means: (classes, cells).

    `numbers` is from `class_numbers`.
    """
    kind = type(predictor).__name__
    highest = numbers.max()
    # As cells these would be the top row, where no game begins. So they are columns.
    are_columns = rules.gravity and highest <= rules.columns
    n_moves = rules.columns if are_columns else rules.cells
    if are_columns and 0 in numbers and highest == n_moves:
        raise ValueError(
            f"The classes of this {kind} run from 0 to {rules.columns}, and {rules} has "
            f"{rules.columns} columns. Number them from 0, or from 1."
        )

    # What the classes show comes first: count_from may be meant for other agents in the folder.
    has_y_labels = all(str(label).startswith(("y", "Y")) for label in predictor.classes_)
    if has_y_labels or highest == n_moves:
        count_from = 1
    elif 0 in numbers:
        count_from = 0
    elif count_from is None:
        if are_columns:
            raise ValueError(
                f"The classes of this {kind} are the columns {numbers.tolist()}, which could count "
                "from 0 or from 1. Say which, as with count_from=0 (--count-from 0)."
            )
        message = f"The classes of this {kind} could count from 1. Taking 0, or pass count_from=1."
        warnings.warn(message, stacklevel=2)
        count_from = 0

    moves = numbers - count_from
    if moves.min() < 0 or moves.max() >= n_moves:
        raise _wrong_classes_error(predictor, rules)
    moves_by_class = np.eye(n_moves, dtype=bool)[moves]
    return rules.per_cell(moves_by_class) if are_columns else moves_by_class


def _wrong_classes_error(predictor: Any, rules: Rules) -> ValueError:
    return ValueError(
        f"The classes of this {type(predictor).__name__} must be cells from 0, squares from 1, "
        f"or y1 to y{rules.cells}; not {np.asarray(predictor.classes_).tolist()}."
    )


def predict_per_cell(
    predictor: Any, inputs: Any, cells_by_class: Flags | None, rules: Rules, count_from: int = 0
) -> Floats:
    """Return the model's probabilities or scores for a batch, shape (boards, cells).

    `cells_by_class` is from `cells_of_classes`. A model that predicts one move gives that cell a 1.
    """
    if hasattr(predictor, "predict_proba") and hasattr(predictor, "classes_"):
        output = predictor.predict_proba(inputs)
        if cells_by_class is not None:
            # An MLP that saw one class alone still gives two columns.
            per_class = np.asarray(output, dtype=np.float64)[:, : len(cells_by_class)]
            return per_class @ cells_by_class
        if isinstance(output, list):
            output = _probabilities_of_yes(output, predictor.classes_)
    else:
        output = np.asarray(predictor.predict(inputs))

    output = output.reshape(len(inputs), -1)
    if output.shape[1] == rules.choices:  # which under gravity is one for each column
        output = rules.per_cell(output)
    if output.shape[1] == rules.cells:
        return np.asarray(output, dtype=np.float64)

    # What is left is a model that predicts one move for each board.
    if cells_by_class is not None:
        class_indices = (output == np.asarray(predictor.classes_)).argmax(axis=1)
        return np.asarray(cells_by_class[class_indices], dtype=np.float64)

    moves = output.ravel() - count_from
    _check_one_cell_each(output, moves, rules)
    per_cell: Floats = np.eye(rules.cells)[moves.astype(int)]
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
