"""Every player is a policy: unfinished boards in, a row of move probabilities for each out.

A policy is pure, gives occupied cells exactly 0, and each row sums to 1.
"""

import math
from collections.abc import Callable
from numbers import Real

import numpy as np

from ttt_data.game.rules import EMPTY, Boards, Flags, Floats, Integers

Policy = Callable[[Boards], Floats]

# Moves whose log probabilities (or move values) are this close count as equally good.
TIE_TOLERANCE = 1e-6


def uniform(boards: Boards) -> Floats:
    """Every empty cell is equally likely."""
    return normalise(boards == EMPTY)


def sharpen(policy: Policy, gamma: float) -> Policy:
    """Raise the probabilities to the power gamma and renormalise. 0 is uniform.

    Infinite gamma is greedy: always the likeliest move, split evenly among ties.
    """
    check_gamma(gamma)
    if gamma == 0:
        return uniform
    if gamma == 1:
        return policy

    def sharpened(boards: Boards) -> Floats:
        # In logs and relative to the best move, or a large gamma would round every move to 0.
        with np.errstate(divide="ignore", over="ignore"):
            logs = np.log(policy(boards))
            gaps = logs - logs.max(axis=1, keepdims=True)
            return normalise(gaps >= -TIE_TOLERANCE if gamma == math.inf else np.exp(gamma * gaps))

    return sharpened


def explore(policy: Policy, randomness: float) -> Policy:
    """Make a share of the moves uniformly at random."""
    if not (isinstance(randomness, Real) and 0 <= randomness <= 1):
        raise ValueError(f"randomness is a share from 0 to 1, not {randomness!r}.")
    if randomness == 0:
        return policy
    return lambda boards: (1 - randomness) * policy(boards) + randomness * uniform(boards)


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


def mask(weights: Floats, boards: Boards) -> Floats:
    """Keep the weights of the empty cells, renormalised; uniform where they are all 0."""
    legal = boards == EMPTY
    kept = weights * legal
    return normalise(np.where(kept.any(axis=1, keepdims=True), kept, legal))


def softmax(scores: Floats, boards: Boards) -> Floats:
    """Probabilities of the empty cells in proportion to exp(score)."""
    scores = np.where(boards == EMPTY, scores, -np.inf)
    return normalise(np.exp(scores - scores.max(axis=1, keepdims=True)))


def check_gamma(gamma: float) -> None:
    if not (isinstance(gamma, Real) and gamma >= 0):
        raise ValueError(f"gamma must be 0 or more (inf plays greedily), not {gamma!r}.")
