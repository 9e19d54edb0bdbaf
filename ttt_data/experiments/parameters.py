"""Settings that reach into an estimator by scikit-learn's names, as `classifier__alpha` does."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from ttt_data.players.source import is_estimator

Settings = dict[str, Any]


def split_parameters(given: Mapping[str, Any]) -> tuple[Settings, dict[str, Settings]]:
    """Return the plain settings, and the others as parameters under the name of their estimator."""
    plain = {}
    parameters = defaultdict[str, Settings](dict)
    for key, value in given.items():
        name, _, parameter = key.partition("__")
        if parameter:
            parameters[name][parameter] = value
        else:
            plain[key] = value
    return plain, parameters


def with_parameters(name: str, estimator: Any, parameters: Settings) -> Any:
    """Return an unfitted copy of the estimator, with these parameters."""
    if not is_estimator(estimator):
        raise ValueError(
            f"{name}__{next(iter(parameters))} is a parameter of {name}, so {name} must be a "
            "setting that holds a scikit-learn estimator."
        )
    from sklearn.base import clone  # scikit-learn is loaded by now

    return clone(estimator).set_params(**parameters)
