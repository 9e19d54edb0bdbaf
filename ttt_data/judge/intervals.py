"""What sampled games come to, with intervals that count only independent evidence."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ttt_data.game.rules import Floats, Integers
from ttt_data.game.sizes import fits_a_table
from ttt_data.judge.results import RESULTS, SeatScore
from ttt_data.judge.sampled_games import GamePairs

Z = 1.959963984540054  # of a 95% interval


@dataclass(frozen=True)
class Sample:
    results: Integers  # (3, 3): the pairs, by win, draw or loss as X, and then as O
    distinct_games: int
    evidence: int  # how many of the pairs count as independent
    openings: int

    @classmethod
    def of(cls, batches: Iterable[GamePairs], openings: int) -> "Sample":
        results, codes = np.zeros(9, dtype=int), list[Integers]()
        for as_x, as_o in batches:
            results += np.bincount(3 * (1 - as_x.winners) + 1 + as_o.winners, minlength=9)
            x, o = as_x.codes(), as_o.codes()
            codes.append(np.array([x, o, x * np.uint64(31) + o * o]))
        xs, os, pairs = (len(np.unique(each)) for each in np.concatenate(codes, axis=1))
        # A repeated pair adds nothing, unless the board is so small that chance repeats them.
        is_chance = fits_a_table(as_x.rules) and not openings and pairs > 1
        return cls(results.reshape(3, 3), xs + os, results.sum() if is_chance else pairs, openings)

    @property
    def games(self) -> int:
        """Per seat."""
        return int(self.results.sum())

    def seats(self) -> tuple[SeatScore, SeatScore]:
        as_x, as_o = (self._seat(self.results.sum(axis=axis) / self.games) for axis in (1, 0))
        return as_x, as_o

    def _seat(self, shares: Floats) -> SeatScore:
        win, draw, loss = shares.tolist()
        intervals = (wilson(share, self.evidence) for share in (win, draw, loss))
        return SeatScore(win, draw, loss, intervals=dict(zip(RESULTS, intervals, strict=True)))

    def points(self) -> tuple[float, tuple[float, float]]:
        """The share of the points, and its interval. A pair's mean is one observation."""
        means = np.add.outer([2, 1, 0], [2, 1, 0]) / 4
        share = float((self.results * means).sum() / self.games)
        # One more pair won and one lost, or a run of equal pairs would show no spread at all.
        weights = self.results * self.evidence / self.games + np.diag([1, 0, 1])
        centre = np.average(means, weights=weights)
        spread = np.average((means - centre) ** 2, weights=weights)
        return share, wilson(share, float(self.evidence * centre * (1 - centre) / spread))

    def method(self) -> str:
        if self.distinct_games == 2:
            return "one game per seat" + ", which they played every time" * (self.games > 1)
        start = f", from openings of {self.openings} random moves" * bool(self.openings)
        return (
            f"estimated from {self.games:,} games per seat{start}; "
            f"{self.distinct_games:,} distinct games in all, with 95% intervals"
        )


def wilson(share: float, count: float) -> tuple[float, float]:
    """The 95% interval of a share that was seen in `count` independent trials."""
    centre = (share * count + Z**2 / 2) / (count + Z**2)
    margin = Z * (count * share * (1 - share) + Z**2 / 4) ** 0.5 / (count + Z**2)
    return float(centre - margin) if share else 0.0, float(centre + margin) if share < 1 else 1.0
