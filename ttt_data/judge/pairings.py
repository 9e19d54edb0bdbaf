"""Who meets whom in a tournament, and what a sampled meeting counts for."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ttt_data.game.rules import Floats
from ttt_data.judge.intervals import Sample
from ttt_data.judge.sampled_games import GamePairs

Pair = tuple[int, int]  # two players, by their numbers

# Meeting someone once more is as poor a pairing as a gap of this many rating points.
REMATCH_COST = 150


class MatchResult(NamedTuple):
    """The result of one match, as the ratings need it."""

    first: int
    second: int
    points: float  # the first player's share of the points
    games: float  # the games that count as evidence; infinite if the match is exact
    pair_variance: float | None = None  # of the points of a pair of games, if there were several


def sampled_result(pair: Pair, played: Iterable[GamePairs], openings: int) -> MatchResult:
    """Sum up the games that two players played, from the side of the first."""
    sample = Sample.from_batches(played, openings)
    points, _ = sample.points()
    return MatchResult(*pair, points, 2 * sample.independent_pairs, sample.pair_variance())


def all_pairs(players: Iterable[int]) -> list[Pair]:
    """Pair everyone with everyone, as a round robin does."""
    return list(combinations(players, 2))


def swiss_pairs(ratings: Floats, n_entrants: int, results: list[MatchResult]) -> list[Pair]:
    """Pair each entrant with whoever is rated nearest, as a round of a Swiss tournament does.

    The first `n_entrants` players each play once. The others are baselines, which can play any
    number of entrants.
    """
    ratings = ratings.round(3)  # so that equal players are paired alike on any processor
    times_met = Counter(frozenset((result.first, result.second)) for result in results)
    baselines = list(range(n_entrants, len(ratings)))
    waiting = sorted(range(n_entrants), key=lambda entrant: ratings[entrant])
    pairs = []
    while waiting:
        strongest = waiting.pop()
        candidates = waiting + baselines
        gaps = np.abs(ratings[candidates] - ratings[strongest])
        rematches = np.array([times_met[frozenset((strongest, other))] for other in candidates])
        opponent = candidates[np.argmin(gaps + REMATCH_COST * rematches)]
        pairs.append((strongest, opponent))
        if opponent in waiting:
            waiting.remove(opponent)
    return pairs
