"""A classifier player for ONNX runtimes: phones, C# and game engines."""

from ttt_data.game.encoding import STANDARD, encode
from ttt_data.players.player import Player
from ttt_data.system.extras import import_extra

OPSETS = {"": 13, "ai.onnx.ml": 1}  # old enough for any runtime of the last years
IR_VERSION = 8  # the onnx package's own default is newer than the runtimes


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
    return bytes(model.SerializeToString())
