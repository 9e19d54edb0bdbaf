"""Fit a network in minibatches, until it agrees with labels that may allow several moves.

The network's error in a position is the probability that it gives to all wrong moves together.
"""

import numpy as np
import pandas as pd

from ttt_data.game.rules import Boards, Flags, Floats
from ttt_data.game.symmetry import apply_symmetries, symmetries
from ttt_data.learners.network_trainer import NetworkTrainer
from ttt_data.learners.rollout.trials import moves_by_position
from ttt_data.players.network import Network

POSITIONS_PER_CHUNK = 32_768  # whose errors are measured between two fits
# The network agrees with a label when its error is below this. With eight right moves or fewer,
# its top move is then one of them.
ERROR_TOLERANCE = 0.1
# Hard example mining: the larger the error in a position, the likelier it is to be fitted.
ALWAYS_FIT_ERROR = 0.05  # half the tolerance, so that positions near it are pushed well clear
MIN_FIT_PROBABILITY = 0.02  # for a position with no error, so that it is not forgotten


def fit_with_adam(
    network: Network,
    right_moves: pd.DataFrame,
    max_epochs: int,
    batch_size: int,
    learning_rate: float,
    rng: np.random.Generator,
) -> tuple[Network, bool]:
    """Return the network trained further on these moves, and whether it had anything to learn."""
    boards, is_right = moves_by_position(right_moves)
    trainer = NetworkTrainer(network, learning_rate, batch_size)

    has_changed = False
    for _ in range(max_epochs):
        n_fits = fit_one_epoch(trainer, boards, is_right, rng)
        if n_fits == 0:  # it agrees with every label
            break
        has_changed = True
    return trainer.network, has_changed


def fit_one_epoch(
    trainer: NetworkTrainer, boards: Boards, is_right: Flags, rng: np.random.Generator
) -> int:
    """Go through every position in every orientation, and return how many chunks needed a fit."""
    rules = trainer.network.rules
    # Each number stands for one pair of an orientation and a position.
    pairs = rng.permutation(len(symmetries(rules)) * len(boards))

    n_fits = 0
    for first in range(0, len(pairs), POSITIONS_PER_CHUNK):
        chunk = pairs[first : first + POSITIONS_PER_CHUNK]
        orientations, positions = np.divmod(chunk, len(boards))
        chunk_boards = apply_symmetries(boards[positions], orientations, rules)
        chunk_is_right = apply_symmetries(is_right[positions], orientations, rules)

        logits = trainer.network.outputs(chunk_boards, np.float32)
        errors = wrong_move_probability(logits, chunk_is_right)
        if errors.max() < ERROR_TOLERANCE:
            continue

        fit_probabilities = MIN_FIT_PROBABILITY + errors / ALWAYS_FIT_ERROR
        is_chosen = rng.random(len(errors)) < fit_probabilities
        # One right move is enough, and the one that it already prefers is the easiest to learn.
        labels = np.where(chunk_is_right, logits, -np.inf).argmax(axis=1)
        trainer.fit(chunk_boards[is_chosen], labels[is_chosen])
        n_fits += 1
    return n_fits


def wrong_move_probability(logits: Floats, is_right: Flags) -> Floats:
    """Return the probability that the softmax of each row of logits gives to the wrong moves."""
    weights = np.exp(logits - logits.max(axis=1, keepdims=True))
    right_probability = (weights * is_right).sum(axis=1) / weights.sum(axis=1)
    return np.asarray(1 - right_probability)
