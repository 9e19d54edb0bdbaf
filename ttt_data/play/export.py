"""A player as a file."""

from pathlib import Path

from ttt_data.catalog import PlayerLike, load
from ttt_data.play.page import page
from ttt_data.players.files import save_player
from ttt_data.storage import PathLike, as_path, write_whole


def export(player: PlayerLike, path: PathLike) -> list[Path]:
    """Write a .json, a .joblib with its .json, or an .html page to play on. Gives the files."""
    path = as_path(path)
    if path.suffix.lower() in (".json", ".joblib"):
        return save_player(load(player), path)
    if path.suffix.lower() != ".html":
        raise ValueError(f"{path} must end in .joblib, .json or .html.")
    write_whole({path: page([load(player)]).encode()})
    return [path]
