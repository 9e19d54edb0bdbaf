"""A player as a .json file, whose keys docs/your-app.md describes.

The file is data only, so loading it runs no code. The keys that hold the model's numbers are
written and read by json_models.py.
"""

import json
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ttt_data.game.encoding import STANDARD_ENCODING, count_inputs
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.players.json_models import model_fields, read_model, require
from ttt_data.players.lookahead import Lookahead
from ttt_data.players.models import Estimate, Table, tabulate
from ttt_data.players.network import Network
from ttt_data.players.player import Player

MODEL_SUFFIXES = (".joblib", ".pkl")  # of a pickled model, beside which a .json may lie
FORMAT_NAME = "ttt_data player"
VERSION = 4  # each version only added keys and values, so one reader serves them all
MAX_FILE_BYTES = 200_000_000
ORIGIN_KEYS = ("recipe", "settings", "seed", "generation", "games", "versions")
JOBLIB_CHECKSUM_KEY = "twin"


# Writing.


def to_json(player: Player, joblib_checksum: str | None = None) -> bytes:
    """Return the contents of the player's .json file.

    Each key has a line to itself, so that a person can read the top of the file.
    `joblib_checksum` identifies the .joblib that is saved beside it, if there is one.
    """
    document = to_document(player)
    if joblib_checksum:
        document[JOBLIB_CHECKSUM_KEY] = joblib_checksum

    lines = []
    for key, value in document.items():
        compact_value = json.dumps(value, separators=(",", ":"), allow_nan=False)
        lines.append(f"{json.dumps(key)}: {compact_value}")
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def to_document(player: Player) -> dict[str, Any]:
    """Return the player as a dict of plain values, with the keys in the file's order."""
    model = with_saveable_model(player).base
    encoding = model.encoding if isinstance(model, Network) else "text"

    document = {
        "format": FORMAT_NAME,
        "version": VERSION,
        "name": player.name,
        "board": str(player.rules),
        "encoding": encoding,
        "gamma": _gamma_for_json(player.gamma),
        "randomness": float(player.randomness),
    }
    if player.lookahead:
        document["lookahead"] = int(player.lookahead)
        if player.model.base_gamma is not None:
            document["base_gamma"] = _gamma_for_json(player.model.base_gamma)
        if player.model.margin:
            document["margin"] = float(player.model.margin)
    for key in ORIGIN_KEYS:
        document[key] = player.origin.get(key)
    document.update(model_fields(model))
    return document


def _gamma_for_json(gamma: float) -> float | str:
    return "inf" if gamma == math.inf else float(gamma)  # JSON has no infinity


def fits_json(player: Player) -> bool:
    """Return whether a .json can hold the player: as a network, or as a table of its moves."""
    if isinstance(player.base, Network | Table) or player.is_uniform:
        return True
    return fits_a_table(player.rules) and player.is_deterministic


def export_advice(player: Player) -> str:
    """Return a sentence that names a format which can hold the player."""
    if fits_json(player):
        return "Export it as .json."
    if player.source is None and fits_a_table(player.rules):
        return "It answers differently each time, so it cannot be saved."
    if player.source is None:
        return "Only a network or a scikit-learn estimator can be saved on this board."
    if player.lookahead:
        return (
            f"Export it as .joblib with no search, and load that with lookahead={player.lookahead}."
        )
    return "Export it as .joblib."


def with_saveable_model(player: Player) -> Player:
    """Return the same player with a network or a table as its model, since a file holds no code."""
    if isinstance(player.base, Network | Table):
        return player
    if not (fits_a_table(player.rules) or player.is_uniform):
        raise ValueError(
            f"{player.name} is not a plain network, and {player.rules} is too large for a table of "
            f"its moves: the limit is 12 cells, or 16 under gravity. {export_advice(player)}"
        )

    # The file keeps gamma, randomness and lookahead apart, so they must not get into the table.
    plain_player = replace(player, model=player.base, gamma=1, randomness=0)
    model = _as_network_or_table(plain_player)
    if player.lookahead:
        return replace(player, model=replace(player.model, base=model))
    return replace(player, model=model)


def _as_network_or_table(player: Player) -> Network | Table:
    """Return a model made of numbers that answers as the player's function does."""
    rules = player.rules
    if player.is_uniform:
        # A network of zeros gives equal outputs, and unlike a table it fits a board of any size.
        weights = np.zeros((count_inputs(STANDARD_ENCODING, rules), rules.cells), dtype=np.float32)
        biases = np.zeros(rules.cells, dtype=np.float32)
        only_layer = (weights, biases)
        return Network(layers=(only_layer,), rules=rules)

    if not player.is_deterministic:
        raise ValueError(f"{player.name} answers differently each time, so it cannot be saved.")
    return tabulate(player, rules)


# Reading.


def holds_a_player(path: Path) -> bool:
    """Return whether a file is a player's .json, whole or damaged."""
    if not path.is_file() or path.stat().st_size > MAX_FILE_BYTES:
        return False
    return FORMAT_NAME.encode() in path.read_bytes()


def check_file_size(path: Path) -> None:
    """Raise a ValueError if a file is too large to be a player, before it fills the memory."""
    if path.stat().st_size > MAX_FILE_BYTES:
        megabytes = MAX_FILE_BYTES // 10**6
        raise ValueError(f"{path} is over {megabytes} MB, too large to be a player.")


def read_json(path: Path) -> Player:
    """Return the player in a .json file, or raise a ValueError that says what is wrong with it."""
    document = _read_document(path)
    try:
        return _from_document(document)
    except KeyError as error:
        raise ValueError(f"{path} is damaged or unusable: it lacks {error}.") from error
    except (ValueError, TypeError, AttributeError, OverflowError) as error:
        cause = str(error).rstrip(".")
        raise ValueError(f"{path} is damaged or unusable: {cause}.") from error


def _read_document(path: Path) -> dict[str, Any]:
    """Parse a file, and check that it is in our format and not from a later release."""
    check_file_size(path)
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise ValueError(f"{path} is cut short, or is not JSON. Export it again.") from None

    if not isinstance(document, dict) or document.get("format") != FORMAT_NAME:
        raise ValueError(f"{path} is not a player. Give a file that ttt train or export wrote.")

    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(
            f"{path} has format version {version}, newer than this ttt_data reads "
            f"({VERSION}). Upgrade ttt_data."
        )
    return document


def _from_document(document: dict[str, Any]) -> Player:
    """Build the player that a document describes. This undoes `to_document`."""
    known_versions = range(1, VERSION + 1)
    require(document["version"] in known_versions, "its version is unknown")
    rules = Rules.parse(document["board"])

    model: Network | Table | Lookahead = read_model(document, rules)
    if "lookahead" in document:
        base_gamma = float(document["base_gamma"]) if "base_gamma" in document else None
        margin = float(document.get("margin", 0))
        model = Lookahead(model, document["lookahead"], base_gamma, margin)

    origin = _read_origin(document)
    gamma = float(document["gamma"])
    randomness = float(document["randomness"])
    return Player(
        name=str(document["name"]),
        model=model,
        rules=rules,
        gamma=gamma,
        randomness=randomness,
        origin=origin,
        estimate=Estimate.from_settings(origin.get("settings")),
    )


def _read_origin(document: dict[str, Any]) -> dict[str, Any]:
    """Return what the document says of how the player was made."""
    origin = {key: document[key] for key in ORIGIN_KEYS if document.get(key) is not None}
    for key in ("generation", "games"):
        count = origin.get(key, 0)
        require(isinstance(count, int) and count >= 0, "its counts are no numbers")
    return origin
