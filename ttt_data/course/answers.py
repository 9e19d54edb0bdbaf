"""Read a student's answer to an exercise, so that a mistake gets a sentence and no traceback."""

import traceback
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ttt_data.agents.faults import is_user_code
from ttt_data.game.rules import Floats
from ttt_data.show.drawing import Picture


class Solved(NamedTuple):
    """What the check of an exercise returns for a right answer: a message, and perhaps a board."""

    message: str
    picture: Picture | None = None


class WrongAnswer(Exception):
    """What the check of an exercise raises. It says what is wrong, and never what is right."""

    def __init__(self, message: str, picture: Picture | None = None) -> None:
        self.message = message
        self.picture = picture


def read_number(answer: Any, noun: str, highest: int, lowest: int = 1) -> int:
    """Return the answer as the number of a square, card or unit, from `lowest` to `highest`."""
    if isinstance(answer, str):
        raise WrongAnswer(f"{answer!r:.60} is text. Give the {noun} as a number, with no quotes.")

    advice = f"Give a number from {lowest} to {highest}."
    if not isinstance(answer, Real) or isinstance(answer, bool):
        raise WrongAnswer(f"{answer!r:.60} is not the number of one {noun}. {advice}")
    if answer not in range(lowest, highest + 1):
        raise WrongAnswer(f"there is no {noun} {answer}. {advice}")
    return int(float(answer))


def read_list(answer: Any, plural_noun: str, example: list[int]) -> list[Any]:
    """Return the items of a list, or of anything else that a loop can go over, except text."""
    if isinstance(answer, str) or not np.iterable(answer):
        raise WrongAnswer(f"give the {plural_noun} as a list of numbers, such as {example}.")
    return list(answer)


class Answer:
    """What the student gave. Of a function, only the results are judged, and never how it works."""

    def __init__(self, value: Any) -> None:
        self.value = value
        name = getattr(value, "__name__", "")
        self.name: str = name if name.isidentifier() else "your function"  # a lambda has no name

    @property
    def function(self) -> Any:
        """The answer, which must be a function."""
        if not callable(self.value):
            raise WrongAnswer(
                f"the check needs a function, and got {self.value!r:.60}. "
                "Give your function's name, with no quotes and no brackets after it."
            )
        return self.value

    def call(self, case: str, *arguments: Any) -> Any:
        """Return the function's result. `case`, such as "on 5 boards", starts any message."""
        function = self.function
        try:
            result = function(*arguments)
        except (Exception, SystemExit) as error:
            raise WrongAnswer(f"{case}, {self.name} {_describe(error)}") from None
        if result is None:
            raise WrongAnswer(f"{case}, {self.name} gives None. Is a return missing?")
        return result

    def call_for_number(self, case: str, *arguments: Any) -> float:
        """Return the function's result, which must be one finite number."""
        [number] = self.call_for_list(case, *arguments, length=1)
        return float(number)

    def call_for_list(self, case: str, *arguments: Any, length: int) -> Floats:
        """Return the function's result, which must be `length` finite numbers, in any shape."""
        result = self.call(case, *arguments)
        gives = f"{case}, {self.name} gives"
        wanted = "one number" if length == 1 else f"a list of {length} numbers"

        items = _flatten(result)
        if any(isinstance(item, str) for item in items):
            raise WrongAnswer(f"{gives} text: {result!r:.60}. It must give {wanted}.")
        try:
            numbers = np.array([float(item) for item in items])
        except (TypeError, ValueError):
            raise WrongAnswer(f"{gives} {result!r:.60}. It must give {wanted}.") from None

        if len(numbers) != length:
            given = "one number" if len(numbers) == 1 else f"{len(numbers)} numbers"
            raise WrongAnswer(f"{gives} {given}. It must give {wanted}.")
        for number in numbers:
            if not np.isfinite(number):
                raise WrongAnswer(f"{gives} {number}, where a finite number is needed.")
        return numbers


def _flatten(result: Any) -> list[Any]:
    """Return the items of a list, array or table, row by row. Anything else is one item."""
    try:
        return list(np.array(result, dtype=object).ravel())
    except ValueError:  # arrays whose shapes do not fit together
        return [result]


def _describe(error: BaseException) -> str:
    """Return words such as "raised IndexError at `return row[9]`: list index out of range"."""
    # Quote the line, since a notebook shows no line numbers and a helper may be in another cell.
    frames = traceback.extract_tb(error.__traceback__)
    own_lines = [frame.line for frame in frames if frame.line and is_user_code(frame.filename)]
    location = f" at `{own_lines[-1]:.100}`" if own_lines else ""
    return f"raised {type(error).__name__}{location}: {error!s:.150}"
