"""Check the exercises on gradients, against finite differences."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import approx_fprime
from scipy.special import softmax
from sklearn.metrics import log_loss

from ttt_data.course.answers import Answer, Solved, WrongAnswer
from ttt_data.game.rules import Floats

N_ROWS = 27
N_INPUTS = 18
N_UNITS = 5
N_LABELS = 9
CASE = f"on {N_ROWS} rows"
TOLERANCE = 1e-5  # finite differences are not exact


def check_step(step: Answer) -> Solved:
    """Check `step(W, X, y, learning_rate)`, one step of gradient descent with no hidden layer."""
    rng = np.random.default_rng(0)
    X = rng.random((N_ROWS, N_INPUTS))
    y = np.arange(N_ROWS) % N_LABELS
    W = rng.normal(size=(N_INPUTS, N_LABELS))
    learning_rate = 0.5

    def loss_of(weights: Floats) -> float:
        return float(log_loss(y, softmax(X @ weights.reshape(W.shape), axis=1)))

    given = step.call_for_list(CASE, W.copy(), X.copy(), y.copy(), learning_rate, length=W.size)
    expected = W.ravel() - learning_rate * _slopes(loss_of, W)
    change = f"takes the loss from {loss_of(W):.2f} to {loss_of(given):.2f}"
    if not np.allclose(given, expected, atol=TOLERANCE):
        raise WrongAnswer(f"your step {change}. It must go against the gradient, times the rate.")
    return Solved(f"your step {change}.")


def check_backpropagation(tanh_gradient: Answer) -> Solved:
    """Check `tanh_gradient(parameters, X, y)`, which gives the gradient of the first weights."""
    rng = np.random.default_rng(0)
    X = rng.random((N_ROWS, N_INPUTS))
    y = np.arange(N_ROWS) % N_LABELS
    shapes = [(N_INPUTS, N_UNITS), (N_UNITS,), (N_UNITS, N_LABELS), (N_LABELS,)]
    parameters = [rng.normal(0, 0.5, size=shape) for shape in shapes]
    W1, b1, W2, b2 = parameters

    def loss_of(weights: Floats) -> float:
        hidden = np.tanh(X @ weights.reshape(W1.shape) + b1)
        return float(log_loss(y, softmax(hidden @ W2 + b2, axis=1)))

    expected = _slopes(loss_of, W1)
    given = tanh_gradient.call_for_list(CASE, parameters, X, y, length=W1.size)
    if not np.allclose(given, expected, atol=TOLERANCE):
        worst = np.abs(given - expected).argmax()
        raise WrongAnswer(
            f"for one weight your slope is {given[worst]:.5f}, "
            f"but a finite difference gives {expected[worst]:.5f}."
        )
    return Solved(f"all {W1.size} of your slopes agree with finite differences.")


def _slopes(loss_of: Callable[[Floats], float], weights: Floats) -> Floats:
    """Return the slope of the loss for each weight, row by row, by finite differences."""
    return np.asarray(approx_fprime(weights.ravel(), loss_of))
