"""An agent's convention: the form in which it takes a board, and what its answers mean."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ttt_data.game.encoding import ENCODINGS, encode
from ttt_data.game.rules import Boards, Flags, Floats, Rules
from ttt_data.game.text import board_texts
from ttt_data.policy import weights_of_scores
from ttt_data.yours.agents.faults import why_illegal
from ttt_data.yours.agents.kaggle import observations
from ttt_data.yours.agents.mark_codes import parse_mark_codes

InputFormat = str | Callable[[Boards], Any]

INPUT_FORMATS = ("text", "grid", "kaggle", *ENCODINGS)
INPUTS_HELP = (
    f"How an agent takes a board: {', '.join(INPUT_FORMATS)}, or its own numbers, as in "
    "x=2,o=1,empty=0."
)
ANSWERS = ("probabilities", "scores")


@dataclass(frozen=True)
class Convention:
    """The three options of `as_player` that say how an agent works. None means "not given"."""

    inputs: InputFormat | None = None
    count_from: int | None = None
    answers: str | None = None

    def __post_init__(self) -> None:
        if not callable(self.inputs) and parse_mark_codes(self.inputs) is None:
            _check_option("inputs", self.inputs, allowed=INPUT_FORMATS)
        _check_option("count_from", self.count_from, allowed=(0, 1))
        _check_option("answers", self.answers, allowed=ANSWERS)

    def format_boards(self, boards: Boards, rules: Rules) -> Any:
        """Return the boards as the agent takes them. Each is a new copy, which it may change."""
        if callable(self.inputs):
            formatted = self.inputs(boards.copy())
            if not hasattr(formatted, "__len__") or len(formatted) != len(boards):
                raise ValueError("inputs gets a batch of boards, and must give one item for each.")
            return formatted
        if self.inputs == "kaggle":
            return observations(boards, rules)
        if self.inputs == "grid":
            marks = np.array(["O", None, "X"], dtype=object)[boards + 1]
            return marks.reshape(-1, rules.rows, rules.columns).tolist()
        if self.inputs in (None, "text"):
            return board_texts(boards)
        if codes := parse_mark_codes(self.inputs):
            return codes.apply(boards)
        return encode(boards, str(self.inputs), rules)

    def read_answer(self, answer: Any, legal: Flags, rules: Rules) -> int | Floats:
        """Return the answer on one board as a legal cell, or as probabilities of shape (cells,).

        Raise a ValueError that says what is wrong if it is neither.
        """
        # A plain int is by far the commonest answer, so it skips these slower tests.
        if type(answer) is not int:
            if isinstance(answer, Mapping):
                return self._read_dict(answer, legal, rules)
            size = np.asarray(answer, dtype=object).size
            if size == rules.cells:
                return self._read_probabilities(answer, legal)
            if size == rules.choices and size > 2:  # one per column, and not (row, column)
                return self._read_probabilities(rules.per_cell(np.ravel(answer)), legal)

        cell = self._read_move(answer, legal, rules)
        if cell < 0 or not legal[cell]:
            raise ValueError(self._why_illegal(answer, cell, legal, rules))
        return cell

    @property
    def _first_number(self) -> int:
        """The number of the agent's first cell, row or column. On Kaggle it is always 0."""
        return 0 if self.inputs == "kaggle" else self.count_from or 0

    def _why_illegal(self, move: Any, cell: int, legal: Flags, rules: Rules) -> str:
        is_column = cell < 0
        index = _whole_numbers(move, rules)[0] - self._first_number if is_column else cell
        return why_illegal(index, is_column, self._first_number, legal, rules)

    def _read_move(self, move: Any, legal: Flags, rules: Rules) -> int:
        """Return the cell that a cell, column or (row, column) means; -1 for a full column."""
        is_kaggle = self.inputs == "kaggle"
        count_from = self._first_number

        numbers = _whole_numbers(move, rules)
        if len(numbers) == 2:
            return _cell_of_pair(numbers, count_from, legal, rules)

        index = numbers[0] - count_from
        count = rules.columns if is_kaggle else rules.cells
        if not 0 <= index < count:
            noun = rules.noun + "s" if rules.gravity or count_from else "indexes"
            last = rules.choices - 1 + count_from
            raise ValueError(f"{noun} run from {count_from} to {last}")

        # Only under gravity are there fewer choices than cells. A small number is then a column.
        is_column = index < rules.choices < rules.cells
        if is_column:
            return int(rules.landing_cells(legal[None], np.array([index]))[0])
        return index

    def _read_dict(self, answer: Mapping[Any, Any], legal: Flags, rules: Rules) -> Floats:
        """Return the probabilities that a dict of moves means. A move that it omits gets 0."""
        by_cell = {self._read_move(move, legal, rules): value for move, value in answer.items()}
        if_omitted = -np.inf if self.answers == "scores" else 0.0
        numbers = [by_cell.get(cell, if_omitted) for cell in range(rules.cells)]
        return self._read_probabilities(numbers, legal)

    def _read_probabilities(self, answer: Any, legal: Flags) -> Floats:
        """Turn a number for each cell into probabilities that sum to 1 over the legal moves.

        An illegal move keeps a weight, of 2 at most, so that a score can tell that it was favoured.
        """
        try:
            numbers = np.array(answer, dtype=np.float64).ravel()
        except (ValueError, TypeError):
            raise ValueError("those are not all numbers") from None

        if self.answers == "scores":
            if not np.isfinite(numbers[legal].max()):
                raise ValueError("the best score of a legal move must be a finite number")
            return np.asarray(weights_of_scores(numbers[None], legal[None])[0])

        if not (numbers.min() >= 0 and 0 < numbers.sum() < np.inf):
            raise ValueError("probabilities must be numbers from 0 up, and not all 0")
        if not numbers[legal].any():
            raise ValueError("every legal move has the probability 0")
        return np.asarray(np.minimum(numbers / numbers[legal].sum(), 2))


def _check_option(name: str, value: Any, allowed: tuple[str | int, ...]) -> None:
    """Raise a ValueError unless the value is None or one of those allowed."""
    is_allowed = isinstance(value, str | int) and value in allowed
    if value is not None and not is_allowed:
        raise ValueError(f"{name} must be one of {allowed}, not {value!r:.80}.")


def _whole_numbers(move: Any, rules: Rules) -> list[int]:
    """Return the one or two whole numbers of a move, such as 4, 4.0, [4] or (1, 1)."""
    if type(move) is int:
        return [move]

    numbers = np.asarray(move, dtype=object).ravel().tolist()
    if len(numbers) not in (1, 2) or not all(map(_is_whole, numbers)):
        forms = "a column" if rules.gravity else "an index, (row, column)"
        raise ValueError(f"a move must be {forms}, a dict, or {rules.choices} probabilities")
    return list(map(int, numbers))


def _is_whole(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0


def _cell_of_pair(pair: list[int], count_from: int, legal: Flags, rules: Rules) -> int:
    """Return the cell at (row, column)."""
    row = pair[0] - count_from
    column = pair[1] - count_from
    cell = row * rules.columns + column
    is_on_board = 0 <= row < rules.rows and 0 <= column < rules.columns

    if rules.gravity and not (is_on_board and legal[cell]):
        raise ValueError(
            "that pair was read as (row, column), where no mark can go. If it is a column "
            "and its value, return the column alone"
        )
    if not is_on_board:
        raise ValueError(f"that row and column, counted from {count_from}, are off the board")
    return cell
