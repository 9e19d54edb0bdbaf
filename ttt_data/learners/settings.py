"""A recipe's settings are a dataclass. Its fields also make the options of the command line."""

import math
from contextlib import suppress
from dataclasses import Field, dataclass, field, fields
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np

from ttt_data.game.encoding import ENCODINGS, STANDARD, count_inputs
from ttt_data.game.rules import Rules
from ttt_data.system.checks import check_number, check_whole_number

MAX_LAYERS, MAX_UNITS = 8, 2048


def setting(default: Any, about: str, low: float = 0, high: float = math.inf) -> Any:
    """A field with its help and, for a number, its range."""
    return field(default=default, metadata={"about": about, "low": low, "high": high})


def setting_type(spec: Field[Any]) -> type | None:
    """Return int, float or bool if the setting is of that type, and None otherwise."""
    for kind in (int, float, bool):
        # Under `from __future__ import annotations`, a field has only the name of its type.
        if spec.type in (kind, kind.__name__):
            return kind
    return None


def encoding_setting(default: str = STANDARD) -> Any:
    return setting(default, f"How a board becomes inputs: {', '.join(ENCODINGS)}.")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """What every recipe has. Values may be given as text, as typed on a command line."""

    recipe: ClassVar[str]
    also_resumes: ClassVar[tuple[str, ...]] = ()  # other origins of players to go on from

    seed: int = setting(0, "The same seed gives the same player.", high=2**32 - 1)
    board: str = setting("3x3x3", "Rows x columns x line length, then -misere or -gravity.")

    def __post_init__(self) -> None:
        object.__setattr__(self, "board", str(self.rules))
        for spec in fields(self):
            value, limits = getattr(self, spec.name), spec.metadata
            kind = setting_type(spec)
            if kind in (int, float):
                value = _number(spec.name, value, kind is int, limits["low"], limits["high"])
            elif kind is bool:
                value = _switch(spec.name, value)
            elif spec.name == "layers":
                value = _layers(value)
            elif spec.name == "encoding":
                count_inputs(value, self.rules)  # refuses an unknown one
            object.__setattr__(self, spec.name, value)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        """The settings whose defaults differ on this board."""
        return {}

    @classmethod
    def make(cls, **given: Any) -> Self:
        names = [spec.name for spec in fields(cls)]
        for name in given:
            if name not in names:
                raise ValueError(f"There is no setting {name!r}. Choose from: {', '.join(names)}.")
        return cls(**cls.defaults_for(Rules.parse(given.get("board", "3x3x3"))) | given)

    @property
    def rules(self) -> Rules:
        return Rules.parse(self.board)

    @property
    def max_games(self) -> float:
        """Training ends with the generation that passes this many."""
        return math.inf

    def name_of(self, generation: int) -> str | None:
        """For a recipe whose generations each have a name of their own."""
        return None

    def plain(self) -> dict[str, Any]:
        """The settings as JSON can hold them."""
        return {spec.name: plain_value(getattr(self, spec.name)) for spec in fields(self)}


def plain_value(value: Any) -> Any:
    if isinstance(value, tuple):
        return "x".join(map(str, value))
    if isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return " ".join(repr(value).split())


def _number(name: str, value: Any, whole: bool, low: float, high: float) -> float:
    """Check a number, which may be given as text such as "1e5"."""
    if isinstance(value, bool):
        raise ValueError(f"{name} must be a number, not {value}.")
    if isinstance(value, str):
        with suppress(ValueError):  # text that is no number is refused below
            value = float(value)
    if whole and isinstance(value, float | np.floating) and value % 1 == 0:
        value = int(value)
    if whole:
        check_whole_number(name, value, low, high)
        return int(value)
    check_number(name, value, low, high)
    return float(value)


def _switch(name: str, value: Any) -> bool:
    word = str(value).lower()
    if word not in ("true", "yes", "on", "1", "false", "no", "off", "0"):
        raise ValueError(f"{name} must be true or false, not {value!r}.")
    return word in ("true", "yes", "on", "1")


def _layers(value: Any) -> tuple[int, ...]:
    if isinstance(value, str):
        value = value.lower().replace(",", "x").split("x")
    sizes = [value] if isinstance(value, Integral) else value
    if not (isinstance(sizes, list | tuple | np.ndarray) and 1 <= len(sizes) <= MAX_LAYERS):
        raise ValueError(f"layers must be 1 to {MAX_LAYERS} sizes, like 128x128, not {value!r}.")
    return tuple(int(_number("A size in layers", size, True, 1, MAX_UNITS)) for size in sizes)
