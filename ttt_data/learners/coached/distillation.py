"""Policy distillation: fit the policy network on the moves that the value network rates highest."""

from dataclasses import replace

import numpy as np

from ttt_data.learners.coached.examples import Examples
from ttt_data.learners.network_trainer import NetworkTrainer
from ttt_data.players.estimators import NEVER_CHOSEN_LOGIT
from ttt_data.players.network import Network
from ttt_data.policy import softmax

# Hard example mining: the more value the policy loses in a position (its regret), the likelier
# that position is to be fitted.
ALWAYS_FIT_REGRET = 0.125  # from this regret up, a position is always fitted
MIN_FIT_PROBABILITY = 0.05  # for a position with no regret, so that it is not forgotten
# Among moves that are nearly as good, this favours the one that the policy already prefers.
LOG_PROBABILITY_WEIGHT = 0.01


def distil(
    policy_network: Network, examples: Examples, learning_rate: float, rng: np.random.Generator
) -> Network:
    """Return the policy network after one pass over the examples, mostly those it gets wrong."""
    values = examples.move_values  # (positions, choices)
    legal = np.isfinite(values)
    n_choices = policy_network.rules.choices
    logits = policy_network.outputs(examples.boards, np.float32)[:, :n_choices]
    probabilities = softmax(logits, legal)

    # 1. Choose the positions to fit, by how much value the policy is expected to lose there.
    best_values = values.max(axis=1, keepdims=True)
    value_lost = np.where(legal, best_values - values, 0)
    regrets = (probabilities * value_lost).sum(axis=1)
    fit_probabilities = MIN_FIT_PROBABILITY + regrets / ALWAYS_FIT_REGRET
    is_chosen = rng.random(len(regrets)) < fit_probabilities

    # 2. Label each position with its best move.
    log_probabilities = np.log(probabilities + 1e-9)  # an illegal move has probability 0
    labels = (values + LOG_PROBABILITY_WEIGHT * log_probabilities).argmax(axis=1)

    # 3. Fit. The examples are always new, so the network needs no weight decay (alpha).
    trainer = NetworkTrainer(policy_network, learning_rate, batch_size=512, alpha=0)
    return trainer.fit(examples.boards[is_chosen], labels[is_chosen])


def one_output_per_choice(network: Network) -> Network:
    """Return the network as it is trained: under gravity, with one output for each column.

    That is less to learn than one for each cell. Without gravity, nothing changes.
    """
    *hidden_layers, (weights, biases) = network.layers
    n_choices = network.rules.choices
    weights = weights[:, :n_choices]
    biases = biases[:n_choices]

    # scikit-learn uses a softmax only from three classes up, so add one that is never chosen.
    if n_choices == 2:
        weights = np.pad(weights, [(0, 0), (0, 1)])
        biases = np.pad(biases, (0, 1), constant_values=NEVER_CHOSEN_LOGIT)
    return replace(network, layers=(*hidden_layers, (weights, biases)))


def one_output_per_cell(network: Network) -> Network:
    """Return the network as a Player needs it: with one output for each cell.

    Under gravity, each cell takes its column's output. Only one of them is legal at a time.
    """
    *hidden_layers, (weights, biases) = network.layers
    rules = network.rules
    weights = rules.per_cell(weights[:, : rules.choices])
    biases = rules.per_cell(biases[: rules.choices])
    return replace(network, layers=(*hidden_layers, (weights, biases)))
