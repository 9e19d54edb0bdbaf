"""Taking a student's answer to an exercise, so that a slip gets a sentence and no traceback."""

import dis
import traceback
from collections.abc import Iterator
from numbers import Integral
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from ttt_data.game.rules import Floats
from ttt_data.show.drawing import Picture


class NotYet(Exception):
    """What is wrong with an answer, and a board that shows it."""

    def __init__(self, words: str, picture: Picture | None = None) -> None:
        self.words, self.picture = words, picture


def choice(answer: Any, noun: str, highest: int) -> int:
    if isinstance(answer, bool) or not (
        isinstance(answer, Integral) and 1 <= int(answer) <= highest
    ):
        raise NotYet(f"there is no {noun} {answer!r:.40}. Give a number from 1 to {highest}.")
    return int(answer)


class OwnFunction:
    """A function that the student wrote, without handing the work to this package."""

    def __init__(self, answer: Any) -> None:
        if not isinstance(answer, FunctionType):
            raise NotYet("give the check your function itself: its name, with no brackets after.")
        if _is_ours(answer) or _borrows(answer, set()):
            raise NotYet(f"{answer.__name__} leaves the work to ttt. Write those lines yourself.")
        self.function, self.name = answer, answer.__name__

    def __call__(self, case: str, *arguments: Any) -> Any:
        """`case` says in words what it is asked."""
        try:
            result = self.function(*arguments)
        except Exception as error:
            file, frames = self.function.__code__.co_filename, error.__traceback__
            lines = [each.lineno for each in traceback.extract_tb(frames) if each.filename == file]
            place = f" in line {lines[-1]}" if lines else ""
            kind = type(error).__name__
            raise NotYet(f"{case}, {self.name} raised {kind}{place}: {error!s:.150}") from None
        if result is None:
            raise NotYet(f"{case}, {self.name} gives None. Is a return missing?")
        return result

    def numbers(self, case: str, *arguments: Any, count: int | None = None) -> Floats:
        """Its result, which must be `count` numbers, or else a single one."""
        result = self(case, *arguments)
        try:
            numbers = np.array(result, dtype=np.float64)
        except (TypeError, ValueError):
            numbers = np.array(np.nan)
        if numbers.shape == (() if count is None else (count,)) and np.isfinite(numbers).all():
            return numbers
        is_list = count is not None and numbers.ndim == 1 and len(numbers) != count
        given = f"{len(numbers)} numbers" if is_list else f"{result!r:.60}"
        wanted = "one number" if count is None else f"a list of {count} numbers"
        raise NotYet(f"{case}, {self.name} gives {given}. It must give {wanted}.")


def _borrows(function: FunctionType, seen: set[FunctionType]) -> bool:
    """Whether it, or a function of the student's that it calls, uses anything of ours."""
    seen.add(function)
    things = [function.__globals__.get(name, name) for name in _outside_names(function.__code__)]
    helpers = {
        thing
        for thing in things
        if isinstance(thing, FunctionType) and thing.__globals__ is function.__globals__
    }
    return any(map(_is_ours, things)) or any(_borrows(each, seen) for each in helpers - seen)


def _outside_names(code: CodeType) -> Iterator[str]:
    """The global names that it reads, and the modules that it imports."""
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "IMPORT_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):  # an inner function or a comprehension
            yield from _outside_names(step.argval)


def _is_ours(thing: Any) -> bool:
    module = (
        thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", thing)
    )
    return isinstance(module, str) and module.partition(".")[0] == "ttt_data"
