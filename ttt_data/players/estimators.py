"""Convert between scikit-learn's estimators and our models, in both directions."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from ttt_data.game.encoding import STANDARD_ENCODING, encode
from ttt_data.game.rules import Flags, Rules
from ttt_data.model_inputs.board_encoder import BoardEncoder
from ttt_data.players.fitting import interruptible_fit
from ttt_data.players.models import Model, within_limits
from ttt_data.players.network import Network, Weights
from ttt_data.players.player import Player
from ttt_data.players.source import Source

NEVER_CHOSEN_LOGIT = -1e4  # so low that its softmax is 0


def estimator_from_network(network: Network) -> Any:
    """Return a fitted estimator that has the network's weights, and takes the standard inputs."""
    mlp = mlp_from_network(network)
    if network.encoding == STANDARD_ENCODING:
        return mlp
    return make_pipeline(BoardEncoder(network.encoding, str(network.rules)), mlp)


def classifier_player(classifier: Any, rules: Rules, encoding: str, gamma: float) -> Player:
    """Return a player that chooses its moves by a fitted classifier's probabilities.

    In any encoding but the standard one, the classifier is a pipeline with a BoardEncoder first.
    """
    is_standard = encoding == STANDARD_ENCODING
    last_step = classifier if is_standard else classifier[-1]
    cells_by_class = np.eye(rules.cells, dtype=bool)[last_step.classes_]
    model: Model
    if _is_mlp(last_step):
        model = network_from_mlp(last_step, encoding, (), cells_by_class, rules)
    else:
        # Imported here, since the course's own MLP needs none of the ways to read a model.
        from ttt_data.players.conventions import Convention
        from ttt_data.players.predictor_inputs import find_encoder
        from ttt_data.players.predictors import asking_model

        convention = Convention(inputs=encoding)
        encoder = find_encoder(last_step, rules, convention)
        model = asking_model(last_step, encoder, cells_by_class, rules, convention)
    return Player("classic", model, rules, gamma=gamma, source=Source(classifier, is_standard))


def find_mlp(estimator: Any, encoding: str) -> tuple[Any, str] | None:
    """Return the MLP that is all there is to an estimator, and the encoding that this MLP takes.

    It may be the best of a search, and may be behind a BoardEncoder. The estimator is given
    `encoding`. For any other estimator, return None.
    """
    estimator = getattr(estimator, "best_estimator_", estimator)
    if isinstance(estimator, Pipeline) and len(estimator) == 2:
        encoder = estimator[0]
        estimator = estimator[1]
        if type(encoder) is not BoardEncoder:
            return None
        encoding = encoder.encoding
    return (estimator, encoding) if _is_mlp(estimator) else None


def _is_mlp(classifier: Any) -> bool:
    return getattr(classifier, "out_activation_", None) == "softmax"


def network_from_mlp(
    mlp: Any, encoding: str, input_order: Sequence[int], cells_by_class: Flags, rules: Rules
) -> Network:
    """Return the MLP as a Network that has our order of inputs, and an output for every cell.

    `input_order` says which of our inputs each of its columns is, and may be empty if they are in
    our order. `cells_by_class` (classes, cells) marks the cell or column that each class means.
    """
    classes, known_cells = np.nonzero(cells_by_class)
    layers = _copy_layers(mlp)

    if input_order:
        first_weights, first_biases = layers[0]
        layers[0] = (first_weights[np.argsort(input_order)], first_biases)

    # A move that never occurred in the data has no output. Give it one that is never chosen.
    last_weights, last_biases = layers[-1]
    weights = np.zeros((len(last_weights), rules.cells), dtype=np.float32)
    biases = np.full(rules.cells, NEVER_CHOSEN_LOGIT, dtype=np.float32)
    weights[:, known_cells] = last_weights[:, classes]
    biases[known_cells] = last_biases[classes]
    layers[-1] = (weights, biases)

    return within_limits(Network(tuple(layers), rules, mlp.activation, encoding))


def on_standard_inputs(classifier: Any, input_order: Sequence[int], rules: Rules) -> Any:
    """Return a classifier that takes the standard inputs in their usual order.

    If this one was fitted on them in another order, it is put behind steps that reorder them.
    """
    if list(input_order) == sorted(input_order):
        return classifier

    import pandas as pd

    # These steps hold nothing from this package, so the result loads without it.
    reorder = make_pipeline(
        FunctionTransformer(np.asarray),
        FunctionTransformer(np.take, kw_args={"indices": input_order, "axis": 1}),
        FunctionTransformer(pd.DataFrame, kw_args={"columns": classifier.feature_names_in_}),
    )
    reorder.fit(encode(rules.empty(), STANDARD_ENCODING, rules))
    return Pipeline([*reorder.steps, ("classifier", classifier)])


def mlp_from_network(network: Network, **parameters: Any) -> Any:
    """Return a scikit-learn MLP that has the network's weights, ready to predict or to train on.

    It is an MLPRegressor if the network holds values, and else an MLPClassifier. The `parameters`
    go to its constructor.
    """
    # scikit-learn has no way to build an MLP from weights: it takes its shape from its first
    # training step. So make one step, and then undo all that it did.
    mlp = _mlp_after_one_step(network, parameters)
    mlp.coefs_ = [weights.copy() for weights, _ in network.layers]
    mlp.intercepts_ = [biases.copy() for _, biases in network.layers]

    mlp.loss_curve_ = []
    mlp.best_loss_ = np.inf
    mlp.n_iter_ = 0
    mlp.t_ = 0
    del mlp.loss_
    # Adam remembers that step's gradient, and nothing public resets it. Without this private
    # attribute, partial_fit makes a new optimizer. tests/learners/test_network_trainer.py checks
    # that.
    del mlp._optimizer
    return mlp


def _mlp_after_one_step(network: Network, parameters: dict[str, Any]) -> Any:
    """Return an MLP of the network's shape, which has made one training step on empty boards."""
    rules = network.rules
    _, output_biases = network.layers[-1]
    n_outputs = len(output_biases)
    parameters = parameters | {
        "hidden_layer_sizes": network.hidden_layer_sizes,
        "activation": network.activation,
    }

    with interruptible_fit():
        if network.holds == "values":
            mlp = MLPRegressor(random_state=0, **parameters)
            inputs = network.inputs(rules.empty(2))
            targets = np.zeros((2, n_outputs), dtype=np.float32)
            mlp.partial_fit(inputs, targets.squeeze())  # a single output must come as a 1-D array
        else:
            mlp = MLPClassifier(random_state=0, **parameters)
            inputs = network.inputs(rules.empty(n_outputs))
            moves = np.arange(n_outputs)
            mlp.partial_fit(inputs, moves, classes=moves)
    return mlp


def with_weights_of(mlp: Any, network: Network) -> Network:
    """Return a network like this one, but with a copy of the MLP's present weights."""
    return replace(network, layers=tuple(_copy_layers(mlp)))


def _copy_layers(mlp: Any) -> list[tuple[Weights, Weights]]:
    """Return a float32 copy of the weights and biases of each of the MLP's layers."""
    return [
        (weights.astype(np.float32), biases.astype(np.float32))
        for weights, biases in zip(mlp.coefs_, mlp.intercepts_, strict=True)
    ]
