"""Load a player from a file: a .json, a .joblib, or a function in a .py."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from ttt_data.game.rules import Rules
from ttt_data.opponents.names import ALL_NAMES
from ttt_data.players.json_format import check_file_size, read_json
from ttt_data.players.models import Function
from ttt_data.players.player import Player
from ttt_data.system.storage import PathLike
from ttt_data.yours.agents.conventions import Convention
from ttt_data.yours.agents.kaggle import kaggle_function_name


def load_file(
    location: PathLike, rules: Rules, convention: Convention, allow_failures: bool
) -> Player:
    """Return the player in a file. `rules` is the board to assume if the file does not say."""
    path, function_name = _split_function_name(location)
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no player file {str(path)!r}. Give a .json or .joblib, or one of: "
            f"{', '.join(ALL_NAMES)}."
        )

    if path.suffix == ".py":
        return _load_function(path, function_name, rules, convention, allow_failures)
    if path.suffix.lower() == ".json":
        return read_json(path)
    if path.suffix.lower() in (".joblib", ".pkl"):
        check_file_size(path)
        from ttt_data.yours.agents.joblib_files import read_joblib  # scikit-learn is slow to load

        return read_joblib(path, rules, convention)
    raise ValueError(f"{path} is not a player: give a .json or .joblib file.")


def _split_function_name(location: PathLike) -> tuple[Path, str]:
    """Split "agent.py:choose" into its path and "choose". For any other path, the name is ""."""
    before_colon, _, after_colon = str(location).rpartition(":")
    if before_colon.endswith(".py"):
        return Path(before_colon).expanduser(), after_colon
    return Path(location).expanduser(), ""


def _load_function(
    path: Path, function_name: str, rules: Rules, convention: Convention, allow_failures: bool
) -> Player:
    """Run a Python file, and make a player of the function, model or player that it defines."""
    # Imported here, so that asking a saved player for a move stays quick.
    from ttt_data.yours.agents.adapting import adapt, run_script
    from ttt_data.yours.agents.printed_output import OutputCapture
    from ttt_data.yours.agents.reloading import AgentFile
    from ttt_data.yours.agents.scripts import Script

    script = Script(path)
    output = OutputCapture()
    with script.own_modules():
        with output.capturing():
            namespace = run_script(script, allow_failures)
        output.report(path.name)

        function_name = _choose_function(namespace, function_name, path)
        agent = namespace[function_name]
        if isinstance(agent, Player):
            player = agent
        else:
            file = AgentFile(script, namespace, function_name) if rules.gravity else None
            player = adapt(
                agent, function_name, rules, convention, allow_failures=allow_failures, file=file
            )

    if not isinstance(player.model, Function):
        return player

    # This model goes on calling the file's code during games, and that code may import the modules
    # beside it. So wrap every call in own_modules() too, which works as a decorator.
    with_own_modules = script.own_modules()
    model = replace(player.model, compute_weights=with_own_modules(player.model.compute_weights))
    return replace(player, model=model)


def _choose_function(namespace: dict[str, Any], requested_name: str, path: Path) -> str:
    """Return the name of the function that plays. Only a Kaggle entry needs none to be given."""
    name = requested_name or kaggle_function_name(namespace)
    if not name:
        raise ValueError(f"Say which function of {path} plays, as in {path}:choose.")
    if name not in namespace:
        raise ValueError(f"{path} defines no {name}.")
    return name
