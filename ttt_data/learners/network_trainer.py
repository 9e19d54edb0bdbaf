"""Train a network further from its present weights. scikit-learn's MLP does the work."""

from typing import Any

from numpy.typing import NDArray

from ttt_data.game.rules import Boards
from ttt_data.players.estimators import mlp_from_network, with_weights_of
from ttt_data.players.fitting import interruptible_fit
from ttt_data.players.network import Network, Weights

# About this many rows are encoded at once, so that they stay in the processor's cache.
ROWS_PER_CHUNK = 4096


class NetworkTrainer:
    """Trains one network by minibatch gradient descent, with Adam (Kingma and Ba, 2015).

    A policy network is fitted as a classifier of moves, and a network of values as a regressor.
    An MLP cannot change its learning rate as it goes, so each new rate takes a new NetworkTrainer.
    `mlp_options` are further parameters of the MLP, such as its weight decay `alpha`.
    """

    def __init__(
        self, network: Network, learning_rate: float, batch_size: int, **mlp_options: Any
    ) -> None:
        self.network = network
        self.total_loss = 0.0  # the sum over all rows that were fitted, each just before its step
        self._mlp = mlp_from_network(
            network,
            learning_rate_init=learning_rate,
            batch_size=batch_size,
            shuffle=False,
            **mlp_options,
        )
        # A chunk holds whole minibatches, so cutting the rows into chunks changes no step.
        batches_per_chunk = max(1, ROWS_PER_CHUNK // batch_size)
        self._chunk_size = batches_per_chunk * batch_size

    def fit(
        self, boards: Boards, targets: NDArray[Any], sample_weights: Weights | None = None
    ) -> Network:
        """Make one pass over the rows, in their order, and return the updated network.

        `targets` has a row for each board: the move to learn, or the value of each output.
        """
        with interruptible_fit():
            for first_row in range(0, len(boards), self._chunk_size):
                rows = slice(first_row, first_row + self._chunk_size)
                inputs = self.network.inputs(boards[rows])
                weights = None if sample_weights is None else sample_weights[rows]
                self._mlp.partial_fit(inputs, targets[rows], sample_weight=weights)
                self.total_loss += float(self._mlp.loss_) * len(inputs)

        self.network = with_weights_of(self._mlp, self.network)
        return self.network
