"""A player as JSON: data only, so loading one runs no code. docs/your-app.md has the format."""

import base64
import json
import math
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ttt_data.game.encoding import ENCODINGS, STANDARD, count_inputs
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import check_fits_a_table
from ttt_data.game.text import board_texts
from ttt_data.players.estimate import Estimate
from ttt_data.players.lookahead import Lookahead
from ttt_data.players.models import LARGEST, Table, checked, tabulate
from ttt_data.players.network import ACTIVATIONS, Network, Weights
from ttt_data.players.player import Player

FORMAT = "ttt_data player"
VERSION = 3
VERSION_1_ENCODINGS = ("text", STANDARD, "mover-opponent")
MAX_BYTES = 200_000_000
_ORIGIN = ("recipe", "settings", "seed", "generation", "games", "versions")


def to_document(player: Player) -> dict[str, Any]:
    rules, model = player.rules, saveable(player).base
    encoding = model.encoding if isinstance(model, Network) else "text"
    # A file has the lowest version that holds it, so that earlier releases can read it.
    is_new = rules.misere or rules.gravity or encoding not in VERSION_1_ENCODINGS
    return {
        "format": FORMAT,
        "version": 3 if player.lookahead else 2 if is_new else 1,
        "name": player.name,
        "board": str(rules),
        "encoding": encoding,
        "gamma": "inf" if player.gamma == math.inf else float(player.gamma),
        "randomness": float(player.randomness),
        **({"lookahead": int(player.lookahead)} if player.lookahead else {}),
        **{key: player.origin.get(key) for key in _ORIGIN},
        "holds": model.holds,
        **(_network_fields(model) if isinstance(model, Network) else _table_fields(model)),
    }


def saveable(player: Player) -> Player:
    """A file holds no code, so a function is saved as a table of its answers."""
    if isinstance(player.base, Network | Table):
        return player
    model = _as_numbers(replace(player, model=player.base, gamma=1, randomness=0))
    return replace(player, model=Lookahead(model, player.lookahead) if player.lookahead else model)


def _as_numbers(plain: Player) -> Network | Table:
    rules = plain.rules
    if plain.is_uniform:  # equal outputs, on a board of any size
        zeros = np.zeros((count_inputs(STANDARD, rules), rules.cells), dtype=np.float32)
        return Network(((zeros, zeros[0]),), rules)
    check_fits_a_table(rules)
    if not plain.is_deterministic:
        raise ValueError(f"{plain.name} answers differently each time, so it cannot be saved.")
    return tabulate(plain, rules)


def to_json(player: Player, twin: str | None = None) -> bytes:
    """One key to a line, so that the head can be read. `twin` marks the .joblib beside it."""
    lines = [
        f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'), allow_nan=False)}"
        for key, value in (to_document(player) | ({"twin": twin} if twin else {})).items()
    ]
    return ("{\n" + ",\n".join(lines) + "\n}\n").encode()


def holds_a_player(path: Path) -> bool:
    """Whether a file is one of ours, whole or damaged."""
    return (
        path.is_file() and path.stat().st_size <= MAX_BYTES and FORMAT.encode() in path.read_bytes()
    )


def check_size(path: Path) -> None:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over {MAX_BYTES // 10**6} MB, too large to be a player.")


def read_json(path: Path) -> Player:
    check_size(path)
    try:
        document = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise ValueError(f"{path} is cut short, or is not JSON. Export it again.") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ValueError(f"{path} is not a player. Give a file that ttt train or export wrote.")
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise ValueError(
            f"{path} has format version {version}, newer than this ttt_data reads ({VERSION}). "
            "Upgrade ttt_data."
        )
    try:
        return _from_document(document)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError) as error:
        cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).rstrip(".")
        raise ValueError(f"{path} is damaged or unusable: {cause}.") from error


def _from_document(document: dict[str, Any]) -> Player:
    _require(document["version"] in range(1, VERSION + 1), "its version is unknown")
    rules = Rules.parse(document["board"])
    base = (_read_table if "table" in document else _read_network)(document, rules)
    model = Lookahead(base, document["lookahead"]) if "lookahead" in document else base
    origin = {key: document[key] for key in _ORIGIN if document.get(key) is not None}
    counts = [origin.get("generation", 0), origin.get("games", 0)]
    _require(all(isinstance(n, int) and n >= 0 for n in counts), "its counts are no numbers")
    gamma, randomness = float(document["gamma"]), float(document["randomness"])
    estimate = Estimate.from_settings(origin.get("settings"))
    return Player(str(document["name"]), model, rules, gamma, randomness, origin, estimate=estimate)


def _network_fields(network: Network) -> dict[str, Any]:
    coach = {"coach": pack_layers(network.value_network)} if network.value_network else {}
    return {"activation": network.activation, "layers": pack_layers(network), **coach}


def pack_layers(network: Network) -> list[dict[str, str]]:
    return [{"weights": _pack(w), "biases": _pack(b)} for w, b in network.layers]


def _read_layers(packed: Any, width: int, outputs: int) -> tuple[tuple[Weights, Weights], ...]:
    layers = []
    for layer in packed:
        weights, biases = _unpack(layer["weights"]), _unpack(layer["biases"])
        _require(len(weights) == width * len(biases) > 0, "its layers do not fit together")
        layers.append((weights.reshape(width, -1), biases))
        width = len(biases)
    _require(layers and width == outputs, "it has the wrong number of outputs")
    return tuple(layers)


def _read_network(document: dict[str, Any], rules: Rules) -> Network:
    _require(document["encoding"] in ENCODINGS, "its encoding is unknown")
    width = count_inputs(document["encoding"], rules)
    _require(document["activation"] in ACTIVATIONS, "its activation is unknown")
    _require(document["holds"] in ("logits", "values"), "its outputs are of an unknown kind")
    kind = document["activation"], document["encoding"], document["holds"]
    network = checked(Network(_read_layers(document["layers"], width, rules.cells), rules, *kind))
    if "coach" not in document:
        return network
    coach = replace(network, layers=_read_layers(document["coach"], width, 1), holds="values")
    return replace(network, value_network=checked(coach))


def _table_fields(table: Table) -> dict[str, Any]:
    graph = position_graph(table.rules)
    texts, rows = board_texts(graph.unfinished()), table.rows[~graph.finished]
    short = [[number or 0 for number in row] for row in rows.tolist()]
    return {"table": dict(zip(texts, short, strict=True))}


def _read_table(document: dict[str, Any], rules: Rules) -> Table:
    check_fits_a_table(rules)
    graph = position_graph(rules)
    texts = board_texts(graph.unfinished())
    listed = np.array([document["table"][text] for text in texts], dtype=np.float64)
    _require(listed.shape == (len(texts), rules.cells), "it has not one number per cell")
    _require((abs(listed) < LARGEST).all(), "its table holds something that is huge, or no number")
    is_chances = document["holds"] == "probabilities" and listed.min() >= 0
    _require(is_chances or document["holds"] == "values", "its table is of an unknown kind")
    rows = np.zeros(graph.boards.shape)
    rows[~graph.finished] = listed
    return Table(rows, rules, document["holds"])


def _pack(numbers: Weights) -> str:
    return base64.b64encode(numbers.astype("<f4").tobytes()).decode()


def _unpack(text: str) -> Weights:
    numbers = np.frombuffer(base64.b64decode(text, validate=True), dtype="<f4")
    _require(np.isfinite(numbers).all(), "a weight is no number")
    return numbers.astype(np.float32)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)
