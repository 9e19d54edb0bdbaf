"""How an agent wants its boards, and what its answers mean."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from ttt_data.game.encoding import ENCODINGS, encode
from ttt_data.game.rules import Boards, Flags, Floats, Rules
from ttt_data.game.text import board_texts
from ttt_data.policy import softmax
from ttt_data.yours.agents.kaggle import observations

Inputs = str | Callable[[Boards], Any]

INPUTS = ("text", "grid", "kaggle", *ENCODINGS)
ANSWERS = ("probabilities", "scores")


@dataclass(frozen=True)
class Convention:
    """None is whatever the user did not say."""

    inputs: Inputs | None = None
    count_from: int | None = None
    answers: str | None = None

    def __post_init__(self) -> None:
        for name, allowed in (("inputs", INPUTS), ("count_from", (0, 1)), ("answers", ANSWERS)):
            value = getattr(self, name)
            is_known = isinstance(value, str | int) and value in allowed
            if not (value is None or is_known or (name == "inputs" and callable(value))):
                raise ValueError(f"{name} must be one of {allowed}, not {value!r:.80}.")

    def show(self, boards: Boards, rules: Rules) -> Any:
        """The boards as the agent takes them: a new copy of each, which it may write on."""
        if callable(self.inputs):
            shown = self.inputs(boards.copy())
            if not hasattr(shown, "__len__") or len(shown) != len(boards):
                raise ValueError("inputs gets a batch of boards, and must give one item for each.")
            return shown
        if self.inputs == "kaggle":
            return observations(boards, rules)
        if self.inputs == "grid":
            marks = np.array(["O", None, "X"], dtype=object)[boards + 1]
            return marks.reshape(-1, rules.rows, rules.columns).tolist()
        if self.inputs in (None, "text"):
            return board_texts(boards)
        return encode(boards, str(self.inputs), rules)

    def read(self, answer: Any, legal: Flags, rules: Rules) -> int | Floats:
        """A legal cell, or the chance of each. Raises ValueError with what is wrong."""
        if type(answer) is not int:  # which is by far the commonest, and must be quick
            if isinstance(answer, Mapping):
                absent = -np.inf if self.answers == "scores" else 0.0
                numbers = {self._cell(move, legal, rules): value for move, value in answer.items()}
                return self._chances(
                    [numbers.get(cell, absent) for cell in range(rules.cells)], legal
                )
            size = np.asarray(answer, dtype=object).size
            if size == rules.cells:
                return self._chances(answer, legal)
            if size == rules.choices > 2:  # one for each column
                return self._chances(rules.per_cell(np.ravel(answer)), legal)
        cell = self._cell(answer, legal, rules)
        if cell < 0 or not legal[cell]:
            raise ValueError("that move has no room" if rules.gravity else "that cell is taken")
        return cell

    def _cell(self, move: Any, legal: Flags, rules: Rules) -> int:
        is_kaggle = self.inputs == "kaggle"
        first = 0 if is_kaggle else self.count_from or 0
        numbers = [move] if type(move) is int else np.asarray(move, dtype=object).ravel().tolist()
        is_whole = (isinstance(n, Real) and not isinstance(n, bool) and n % 1 == 0 for n in numbers)
        if type(move) is not int and not (len(numbers) in (1, 2) and all(is_whole)):
            raise ValueError(f"it must be a cell, (row, column), a dict, or {rules.cells} chances")
        cell = int(numbers[0]) - first
        if len(numbers) == 2:
            column = int(numbers[1]) - first
            is_inside = 0 <= cell < rules.rows and 0 <= column < rules.columns
            if rules.gravity and not (is_inside and legal[cell * rules.columns + column]):
                raise ValueError(
                    "that pair was read as (row, column), where no mark can go. If it is a column "
                    "and its value, return the column alone"
                )
            if not is_inside:
                raise ValueError(f"that row and column, counted from {first}, are off the board")
            return cell * rules.columns + column
        noun, count = ("columns", rules.columns) if is_kaggle else ("cells", rules.cells)
        if not 0 <= cell < count:
            raise ValueError(f"{noun} run from {first} to {count - 1 + first}")
        if cell < rules.choices < rules.cells:  # a column
            return int(rules.landing(legal[None], np.array([cell]))[0])
        return cell

    def _chances(self, answer: Any, legal: Flags) -> Floats:
        try:
            numbers = np.array(answer, dtype=np.float64).ravel()
        except (ValueError, TypeError):
            raise ValueError("those are not all numbers") from None
        if self.answers == "scores":
            if not np.isfinite(numbers[legal].max()):
                raise ValueError("the best score of a legal move must be a finite number")
            return np.asarray(softmax(numbers[None], legal[None])[0])
        if not (numbers.min() >= 0 and 0 < numbers.sum() < np.inf):
            raise ValueError("probabilities must be numbers from 0 up, and not all 0")
        if not numbers[legal].any():
            raise ValueError("that cell is taken")
        return np.asarray(numbers * legal / numbers[legal].sum())
