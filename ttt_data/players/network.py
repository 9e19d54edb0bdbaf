"""The forward pass of a trained multilayer perceptron, in NumPy alone."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.encoding import STANDARD_ENCODING, encode
from ttt_data.game.rules import Boards, Floats, Rules, in_batches

Weights = NDArray[np.float32]
Layer = tuple[Weights, Weights]  # weights (inputs, outputs), and biases (outputs,)

# The activation functions, by scikit-learn's names for them.
ACTIVATIONS: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    "relu": lambda sums: np.maximum(sums, 0, out=sums),
    "tanh": np.tanh,
    "logistic": lambda sums: (1 + np.tanh(sums / 2)) / 2,  # 1 / (1 + exp(-sums)), with no overflow
    "identity": lambda sums: sums,
}

BOARDS_PER_FORWARD_PASS = 1024  # so that the hidden layers' activations take little memory


@dataclass(frozen=True, eq=False)
class Network:
    """A multilayer perceptron. As a player's model, it has one output per cell."""

    layers: tuple[Layer, ...]
    rules: Rules
    activation: str = "relu"  # of the hidden layers; the output layer has none
    encoding: str = STANDARD_ENCODING  # how a board becomes its inputs
    holds: str = "logits"  # what its outputs are: "logits" or "values"
    # The network that it was trained with, whose one output values a position. A search uses it.
    value_network: "Network | None" = None
    is_deterministic: ClassVar[bool] = True
    searches: ClassVar[bool] = False
    batch_size: ClassVar[int] = 1
    is_stateful: ClassVar[bool] = False
    takes_rng: ClassVar[bool] = False

    @property
    def hidden_layer_sizes(self) -> tuple[int, ...]:
        """The number of units in each hidden layer: scikit-learn's `hidden_layer_sizes`."""
        return tuple(len(biases) for _, biases in self.layers[:-1])

    def inputs(self, boards: Boards) -> Weights:
        """Return the boards in this network's encoding: (boards, inputs)."""
        return encode(boards, self.encoding, self.rules)

    def outputs(self, boards: Boards, dtype: type[np.floating[Any]] = np.float64) -> Floats:
        """Run the network, and return the outputs of its last layer: (boards, outputs).

        The default is float64, so that ties between moves fall alike on every machine. Learners
        ask for float32, which is faster.
        """
        activate = ACTIVATIONS[self.activation]
        layers = [
            (weights.astype(dtype, copy=False), biases.astype(dtype))
            for weights, biases in self.layers
        ]
        hidden_layers = layers[:-1]
        output_weights, output_biases = layers[-1]

        def forward_pass(batch: Boards) -> Floats:
            activations: NDArray[Any] = self.inputs(batch)
            for weights, biases in hidden_layers:
                activations = activations @ weights
                activations += biases
                activations = activate(activations)

            outputs: NDArray[Any] = activations @ output_weights
            outputs += output_biases
            return outputs

        return in_batches(forward_pass, boards, size=BOARDS_PER_FORWARD_PASS)
