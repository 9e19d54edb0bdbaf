"""Solutions of the assignment in docs/teaching.md, from weak to strong. They are not for students.

Each uses only what notebooks 1 to 8 teach, takes a seed, and returns a fitted MLPClassifier.
"""

import numpy as np
import pandas as pd
from sklearn.neural_network import MLPClassifier

import ttt_data as ttt

UNITS = 6  # the most that fit the budget: 177 parameters


def shrink_s(seed):
    """Train S with fewer units."""
    games = ttt.play_games("U", "U", 50_000, seed=seed)
    X, y, _ = ttt.training_set(ttt.winning_moves(ttt.to_frame(games)))
    return ttt.fit(MLPClassifier((UNITS,), learning_rate_init=0.02, random_state=seed), X, y)


def copy_p(seed, **settings):
    """Learn from P's games against U, which have just the boards on which the network is scored."""
    as_x = ttt.to_frame(ttt.play_games("P", "U", 5000, seed=seed))
    as_o = ttt.to_frame(ttt.play_games("U", "P", 5000, seed=seed))
    X, y, _ = ttt.training_set(ttt.winning_moves(pd.concat([as_x, as_o])))
    mlp = MLPClassifier((UNITS,), learning_rate_init=0.02, random_state=seed, **settings)
    return ttt.fit(mlp, X, y)


def copy_p_and_tune(seed):
    """Do the same, with an activation and a solver that suit a small network."""
    return copy_p(seed, activation="tanh", solver="lbfgs", max_iter=2000)


def own_loop(seed, steps=20_000, learning_rate=2):
    """Leave the taken squares out of the softmax, so that no weight is spent on avoiding them."""
    as_x = ttt.expected_moves("P", "U").query("player == 'X'")
    as_o = ttt.expected_moves("U", "P").query("player == 'O'")
    X, y, counts = ttt.training_set(pd.concat([as_x, as_o]))
    is_free = X[:, :9] + X[:, 9:] == 0
    one_hot = np.eye(9)[y]
    row_weights = np.sqrt(counts)  # so that the openings do not drown the rare boards
    row_weights /= row_weights.sum()

    rng = np.random.default_rng(seed)
    W1, b1 = rng.normal(0, 0.3, size=(18, UNITS)), np.zeros(UNITS)
    W2, b2 = rng.normal(0, 0.3, size=(UNITS, 9)), np.zeros(9)
    for _ in range(steps):
        hidden = np.tanh(X @ W1 + b1)
        scores = np.where(is_free, hidden @ W2 + b2, -np.inf)
        powers = np.exp(scores - scores.max(axis=1, keepdims=True))
        probabilities = powers / powers.sum(axis=1, keepdims=True)

        errors = (probabilities - one_hot) * row_weights[:, None]
        hidden_errors = (errors @ W2.T) * (1 - hidden**2)
        W2 -= learning_rate * hidden.T @ errors
        b2 -= learning_rate * errors.sum(axis=0)
        W1 -= learning_rate * X.T @ hidden_errors
        b1 -= learning_rate * hidden_errors.sum(axis=0)

    mlp = MLPClassifier((UNITS,), activation="tanh")
    mlp.partial_fit(X, y, classes=np.arange(9))
    mlp.coefs_ = [W1, W2]
    mlp.intercepts_ = [b1, b2]
    return mlp
