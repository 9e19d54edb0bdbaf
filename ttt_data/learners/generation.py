"""What every learner is given (a Start), and what it yields (Generations)."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np
import pandas as pd

from ttt_data.game.encoding import count_inputs
from ttt_data.game.rules import Rules
from ttt_data.players.network import Network
from ttt_data.players.player import Player


@dataclass(frozen=True, eq=False)
class Start:
    """Where training begins: at the random player U, or at a saved player that is resumed.

    Attributes
    ----------
    player : Player
        U, or the saved player.
    rng : numpy.random.Generator
        The seeded source of the learner's random numbers.
    generations : int
        How many generations `player` has been trained for already.
    games : int
        How many games that took.
    """

    player: Player
    rng: np.random.Generator
    generations: int = 0
    games: int = 0

    def network(
        self,
        hidden: tuple[int, ...],
        encoding: str,
        holds: str = "logits",
        activation: str = "relu",
    ) -> Network:
        """Return the saved player's network, or else a new one with random weights.

        `hidden` gives the sizes of the hidden layers. `holds` says what the outputs are, one for
        each cell: "logits" for a policy network, or "values" for a network of move values. A saved
        network keeps its own `activation`.
        """
        rules = self.player.rules
        saved = self.player.network
        if saved is None:
            layer_sizes = (*hidden, rules.cells)
            network = random_network(rules, encoding, layer_sizes, self.rng, holds)
            return replace(network, activation=activation)

        if saved.hidden_layer_sizes != hidden or saved.encoding != encoding:
            raise ValueError(
                f"{self.player.name} has other layers or another encoding than {hidden} and "
                f"{encoding}. Leave both out."
            )
        return saved


@dataclass(frozen=True, eq=False)
class Generation:
    """One stage of training: a frozen player, with what it took to train it.

    Attributes
    ----------
    player : Player
        The player at this stage. It is saved in a file of its name.
    statistics : dict of str to float
        More columns for its row in the table of scores.
    data : pandas.DataFrame or None
        The moves that it was trained on, if the recipe learns from a dataset.
    games : int
        The games played since the previous generation.
    """

    player: Player
    statistics: dict[str, float] = field(default_factory=dict)
    data: pd.DataFrame | None = None
    games: int = 0


def random_network(
    rules: Rules, encoding: str, layer_sizes: tuple[int, ...], rng: np.random.Generator, holds: str
) -> Network:
    """Return an untrained network. `layer_sizes` lists the hidden layers, then the output layer.

    The weights are drawn as scikit-learn draws them (Glorot and Bengio, 2010). The biases are 0.
    """
    sizes = [count_inputs(encoding, rules), *layer_sizes]
    layers = []
    for n_inputs, n_outputs in pairwise(sizes):
        scale = np.sqrt(6 / (n_inputs + n_outputs))
        weights = rng.uniform(-1, 1, size=(n_inputs, n_outputs)) * scale
        biases = np.zeros(n_outputs, dtype=np.float32)
        layers.append((weights.astype(np.float32), biases))
    return Network(tuple(layers), rules, encoding=encoding, holds=holds)
