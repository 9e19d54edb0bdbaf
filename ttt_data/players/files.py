"""Save a player as a .json or a .joblib, without losing a file that is in the way."""

from pathlib import Path

from ttt_data.players.json_format import fits_json, holds_a_player, read_json, to_json
from ttt_data.players.player import Player
from ttt_data.system.storage import check_closed, write_atomically

# joblib_format is imported where it is needed: scikit-learn takes a second to load.


def player_files(player: Player, path: Path) -> dict[Path, bytes]:
    """Return the contents to write, by path. A .joblib gets a .json too, if that can hold it."""
    if path.suffix.lower() == ".json":
        return {path: to_json(player)}

    from ttt_data.players.joblib_format import checksum, to_joblib

    files = {path: to_joblib(player)}
    if fits_json(player):
        files[path.with_suffix(".json")] = to_json(player, joblib_checksum=checksum(files[path]))
    return files


def save_player(player: Player, path: Path) -> list[Path]:
    """Write the player's files, and return their paths.

    A user who names a .joblib may not expect its .json to be replaced too. So if that .json holds
    an unrelated player, it is kept under another name.
    """
    files = player_files(player, path)
    check_closed(files)

    json_path = path if path.suffix.lower() == ".json" else path.with_suffix(".json")
    changes: dict[Path, bytes | None] = dict(files)
    files_to_keep = []
    if json_path not in files:
        if holds_a_player(json_path):  # left there, it would be taken for this player's
            changes[json_path] = None
            files_to_keep.append(json_path)
    elif json_path.is_file() and json_path.stat().st_size > 0:
        if not holds_a_player(json_path):
            raise ValueError(
                f"{json_path} is in the way, and is not a player. Choose another name."
            )
        if json_path != path and not _is_replaceable(json_path, player, joblib_path=path):
            files_to_keep.append(json_path)

    write_atomically(changes, files_to_keep)
    return list(files)


def _is_replaceable(json_path: Path, player: Player, joblib_path: Path) -> bool:
    """Return whether a .json holds this very player, or belongs to the .joblib being replaced."""
    from ttt_data.players.joblib_format import were_saved_together

    try:
        is_same_player = to_json(read_json(json_path)) == to_json(player)
        return is_same_player or were_saved_together(joblib_path, json_path)
    except (ValueError, OSError):
        return False
