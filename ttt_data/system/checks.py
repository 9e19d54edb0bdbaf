"""Refuse a number that is out of range, in the same words everywhere."""

import math
from numbers import Integral, Real
from typing import Any


def check_number(name: str, value: Any, low: float, high: float = math.inf) -> None:
    """Raise a ValueError unless `value` is a number from `low` to `high`, both included."""
    is_number = isinstance(value, Real)
    if not (is_number and low <= value <= high):
        raise ValueError(f"{name} must be a number {_range_text(low, high)}, not {value!r:.80}.")


def check_whole_number(name: str, value: Any, low: float, high: float = math.inf) -> None:
    """Raise a ValueError unless `value` is an integer from `low` to `high`, both included."""
    is_whole = isinstance(value, Integral)
    if not (is_whole and low <= value <= high):
        allowed = _range_text(low, high)
        raise ValueError(f"{name} must be a whole number {allowed}, not {value!r:.80}.")


def _range_text(low: float, high: float) -> str:
    if high == math.inf:
        return f"from {low:,} up"
    return f"from {low:,} to {high:,}"
