"""A player as a plain scikit-learn estimator, with its .json beside it."""

import copy
import hashlib
import io
import json
import pickle
import warnings
import zlib
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import sklearn
from sklearn.exceptions import InconsistentVersionWarning

from ttt_data.game.rules import Rules
from ttt_data.players.estimators import classifier_model, classifier_of, on_standard_inputs
from ttt_data.players.json_format import MAX_BYTES, holds_a_player, read_json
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
    else:
        estimator = on_standard_inputs(estimator, player.rules)
    return pickled(estimator)


def pickled(estimator: Any) -> bytes:
    buffer = io.BytesIO()
    try:
        joblib.dump(estimator, buffer, compress=3)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise ValueError(
            f"This {type(estimator).__name__} cannot be saved as a .joblib ({error}). In place of "
            "a lambda or an inner function, use one made with def at the top of a file."
        ) from error
    return buffer.getvalue()


def fingerprint(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def are_twins(path: Path, beside: Path) -> bool:
    """Whether a .joblib and a .json were saved together, found without running the .joblib."""
    content = path.read_bytes()
    if json.loads(beside.read_bytes()).get("twin") == fingerprint(content):
        return True
    network = read_json(beside).network  # older files have no mark, but the same weights
    with suppress(zlib.error):
        unpacked = zlib.decompressobj().decompress(content, MAX_BYTES)
        return network is not None and network.layers[0][0].tobytes() in unpacked
    return False


def read_joblib(path: Path, rules: Rules) -> Player:
    """`rules` is the board to assume if no .json says."""
    beside, twin = path.with_suffix(".json"), None
    try:
        twin = read_json(beside) if holds_a_player(beside) else None
    except ValueError as error:
        warnings.warn(f"{error} Reading {path} without it.", stacklevel=2)
    try:
        estimator, mismatch = _unpickle(path)
        if mismatch and twin:  # the .json is sure to be right
            raise ValueError(mismatch)
    except ValueError as error:
        if twin is None:
            raise ValueError(f"{error} Load the .json that was saved with it.") from error
        warnings.warn(f"{error} Using {beside} instead.", stacklevel=2)
        return twin
    rules = twin.rules if twin else rules
    try:
        model = classifier_model(estimator, rules)
        model.outputs(rules.empty())
    except Exception as error:  # from another version, it can break in any way
        raise ValueError(f"{path} is not a player. {error} {mismatch}".strip()) from error
    if mismatch:
        warnings.warn(f"{mismatch} It works, and exporting it again ends this note.", stacklevel=2)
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


def _unpickle(path: Path) -> tuple[Any, str]:
    """The estimator, and a sentence if it is from another scikit-learn."""
    with path.open("rb") as file, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InconsistentVersionWarning)
        try:
            estimator = joblib.load(file)
        except Exception as error:  # a broken pickle can raise anything
            raise ValueError(
                f"{path} is cut short, is not a model, or needs other code or library versions "
                f"({type(error).__name__}: {error!s:.200})."
            ) from error
    for warning in caught:
        if saved := getattr(warning.message, "original_sklearn_version", None):
            return (
                estimator,
                f"{path} was saved under scikit-learn {saved}, and this is {sklearn.__version__}.",
            )
    return estimator, ""
