"""Which files hold a player."""

from pathlib import Path

from ttt_data.players.json_format import holds_a_player, read_json, to_json
from ttt_data.players.player import Player
from ttt_data.system.storage import check_closed, write_atomically

# joblib_format is imported where it is needed: scikit-learn takes a second to load.


def player_files(player: Player, path: Path) -> dict[Path, bytes]:
    """The contents to write for `path`. A .joblib always gets its .json beside it."""
    if path.suffix.lower() == ".json":
        return {path: to_json(player)}
    from ttt_data.players.joblib_format import fingerprint, to_joblib

    content = to_joblib(player)
    return {path: content, path.with_suffix(".json"): to_json(player, twin=fingerprint(content))}


def save_player(player: Player, path: Path) -> list[Path]:
    """Of a file that the user did not name, only this player or the old one's twin is replaced."""
    files = player_files(player, path)
    check_closed(files)
    beside, spare = list(files)[-1], []
    if beside.is_file() and beside.stat().st_size:
        if not holds_a_player(beside):
            raise ValueError(f"{beside} is in the way, and is not a player. Choose another name.")
        if beside != path and not _is_replaceable(beside, player, path):
            spare.append(beside)
    write_atomically(files, spare)
    return list(files)


def _is_replaceable(beside: Path, player: Player, path: Path) -> bool:
    from ttt_data.players.joblib_format import are_twins

    try:
        return to_json(read_json(beside)) == to_json(player) or are_twins(path, beside)
    except (ValueError, OSError):
        return False
