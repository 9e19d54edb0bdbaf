"""The Monte Carlo recipe: a classifier learns the moves that ended best on average.

The player plays itself many times. The mean result of a move over those games estimates its value.
The next player, M, is fitted on the move with the best mean in each position. Books call this Monte
Carlo control (Sutton and Barto, chapter 5).
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.datasets.selection import best_moves
from ttt_data.datasets.training_sets import distinct_moves, merge_equal_rows
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.network_trainer import NetworkTrainer
from ttt_data.learners.schedules import exponential_rates
from ttt_data.learners.self_play_data import (
    add_symmetries,
    check_fits_memory,
    dataset_statistics,
    self_play,
)
from ttt_data.learners.settings import Settings, encoding_setting, learning_rate_setting, setting
from ttt_data.players.network import Network
from ttt_data.players.player import Player
from ttt_data.selfplay.games import MAX_GAMES

# A move's sample weight is its count to this power. So one that was seen 10,000 times weighs only
# 10 times as much as one that was seen once, and the rare positions are learned too.
COUNT_EXPONENT = 0.25
# The share of the learning rate that is left in the last generation, so that the network settles.
FINAL_RATE_SHARE = 0.2


def learn(
    settings: "MonteCarlo", start: Start, data: pd.DataFrame | None = None
) -> Iterator[Generation]:
    """Yield M after each round of self-play and fitting.

    With `data`, the first generation learns from those moves instead of playing games.
    """
    rules = settings.rules
    player = start.player
    network = start.network(settings.layers, settings.encoding)
    rates = exponential_rates(settings.learning_rate, FINAL_RATE_SHARE, settings.generations, start)

    for generation, learning_rate in enumerate(rates):
        # 1. Let the latest player play itself. Some moves are random, so that all get tried.
        if generation == 0 and data is not None:
            n_games = 0
            moves = data
        else:
            n_games = settings.games
            player = replace(player, randomness=settings.randomness)
            moves = self_play(player, n_games, start.rng)
        if settings.symmetries:
            moves = add_symmetries(moves, rules)

        # 2. In each position, find the moves with the best mean result.
        best = merge_equal_rows(best_moves(moves))

        # 3. Fit the network on those moves. The next player always plays its likeliest move.
        network = fit_moves(network, best, settings.epochs, learning_rate, start.rng)
        player = Player("M", network, rules, gamma=math.inf)

        yield Generation(player, dataset_statistics(best), data=best, games=n_games)


def fit_moves(
    network: Network,
    moves: pd.DataFrame,
    epochs: int,
    learning_rate: float,
    rng: np.random.Generator,
) -> Network:
    """Return the network after it was trained further to predict these moves."""
    boards, cells, counts = distinct_moves(moves)
    sample_weights = (counts**COUNT_EXPONENT).astype(np.float32)

    trainer = NetworkTrainer(network, learning_rate, batch_size=256)
    for _ in range(epochs):
        shuffled = rng.permutation(len(cells))
        trainer.fit(boards[shuffled], cells[shuffled], sample_weights[shuffled])
    return trainer.network


@dataclass(frozen=True, kw_only=True)
class MonteCarlo(Settings):
    """The settings of the Monte Carlo recipe."""

    recipe = "monte-carlo"

    games: int = setting(200_000, "Play this many games in each generation.", low=1, high=MAX_GAMES)
    generations: int = setting(5, "Play and fit this many times.", low=1, high=1000)
    randomness: float = setting(
        0.5, "Make this share of the moves at random in the training games.", low=0, high=1
    )
    layers: tuple[int, ...] = setting((256,), "Give the network hidden layers of these sizes.")
    epochs: int = setting(
        50, "Make this many passes over the data in each generation.", low=1, high=10_000
    )
    learning_rate: float = learning_rate_setting(
        0.01, "Start with this step size for Adam. It falls to a fifth."
    )
    encoding: str = encoding_setting()
    symmetries: bool = setting(True, "Also count each move on the rotated and mirrored boards.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_fits_memory(self.games, self.symmetries, self.rules)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        """Return the defaults that differ on a larger board."""
        if is_tiny(rules):
            return {}
        # Rows hardly repeat on a large board, so a pass over them takes much longer.
        return {"games": 5000, "epochs": 5}
