"""Load a player from a file: a .json, a .joblib, a function in a .py, or a whole submission."""

import atexit
import shutil
import tempfile
import warnings
from dataclasses import replace
from pathlib import Path

from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.opponents.names import ALL_NAMES
from ttt_data.players.json_format import check_file_size, read_json
from ttt_data.players.models import Function
from ttt_data.players.player import Player
from ttt_data.system.storage import PathLike
from ttt_data.yours.agents.conventions import Convention

USUAL_FUNCTION = "choose"


def load_file(
    location: PathLike, rules: Rules, convention: Convention, allow_failures: bool
) -> Player:
    """Return the player in a file. `rules` is the board to assume if the file does not say."""
    path = Path(location).expanduser()
    if path.is_file() and path.suffix.lower() == ".json":
        return read_json(path)
    if path.is_file() and path.suffix.lower() in (".joblib", ".pkl"):
        check_file_size(path)
        from ttt_data.yours.agents.joblib_files import read_joblib  # scikit-learn is slow to load

        return read_joblib(path, rules, convention)

    # Imported here and below, so that asking a saved player for a move stays quick.
    from ttt_data.yours.submissions.archives import is_archive
    from ttt_data.yours.submissions.named_files import is_code, split_function_name

    file, function_name = split_function_name(str(location))
    path = Path(file).expanduser()
    if not file or not path.exists():
        raise FileNotFoundError(
            f"There is no player file {str(path)!r}. Give a .json or .joblib, or one of: "
            f"{', '.join(ALL_NAMES)}."
        )
    if path.is_file() and path.suffix.lower() == ".py":
        return _load_function(path, function_name, rules, convention, allow_failures)
    if path.is_dir() or is_code(path) or is_archive(path):
        return _load_submission(path, function_name, rules, convention, allow_failures)
    raise ValueError(
        f"{path} is not a player: give a .json, .joblib, .py or .ipynb file, or a folder, .zip or "
        ".tar.gz that holds one."
    )


def _load_submission(
    path: Path, function_name: str, rules: Rules, convention: Convention, allow_failures: bool
) -> Player:
    """Load a notebook, folder or archive as `grade` does: from a copy, as it may write files."""
    from ttt_data.yours.submissions.named_files import is_code
    from ttt_data.yours.submissions.packing import files_to_pack
    from ttt_data.yours.submissions.unpacking import unpack

    entries = {path: "" if path.is_dir() else path.name}
    plays = ""
    if path.is_file() and is_code(path):
        files = files_to_pack(path.resolve(), more=[], leave_out=[])
        entries = {file: name for name, file in files.items()}
        plays = next(iter(files))

    folder = Path(tempfile.mkdtemp()).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)  # its code may need it until then
    choice = unpack(entries, folder, function_name or USUAL_FUNCTION, plays)
    for remark in choice.doubts + choice.notes:
        warnings.warn(remark, stacklevel=4)
    if choice.manifest:
        function_name = function_name or choice.manifest.function
        if convention == Convention():
            convention = choice.manifest.convention
        if rules is TIC_TAC_TOE:  # the default
            rules = Rules.parse(choice.manifest.board)

    if is_code(choice.file):
        return _load_function(
            choice.file, function_name, rules, convention, allow_failures, choice.working_folder
        )
    return load_file(choice.file, rules, convention, allow_failures)


def _load_function(
    path: Path,
    function_name: str,
    rules: Rules,
    convention: Convention,
    allow_failures: bool,
    working_folder: Path | None = None,
) -> Player:
    """Run a Python file, and make a player of the function, model or player that it defines."""
    from ttt_data.yours.agents.adapting import adapt, run_script
    from ttt_data.yours.agents.printed_output import OutputCapture
    from ttt_data.yours.agents.reloading import AgentFile
    from ttt_data.yours.agents.scripts import Script
    from ttt_data.yours.agents.which_function import choose_function

    script = Script(path, working_folder)
    output = OutputCapture()
    with script.own_modules():
        with output.capturing():
            namespace = run_script(script, allow_failures)
        output.report(path.name)

        for doubt in script.doubts:
            warnings.warn(doubt, stacklevel=4)

        choice = choose_function(script, namespace, function_name, USUAL_FUNCTION, rules.gravity)
        function_name = choice.name
        if choice.doubt:
            advice = f"To say which plays, write {path.name}:{function_name}."
            warnings.warn(f"{choice.doubt} {advice}", stacklevel=4)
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
