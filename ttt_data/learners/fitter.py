"""Train a network on from its present weights. scikit-learn's MLP does the work."""

from typing import Any

from numpy.typing import NDArray

from ttt_data.game.rules import Boards
from ttt_data.players.estimators import mlp_of, with_weights_of
from ttt_data.players.fitting import interruptible_fit
from ttt_data.players.network import Network, Weights

CHUNK = 4096  # about how many rows are encoded at once, to stay in the processor's cache


class Fitter:
    """A classifier of moves, or a regressor if the network holds values.

    An MLP cannot change its step size as it goes, so each new rate takes a new Fitter.
    """

    def __init__(self, network: Network, rate: float, batch_size: int, **options: Any) -> None:
        self.network, self._chunk = network, max(1, CHUNK // batch_size) * batch_size
        self.mlp = mlp_of(
            network, learning_rate_init=rate, batch_size=batch_size, shuffle=False, **options
        )

    def fit(self, boards: Boards, targets: NDArray[Any], weights: Weights | None = None) -> Network:
        """One pass over the rows, in their order. Gives the network as it then is."""
        with interruptible_fit():
            for start in range(0, len(boards), self._chunk):
                rows = slice(start, start + self._chunk)
                inputs = self.network.inputs(boards[rows])
                shares = None if weights is None else weights[rows]
                self.mlp.partial_fit(inputs, targets[rows], sample_weight=shares)
        self.network = with_weights_of(self.mlp, self.network)
        return self.network
