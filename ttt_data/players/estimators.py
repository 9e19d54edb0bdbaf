"""From scikit-learn estimators to models, and back."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from ttt_data.game.encoding import STANDARD, count_inputs, encode
from ttt_data.game.rules import Boards, Floats, Rules
from ttt_data.players.fitting import interruptible_fit
from ttt_data.players.models import Function, Model, Network, checked


def classifier_model(classifier: Any, rules: Rules, encoding: str = STANDARD) -> Model:
    """A fitted classifier of cells, on these inputs, as a model."""
    width = count_inputs(encoding, rules)
    classes = np.asarray(classifier.classes_).astype(int)
    names = getattr(classifier, "feature_names_in_", None)
    order = _input_order(names, width)
    if getattr(classifier, "out_activation_", None) == "softmax":  # an MLP: take its weights
        (first, first_biases), *rest = _layers_of(classifier)
        *hidden, (last, last_biases) = (first[np.argsort(order)], first_biases), *rest
        # A move that never occurred in the data has no output. Give it one that is never chosen.
        weights = np.zeros((len(last), rules.cells), dtype=np.float32)
        biases = np.full(rules.cells, -1e4, dtype=np.float32)
        weights[:, classes], biases[classes] = last, last_biases
        layers = (*hidden, (weights, biases))
        return checked(Network(layers, rules, classifier.activation, encoding))

    def predict(boards: Boards) -> Floats:
        inputs: Any = encode(boards, encoding, rules)[:, order]
        if names is not None:
            import pandas as pd

            inputs = pd.DataFrame(inputs, columns=names)
        weights = np.zeros(boards.shape)
        if hasattr(classifier, "predict_proba"):
            weights[:, classes] = classifier.predict_proba(inputs)[:, : len(classes)]
        else:
            weights[np.arange(len(boards)), classifier.predict(inputs).astype(int)] = 1
        if not np.isfinite(weights).all():
            raise ValueError(f"{type(classifier).__name__} gave probabilities that are no numbers.")
        return weights

    return Function(predict, rules, deterministic=True)


def on_standard_inputs(classifier: Any, rules: Rules) -> Any:
    """The classifier, behind steps that reorder the inputs if it was fitted in another order."""
    names = getattr(classifier, "feature_names_in_", None)
    order = _input_order(names, count_inputs(STANDARD, rules))
    if order == sorted(order):
        return classifier
    import pandas as pd

    steps = make_pipeline(
        FunctionTransformer(np.asarray),
        FunctionTransformer(np.take, kw_args={"indices": order, "axis": 1}),
        FunctionTransformer(pd.DataFrame, kw_args={"columns": names}),
    )
    steps.fit(encode(rules.empty(), STANDARD, rules))
    return Pipeline([*steps.steps, ("classifier", classifier)])


def mlp_of(network: Network, **parameters: Any) -> Any:
    """A plain MLPClassifier with the network's weights, or for values an MLPRegressor."""
    parameters |= {"hidden_layer_sizes": network.hidden, "activation": network.activation}
    moves = np.arange(len(network.layers[-1][1]))
    # An MLP takes its shape from its first step, so make one on blank boards, and undo it.
    with interruptible_fit():
        if network.holds == "values":
            mlp, blank = MLPRegressor(random_state=0, **parameters), np.zeros((2, len(moves)), "f4")
            mlp.partial_fit(network.inputs(network.rules.empty(2)), blank.squeeze())
        else:
            mlp = MLPClassifier(random_state=0, **parameters)
            mlp.partial_fit(network.inputs(network.rules.empty(len(moves))), moves, classes=moves)
    mlp.coefs_ = [weights.copy() for weights, _ in network.layers]
    mlp.intercepts_ = [biases.copy() for _, biases in network.layers]
    vars(mlp).update(loss_curve_=[], best_loss_=np.inf, n_iter_=0, t_=0)
    del mlp.loss_, mlp._optimizer
    return mlp


def with_weights_of(mlp: Any, network: Network) -> Network:
    """The network, with a frozen copy of the MLP's present weights."""
    return replace(network, layers=_layers_of(mlp))


def _layers_of(mlp: Any) -> tuple[tuple[Any, Any], ...]:
    layers = zip(mlp.coefs_, mlp.intercepts_, strict=True)
    return tuple((w.astype(np.float32), b.astype(np.float32)) for w, b in layers)


def _input_order(names: Any, width: int) -> list[int]:
    """Which of our inputs each of the classifier's is, by the names x1, x2, ... if it has them."""
    standard = [f"x{number + 1}" for number in range(width)]
    given = [] if names is None else [str(name).lower() for name in names]
    return [standard.index(name) for name in (given if set(given) == set(standard) else standard)]
