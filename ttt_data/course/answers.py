"""Read a student's answer to an exercise, so that a mistake gets a sentence and no traceback."""

import dis
import traceback
from collections.abc import Iterator
from numbers import Integral
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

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
    is_whole = isinstance(answer, Integral) and not isinstance(answer, bool)
    if not (is_whole and lowest <= int(answer) <= highest):
        raise WrongAnswer(
            f"there is no {noun} {answer!r:.40}. Give a number from {lowest} to {highest}."
        )
    return int(answer)


class StudentFunction:
    """A function that the student wrote. One that leaves the work to this package is refused."""

    def __init__(self, answer: Any) -> None:
        if not isinstance(answer, FunctionType):
            raise WrongAnswer(
                "give the check your function itself: its name, with no brackets after."
            )
        self.function = answer
        self.name = answer.__name__
        if _is_from_package(answer) or _uses_package(answer, visited=set()):
            raise WrongAnswer(f"{self.name} leaves the work to ttt. Write those lines yourself.")

    def call(self, case: str, *arguments: Any) -> Any:
        """Return the function's result. `case`, such as "on 5 boards", starts any message."""
        try:
            result = self.function(*arguments)
        except Exception as error:
            raise WrongAnswer(f"{case}, {self.name} {self._describe(error)}") from None
        if result is None:
            raise WrongAnswer(f"{case}, {self.name} gives None. Is a return missing?")
        return result

    def call_for_number(self, case: str, *arguments: Any) -> float:
        """Return the function's result, which must be one finite number."""
        result = self.call(case, *arguments)
        number = _to_floats(result)
        if number.ndim == 0 and np.isfinite(number):
            return float(number)
        raise WrongAnswer(f"{case}, {self.name} gives {result!r:.60}. It must give one number.")

    def call_for_list(self, case: str, *arguments: Any, length: int) -> Floats:
        """Return the function's result, which must be `length` finite numbers."""
        result = self.call(case, *arguments)
        numbers = _to_floats(result)
        if numbers.shape == (length,) and np.isfinite(numbers).all():
            return numbers

        has_wrong_length = numbers.ndim == 1 and len(numbers) != length
        given = f"{len(numbers)} numbers" if has_wrong_length else f"{result!r:.60}"
        raise WrongAnswer(
            f"{case}, {self.name} gives {given}. It must give a list of {length} numbers."
        )

    def _describe(self, error: Exception) -> str:
        """Return words such as "raised IndexError in line 3: list index out of range"."""
        own_file = self.function.__code__.co_filename
        frames = traceback.extract_tb(error.__traceback__)
        own_lines = [frame.lineno for frame in frames if frame.filename == own_file]
        location = f" in line {own_lines[-1]}" if own_lines else ""
        return f"raised {type(error).__name__}{location}: {error!s:.150}"


def _to_floats(result: Any) -> Floats:
    """Return the result as an array of floats, or as NaN if it is not made of numbers."""
    try:
        return np.array(result, dtype=np.float64)
    except (TypeError, ValueError):
        return np.array(np.nan)


def _uses_package(function: FunctionType, visited: set[FunctionType]) -> bool:
    """Return whether the function, or one of the student's that it calls, uses this package."""
    visited.add(function)
    namespace = function.__globals__

    for name in _global_and_imported_names(function.__code__):
        value = namespace.get(name, name)  # a module that it imports is known only by its name
        if _is_from_package(value):
            return True
        is_own_helper = isinstance(value, FunctionType) and value.__globals__ is namespace
        if is_own_helper and value not in visited and _uses_package(value, visited):
            return True
    return False


def _global_and_imported_names(code: CodeType) -> Iterator[str]:
    """Yield the global names that the bytecode reads, and the modules that it imports."""
    for instruction in dis.get_instructions(code):
        if instruction.opname in ("LOAD_GLOBAL", "IMPORT_NAME"):
            yield instruction.argval
        elif isinstance(instruction.argval, CodeType):  # an inner function or a comprehension
            yield from _global_and_imported_names(instruction.argval)


def _is_from_package(value: Any) -> bool:
    """Return whether an object, a module or the name of a module belongs to this package."""
    if isinstance(value, ModuleType):
        module_name = value.__name__
    else:
        module_name = getattr(value, "__module__", value)  # a name stands for itself
    return isinstance(module_name, str) and module_name.partition(".")[0] == "ttt_data"
