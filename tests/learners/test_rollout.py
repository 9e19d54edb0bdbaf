"""The two ways in which the rollout recipe fits its network, and the settings that choose them."""

import numpy as np
import plain
import pytest
from sklearn.neural_network import MLPClassifier

import ttt_data as ttt
from ttt_data.experiments.recipes import make_plan


@pytest.mark.slow
def test_the_defaults_give_a_small_and_perfect_player(texts):
    player = ttt.train("rollout", seed=1).players["P"]
    assert sum(array.size for layer in player.network.layers for array in layer) == 681

    moves = player.probabilities(texts).argmax(axis=1)
    for board, move in zip(texts, moves, strict=True):  # the quickest win, or the slowest loss
        assert -plain.value(plain.after(board, move)) == plain.value(board)

    assert (player.estimator.predict(ttt.BoardEncoder().fit_transform(texts)) == moves).all()

    score = ttt.score(player)
    assert [score.as_x.win, score.as_o.win] == pytest.approx([191 / 192, 866 / 945], abs=1e-12)
    assert score.blocks_missed == 0


@pytest.mark.parametrize(
    ("given", "solver", "layers"),
    [
        ({}, "lbfgs", (24,)),
        ({"layers": 16}, "lbfgs", (16,)),
        ({"solver": "adam"}, "adam", (128, 128)),
        ({"batch_size": 64}, "adam", (128, 128)),
        ({"learning_rate": 0.01}, "adam", (128, 128)),
        ({"decay": 0.5, "layers": 24}, "adam", (24,)),
        ({"board": "3x4x3"}, "adam", (128, 128)),
        ({"board": "3x4x3", "solver": "lbfgs", "layers": 64}, "lbfgs", (64,)),
    ],
)
def test_a_setting_of_adam_chooses_adam(given, solver, layers):
    settings = make_plan("rollout", **given).settings
    assert (settings.solver, settings.layers) == (solver, layers)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"solver": "sgd"}, "lbfgs or adam"),
        ({"solver": "lbfgs", "batch_size": 64}, "takes no batch_size"),
        ({"solver": "lbfgs", "board": "4x4x4"}, "Use adam"),
    ],
)
def test_settings_that_cannot_work_together_are_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        ttt.train("rollout", **given)


@pytest.mark.slow
def test_the_recorded_settings_train_the_same_player_again():
    first = ttt.train("rollout", generations=2).players["P"]
    again = ttt.train("rollout", **first.origin["settings"]).players["P"]
    assert np.array_equal(first.network.layers[0][0], again.network.layers[0][0])


def test_epochs_limits_the_steps_of_lbfgs(monkeypatch):
    steps = []
    fit = MLPClassifier.fit

    def counting_fit(mlp, *arrays):
        steps.append(fit(mlp, *arrays).n_iter_)

    monkeypatch.setattr(MLPClassifier, "fit", counting_fit)
    ttt.train("rollout", generations=2, epochs=50)
    assert steps == [40, 40, 10]


@pytest.mark.parametrize(("first", "then"), [("adam", "lbfgs"), ("lbfgs", "adam")])
def test_either_solver_goes_on_from_the_other(first, then):
    begun = ttt.train("rollout", solver=first, layers=24, generations=1, epochs=2).players["P"]
    run = ttt.train("rollout", resume=begun, solver=then, generations=1, epochs=30)
    assert run.players["P"].network.activation == begun.network.activation
    assert run.scores["optimal_share"].iloc[-1] > ttt.score(begun).optimal_share
