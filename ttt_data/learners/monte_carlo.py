"""Agent M: each generation plays itself, and the moves that ended best on average train the next.

This is Monte Carlo control (Sutton and Barto, chapter 5), with a classifier for the policy.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import best_moves, distinct_moves, merge_equal_rows
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.learners.fitter import Fitter
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.own_moves import check_fits_memory, self_play, statistics_of, symmetric
from ttt_data.learners.schedules import geometric_rates
from ttt_data.learners.settings import Settings, encoding_setting, setting
from ttt_data.players.models import Network
from ttt_data.players.player import Player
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
    encoding: str = encoding_setting()
    symmetries: bool = setting(True, "Count every move turned and mirrored too.")

    def __post_init__(self) -> None:
        super().__post_init__()
        check_fits_memory(self.games, self.symmetries, self.rules)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        # Rows hardly repeat on a large board, so a pass over them takes much longer.
        return {} if is_tiny(rules) else {"games": 5000, "epochs": 5}


def learn(
    settings: MonteCarlo, start: Start, data: pd.DataFrame | None = None
) -> Iterator[Generation]:
    """With `data`, the first generation learns from those moves instead of playing games."""
    rules, player = settings.rules, start.player
    network = start.network(settings.layers, settings.encoding)
    for rate in geometric_rates(settings.learning_rate, LAST_RATE, settings.generations, start):
        player = replace(player, randomness=settings.randomness)
        games = settings.games if data is None else 0
        moves = self_play(player, games, start.rng) if data is None else data
        if settings.symmetries:
            moves = symmetric(moves, rules)

        best = merge_equal_rows(best_moves(moves))
        network = fit(network, best, settings.epochs, rate, start.rng)
        player, data = Player("M", network, rules, gamma=math.inf), None
        yield Generation(player, statistics_of(best), best, games)


def fit(
    network: Network, moves: pd.DataFrame, epochs: int, rate: float, rng: np.random.Generator
) -> Network:
    """Go on from the network's present weights."""
    boards, cells, counts = distinct_moves(moves)
    weights, fitter = (counts**FLATTENING).astype(np.float32), Fitter(network, rate, batch_size=256)
    for _ in range(epochs):
        rows = rng.permutation(len(cells))
        fitter.fit(boards[rows], cells[rows], weights[rows])
    return fitter.network
