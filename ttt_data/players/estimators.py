"""From scikit-learn estimators to models, and back."""

from typing import Any

import numpy as np
from sklearn.neural_network import MLPClassifier

from ttt_data.game.encoding import one_hot
from ttt_data.game.rules import Boards, Floats, Rules
from ttt_data.players.fitting import fitting
from ttt_data.players.models import Network
from ttt_data.policy import Policy, mask


def classifier_model(classifier: Any, rules: Rules) -> Policy:
    """A fitted classifier on the one-hot inputs, as a policy."""
    _check_classifier(classifier, rules)
    classes = np.asarray(classifier.classes_).astype(int)
    names = getattr(classifier, "feature_names_in_", None)
    order = _input_order(names, rules)
    if isinstance(classifier, MLPClassifier) and classifier.out_activation_ == "softmax":
        (first, first_biases), *rest = network_of(classifier).layers
        *hidden, (last, last_biases) = (first[np.argsort(order)], first_biases), *rest
        # A move that never occurred in the data has no output. Give it one that is never chosen.
        weights = np.zeros((len(last), rules.cells), dtype=np.float32)
        biases = np.full(rules.cells, -1e4, dtype=np.float32)
        weights[:, classes], biases[classes] = last, last_biases
        return Network((*hidden, (weights, biases)), classifier.activation)

    def predict(boards: Boards) -> Floats:
        inputs: Any = one_hot(boards)[:, order]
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
        return mask(weights, boards)

    return predict


def network_of(mlp: Any, **details: str) -> Network:
    """A frozen copy of an MLP's weights."""
    layers = zip(mlp.coefs_, mlp.intercepts_, strict=True)
    copies = tuple((w.astype(np.float32), b.astype(np.float32)) for w, b in layers)
    return Network(copies, mlp.activation, **details)


def classifier_of(network: Network, **parameters: Any) -> Any:
    """A plain MLPClassifier with the network's weights, which can predict or train on."""
    cells = len(network.layers[-1][1])
    classifier = MLPClassifier(network.hidden, network.activation, random_state=0)
    classifier.set_params(**parameters)
    with fitting():  # one step on blank boards sets the estimator up
        blank, moves = np.zeros((cells, 2 * cells), dtype=np.float32), np.arange(cells)
        classifier.partial_fit(blank, moves, classes=moves)
    # That step was no training, so it leaves no record.
    vars(classifier).update(loss_curve_=[], best_loss_=np.inf, n_iter_=0, t_=0)
    del classifier.loss_
    return with_weights(classifier, network)


def with_weights(mlp: Any, network: Network) -> Any:
    mlp.coefs_ = [weights.copy() for weights, _ in network.layers]
    mlp.intercepts_ = [biases.copy() for _, biases in network.layers]
    vars(mlp).pop("_optimizer", None)  # its momentum belongs to the weights just replaced
    return mlp


def _input_order(names: Any, rules: Rules) -> list[int]:
    """Which of our inputs each of the classifier's is, by the names x1, x2, ... if it has them."""
    standard = [f"x{number + 1}" for number in range(2 * rules.cells)]
    given = [] if names is None else [str(name).lower() for name in names]
    return [standard.index(name) for name in (given if set(given) == set(standard) else standard)]


def _check_classifier(classifier: Any, rules: Rules) -> None:
    kind = type(classifier).__name__
    if not (hasattr(classifier, "predict") and hasattr(classifier, "classes_")):
        raise ValueError(f"This {kind} is not a fitted scikit-learn classifier.")
    inputs = getattr(classifier, "n_features_in_", 2 * rules.cells)
    if inputs != 2 * rules.cells:
        raise ValueError(
            f"This {kind} takes {inputs} inputs, but {rules} has {2 * rules.cells}. "
            "If it is for another board, give that board."
        )
    one_per_label = getattr(classifier, "n_outputs_", 1) > 1 and (
        getattr(classifier, "out_activation_", "logistic") == "logistic"
    )
    if one_per_label or isinstance(classifier.classes_, list):
        raise ValueError(
            f"This {kind} was fitted on one-hot label columns, so it does not choose one move. "
            "Fit it on the move's cell, such as labels.argmax(axis=1)."
        )
    if not set(np.asarray(classifier.classes_).tolist()) <= set(range(rules.cells)):
        raise ValueError(
            f"The classes of this {kind} must be cells from 0 to {rules.cells - 1}, "
            f"not {classifier.classes_}."
        )
