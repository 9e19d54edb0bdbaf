"""A player as a file."""

from pathlib import Path

from ttt_data.catalog import PlayerLike, load
from ttt_data.play.page import page
from ttt_data.players.files import player_files
from ttt_data.storage import PathLike, write_whole


def export(player: PlayerLike, path: PathLike) -> list[Path]:
    """Write a .json, a .joblib with its .json, or an .html page to play on. Gives the files."""
    path = Path(path).expanduser()
    if path.suffix.lower() == ".html":
        files = {path: page([load(player)]).encode()}
    elif path.suffix.lower() in (".json", ".joblib"):
        files = player_files(load(player), path)
    else:
        raise ValueError(f"{path} must end in .joblib, .json or .html.")
    write_whole(files)
    return list(files)
