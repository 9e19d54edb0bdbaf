"""A classifier player for ONNX runtimes: phones, C# and game engines."""

import warnings
from importlib.util import find_spec
from typing import Any

from ttt_data.game.encoding import STANDARD, encode
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.players.player import Player
from ttt_data.selfplay.games import random_positions
from ttt_data.system.extras import import_extra

OPSETS = {"": 13, "ai.onnx.ml": 1}  # old enough for any runtime of the last years
IR_VERSION = 8  # the onnx package's own default is newer than the runtimes
TOLERANCE = 1e-3  # of a probability: more than float32 explains


def to_onnx(player: Player) -> bytes:
    if not player.is_classifier:
        raise ValueError(
            f"An .onnx holds a classifier on the standard inputs, and {player.name} is none. "
            "Export it as .mjs or .json, or as .h if its board is 3x3."
        )
    skl2onnx = import_extra("skl2onnx", "onnx")
    from ttt_data.players.joblib_format import plain_classifier

    classifier = plain_classifier(player)
    example = encode(player.rules.empty(), STANDARD, player.rules)
    try:
        model = skl2onnx.to_onnx(
            classifier, example, "ttt_data", options={"zipmap": False}, target_opset=OPSETS
        )
    except Exception as error:  # each of its converters fails in its own way
        raise ValueError(
            f"skl2onnx cannot convert this {type(classifier).__name__} ({error!s:.100}). "
            "Export it as .mjs or .json."
        ) from error
    model.ir_version = IR_VERSION
    content = bytes(model.SerializeToString())
    _compare(content, classifier, player.rules)
    return content


def _compare(content: bytes, classifier: Any, rules: Rules) -> None:
    """A converted model can differ, as where nearest neighbours are equally near."""
    if not find_spec("onnxruntime"):
        warnings.warn("Without onnxruntime, the .onnx could not be checked.", stacklevel=4)
        return
    boards = position_graph(rules).unfinished() if is_tiny(rules) else random_positions(rules, 500)
    inputs = encode(boards, STANDARD, rules)
    session = import_extra("onnxruntime", "onnx").InferenceSession(content)
    cells, *_, chances = session.run(None, {"X": inputs})
    if hasattr(classifier, "predict_proba"):
        differs = (abs(chances - classifier.predict_proba(inputs)) > TOLERANCE).any(axis=1)
    else:
        differs = cells != classifier.predict(inputs)
    if differs.any():
        warnings.warn(
            f"The .onnx differs from this {type(classifier).__name__} on {differs.sum():,} of "
            f"{len(boards):,} boards. An .mjs or a .json plays exactly as it does.",
            stacklevel=4,
        )
