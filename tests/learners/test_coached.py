"""The coached recipe on the narrowest boards, and the loss that it reports."""

import numpy as np
import pytest

import ttt_data as ttt
from ttt_data.learners.coached import recipe


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_it_learns_a_board_of_two_columns(seed):
    """With two classes, scikit-learn would train one logistic output in place of a softmax."""
    settings = {"games": 4000, "generations": 20, "layers": 32, "learning_rate": 0.01}
    # Random moves throughout, so that it meets every position on which it is judged.
    run = ttt.train("coached", board="4x2x3-gravity", randomness=1, seed=seed, **settings)
    assert run.scores["optimal_share"].iloc[-1] == pytest.approx(1)


def test_the_training_loss_is_the_mean_over_all_of_a_generations_examples(monkeypatch):
    """At so small a learning rate the network stays as it is, so its errors can be worked out."""
    make_examples = recipe.self_play_examples
    losses = []

    def measured_examples(value_network, *arguments):
        examples = make_examples(value_network, *arguments)
        errors = value_network.outputs(examples.boards)[:, 0] - examples.value_targets
        losses.append(errors**2 / 2)
        return examples

    monkeypatch.setattr(recipe, "self_play_examples", measured_examples)
    monkeypatch.setattr(recipe, "cosine_rate", lambda *_: 1e-12)
    monkeypatch.setattr(recipe, "GAMES_PER_BATCH", 100)
    monkeypatch.setattr("ttt_data.learners.network_trainer.ROWS_PER_CHUNK", 256)
    run = ttt.train("coached", games=400, generations=2, layers=8)

    assert len(losses) == 4
    expected = [np.concatenate(losses[:2]).mean(), np.concatenate(losses[2:]).mean()]
    assert run.scores["training_loss"].tolist()[1:] == pytest.approx(expected, rel=1e-4)
