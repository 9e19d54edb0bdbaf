"""Every player is a policy: unfinished boards in, a row of move probabilities for each out.

A model only gives weights to cells. The steps here turn those into a policy: mask them by the
rules, sharpen them, and mix in random moves. All arrays are (boards, cells).
"""

import math
from collections.abc import Callable

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules
from ttt_data.system.checks import check_number

Policy = Callable[[Boards], Floats]  # illegal moves get exactly 0, and each row sums to 1

# Moves whose log probabilities (or move values) are this close count as equally good.
TIE_TOLERANCE = 1e-6


def uniform(boards: Boards) -> Floats:
    """The weights of U: the same for every cell."""
    return np.ones(boards.shape)


def random_policy(rules: Rules) -> Policy:
    """Every legal move is equally likely."""
    return lambda boards: normalise(rules.legal(boards))


def mask(weights: Floats | Flags, legal: Flags) -> Floats:
    """Keep the weights of the legal moves, renormalised; uniform where they are all 0."""
    kept = np.multiply(weights, legal, dtype=np.float64)
    lost = np.einsum("ij->i", kept) == 0
    kept[lost] = legal[lost]
    return normalise(kept)


def first_nonempty(*wishes: Flags) -> Flags:
    """For each board, the moves of the first wish that has any."""
    moves = wishes[-1]
    for wish in wishes[-2::-1]:
        moves = np.where(wish.any(axis=1, keepdims=True), wish, moves)
    return moves


def softmax(scores: Floats, legal: Flags) -> Floats:
    """Probabilities of the legal moves in proportion to exp(score)."""
    scores = np.where(legal, scores, -np.inf)
    return normalise(np.exp(scores - scores.max(axis=1, keepdims=True)))


def sharpen(chances: Floats, gamma: float) -> Floats:
    """Raise the probabilities to the power gamma, which is above 0, and renormalise.

    Infinite gamma is greedy: always the likeliest move, split evenly among ties.
    """
    if gamma == 1:
        return chances
    # In logs and relative to the best move, or a large gamma would round every move to 0.
    with np.errstate(divide="ignore", over="ignore"):
        logs = np.log(chances)
        gaps = logs - logs.max(axis=1, keepdims=True)
        return normalise(gaps >= -TIE_TOLERANCE if gamma == math.inf else np.exp(gamma * gaps))


def explore(chances: Floats, randomness: float, legal: Flags) -> Floats:
    """Make a share of the moves uniformly at random."""
    return (1 - randomness) * chances + randomness * normalise(legal) if randomness else chances


def may_fail(policy: Policy) -> bool:
    """Whether it is someone's agent that is judged with its faults. See `Player.failures`."""
    return getattr(policy, "failures", None) is not None


def failure_probability(chances: Floats) -> Floats:
    """What each row lacks from 1: the chance that no move is made, which loses the game."""
    lacking = 1 - np.einsum("ij->i", chances)
    return np.where(lacking > 1e-9, lacking, 0)  # rounding is no failure


def sample(probabilities: Floats, rng: np.random.Generator) -> Integers:
    """One multinomial draw per row: the cell in whose stretch of [0, 1) a random number falls."""
    ends = probabilities.cumsum(axis=1)
    draws = rng.random((len(ends), 1)) * ends[:, -1:]
    return np.asarray((draws < ends).argmax(axis=1))


def normalise(weights: Floats | Flags) -> Floats:
    """Scale each row to sum to 1."""
    shares = weights.astype(np.float64)
    shares /= np.einsum("ij->i", shares)[:, None]  # einsum: much the fastest sum of short rows
    return shares


def check_gamma(gamma: float) -> None:
    check_number("gamma", gamma, low=0)


def check_randomness(randomness: float) -> None:
    check_number("randomness", randomness, low=0, high=1)
