"""What a player knows: a network or a table. Each is a policy, and needs only NumPy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.encoding import one_hot
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Boards, Floats, Rules, in_batches, movers
from ttt_data.policy import Policy, mask, softmax

MAX_TABLE_CELLS = 12  # 3x4 has 80,000 unfinished positions; 4x4 has millions

Weights = NDArray[np.float32]

ACTIVATIONS: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    "relu": lambda sums: np.maximum(sums, 0, out=sums),
    "tanh": np.tanh,
    "logistic": lambda sums: (1 + np.tanh(sums / 2)) / 2,
    "identity": lambda sums: sums,
}
ENCODINGS: dict[str, Callable[[Boards], NDArray[np.float32]]] = {
    "x-o": one_hot,
    "mover-opponent": lambda boards: one_hot(boards * movers(boards)[:, None]),
}


@dataclass(frozen=True, eq=False)
class Network:
    """A multilayer perceptron with one output per cell. The probabilities are their softmax."""

    layers: tuple[tuple[Weights, Weights], ...]  # weights (inputs, outputs), biases (outputs,)
    activation: str = "relu"
    encoding: str = "x-o"
    holds: str = "logits"  # or "values", if the outputs say what each move is worth

    def __call__(self, boards: Boards) -> Floats:
        return softmax(self.outputs(boards), boards)

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(len(biases) for _, biases in self.layers[:-1])

    def outputs(self, boards: Boards, dtype: type[np.floating[Any]] = np.float64) -> Floats:
        """In float64, so that ties fall alike on every machine. Learners ask for fast float32."""
        layers = [(w.astype(dtype, copy=False), b.astype(dtype)) for w, b in self.layers]

        def forward(batch: Boards) -> Floats:
            signal: NDArray[Any] = ENCODINGS[self.encoding](batch)
            for depth, (weights, biases) in enumerate(layers):
                signal = (ACTIVATIONS[self.activation](signal) if depth else signal) @ weights
                signal += biases
            return signal

        return in_batches(forward, boards, size=1024)


@dataclass(frozen=True, eq=False)
class Table:
    """One row of numbers for each position of the graph."""

    rows: Floats  # (positions, cells)
    rules: Rules
    holds: str = "probabilities"  # or "values", whose softmax gives the probabilities

    def __call__(self, boards: Boards) -> Floats:
        return (softmax if self.holds == "values" else mask)(self.outputs(boards), boards)

    def outputs(self, boards: Boards) -> Floats:
        return self.rows[position_graph(self.rules).find(boards)]


def tabulate(policy: Policy, rules: Rules) -> Table:
    """Any policy as a table of its answers."""
    check_table_fits(rules)
    graph = position_graph(rules)
    rows = np.zeros(graph.boards.shape)
    rows[~graph.finished] = policy(graph.boards[~graph.finished])
    return Table(rows, rules)


def check_table_fits(rules: Rules) -> None:
    if rules.cells > MAX_TABLE_CELLS:
        raise ValueError(
            f"Board {rules} is too large for a table of moves: the limit is {MAX_TABLE_CELLS} "
            "cells. Use a network instead, such as the rollout recipe trains."
        )
