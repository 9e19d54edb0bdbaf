"""The NetworkTrainer, and what it needs from scikit-learn's MLP.

`mlp_from_network` resets Adam by deleting the MLP's private `_optimizer`. These tests fail if a
release of scikit-learn makes that stop working.
"""

import numpy as np
import pytest

from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.learners.generation import random_network
from ttt_data.learners.network_trainer import NetworkTrainer


def untrained(holds):
    return random_network(TIC_TAC_TOE, "x-o", (8, 9), np.random.default_rng(0), holds)


def first_free_cells(boards):
    return (boards == 0).argmax(axis=1)


@pytest.mark.parametrize("learning_rate", [0.001, 0.1])
@pytest.mark.parametrize("holds", ["logits", "values"])
def test_the_first_step_is_that_of_a_new_adam(holds, learning_rate, boards):
    """A new Adam moves each parameter by the learning rate. After an earlier step it would not."""
    network = untrained(holds)
    boards = boards[::50]
    targets = first_free_cells(boards) if holds == "logits" else np.full(boards.shape, 5, "f4")

    fitted = NetworkTrainer(network, learning_rate, batch_size=len(boards)).fit(boards, targets)

    bias_steps = fitted.layers[-1][1] - network.layers[-1][1]
    assert abs(bias_steps) == pytest.approx(learning_rate, rel=1e-3)


def test_a_fit_in_chunks_is_the_same_fit(boards, monkeypatch):
    """This holds only if Adam keeps its state from one `partial_fit` to the next."""
    network = untrained("logits")
    moves = first_free_cells(boards)

    in_large_chunks = NetworkTrainer(network, 0.01, batch_size=64).fit(boards, moves)
    monkeypatch.setattr("ttt_data.learners.network_trainer.ROWS_PER_CHUNK", 1000)
    in_small_chunks = NetworkTrainer(network, 0.01, batch_size=64).fit(boards, moves)

    assert np.array_equal(in_small_chunks.layers[0][0], in_large_chunks.layers[0][0])
