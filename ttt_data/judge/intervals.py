"""The results of sampled games, with 95% confidence intervals.

Games come in pairs: the player is X in one and O in the other, and both have the same opening. So
the two are not independent, and the intervals take a whole pair as one observation.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import Floats, Integers
from ttt_data.game.sizes import can_be_listed
from ttt_data.judge.results import SeatScore
from ttt_data.judge.sampled_games import GamePairs
from ttt_data.selfplay.finished_games import Games

# 95% of a normal distribution lies within this many standard deviations of its mean.
Z_95 = 1.959963984540054

GAME_POINTS = np.array([1, 0.5, 0])  # for a win, a draw and a loss
PAIR_POINTS = np.add.outer(GAME_POINTS, GAME_POINTS) / 2  # (3, 3): the mean of a pair's two games
PSEUDO_COUNTS = np.diag([1, 0, 1])  # one imagined pair with two wins, and one with two losses

MAX_DISTINCT = 1_000_000  # games per seat. To tell more apart would take too much memory.

Hashes = NDArray[np.uint64]


@dataclass(frozen=True)
class Sample:
    """The counts that sum up a sampled match, from the side of its first player."""

    # (3, 3): a contingency table of the pairs. Rows are a win, draw and loss as X; columns, as O.
    pair_counts: Integers
    distinct_games: int  # in both seats together
    independent_pairs: int  # the sample size on which the intervals rest
    openings: int  # the number of random moves with which each pair began
    has_more_distinct: bool = False  # whether `distinct_games` stopped at the limit

    @classmethod
    def from_batches(cls, batches: Iterable[GamePairs], openings: int) -> "Sample":
        """Count the results batch by batch, so that the games need not be kept."""
        pair_counts = np.zeros((3, 3), dtype=int)
        x_games = _DistinctCounter()
        o_games = _DistinctCounter()
        pairs = _DistinctCounter()
        for as_x, as_o in batches:
            pair_counts += _count_pairs(as_x, as_o)
            x_hashes = as_x.hashes()
            o_hashes = as_o.hashes()
            x_games.add(x_hashes)
            o_games.add(o_hashes)
            pairs.add(x_hashes * np.uint64(31) + o_hashes * o_hashes)  # just a way to mix the two

        # Where there is an exact result, the sample aims at it, and a pair that chance repeats
        # tells how likely that pair is. On a larger board, a repeat tells nothing new of a player.
        distinct_pairs = pairs.count()
        repeats_by_chance = can_be_listed(as_x.rules) and distinct_pairs > 1
        if repeats_by_chance or distinct_pairs == MAX_DISTINCT:
            independent_pairs = int(pair_counts.sum())
        else:
            independent_pairs = distinct_pairs

        distinct_by_seat = [x_games.count(), o_games.count()]
        has_more_distinct = MAX_DISTINCT in distinct_by_seat
        return cls(
            pair_counts, sum(distinct_by_seat), independent_pairs, openings, has_more_distinct
        )

    @property
    def games(self) -> int:
        """The number of games per seat, which is also the number of pairs."""
        return int(self.pair_counts.sum())

    def seat_scores(self) -> tuple[SeatScore, SeatScore]:
        """Return the shares of wins, draws and losses as X and as O, with their intervals."""
        shares_as_x = self.pair_counts.sum(axis=1) / self.games
        shares_as_o = self.pair_counts.sum(axis=0) / self.games
        return self._seat_score(shares_as_x), self._seat_score(shares_as_o)

    def _seat_score(self, shares: Floats) -> SeatScore:
        win, draw, loss = shares.tolist()
        intervals = {
            "win": wilson_interval(win, self.independent_pairs),
            "draw": wilson_interval(draw, self.independent_pairs),
            "loss": wilson_interval(loss, self.independent_pairs),
        }
        return SeatScore(win, draw, loss, intervals=intervals)

    def points(self) -> tuple[float, tuple[float, float]]:
        """Return the player's share of the points over both seats, and its interval.

        The Wilson interval is meant for trials that score 0 or 1. A pair can also score in between,
        and so varies less. The interval is therefore given the effective sample size: the number of
        0-or-1 trials whose mean would be as precise as that of these pairs.
        """
        share = float((self.pair_counts * PAIR_POINTS).sum() / self.games)

        # Without the pseudo-counts, a run of equal results would show no variance at all.
        counts = self.pair_counts * self.independent_pairs / self.games + PSEUDO_COUNTS
        mean = np.average(PAIR_POINTS, weights=counts)
        variance = np.average((PAIR_POINTS - mean) ** 2, weights=counts)

        # A 0-or-1 trial with this mean has the variance mean * (1 - mean).
        effective_size = float(self.independent_pairs * mean * (1 - mean) / variance)
        return share, wilson_interval(share, effective_size)

    def pair_variance(self) -> float | None:
        """Return the sample variance of a pair's share of the points, or None if there is one."""
        if self.independent_pairs == 1:
            return None
        mean = np.average(PAIR_POINTS, weights=self.pair_counts)
        variance = np.average((PAIR_POINTS - mean) ** 2, weights=self.pair_counts)
        bessel_correction = self.independent_pairs / (self.independent_pairs - 1)
        return float(variance * bessel_correction)

    def describe_method(self) -> str:
        """Return the words that say what the figures rest on."""
        if self.distinct_games == 2:
            if self.games > 1:
                return "one game per seat, which they played every time"
            return "one game per seat"

        method = f"estimated from {self.games:,} games per seat"
        if self.openings:
            method += f", from openings of {self.openings} random moves"
        distinct = f"{self.distinct_games:,}"
        if self.has_more_distinct:
            distinct = f"at least {distinct}"
        return f"{method}; {distinct} distinct games in all, with 95% intervals"


