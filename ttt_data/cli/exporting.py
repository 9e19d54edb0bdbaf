"""The command `ttt export`, which saves players for other programs."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument

from ttt_data.cli.options import PLAYER_HELP, PLAYER_OPTIONS, split_label, with_options
from ttt_data.front.loading import load
from ttt_data.play.exports.export import export as export_players


@with_options(PLAYER_OPTIONS)
def export(
    players: Annotated[
        list[str],
        Argument(
            metavar="PLAYER", help=f"{PLAYER_HELP} A page takes several. NAME=PLAYER renames one."
        ),
    ],
    file: Annotated[
        Path, Argument(help="Ending in .joblib, .json, .html, .mjs, .onnx, .h or .py.")
    ],
    **load_options: Any,
) -> None:
    """Save a player for scikit-learn, JavaScript, ONNX, C or Kaggle, as JSON, or as a page.

    Example: ttt export L page.html
    """
    names = []
    loaded = []
    for argument in players:
        new_name, source = split_label(argument)
        player = load(source, **load_options)
        names.append(new_name or player.name)
        loaded.append(player)

    by_name = dict(zip(names, loaded, strict=True))
    is_any_renamed = names != [player.name for player in loaded]
    if is_any_renamed and len(by_name) < len(names):
        raise ValueError(f"Two players have one name: {', '.join(names)}. Give each its own.")
    written = export_players(by_name if is_any_renamed else loaded, file)

    for path in written:
        print(f"Wrote {path}")
