"""A player as a file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ttt_data.opponents.catalog import PlayerLike, load
from ttt_data.play.exports.c_header import to_header
from ttt_data.play.exports.kaggle import HEADER, to_entry
from ttt_data.play.exports.onnx_model import to_onnx
from ttt_data.play.page import page, to_module
from ttt_data.players.files import save_player
from ttt_data.players.player import Player
from ttt_data.system.plain_text import printable
from ttt_data.system.storage import PathLike, as_path, check_closed, write_atomically

WRITERS: dict[str, Callable[[Player], bytes]] = {
    ".mjs": to_module,
    ".onnx": to_onnx,
    ".h": to_header,
    ".py": to_entry,
}


def export(
    player: PlayerLike | Sequence[PlayerLike] | Mapping[str, PlayerLike], path: PathLike
) -> list[Path]:
    """Write a .json, a .joblib with its .json, an .mjs, .onnx or .h, or an .html page to play on.

    A .py is a Kaggle entry. A page can hold a list of players. A dict gives each a name of your
    own. Gives the files written.
    """
    path, suffix = as_path(path), as_path(path).suffix.lower()
    if suffix not in (".joblib", ".json", ".html", *WRITERS):
        raise ValueError(f"{path} must end in .joblib, .json, .html, {', '.join(WRITERS)}.")
    listed: Any = player if isinstance(player, list | tuple) else [player]
    names = [printable(str(name)) for name in player] if isinstance(player, Mapping) else []
    players = [*map(load, player.values() if isinstance(player, Mapping) else listed)]
    if not players or (len(players) > 1 and suffix != ".html"):
        raise ValueError(f"{path} needs one player. Only an .html page holds several.")
    if names and suffix != ".html":
        players = [replace(players[0], name=names[0])]
    if suffix in (".json", ".joblib"):
        return save_player(players[0], path)
    if suffix == ".py" and path.is_file() and not path.read_bytes().startswith(HEADER.encode()):
        raise ValueError(f"{path} holds other code, which would be lost. Choose another name.")
    check_closed([path])
    write_atomically(
        {
            path: page(players, names=names).encode()
            if suffix == ".html"
            else WRITERS[suffix](players[0])
        }
    )
    return [path]
