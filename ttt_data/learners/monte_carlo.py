"""Agent M: each generation plays itself, and the moves that ended best on average train the next.

This is Monte Carlo control (Sutton and Barto, chapter 5), with a classifier for the policy.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.datasets import frames
from ttt_data.game.encoding import one_hot
from ttt_data.game.rules import Rules
from ttt_data.learners.generation import Generation, head_start, origin, starting_network
from ttt_data.learners.self_play import check_data, check_fits_memory, self_play, statistics_of
from ttt_data.learners.settings import Settings, setting
from ttt_data.players.estimators import classifier_of, network_of
from ttt_data.players.fitting import fitting
from ttt_data.players.models import Network
from ttt_data.players.player import Player
from ttt_data.policy import uniform
from ttt_data.selfplay.games import MAX_GAMES

# A move weighs its count to this power: openings matter most, but do not drown the rare positions.
FLATTENING = 0.25
LAST_RATE = 0.2  # the share of the learning rate left in the last generation, so that it settles


@dataclass(frozen=True, kw_only=True)
class MonteCarlo(Settings):
    recipe = "monte-carlo"

    games: int = setting(200_000, "Games played per generation.", 1, MAX_GAMES)
    generations: int = setting(5, "Rounds of playing and fitting.", 1, 1000)
    randomness: float = setting(0.5, "Share of random moves in the training games.", 0, 1)
    layers: tuple[int, ...] = setting((256,), "Sizes of the MLP's hidden layers.")
    epochs: int = setting(50, "The MLP's passes over the data, per generation.", 1, 10_000)
    learning_rate: float = setting(0.01, "The size of the MLP's steps at the start.", 1e-7, 1)
    symmetries: bool = setting(True, "Count every move turned and mirrored too.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_fits_memory(self.games, self.symmetries, self.rules)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        # Rows hardly repeat on a large board, so a pass over them takes much longer.
        return {} if rules.cells <= 9 else {"games": 5000, "epochs": 5}


def learn(
    settings: MonteCarlo, resume: Player | None = None, data: pd.DataFrame | None = None
) -> Iterator[Generation]:
    """With `data`, the first generation learns from those moves instead of playing games."""
    rules = settings.rules
    done, games = head_start(resume, settings)
    check_data(data, rules)
    rng = np.random.default_rng([settings.seed, done])
    network = starting_network(resume, settings.layers, rules, rng)
    player, last = resume or Player("U", uniform, rules), done + settings.generations
    for generation in range(done + 1, last + 1):
        if data is None:
            explorer = replace(player, randomness=settings.randomness)
            moves, games = self_play(explorer, settings.games, rng), games + settings.games
        else:
            moves, data = data, None
        if settings.symmetries:
            moves = frames.with_symmetries(frames.fold(moves), rules)
        best = frames.fold(frames.best_moves(moves))
        rate = settings.learning_rate * LAST_RATE ** ((generation - 1) / max(last - 1, 1))
        network = fit(network, best, settings.epochs, rate, rng)
        player = Player("M", network, rules, math.inf, origin=origin(settings, generation, games))
        yield Generation(player, statistics_of(best), best)


def fit(
    network: Network, moves: pd.DataFrame, epochs: int, rate: float, rng: np.random.Generator
) -> Network:
    """Go on from the network's present weights."""
    boards, cells, counts = frames.distinct_moves(moves)
    inputs, weights = one_hot(boards), (counts**FLATTENING).astype(np.float32)
    classifier = classifier_of(network, batch_size=256, learning_rate_init=rate, shuffle=False)
    with fitting():
        for _ in range(epochs):
            rows = rng.permutation(len(cells))
            classifier.partial_fit(inputs[rows], cells[rows], sample_weight=weights[rows])
    return network_of(classifier)
