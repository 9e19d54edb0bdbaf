"""A player as a plain scikit-learn estimator, with its .json beside it."""

import copy
import hashlib
import io
import json
import pickle
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import joblib

from ttt_data.players.estimators import mlp_of, on_standard_inputs
from ttt_data.players.json_format import MAX_BYTES, read_json
from ttt_data.players.player import Player


def to_joblib(player: Player) -> bytes:
    if not player.is_classifier:
        raise ValueError(
            f"A .joblib holds a classifier on the standard inputs, and {player.name} is none. "
            "Export it as .json."
        )
    return pickled(plain_classifier(player))


def plain_classifier(player: Player) -> Any:
    """On the standard inputs, with nothing in it from this package."""
    estimator = copy.copy(player.estimator)
    if player.network:
        has_every_move = len(getattr(estimator, "classes_", ())) == player.rules.cells
        if not has_every_move or hasattr(estimator, "feature_names_in_"):
            estimator = mlp_of(player.network)
        vars(estimator).pop("_optimizer", None)  # of no use once trained, and twice the weights
    else:
        estimator = on_standard_inputs(estimator, player.rules)
    return estimator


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
