"""The command `ttt export`, which saves players for other programs."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Typer

from ttt_data.cli.options import PLAYER_HELP, PLAYER_OPTIONS, with_options
from ttt_data.front.loading import load
from ttt_data.play.exports.export import export as export_players
from ttt_data.players.player import Player

# What may follow a file's name in a player, as in agent.py:choose or L.json@100.
FUNCTION_AND_LOOKAHEAD = r"(:\w+)?(@\d+)?$"


def add_commands(app: Typer, arguments: list[str]) -> None:
    """Add `export` to the application."""
    app.command()(export)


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
    named_players = [_load_with_name(argument, load_options) for argument in players]

    is_any_renamed = any(name != player.name for name, player in named_players)
    if is_any_renamed:
        _check_names_differ([name for name, _ in named_players])
        written = export_players(dict(named_players), file)
    else:
        written = export_players([player for _, player in named_players], file)

    for path in written:
        print(f"Wrote {path}")


def _load_with_name(argument: str, load_options: dict[str, Any]) -> tuple[str, Player]:
    """Return the name to export a player under, and the player.

    Grandma=easy gives the player `easy` the name Grandma, unless a file has that very path.
    """
    new_name, _, source = argument.partition("=")
    if new_name and source and not _is_a_file(argument):
        return new_name, load(source, **load_options)

    player = load(argument, **load_options)
    return player.name, player


def _is_a_file(argument: str) -> bool:
    """Return whether the whole argument names a player in a file that exists."""
    path = re.sub(FUNCTION_AND_LOOKAHEAD, "", argument)
    return Path(path).expanduser().exists()


def _check_names_differ(names: list[str]) -> None:
    """Raise a ValueError if two players would get the same name."""
    if len(set(names)) < len(names):
        raise ValueError(f"Two players have one name: {', '.join(names)}. Give each its own.")
