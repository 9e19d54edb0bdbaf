"""What a player knows: a network, a table or a function. Each gives a number to every cell.

`holds` says what those are: probabilities, or else logits or move values, whose softmax gives the
probabilities. No model needs to know which moves are legal.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Boards, Floats, Rules
from ttt_data.game.sizes import check_fits_a_table, is_tiny
from ttt_data.players.network import Network as Network
from ttt_data.policy import Policy
from ttt_data.selfplay.games import random_positions

MAX_WIDTH, MAX_DEPTH = 8192, 32  # of a network; the recipes' limits are a quarter of these
LARGEST = 1e300  # past this, sums of outputs overflow


@dataclass(frozen=True, eq=False)
class Table:
    """One row of numbers for each position of the graph."""

    rows: Floats  # (positions, cells)
    rules: Rules
    holds: str = "probabilities"
    is_deterministic: ClassVar[bool] = True
    searches: ClassVar[bool] = False

    def outputs(self, boards: Boards) -> Floats:
        return self.rows[position_graph(self.rules).find(boards)]


@dataclass(frozen=True, eq=False)
class Function:
    """Code that weighs the cells of a batch of boards."""

    weigh: Callable[[Boards], Any]
    rules: Rules
    deterministic: bool | None = None  # whether a board always gets the same answer; None finds out
    searches: bool = False  # anew for every move, so that few games can be afforded
    batch_size: int = 1  # how many boards cost it little more than one
    is_stateful: bool = False  # it may, so it must be shown one game at a time, in order
    holds: ClassVar[str] = "probabilities"

    def __call__(self, boards: Boards) -> Floats:
        return self.outputs(boards)

    def outputs(self, boards: Boards) -> Floats:
        weights = np.asarray(self.weigh(boards), dtype=np.float64)
        if weights.shape != boards.shape or not 0 <= weights.min() <= weights.max() < LARGEST:
            raise ValueError(
                "A model must give each board a row with a weight for every cell, from 0 up. "
                "For a function of one board, use as_player."
            )
        return weights

    @cached_property
    def is_deterministic(self) -> bool:
        if self.deterministic is not None:
            return self.deterministic
        rules = self.rules
        boards = (
            position_graph(rules).unfinished() if is_tiny(rules) else random_positions(rules, 50)
        )
        # The opening is in every game, so a coin tossed only there must show too.
        boards = np.concatenate([boards, rules.empty(100)])
        return np.allclose(self.outputs(boards), self.outputs(boards[::-1].copy())[::-1], atol=1e-6)


Model = Network | Table | Function


def checked(network: Network) -> Network:
    """Refuses a network from outside that would exhaust the memory, or overflow."""
    if max(network.hidden, default=0) > MAX_WIDTH or len(network.hidden) > MAX_DEPTH:
        raise ValueError(f"A network can have {MAX_DEPTH} layers of {MAX_WIDTH:,} units at most.")
    largest = float(network.rules.cells)  # no input is larger
    for weights, biases in network.layers:
        gain = float(abs(weights).sum(axis=0, dtype=np.float64).max())
        largest = max(largest, 1.0) * gain + float(abs(biases).max())
        if not largest < LARGEST:
            raise ValueError("The network's weights are so large that it overflows, or no numbers.")
    return network


def tabulate(policy: Policy, rules: Rules) -> Table:
    """Any policy as a table of its answers."""
    check_fits_a_table(rules)
    graph = position_graph(rules)
    rows = np.zeros(graph.boards.shape)
    rows[~graph.finished] = policy(graph.unfinished())
    return Table(rows, rules)
