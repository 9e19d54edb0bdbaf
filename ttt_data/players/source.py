"""The scikit-learn estimator that a player was made from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

# The attribute of an estimator that we saved, which says how it is played.
SETTINGS_ATTRIBUTE = "ttt_data_settings"
# The attribute of one that `fit` fitted on inputs whose encoding it could not know.
NEEDS_INPUTS_ATTRIBUTE = "ttt_data_needs_inputs"


class Estimator(Protocol):
    """Anything in scikit-learn's style, for type checkers."""

    def get_params(self) -> dict[str, Any]:
        """Return its settings."""


@dataclass(frozen=True)
class Source:
    """A fitted estimator, and how to read it. A player keeps this so that it can be saved."""

    estimator: Any
    is_standard: bool = True  # whether it is a classifier from the standard inputs to cells
    convention: Mapping[str, Any] = field(default_factory=dict)  # inputs, count_from and answers
    input_order: Sequence[int] = ()  # which of our inputs each of its named columns is


def is_estimator(thing: Any) -> bool:
    """Return whether this is an object in scikit-learn's style, without importing scikit-learn."""
    return hasattr(thing, "get_params") and hasattr(thing, "fit") and not isinstance(thing, type)


def first_step(estimator: Any) -> Any:
    """Return the estimator that sees the inputs first, inside any searches and pipelines."""
    if hasattr(estimator, "best_estimator_"):
        return first_step(estimator.best_estimator_)
    if hasattr(estimator, "steps"):
        _, step = estimator.steps[0]
        return first_step(step)
    return estimator


def board_of(estimator: Any) -> Any:
    """Return the board of the BoardEncoder that an estimator begins with, or None."""
    if not is_estimator(estimator):
        return None
    from ttt_data.model_inputs.board_encoder import BoardEncoder  # scikit-learn is loaded by now

    step = first_step(estimator)
    return step.board if isinstance(step, BoardEncoder) else None


def saved_settings(estimator: Any) -> dict[str, Any]:
    """Return the name, board, gamma, randomness and convention with which we saved an estimator."""
    return getattr(estimator, SETTINGS_ATTRIBUTE, {}) if is_estimator(estimator) else {}


def own_board(estimator: Any) -> Any:
    """Return the board that an estimator says it plays on, or None."""
    return saved_settings(estimator).get("board") or board_of(estimator)
