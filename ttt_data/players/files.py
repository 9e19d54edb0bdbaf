"""Which files hold a player."""

from pathlib import Path

from ttt_data.game.rules import Rules
from ttt_data.players.json_format import holds_a_player, read_json, to_json
from ttt_data.players.player import Player

# joblib_format is imported where it is needed: scikit-learn takes a second to load.


def read_player(path: Path, rules: Rules) -> Player:
    if path.suffix.lower() == ".json":
        return read_json(path)
    if path.suffix.lower() not in (".joblib", ".pkl"):
        raise ValueError(f"{path} is not a player: give a .json or .joblib file.")
    from ttt_data.players.joblib_format import read_joblib

    return read_joblib(path, rules)


def player_files(player: Player, path: Path) -> dict[Path, bytes]:
    """The contents to write for `path`. A .joblib always gets its .json beside it."""
    json_path = path if path.suffix.lower() == ".json" else path.with_suffix(".json")
    if json_path.is_file() and json_path.stat().st_size and not holds_a_player(json_path):
        raise ValueError(f"{json_path} is in the way, and is not a player. Choose another name.")
    if path == json_path:
        return {path: to_json(player)}
    from ttt_data.players.joblib_format import to_joblib

    return {path: to_joblib(player), json_path: to_json(player)}
