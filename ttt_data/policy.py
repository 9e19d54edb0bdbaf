"""Turn a model's outputs into move probabilities, and those into a move.

Every player is a policy: a function that takes unfinished boards, and returns a row of move
probabilities for each. A model only gives a number to each cell. Four steps lead on to a move:

1. `mask` gives probabilities to the legal moves alone. `softmax` does the same for logits, which
   are raw scores that may be negative.
2. `sharpen` favours the likelier moves.
3. `explore` mixes in some random moves.
4. `sample` draws one move.

Arrays have shape (boards, cells) unless a docstring says otherwise.
"""

import math
from collections.abc import Callable

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules
from ttt_data.system.checks import check_number

Policy = Callable[[Boards], Floats]  # illegal moves get exactly 0, and each row sums to 1

# Moves whose log probabilities (or move values) are this close count as equally good.
TIE_TOLERANCE = 1e-6
# A row of probabilities that falls short of 1 by no more than this has only been rounded.
ROW_SUM_TOLERANCE = 1e-9


def uniform(boards: Boards) -> Floats:
    """Return the same weight for every cell, legal or not. This is the model of the player U."""
    return np.ones(boards.shape)


def random_policy(rules: Rules) -> Policy:
    """Return the policy for which every legal move is equally likely."""
    return lambda boards: normalise(rules.legal(boards))


def normalise(weights: Floats | Flags) -> Floats:
    """Scale each row so that it sums to 1."""
    probabilities = weights.astype(np.float64)
    probabilities /= _row_sums(probabilities)[:, None]
    return probabilities


def mask(weights: Floats | Flags, legal: Flags) -> Floats:
    """Return probabilities for the legal moves, in proportion to their weights.

    Where all the legal moves have weight 0, they are equally likely.
    """
    legal_weights = np.multiply(weights, legal, dtype=np.float64)
    is_all_zero = _row_sums(legal_weights) == 0
    legal_weights[is_all_zero] = legal[is_all_zero]
    return normalise(legal_weights)


def softmax(logits: Floats, legal: Flags) -> Floats:
    """Return probabilities for the legal moves, in proportion to exp(logit)."""
    logits = np.where(legal, logits, -np.inf)
    largest = logits.max(axis=1, keepdims=True)  # subtracted, so that exp cannot overflow
    return normalise(np.exp(logits - largest))


def weights_of_scores(scores: Floats, legal: Flags) -> Floats:
    """Return `softmax`, but with the weight 2 on an illegal move that outscores every legal one.

    Masking takes that weight away again. Until then, it shows what the model would have chosen.
    """
    return np.where(is_illegal_favourite(scores, legal), 2.0, softmax(scores, legal))


def is_illegal_favourite(outputs: Floats, legal: Flags) -> Flags:
    """Return which moves are illegal, and yet have a higher output than every legal move."""
    best_legal = np.where(legal, outputs, -np.inf).max(axis=1, keepdims=True)
    return np.asarray(outputs > best_legal)


def sharpen(probabilities: Floats, gamma: float) -> Floats:
    """Raise the probabilities to the power gamma, which is above 0, and renormalise.

    Gamma 2 turns 60% and 40% into 69% and 31%. Infinite gamma is greedy: always the likeliest move,
    split evenly among ties. Elsewhere you may meet 1 / gamma under the name of temperature.
    """
    if gamma == 1:
        return probabilities

    # In logs and relative to the best move, or a large gamma would round every move to 0.
    with np.errstate(divide="ignore", over="ignore"):
        logs = np.log(probabilities)
        log_ratios = logs - logs.max(axis=1, keepdims=True)
        if gamma == math.inf:
            is_best = log_ratios >= -TIE_TOLERANCE
            return normalise(is_best)
        return normalise(np.exp(gamma * log_ratios))


def explore(probabilities: Floats, randomness: float, legal: Flags) -> Floats:
    """Make a share of the moves uniformly at random. `randomness` is epsilon in epsilon-greedy."""
    if randomness == 0:
        return probabilities
    return (1 - randomness) * probabilities + randomness * normalise(legal)


def sample(probabilities: Floats, rng: np.random.Generator) -> Integers:
    """Draw one cell from each row of probabilities: (boards,).

    The cell is the first whose cumulative probability exceeds a uniform random number.
    """
    cumulative = probabilities.cumsum(axis=1)
    totals = cumulative[:, -1:]  # not always exactly 1
    draws = rng.random((len(cumulative), 1)) * totals
    return np.asarray((draws < cumulative).argmax(axis=1))


def first_nonempty(*move_sets: Flags) -> Flags:
    """Return, for each board, the first of these sets of moves that has any move in it.

    So `first_nonempty(wins, blocks, legal)` means: win if you can, else block, else play anything.
    """
    chosen = move_sets[-1]
    for moves in reversed(move_sets[:-1]):
        has_a_move = moves.any(axis=1, keepdims=True)
        chosen = np.where(has_a_move, moves, chosen)
    return chosen


def may_fail(policy: Policy) -> bool:
    """Return whether the policy is someone's agent that loses a game when it fails to move.

    The rows of such a policy may sum to less than 1. See `Player.failures`.
    """
    return getattr(policy, "failures", None) is not None


def failure_probability(probabilities: Floats) -> Floats:
    """Return the probability that no move is made, which is what a row lacks from 1: (boards,)."""
    missing = 1 - _row_sums(probabilities)
    return np.where(missing > ROW_SUM_TOLERANCE, missing, 0)


def check_gamma(gamma: float) -> None:
    """Raise a ValueError unless gamma is a number from 0 up."""
    check_number("gamma", gamma, low=0)


def check_randomness(randomness: float) -> None:
    """Raise a ValueError unless randomness is a number from 0 to 1."""
    check_number("randomness", randomness, low=0, high=1)


def _row_sums(rows: Floats) -> Floats:
    """Return `rows.sum(axis=1)`. On short rows, einsum is much the fastest way to get it."""
    sums: Floats = np.einsum("ij->i", rows)
    return sums