class _DistinctCounter:
    """Counts the different hashes that it is given, up to `MAX_DISTINCT`, in bounded memory."""

    def __init__(self) -> None:
        self._distinct: Hashes = np.array([], dtype=np.uint64)
        self._waiting: list[Hashes] = []  # sorting is slow, so many batches are merged at once
        self._n_waiting = 0

    def add(self, hashes: Hashes) -> None:
        """Take in one batch."""
        if len(self._distinct) >= MAX_DISTINCT:
            return
        self._waiting.append(hashes)
        self._n_waiting += len(hashes)
        if self._n_waiting >= MAX_DISTINCT:
            self._merge()

    def count(self) -> int:
        """Return how many of the hashes so far differ, or `MAX_DISTINCT` if that is fewer."""
        self._merge()
        return min(len(self._distinct), MAX_DISTINCT)

    def _merge(self) -> None:
        self._distinct = np.unique(np.concatenate([self._distinct, *self._waiting]))
        self._waiting = []
        self._n_waiting = 0


def wilson_interval(share: float, n_trials: float) -> tuple[float, float]:
    """Return the 95% Wilson score interval (Wilson, 1927) of a share of independent trials.

    Unlike the plain normal interval, it stays within 0 to 1, and still has a width at either end.
    """
    denominator = n_trials + Z_95**2
    centre = (share * n_trials + Z_95**2 / 2) / denominator
    margin = Z_95 * (n_trials * share * (1 - share) + Z_95**2 / 4) ** 0.5 / denominator

    # At the ends the formula gives 0 and 1 too, but with a rounding error.
    low = float(centre - margin) if share > 0 else 0.0
    high = float(centre + margin) if share < 1 else 1.0
    return low, high


def _count_pairs(as_x: Games, as_o: Games) -> Integers:
    """Return the contingency table of one batch of pairs: (3, 3)."""
    # A winner is +1 for X and -1 for O. Here 0 is a win for the player, 1 a draw and 2 a loss.
    rows = 1 - as_x.winners
    columns = 1 + as_o.winners
    return np.bincount(3 * rows + columns, minlength=9).reshape(3, 3)
