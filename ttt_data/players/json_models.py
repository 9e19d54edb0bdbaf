"""A network or a table as the fields of a player's .json, and back.

A file may be damaged, or come from a stranger, so every field is checked as it is read.
"""

import base64
from dataclasses import replace
from typing import Any

import numpy as np

from ttt_data.game.encoding import ENCODINGS, count_inputs
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import check_fits_a_table
from ttt_data.game.text import board_texts
from ttt_data.players.models import MAX_OUTPUT, Table, within_limits
from ttt_data.players.network import ACTIVATIONS, Layer, Network, Weights

VALUE_NETWORK_KEY = "coach"
LITTLE_ENDIAN_FLOAT32 = "<f4"  # the same bytes on every processor


def model_fields(model: Network | Table) -> dict[str, Any]:
    """Return the fields that hold a model, in the file's order."""
    if isinstance(model, Table):
        return {"holds": model.holds, "table": _rows_by_board(model)}

    fields = {"holds": model.holds, "activation": model.activation, "layers": pack_layers(model)}
    if model.value_network is not None:
        fields[VALUE_NETWORK_KEY] = pack_layers(model.value_network)
    return fields


def read_model(document: dict[str, Any], rules: Rules) -> Network | Table:
    """Return the model that a document holds."""
    if "table" in document:
        return _read_table(document, rules)
    return _read_network(document, rules)


def require(condition: bool, problem: str) -> None:
    """Raise a ValueError unless the condition holds. `read_json` adds the file's name to it."""
    if not condition:
        raise ValueError(problem)


# Networks.


def pack_layers(network: Network) -> list[dict[str, str]]:
    """Return each layer's weights and biases as base64 text, which is short and loses nothing."""
    return [
        {"weights": _to_base64(weights), "biases": _to_base64(biases)}
        for weights, biases in network.layers
    ]


def _read_network(document: dict[str, Any], rules: Rules) -> Network:
    """Return a document's network, together with its value network if it has one."""
    require(document["encoding"] in ENCODINGS, "its encoding is unknown")
    require(document["activation"] in ACTIVATIONS, "its activation is unknown")
    require(document["holds"] in ("logits", "values"), "its outputs are of an unknown kind")

    n_inputs = count_inputs(document["encoding"], rules)
    network = Network(
        layers=_unpack_layers(document["layers"], n_inputs, n_outputs=rules.cells),
        rules=rules,
        activation=document["activation"],
        encoding=document["encoding"],
        holds=document["holds"],
    )
    network = within_limits(network)
    if VALUE_NETWORK_KEY not in document:
        return network

    # The value network takes the same inputs, and has one output: the value of the position.
    value_layers = _unpack_layers(document[VALUE_NETWORK_KEY], n_inputs, n_outputs=1)
    value_network = within_limits(replace(network, layers=value_layers, holds="values"))
    return replace(network, value_network=value_network)


def _unpack_layers(packed_layers: Any, n_inputs: int, n_outputs: int) -> tuple[Layer, ...]:
    """Undo `pack_layers`, and check that the layers lead from `n_inputs` to `n_outputs`."""
    layers = []
    width = n_inputs  # how many numbers enter the next layer
    for packed in packed_layers:
        weights = _from_base64(packed["weights"])
        biases = _from_base64(packed["biases"])
        n_units = len(biases)
        require(n_units > 0 and len(weights) == width * n_units, "its layers do not fit together")

        layers.append((weights.reshape(width, n_units), biases))
        width = n_units

    require(len(layers) > 0 and width == n_outputs, "it has the wrong number of outputs")
    return tuple(layers)


def _to_base64(numbers: Weights) -> str:
    raw_bytes = numbers.astype(LITTLE_ENDIAN_FLOAT32).tobytes()
    return base64.b64encode(raw_bytes).decode()


def _from_base64(text: str) -> Weights:
    raw_bytes = base64.b64decode(text, validate=True)
    numbers = np.frombuffer(raw_bytes, dtype=LITTLE_ENDIAN_FLOAT32)
    require(bool(np.isfinite(numbers).all()), "a weight is no number")
    return numbers.astype(np.float32)


# Tables.


def _rows_by_board(table: Table) -> dict[str, list[float]]:
    """Return the row of each unfinished position, by its text, such as "XX.OO...."."""
    graph = position_graph(table.rules)
    texts = board_texts(graph.unfinished())
    rows = table.rows[~graph.finished].tolist()

    rows_by_board = {}
    for text, row in zip(texts, rows, strict=True):
        # Zeros are common, and 0 is shorter to write than 0.0.
        rows_by_board[text] = [0 if number == 0 else number for number in row]
    return rows_by_board


def _read_table(document: dict[str, Any], rules: Rules) -> Table:
    """Return a document's table. The file leaves out finished positions, whose rows are 0."""
    check_fits_a_table(rules)
    graph = position_graph(rules)
    texts = board_texts(graph.unfinished())

    saved_rows = np.array([document["table"][text] for text in texts], dtype=np.float64)
    require(saved_rows.shape == (len(texts), rules.cells), "it has not one number per cell")
    is_in_range = bool((abs(saved_rows) < MAX_OUTPUT).all())  # NaN fails this test too
    require(is_in_range, "its table holds something that is huge, or no number")

    holds = document["holds"]
    holds_probabilities = holds == "probabilities" and saved_rows.min() >= 0
    require(holds_probabilities or holds == "values", "its table is of an unknown kind")

    rows = np.zeros(graph.boards.shape)
    rows[~graph.finished] = saved_rows
    return Table(rows, rules, holds)
