"""Fit a small network on all of its labels at once, until its top move is right everywhere.

L-BFGS (Liu and Nocedal, 1989) looks at every row in each step. That is slow on a large board, but
on 3x3 it gets far more out of a few hidden units than Adam does.
"""

import numpy as np
import pandas as pd

from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules
from ttt_data.game.symmetry import symmetries, unique_boards
from ttt_data.learners.rollout.trials import moves_by_position
from ttt_data.players.estimators import mlp_from_network, with_weights_of
from ttt_data.players.fitting import interruptible_fit
from ttt_data.players.network import Network

STEPS_PER_ROUND = 40  # between two rounds, the labels and the sample weights are chosen anew
WEIGHT_DECAY = 1e-3  # scikit-learn's alpha

# A margin is how far the best right move's logit is above that of every wrong move.
MIN_MARGIN = 0.05  # enough that no export's rounding can change the move
SAFE_MARGIN = 8.0  # a row with more adds almost nothing to the loss, so a round skips it

# A player never chooses a taken cell, whatever the logits. A network of this size has room to learn
# that as well, so that even a bare `predict` on its .joblib gives a right move.
UNITS_TO_AVOID_TAKEN_CELLS = 24

# As in boosting, a row that is still wrong weighs more in the next round.
WEIGHT_GAIN = 2.0
GAIN_KEPT = 0.97  # the share of its gains that a row keeps from round to round


def fit_with_lbfgs(
    network: Network, right_moves: pd.DataFrame, max_epochs: int
) -> tuple[Network, bool]:
    """Return the network trained further on these moves, and whether it had anything to learn.

    One step of L-BFGS counts as an epoch, since it uses all the rows.
    """
    rules = network.rules
    boards, is_right = in_every_orientation(*moves_by_position(right_moves), rules)
    is_wrong = ~is_right
    if sum(network.hidden_layer_sizes) < UNITS_TO_AVOID_TAKEN_CELLS:
        is_wrong &= rules.legal(boards)
    inputs = network.inputs(boards).astype(np.float64)
    gains = np.zeros(len(boards))

    mlp = mlp_from_network(network)
    mlp.set_params(solver="lbfgs", alpha=WEIGHT_DECAY, warm_start=True)

    has_changed = False
    for epochs_done in range(0, max_epochs, STEPS_PER_ROUND):
        logits = network.outputs(boards)
        right_logits = np.where(is_right, logits, -np.inf)
        wrong_logits = np.where(is_wrong, logits, -np.inf)
        margins = right_logits.max(axis=1) - wrong_logits.max(axis=1)  # inf if no move is wrong
        is_unlearned = margins < MIN_MARGIN
        if not is_unlearned.any():
            break

        # One right move is enough, and the one that it already prefers is the easiest to learn.
        labels = right_logits.argmax(axis=1)
        gains = GAIN_KEPT * gains + WEIGHT_GAIN * is_unlearned
        rows = margins < SAFE_MARGIN

        mlp.set_params(max_iter=min(STEPS_PER_ROUND, max_epochs - epochs_done))
        with interruptible_fit():
            mlp.fit(*with_every_class(inputs[rows], labels[rows], 1 + gains[rows], rules.cells))
        network = with_weights_of(mlp, network)
        has_changed = True
    return network, has_changed


def in_every_orientation(boards: Boards, is_right: Flags, rules: Rules) -> tuple[Boards, Flags]:
    """Return every turned and mirrored copy of the boards once, with its right moves."""
    permutations = symmetries(rules)
    all_boards = boards[:, permutations].reshape(-1, rules.cells)
    all_is_right = is_right[:, permutations].reshape(-1, rules.cells)

    # A symmetric board is its own copy. A move that is right in one of those is right in all.
    distinct_boards, board_of_copy = unique_boards(all_boards)
    distinct_is_right = np.zeros(distinct_boards.shape, dtype=bool)
    np.logical_or.at(distinct_is_right, board_of_copy, all_is_right)
    return distinct_boards, distinct_is_right


def with_every_class(
    inputs: Floats, labels: Integers, weights: Floats, n_classes: int
) -> tuple[Floats, Integers, Floats]:
    """Return the rows, and a row of weight 0 for each class: `warm_start` needs to see them all."""
    blank_inputs = np.zeros((n_classes, inputs.shape[1]))
    return (
        np.concatenate([inputs, blank_inputs]),
        np.concatenate([labels, np.arange(n_classes)]),
        np.concatenate([weights, np.zeros(n_classes)]),
    )
