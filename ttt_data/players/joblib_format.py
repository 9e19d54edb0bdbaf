"""A player as a plain scikit-learn estimator, with its .json beside it."""

import copy
import io
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
from sklearn.exceptions import InconsistentVersionWarning

from ttt_data.game.rules import Rules
from ttt_data.players.estimators import classifier_model, classifier_of
from ttt_data.players.json_format import holds_a_player, read_json
from ttt_data.players.player import DEFAULT_GAMMA, Player


def to_joblib(player: Player) -> bytes:
    if not player.is_classifier:
        raise ValueError(
            f"A .joblib holds a classifier on the standard inputs, and {player.name} is none. "
            "Export it as .json."
        )
    estimator = copy.copy(player.estimator)
    if player.network:
        has_every_move = len(getattr(estimator, "classes_", ())) == player.rules.cells
        if not has_every_move or hasattr(estimator, "feature_names_in_"):
            estimator = classifier_of(player.network)
        vars(estimator).pop("_optimizer", None)  # of no use once trained, and twice the weights
    buffer = io.BytesIO()
    joblib.dump(estimator, buffer, compress=3)
    return buffer.getvalue()


def read_joblib(path: Path, rules: Rules) -> Player:
    """`rules` is the board to assume if no .json says."""
    beside = path.with_suffix(".json")
    twin = read_json(beside) if holds_a_player(beside) else None
    try:
        estimator = _unpickle(path)
    except ValueError as error:
        if twin is None:
            raise ValueError(f"{error} Load the .json that was saved with it.") from error
        warnings.warn(f"{error} Using {beside} instead.", stacklevel=2)
        return twin
    try:
        model = classifier_model(estimator, twin.rules if twin else rules)
    except ValueError as error:
        raise ValueError(f"{path} is not a player. {error}") from error
    rules = twin.rules if twin else rules
    if twin and not _play_alike(twin, replace(twin, model=model)):
        warnings.warn(
            f"{beside} holds another player than {path}, so it is not used.", stacklevel=2
        )
        twin = None
    if twin is None:
        return Player(path.stem, model, rules, DEFAULT_GAMMA, estimator=estimator)
    return replace(twin, model=model, estimator=estimator)


def _play_alike(first: Player, second: Player) -> bool:
    rules = first.rules
    openings = np.eye(rules.cells, dtype=np.int8)[rules.legal(rules.empty())[0]]
    one, other = (replace(player, gamma=1, randomness=0)(openings) for player in (first, second))
    return np.allclose(one, other, atol=1e-4)


def _unpickle(path: Path) -> Any:
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("error", InconsistentVersionWarning)
        try:
            return joblib.load(file)
        except InconsistentVersionWarning as mismatch:
            raise ValueError(
                f"{path} was saved under scikit-learn {mismatch.original_sklearn_version}, "
                f"and this is {mismatch.current_sklearn_version}."
            ) from None
        except Exception as error:  # a broken pickle can raise anything
            raise ValueError(
                f"{path} is cut short, is not a model, or needs other library versions "
                f"({type(error).__name__})."
            ) from error
