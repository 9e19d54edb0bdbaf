"""A player as a .joblib: a fitted scikit-learn estimator."""

import copy
import hashlib
import io
import json
import pickle
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import joblib

from ttt_data.game.encoding import STANDARD_ENCODING
from ttt_data.players.estimators import mlp_from_network, on_standard_inputs
from ttt_data.players.json_format import (
    JOBLIB_CHECKSUM_KEY,
    MAX_FILE_BYTES,
    export_advice,
    read_json,
)
from ttt_data.players.player import Player, is_plain_classifier
from ttt_data.players.source import SETTINGS_ATTRIBUTE

CHECKSUM_DIGITS = 16


def to_joblib(player: Player) -> bytes:
    """Return the contents of the player's .joblib file."""
    if player.lookahead or (player.source is None and player.network is None):
        raise ValueError(
            f"A .joblib holds a scikit-learn estimator, and {player.name} is none. "
            f"{export_advice(player)}"
        )
    has_standard_source = player.source is None or player.source.is_standard
    if is_plain_classifier(player) and has_standard_source:
        estimator = plain_classifier(player)
        convention = {"inputs": STANDARD_ENCODING, "count_from": 0}
    else:
        estimator = copy.copy(player.estimator)
        convention = dict(player.source.convention) if player.source else {}

    # Plain values, so that the file still loads without this package.
    settings = {
        "name": player.name,
        "board": str(player.rules),
        "gamma": player.gamma,
        "randomness": player.randomness,
        "convention": convention,
    }
    setattr(estimator, SETTINGS_ATTRIBUTE, settings)
    return to_joblib_bytes(estimator)


def plain_classifier(player: Player) -> Any:
    """Return the player's classifier on the standard inputs, made of scikit-learn's parts alone."""
    estimator = None
    input_order: Sequence[int] = ()
    if player.source is not None and player.source.is_standard:
        estimator = copy.copy(player.source.estimator)
        input_order = player.source.input_order
    if player.network is None:
        return on_standard_inputs(estimator, input_order, player.rules)

    # The original MLP will do only if it has an output for every cell, and takes a plain array.
    has_every_move = len(getattr(estimator, "classes_", ())) == player.rules.cells
    expects_named_columns = hasattr(estimator, "feature_names_in_")
    if not has_every_move or expects_named_columns:
        estimator = mlp_from_network(player.network)

    # The optimizer's state is of no use after training, and is twice the size of the weights.
    vars(estimator).pop("_optimizer", None)
    return estimator


def to_joblib_bytes(estimator: Any) -> bytes:
    """Return the bytes that `joblib.dump` writes for an estimator."""
    buffer = io.BytesIO()
    try:
        joblib.dump(estimator, buffer, compress=3)
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise ValueError(
            f"This {type(estimator).__name__} cannot be saved as a .joblib ({error}). In place of "
            "a lambda or an inner function, use one made with def at the top of a file."
        ) from error
    return buffer.getvalue()


def checksum(content: bytes) -> str:
    """Return the start of the SHA-256 hash, by which a .json names the .joblib saved with it."""
    return hashlib.sha256(content).hexdigest()[:CHECKSUM_DIGITS]


def were_saved_together(joblib_path: Path, json_path: Path) -> bool:
    """Return whether the two files hold the same player.

    The .joblib is never loaded, because that would run its code.
    """
    joblib_content = joblib_path.read_bytes()
    document = json.loads(json_path.read_bytes())
    if JOBLIB_CHECKSUM_KEY in document:
        return bool(document[JOBLIB_CHECKSUM_KEY] == checksum(joblib_content))

    # With no checksum, look for a network's first layer inside the .joblib.
    network = read_json(json_path).network
    if network is None:
        return False
    try:
        decompressed = zlib.decompressobj().decompress(joblib_content, max_length=MAX_FILE_BYTES)
    except zlib.error:
        return False
    first_weights, _ = network.layers[0]
    return first_weights.tobytes() in decompressed
