"""Write a player to a file, in the format that the file's suffix names."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from ttt_data.front.loading import load
from ttt_data.opponents.names import PlayerLike
from ttt_data.play.exports.c_header import to_header
from ttt_data.play.exports.kaggle import check_replaceable, to_entry
from ttt_data.play.exports.onnx_model import to_onnx
from ttt_data.play.page import page, to_module
from ttt_data.players.files import save_player
from ttt_data.players.player import Player
from ttt_data.system.plain_text import printable
from ttt_data.system.storage import PathLike, as_path, check_closed, write_atomically

# The formats for which a function turns one player into the content of one file.
CONVERTERS: dict[str, Callable[[Player], bytes]] = {
    ".mjs": to_module,
    ".onnx": to_onnx,
    ".h": to_header,
    ".py": to_entry,
}
SUFFIXES = (".joblib", ".json", ".html", *CONVERTERS)


def export(
    player: PlayerLike | Sequence[PlayerLike] | Mapping[str, PlayerLike], path: PathLike
) -> list[Path]:
    """Write a player to a file, to keep it, to share it, or to use it in another program.

    Parameters
    ----------
    player : Player, str, path, estimator, list or dict
        A player, its name, its file or a fitted estimator. An .html page can hold a list of
        several. A dict gives each player a name of your own, as in `{"Grandma": "easy"}`.
    path : str or path
        The file to write. Its suffix chooses the format:

        - .json: data only, which `load` reads back. This is the one to share.
        - .joblib: any scikit-learn estimator, or a network as one. Its .json is written beside it,
          except on a board of over 12 cells for a model that is not a plain network.
        - .html: a web page on which to play against the players.
        - .mjs: a JavaScript module.
        - .onnx: a classifier for ONNX runtimes. It needs the `onnx` extra.
        - .h: a C header, for a player on a 3x3 board.
        - .py: an entry for Kaggle's ConnectX, for a network that plays under gravity.

    Returns
    -------
    list of pathlib.Path
        The files that were written.

    Raises
    ------
    ValueError
        If the suffix is unknown, or if that format cannot hold the player.

    See Also
    --------
    load : Read a player from a .json or a .joblib file.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> files = ttt.export({"Champion": "P"}, "champion.json")
    >>> [file.name for file in files]
    ['champion.json']
    >>> ttt.load("champion.json").name
    'Champion'
    """
    path = as_path(path)
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise ValueError(f"{path} must end in {', '.join(SUFFIXES)}.")

    players, names = _load_players(player)
    is_page = suffix == ".html"
    if not players or (len(players) > 1 and not is_page):
        raise ValueError(f"{path} needs one player. Only an .html page holds several.")

    if is_page:
        check_closed([path])
        write_atomically({path: page(players, names=names).encode()})
        return [path]

    [only_player] = players
    if names:
        only_player = replace(only_player, name=names[0])
    if suffix in (".json", ".joblib"):
        return save_player(only_player, path)

    if suffix == ".py":
        check_replaceable(path)
    check_closed([path])
    convert = CONVERTERS[suffix]
    write_atomically({path: convert(only_player)})
    return [path]


def _load_players(given: Any) -> tuple[list[Player], list[str]]:
    """Return the players that `export` was given, and their new names if it was given a dict."""
    if isinstance(given, Mapping):
        names = [printable(str(name)) for name in given]
        return [load(player) for player in given.values()], names
    if isinstance(given, list | tuple):
        return [load(player) for player in given], []
    return [load(given)], []
