"""The record that a player's table was estimated from samples, and so has no exact score."""

from dataclasses import asdict, dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Estimate:
    """How much evidence a table of move frequencies rests on.

    A user's function may answer differently each time. We then ask it many times, and keep the
    frequency of each answer.
    """

    asks: int  # the most answers that were collected on any one position
    calls: int | None = None  # the answers on all positions together
    games: int | None = None  # per seat. A file of release 1.2 or earlier may have none.

    def describe(self) -> str:
        """Return the words that stand beside each score of the player."""
        if self.games:
            return f"estimated from {self.games:,} games per seat, since it varies or remembers"
        words = f"estimated from up to {self.asks} answers per position"
        if self.calls is not None:
            words += f", {self.calls:,} in all"
        return words

    def to_settings(self) -> dict[str, int]:
        """Return the counts as a `.json` file keeps them, among its settings."""
        return {name: count for name, count in asdict(self).items() if count is not None}

    @classmethod
    def from_settings(cls, settings: Any) -> Self | None:
        """Read the counts from the settings of a `.json` file, or return None if it has none."""
        if not isinstance(settings, dict):
            return None
        counts = {name: count for name, count in settings.items() if isinstance(count, int)}
        if counts.get("asks", 0) < 1:
            return None
        return cls(counts["asks"], counts.get("calls"), counts.get("games"))
