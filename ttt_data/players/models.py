"""The three kinds of model inside a player: a network, a table or a function.

Each has a method `outputs(boards)`, which gives a number to every cell: (boards, cells). Its
attribute `holds` says what those numbers are:

- "probabilities": weights from 0 up, which need not sum to 1;
- "logits" or "values" (of moves): numbers of any sign, whose softmax gives the probabilities.

Each also declares what it costs and whether it varies: see the fields of `Function`.
No model needs to know which moves are legal, because `Player` masks the others.

A table that was sampled from someone's agent comes with an `Estimate`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Boards, Floats, Rules
from ttt_data.game.sizes import check_fits_a_table, is_tiny
from ttt_data.players.network import Network
from ttt_data.policy import Policy
from ttt_data.selfplay.games import random_positions
from ttt_data.system.seeding import make_rng

# The largest network that may be loaded. The recipes' own limits are a quarter of these.
MAX_UNITS_PER_LAYER = 8192
MAX_HIDDEN_LAYERS = 32

MAX_OUTPUT = 1e300  # past this, sums of outputs overflow


@dataclass(frozen=True, eq=False)
class Table:
    """A model that looks its outputs up, in one row for each position of the position graph."""

    rows: Floats  # (positions, cells)
    rules: Rules
    holds: str = "probabilities"
    is_deterministic: ClassVar[bool] = True
    searches: ClassVar[bool] = False
    batch_size: ClassVar[int] = 1
    is_stateful: ClassVar[bool] = False
    takes_rng: ClassVar[bool] = False
    value_network: ClassVar[None] = None

    def outputs(self, boards: Boards) -> Floats:
        """Return the row of each board: (boards, cells)."""
        positions = position_graph(self.rules).find(boards)
        return self.rows[positions]


@dataclass(frozen=True, eq=False)
class Function:
    """A model that calls a function to get its outputs."""

    compute_weights: Callable[..., Any]  # from a batch of boards to weights: (boards, cells)
    rules: Rules
    deterministic: bool | None = None  # whether a board always gets the same answer, if known
    searches: bool = False  # whether each move costs a search, so that few games can be afforded
    batch_size: int = 1  # how many boards cost it little more than one
    is_stateful: bool = False  # whether it may remember moves, and so must see one game at a time
    takes_rng: bool = False  # whether it takes a random number generator after the boards
    holds: ClassVar[str] = "probabilities"
    value_network: ClassVar[None] = None

    def __call__(self, boards: Boards) -> Floats:
        """Return `outputs(boards)`, so that the model can stand in for its function."""
        return self.outputs(boards)

    def outputs(self, boards: Boards, rng: np.random.Generator | None = None) -> Floats:
        """Return the function's weights, after checking them: (boards, cells)."""
        arguments = (boards, make_rng(rng)) if self.takes_rng else (boards,)
        weights = np.asarray(self.compute_weights(*arguments), dtype=np.float64)
        is_valid = (
            weights.shape == boards.shape and weights.min() >= 0 and weights.max() < MAX_OUTPUT
        )
        if not is_valid:
            raise ValueError(
                "A model must give each board a row with a weight for every cell, from 0 up. "
                "For a function of one board, use as_player."
            )
        return weights

    @cached_property
    def is_deterministic(self) -> bool:
        """Whether a board always gets the same answer. If that was not declared, it is tested."""
        if self.deterministic is not None:
            return self.deterministic

        # Ask twice, the second time in reverse order, and compare the answers.
        boards = _test_boards(self.rules)
        first_answers = self.outputs(boards)
        reversed_answers = self.outputs(boards[::-1].copy())
        return np.allclose(first_answers, reversed_answers[::-1], atol=1e-6)


Model = Network | Table | Function


def _test_boards(rules: Rules) -> Boards:
    """Return the boards on which a function is tested for randomness."""
    if is_tiny(rules):
        positions = position_graph(rules).unfinished()
    else:
        positions = random_positions(rules, n_games=50)

    # Every game has a first move, so a function that is random only there must be caught too.
    empty_boards = rules.empty(100)
    return np.concatenate([positions, empty_boards])


def within_limits(network: Network) -> Network:
    """Return a network from outside, unless it could exhaust the memory or overflow."""
    widest_layer = max(network.hidden_layer_sizes, default=0)
    if widest_layer > MAX_UNITS_PER_LAYER or len(network.hidden_layer_sizes) > MAX_HIDDEN_LAYERS:
        raise ValueError(
            f"A network can have {MAX_HIDDEN_LAYERS} layers of {MAX_UNITS_PER_LAYER:,} units "
            "at most."
        )

    # Carry an upper bound on the size of the activations from layer to layer.
    bound = float(network.rules.cells)  # no input is larger
    for weights, biases in network.layers:
        largest_gain = float(abs(weights).sum(axis=0, dtype=np.float64).max())
        largest_bias = float(abs(biases).max())
        bound = max(bound, 1.0) * largest_gain + largest_bias
        if not bound < MAX_OUTPUT:  # written so, NaN is refused too
            raise ValueError("The network's weights are so large that it overflows, or no numbers.")
    return network


def tabulate(policy: Policy, rules: Rules) -> Table:
    """Ask a policy about every unfinished position, and return its answers as a table."""
    check_fits_a_table(rules)
    graph = position_graph(rules)
    rows = np.zeros(graph.boards.shape)
    rows[~graph.finished] = policy(graph.unfinished())
    return Table(rows, rules)


@dataclass(frozen=True)
class Estimate:
    """How much evidence a table of move frequencies rests on, which then has no exact score.

    A user's function may answer differently each time. We then ask it many times, and keep the
    frequency of each answer.
    """

    asks: int  # the most answers that were collected on any one position
    games: int | None = None  # per seat, if the answers were collected in games

    def describe(self) -> str:
        """Return the words that stand beside each score of the player."""
        if self.games:
            return f"estimated from {self.games:,} games per seat, since it varies or remembers"
        return f"estimated from up to {self.asks} answers per position"

    def to_settings(self) -> dict[str, int]:
        """Return the counts as a `.json` file keeps them, among its settings."""
        return {name: count for name, count in vars(self).items() if count is not None}

    @classmethod
    def from_settings(cls, settings: Any) -> Self | None:
        """Read the counts from the settings of a `.json` file, or return None if it has none."""
        match settings:
            case {"asks": int(asks), "games": int(games)} if asks > 0:
                return cls(asks, games)
            case {"asks": int(asks)} if asks > 0:
                return cls(asks)
        return None
