"""Fit a network until it agrees with labels that may allow several moves per position."""

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import boards_and_moves
from ttt_data.game.symmetry import apply_symmetries, symmetries, unique_boards
from ttt_data.learners.fitter import Fitter
from ttt_data.players.models import Network

CHUNK = 32_768  # positions looked at between two fits
# The network agrees with a label when all other moves together get less than this. With eight
# labelled moves or fewer, its top move is then one of them.
SURE = 0.1
# A row is fitted with a chance in proportion to the doubt about it, and always from this doubt up:
# half of SURE, so that rows near the line are pushed well clear of it.
ALWAYS_FITTED = 0.05
REMINDER = 0.02  # the chance for a row that it knows, so that it does not forget them


def teach(
    network: Network,
    data: pd.DataFrame,
    epochs: int,
    batch_size: int,
    learning_rate: float,
    rng: np.random.Generator,
) -> tuple[Network, bool]:
    """Train on `data` in every orientation. Also says whether there was anything to learn."""
    rules = network.rules
    rows, moves = boards_and_moves(data)
    boards, places = unique_boards(rows)
    labels = np.zeros(boards.shape, dtype=bool)
    labels[places, moves] = True
    fitter, fits = Fitter(network, learning_rate, batch_size), 0
    for _ in range(epochs):
        order, fits_before = rng.permutation(len(boards) * len(symmetries(rules))), fits
        for start in range(0, len(order), CHUNK):
            orientations, chosen = np.divmod(order[start : start + CHUNK], len(boards))
            shown = apply_symmetries(boards[chosen], orientations, rules)
            right = apply_symmetries(labels[chosen], orientations, rules)
            outputs = fitter.network.outputs(shown, np.float32)
            weights = np.exp(outputs - outputs.max(axis=1, keepdims=True))
            doubt = 1 - (weights * right).sum(axis=1) / weights.sum(axis=1)
            if doubt.max() < SURE:
                continue
            hard = rng.random(len(doubt)) < REMINDER + doubt / ALWAYS_FITTED
            # One right move is enough, and the one it already likes best is the easiest to learn.
            favourites = np.where(right, outputs, -np.inf).argmax(axis=1)
            fitter.fit(shown[hard], favourites[hard])
            fits += 1
        if fits == fits_before:
            break
    return fitter.network, fits > 0
