"""Read what a function returns for one board: a move, or a number for each move."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from ttt_data.game.rules import Flags, Floats, Rules
from ttt_data.players.conventions import Convention
from ttt_data.policy import weights_of_scores


class NoMove(Exception):
    """An answer is no legal move. If it aimed at a cell with no room, `cell` is that one."""

    def __init__(self, reason: str, cell: int | None = None) -> None:
        super().__init__(reason)
        self.cell = cell


def read_answer(answer: Any, legal: Flags, rules: Rules, convention: Convention) -> int | Floats:
    """Return the answer as a legal cell, or as a weight for each cell, or raise NoMove."""
    if isinstance(answer, Mapping):
        return _read_numbers(_by_cell(answer, legal, rules, convention), legal, convention)
    items = [answer] if type(answer) is int else _items_of(answer)  # the commonest, made quick
    if len(items) == rules.cells:
        return _read_numbers(items, legal, convention)
    if len(items) == rules.choices > 2:  # one per column, and not (row, column)
        return _read_numbers(rules.per_cell(np.array(items)), legal, convention)

    cell = _read_move(items, legal, rules, convention)
    if legal[cell]:
        return cell

    first = _first_number(convention)
    if rules.gravity and (len(items) == 2 or cell >= rules.columns):  # it named no column
        raise NoMove(_why_no_place(items, first, rules))
    place = f"{rules.noun} {cell + 1}"
    if first == 0:
        place = f"index {cell}, which is {place},"
    raise NoMove(f"{place} is {'full' if rules.gravity else 'taken'}", cell)


def _items_of(answer: Any) -> list[Any]:
    """Return the numbers in a list, array or tensor of any shape. Anything else is one item."""
    try:
        return list(np.asarray(answer, dtype=object).ravel())
    except Exception as error:  # a tensor that needs .detach() says so
        raise NoMove(f"it cannot be read as numbers ({error!s:.200})") from None


def _first_number(convention: Convention) -> int:
    """Return the number of the agent's first cell, row or column. On Kaggle it is always 0."""
    return 0 if convention.inputs == "kaggle" else convention.count_from or 0


def _read_move(items: list[Any], legal: Flags, rules: Rules, convention: Convention) -> int:
    """Return the cell that a move such as [4] or [1, 1] names. A full column gives its top cell."""
    if len(items) not in (1, 2) or not all(map(_is_whole, items)):
        forms = "a column" if rules.gravity else "an index, (row, column)"
        raise NoMove(f"a move must be {forms}, a dict, or {rules.choices} probabilities")

    first = _first_number(convention)
    index = int(items[-1]) - first
    if len(items) == 2:
        row = int(items[0]) - first
        if 0 <= row < rules.rows and 0 <= index < rules.columns:
            return row * rules.columns + index
        raise NoMove(_why_no_place(items, first, rules))

    count = rules.columns if convention.inputs == "kaggle" else rules.cells
    if not 0 <= index < count:
        raise NoMove(_why_no_place(items, first, rules))
    if rules.gravity and index < rules.columns:  # so small a number is a column
        [landing] = rules.landing_cells(legal[None], np.array([index]))
        return index if landing < 0 else int(landing)
    return index


def _why_no_place(items: list[Any], first: int, rules: Rules) -> str:
    """Say what is wrong with a move that is off the board, or under gravity is no column's top."""
    if len(items) == 1:
        noun = rules.noun + "s" if rules.gravity or first else "indexes"
        return f"{noun} run from {first} to {rules.choices - 1 + first}"
    if rules.gravity:
        return (
            "that pair was read as (row, column), where no mark can go. If it is a column "
            "and its value, return the column alone"
        )
    return f"that row and column, counted from {first}, are off the board"


def _is_whole(value: Any) -> bool:
    if type(value) is int:
        return True
    return isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0


def _by_cell(
    answer: Mapping[Any, Any], legal: Flags, rules: Rules, convention: Convention
) -> list[Any]:
    """Return a dict of moves as a number for each cell. A move that it omits is never played."""
    numbers = [-np.inf if convention.answers == "scores" else 0.0] * rules.cells
    for move, number in answer.items():
        cell = _read_move(_items_of(move), legal, rules, convention)
        numbers[cell] = number
    return numbers


def _read_numbers(items: Any, legal: Flags, convention: Convention) -> Floats:
    """Turn a number for each cell into weights that sum to 1 over the legal moves.

    An illegal move keeps a weight, of 2 at most, so that a score can tell that it was favoured.
    """
    try:
        numbers = np.array(items, dtype=np.float64).reshape(legal.shape)
    except (ValueError, TypeError, RuntimeError) as error:
        raise NoMove(f"those are not all numbers ({error!s:.200})") from None

    if convention.answers == "scores":
        if not np.isfinite(numbers[legal].max()):
            raise NoMove("the best score of a legal move must be a finite number")
        return np.asarray(weights_of_scores(numbers[None], legal[None])[0])

    if not (numbers.min() >= 0 and 0 < numbers.sum() < np.inf):
        raise NoMove("probabilities must be numbers from 0 up, and not all 0")
    if not numbers[legal].any():
        raise NoMove("every legal move has the probability 0")
    convention.check_can_be_probabilities(numbers * legal)
    return np.asarray(np.minimum(numbers / numbers[legal].sum(), 2))
