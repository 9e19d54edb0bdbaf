"""The base class of every recipe's settings, which checks their values.

A recipe's settings are a dataclass. Its fields also become the options of `ttt train`.
"""

import math
from collections.abc import Collection
from contextlib import suppress
from dataclasses import Field, dataclass, field, fields
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np

from ttt_data.game.encoding import ENCODINGS, STANDARD_ENCODING, count_inputs
from ttt_data.game.rules import Rules
from ttt_data.system.checks import check_number, check_whole_number

DEFAULT_BOARD = "3x3x3"
MAX_HIDDEN_LAYERS = 8
MAX_UNITS_PER_LAYER = 2048
MIN_LEARNING_RATE = 1e-7
TRUE_WORDS = ("true", "yes", "on", "1")
FALSE_WORDS = ("false", "no", "off", "0")
# Under `from __future__ import annotations`, a field has only the name of its type.
SETTING_TYPES = {int: int, float: float, bool: bool, "int": int, "float": float, "bool": bool}


def setting(default: Any, about: str, low: float = 0, high: float = math.inf) -> Any:
    """Return a dataclass field that declares one setting of a recipe.

    Parameters
    ----------
    default : object
        The value that the setting has unless another is given.
    about : str
        The sentence that `ttt train RECIPE --help` shows for it.
    low : float, default=0
        The smallest value allowed, if the setting is an int or a float.
    high : float, default=inf
        The largest value allowed.
    """
    return field(default=default, metadata={"about": about, "low": low, "high": high})


def encoding_setting(default: str = STANDARD_ENCODING) -> Any:
    """Return the field for `encoding`, which every recipe with a network has."""
    return setting(default, f"Turn a board into inputs by this encoding: {', '.join(ENCODINGS)}.")


def learning_rate_setting(default: float, about: str) -> Any:
    """Return the field for `learning_rate`, which has the same range in every recipe."""
    return setting(default, about, low=MIN_LEARNING_RATE, high=1)


def setting_type(spec: Field[Any]) -> type | None:
    """Return int, float or bool if the setting is of that type, and None otherwise."""
    return SETTING_TYPES.get(spec.type)


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The settings that every recipe has. A recipe subclasses this and adds its own.

    Each value is checked when the settings are made. It may be given as text, as it is typed on a
    command line, and is then converted to the type of its field.
    """

    # The name that `train` knows the recipe by.
    recipe: ClassVar[str]
    # A recipe resumes its own players, and also those whose origin names one of these.
    also_resumes: ClassVar[tuple[str, ...]] = ()

    seed: int = setting(0, "The same seed gives the same player.", high=2**32 - 1)
    board: str = setting(
        DEFAULT_BOARD,
        "Play on this board, written as rows x columns x line length. "
        "Add -misere or -gravity for other rules.",
    )

    def __post_init__(self) -> None:
        # The dataclass is frozen, so plain assignment is not allowed here.
        object.__setattr__(self, "board", str(self.rules))
        for spec in fields(self):
            object.__setattr__(self, spec.name, self._checked_value(spec))

    def _checked_value(self, spec: Field[Any]) -> Any:
        """Return one setting's value in its proper type, or raise a ValueError."""
        value = getattr(self, spec.name)
        kind = setting_type(spec)
        if kind is bool:
            return _parse_bool(spec.name, value)
        if kind is not None:
            low = spec.metadata["low"]
            high = spec.metadata["high"]
            return _parse_number(spec.name, value, kind, low, high)
        if spec.name == "layers":
            return _parse_layers(value)
        if spec.name == "encoding":
            count_inputs(value, self.rules)  # raises if there is no such encoding
        return value

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        """Return the defaults that differ on this board from those of the fields."""
        return {}

    @classmethod
    def make(cls, **given: Any) -> Self:
        """Return the given settings, completed by the defaults for their board."""
        names = [spec.name for spec in fields(cls)]
        for name in given:
            if name not in names:
                raise ValueError(f"There is no setting {name!r}. Choose from: {', '.join(names)}.")

        rules = Rules.parse(given.get("board", DEFAULT_BOARD))
        values = cls.defaults_for(rules) | given
        return cls(**values)

    @property
    def rules(self) -> Rules:
        """The rules that `board` names."""
        return Rules.parse(self.board)

    def without_effect(self, inputs: Collection[str]) -> dict[str, str]:
        """Return the settings that the others leave with nothing to do, and why.

        `inputs` are those of "resume", "opponent" and "data" that the run was given.
        """
        if "data" in inputs and getattr(self, "generations", None) == 1:
            reason = "the only generation learns from data, and plays no games"
            return dict.fromkeys(["games", "randomness"], reason)
        return {}

    def estimator(self, name: str) -> Any:
        """Return the scikit-learn estimator that this setting stands for, if there is one."""
        return getattr(self, name, None)

    def name_of(self, generation: int) -> str | None:
        """Return the name of this generation's player, or None if all share one name."""
        return None

    def plain(self) -> dict[str, Any]:
        """Return the settings as a dict that JSON can hold."""
        return {spec.name: json_value(getattr(self, spec.name)) for spec in fields(self)}


def json_value(value: Any) -> Any:
    """Return the value as JSON can hold it: as a finite number, or as text.

    The layers (128, 128) become "128x128", and a classifier becomes its repr on one line.
    """
    if isinstance(value, tuple):
        return "x".join(str(size) for size in value)
    if isinstance(value, int | str):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    return " ".join(repr(value).split())


def _parse_number(name: str, value: Any, kind: type, low: float, high: float) -> Any:
    """Return an int or a float from `low` to `high`. Even an int may be given as 1e5 or "1e5"."""
    if isinstance(value, bool):  # Python would take it for 0 or 1
        raise ValueError(f"{name} must be a number, not {value}.")
    if isinstance(value, str):
        with suppress(ValueError):  # the checks below refuse a text that is no number
            value = float(value)

    if kind is float:
        check_number(name, value, low, high)
    else:
        if isinstance(value, float | np.floating) and value % 1 == 0:
            value = int(value)
        check_whole_number(name, value, low, high)
    return kind(value)


def _parse_bool(name: str, value: Any) -> bool:
    """Return the truth value of a bool, or of a word such as "yes" or "off"."""
    word = str(value).lower()
    if word not in TRUE_WORDS + FALSE_WORDS:
        raise ValueError(f"{name} must be true or false, not {value!r}.")
    return word in TRUE_WORDS


def _parse_layers(value: Any) -> tuple[int, ...]:
    """Return the sizes of the hidden layers, given as 128, (128, 64), "128x64" or "128,64"."""
    if isinstance(value, str):
        value = value.lower().replace(",", "x").split("x")
    sizes = [value] if isinstance(value, Integral) else value

    is_sequence = isinstance(sizes, list | tuple | np.ndarray)
    if not (is_sequence and 1 <= len(sizes) <= MAX_HIDDEN_LAYERS):
        raise ValueError(
            f"layers must be 1 to {MAX_HIDDEN_LAYERS} sizes, like 128x128, not {value!r}."
        )
    return tuple(
        _parse_number("A size in layers", size, int, low=1, high=MAX_UNITS_PER_LAYER)
        for size in sizes
    )
