"""What every learner is given, and what it yields."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.game.encoding import count_inputs
from ttt_data.game.rules import Rules
from ttt_data.learners.settings import Settings
from ttt_data.players.models import Network
from ttt_data.players.player import Player
from ttt_data.system.version import library_versions


@dataclass(frozen=True, eq=False)
class Start:
    """Where training begins: at U, or at a saved player with what lies behind it."""

    player: Player
    rng: np.random.Generator
    generations: int = 0
    games: int = 0

    def network(self, hidden: tuple[int, ...], encoding: str, holds: str = "logits") -> Network:
        """The network to go on from, or a new one."""
        rules, network = self.player.rules, self.player.network
        if network is None:
            return random_network(rules, encoding, (*hidden, rules.cells), self.rng, holds)
        if (network.hidden, network.encoding) != (hidden, encoding):
            raise ValueError(
                f"{self.player.name} has other layers or another encoding than {hidden} and "
                f"{encoding}. Leave both out."
            )
        return network


@dataclass(frozen=True, eq=False)
class Generation:
    """A frozen player, with what it took to train. Its name says which file it will become."""

    player: Player
    statistics: dict[str, float] = field(default_factory=dict)
    data: pd.DataFrame | None = None  # the moves it was trained on
    games: int = 0  # played since the last generation


def random_network(
    rules: Rules, encoding: str, sizes: tuple[int, ...], rng: np.random.Generator, holds: str
) -> Network:
    """Random weights, on the scale that scikit-learn starts from."""
    layers = []
    for inputs, outputs in pairwise([count_inputs(encoding, rules), *sizes]):
        weights = rng.uniform(-1, 1, (inputs, outputs)) * np.sqrt(6 / (inputs + outputs))
        layers.append((weights.astype(np.float32), np.zeros(outputs, dtype=np.float32)))
    return Network(tuple(layers), rules, encoding=encoding, holds=holds)


def origin(settings: Settings, generation: int, games: int) -> dict[str, Any]:
    """The record that a player keeps. `games` counts all that were played on the way to it."""
    return {
        "recipe": settings.recipe,
        "settings": settings.plain(),
        "seed": settings.seed,
        "generation": generation,
        "games": games,
        "versions": library_versions(),
    }
