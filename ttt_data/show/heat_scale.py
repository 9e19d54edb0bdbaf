"""Decide how a heat map reads its values: as shares, as signed numbers or as other amounts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ttt_data.game.rules import Floats

# So small a difference is taken for the rounding of floats.
_RELATIVE_TOLERANCE = 1e-6
_ABSOLUTE_TOLERANCE = 1e-12


@dataclass(frozen=True)
class HeatScale:
    """The range that a heat map's colours cover, and how its values are written."""

    kind: Literal["shares", "signed", "amounts"]
    high: float  # the value that gets the strongest colour
    all_whole: bool = False  # whole numbers need no decimals

    @property
    def low(self) -> float:
        """The other end of the range. A signed scale is symmetric about 0."""
        return -self.high if self.kind == "signed" else 0

    def text(self, value: float) -> str:
        """Return a value as text that is short enough for a square. NaN gives no text."""
        if np.isnan(value):
            return ""
        if np.isinf(value):
            return str(value)
        if self.kind == "shares":
            return f"{value:z.0%}"  # "z" drops the sign of a value that rounds to 0
        return self._number_text(value)

    def _number_text(self, value: float) -> str:
        """Return a finite number as, for example, "-0.81", "12.5", "4520", "26k" or "3e-4"."""
        # Each limit is the size from which rounding would add a digit.
        size = abs(value)
        if size >= 999.5e6:
            return _scientific(value)
        if size >= 9.95e6:
            return f"{value / 1e6:.0f}M"
        if size >= 999.5e3:
            return f"{value / 1e6:.1f}M"
        if size >= 9999.5:
            return f"{value / 1e3:.0f}k"
        if size >= 99.95 or self.all_whole:
            return f"{value:z.0f}"
        if size >= 9.995:
            return f"{value:.1f}"

        # Where even the largest value is small, two decimals would show nothing but zeros.
        if self.high >= 0.1:
            return f"{value:z.2f}"
        if self.high >= 0.01:
            return f"{value:z.3f}"
        return _scientific(value) if size > _RELATIVE_TOLERANCE * self.high else "0"


def heat_scale(values: Floats) -> HeatScale:
    """Return the scale that suits these values. NaN and infinities play no part in the choice."""
    finite = values[np.isfinite(values)]
    largest = float(np.abs(finite).max(initial=0))
    all_whole = bool(np.all(finite == np.round(finite)))

    # The tolerance shrinks with the values, so that tiny weights keep their signs.
    tolerance = _ABSOLUTE_TOLERANCE + _RELATIVE_TOLERANCE * min(largest, 1)
    if np.any(finite < -tolerance):
        return HeatScale("signed", largest, all_whole)
    if largest > 1 + tolerance:
        return HeatScale("amounts", largest, all_whole)
    return HeatScale("shares", high=1)


def _scientific(value: float) -> str:
    """Return a number as one digit and a power of ten, with no padding: "3e-4", not "3e-04"."""
    digit, exponent = f"{value:.0e}".split("e")
    return f"{digit}e{int(exponent)}"
