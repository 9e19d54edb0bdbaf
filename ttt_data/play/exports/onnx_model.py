"""A player's classifier as an ONNX model, for phones, C# and game engines."""

import warnings
from importlib.util import find_spec
from typing import Any

from ttt_data.game.encoding import STANDARD_ENCODING, encode
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.players.json_format import export_advice, fits_json
from ttt_data.players.player import Player, is_plain_classifier
from ttt_data.selfplay.games import random_positions
from ttt_data.system.packages import import_extra

OPSETS = {"": 13, "ai.onnx.ml": 1}  # operator sets old enough for any runtime of the last years
IR_VERSION = 8  # of the file format; the onnx package's own default is too new for the runtimes
PROBABILITY_TOLERANCE = 1e-3  # a larger difference is more than float32 rounding explains
GAMES_TO_CHECK = 500  # random games to check a model on, where there are too many positions
EXPORT_CALLER_STACK_LEVEL = 4  # makes a warning point at the line that called `export`


def to_onnx(player: Player) -> bytes:
    """Return the content of an .onnx file that holds the player's classifier."""
    if not is_plain_classifier(player):
        raise ValueError(
            f"An .onnx holds a classifier on the standard inputs, and {player.name} is none. "
            f"{_other_formats(player)}"
        )
    skl2onnx = import_extra("skl2onnx", "onnx")
    # Imported late, because scikit-learn is slow to load and most formats do not need it.
    from ttt_data.players.joblib_format import plain_classifier

    classifier = plain_classifier(player)
    example_inputs = encode(player.rules.empty(), STANDARD_ENCODING, player.rules)
    try:
        model = skl2onnx.to_onnx(
            classifier,
            example_inputs,
            name="ttt_data",
            options={"zipmap": False},  # gives the probabilities as an array, and not as dicts
            target_opset=OPSETS,
        )
    except Exception as error:  # each of its converters fails in its own way
        raise ValueError(
            f"skl2onnx cannot convert this {type(classifier).__name__} ({error!s:.100}). "
            f"{_other_formats(player)}"
        ) from error

    model.ir_version = IR_VERSION
    content = bytes(model.SerializeToString())
    _warn_if_different(content, classifier, player.rules)
    return content


def _other_formats(player: Player) -> str:
    if fits_json(player):
        return "Export it as .mjs or .json, or as .h if its board is 3x3."
    return export_advice(player)


def _warn_if_different(content: bytes, classifier: Any, rules: Rules) -> None:
    """Run the ONNX model, and warn if its answers are not the classifier's.

    That can happen, for example where several nearest neighbours are equally near.
    """
    if not find_spec("onnxruntime"):
        warnings.warn(
            "Without onnxruntime, the .onnx could not be checked.",
            stacklevel=EXPORT_CALLER_STACK_LEVEL,
        )
        return

    if is_tiny(rules):
        boards = position_graph(rules).unfinished()
    else:
        boards = random_positions(rules, GAMES_TO_CHECK)
    inputs = encode(boards, STANDARD_ENCODING, rules)

    onnxruntime = import_extra("onnxruntime", "onnx")
    outputs = onnxruntime.InferenceSession(content).run(None, {"X": inputs})
    onnx_moves = outputs[0]
    onnx_probabilities = outputs[-1]

    if hasattr(classifier, "predict_proba"):
        errors = abs(onnx_probabilities - classifier.predict_proba(inputs))
        differs = (errors > PROBABILITY_TOLERANCE).any(axis=1)
    else:
        differs = onnx_moves != classifier.predict(inputs)

    if differs.any():
        warnings.warn(
            f"The .onnx differs from this {type(classifier).__name__} on {differs.sum():,} of "
            f"{len(boards):,} boards. An .mjs or a .json plays exactly as it does.",
            stacklevel=EXPORT_CALLER_STACK_LEVEL,
        )
