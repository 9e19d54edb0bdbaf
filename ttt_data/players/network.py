"""A trained network, run with NumPy alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.encoding import STANDARD, encode
from ttt_data.game.rules import Boards, Floats, Rules, in_batches

Weights = NDArray[np.float32]

ACTIVATIONS: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    "relu": lambda sums: np.maximum(sums, 0, out=sums),
    "tanh": np.tanh,
    "logistic": lambda sums: (1 + np.tanh(sums / 2)) / 2,
    "identity": lambda sums: sums,
}


@dataclass(frozen=True, eq=False)
class Network:
    """A multilayer perceptron with one output per cell."""

    layers: tuple[tuple[Weights, Weights], ...]  # weights (inputs, outputs), biases (outputs,)
    rules: Rules
    activation: str = "relu"
    encoding: str = STANDARD
    holds: str = "logits"
    value_network: "Network | None" = None  # what taught it: it values positions, for a search
    is_deterministic: ClassVar[bool] = True
    searches: ClassVar[bool] = False

    @property
    def hidden(self) -> tuple[int, ...]:
        return tuple(len(biases) for _, biases in self.layers[:-1])

    def inputs(self, boards: Boards) -> Weights:
        return encode(boards, self.encoding, self.rules)

    def outputs(self, boards: Boards, dtype: type[np.floating[Any]] = np.float64) -> Floats:
        """In float64, so that ties fall alike on every machine. Learners ask for fast float32."""
        layers = [(w.astype(dtype, copy=False), b.astype(dtype)) for w, b in self.layers]

        def forward(batch: Boards) -> Floats:
            signal: NDArray[Any] = self.inputs(batch)
            for depth, (weights, biases) in enumerate(layers):
                signal = (ACTIVATIONS[self.activation](signal) if depth else signal) @ weights
                signal += biases
            return signal

        return in_batches(forward, boards, size=1024)
