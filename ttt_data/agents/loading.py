"""Load a player from a file: a saved model, a .py or a notebook, or a whole submission."""

import atexit
import shutil
import sys
import tempfile
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ttt_data.agents.archives import SizeLimit, absolute, copy, is_archive
from ttt_data.agents.candidates import is_code
from ttt_data.agents.job import Job
from ttt_data.agents.remote_agent import RemoteAgent
from ttt_data.agents.unpacking import unpack
from ttt_data.game.rules import Rules
from ttt_data.players.conventions import Convention
from ttt_data.players.json_format import MODEL_SUFFIXES
from ttt_data.players.models import Function
from ttt_data.players.player import Player

FOLDERS_ABOVE = 3  # from which code that runs among copies can read, as in "../data/table.json"


def load_file(job: Job) -> Player:
    """Return the player in the job's file or folder. Any code runs in a process of its own."""
    path = absolute(job.file)
    if path.is_dir() or is_archive(path):
        return _load_submission(path, job)
    if not (is_code(path) or path.suffix.lower() in MODEL_SUFFIXES):
        raise ValueError(
            f"{job.file} is not a player: give a .json, .joblib, .py or .ipynb file, or a folder, "
            ".zip or .tar.gz that holds one."
        )

    if path.suffix.lower() == ".ipynb":  # Run All often saves over files, as an import seldom does
        job = among_copies(path, job, path.parent, _temporary_folder())
    else:
        job = replace(job, file=path, root=path.parent, folders=(Path.cwd(), path.parent))
    return _player_of(RemoteAgent(job))


def among_copies(file: Path, job: Job, project: Path, scratch: Path) -> Job:
    """Return the job that runs a file in `scratch`, so that it cannot save over its own files.

    The files in and below its folder are copied now, since a library in C opens them unseen. Any
    others are copied when the code asks for them.
    """
    lender = min(project, file.parents[: FOLDERS_ABOVE + 1][-1])  # whichever is higher
    own_folder = scratch / file.parent.relative_to(lender)
    copy(file, own_folder / file.name, SizeLimit())
    with suppress(ValueError, OSError):  # it may lie in a folder that holds much else
        copy(file.parent, own_folder, SizeLimit(max_bytes=100_000_000, max_files=1000))

    is_notebook = file.suffix.lower() == ".ipynb"
    start = own_folder if is_notebook else scratch / project.relative_to(lender)
    folders = (start, own_folder)
    return replace(job, file=own_folder / file.name, root=scratch, folders=folders, lender=lender)


def _load_submission(path: Path, job: Job) -> Player:
    """Load a folder or an archive as `grade` does, from a copy."""
    function = job.function or job.usual_function
    choice = unpack({path: "" if path.is_dir() else path.name}, _temporary_folder(), function)
    own_job = choice.job(job)
    if job.convention != Convention():
        own_job = replace(own_job, convention=job.convention)
    if choice.manifest and not job.must_fit_rules:
        own_job = replace(own_job, rules=Rules.parse(choice.manifest.board))

    agent = RemoteAgent(own_job)
    player = _player_of(agent)
    for remark in choice.notes + choice.doubts + choice.unused_work(agent.seen, function):
        warnings.warn(remark, stacklevel=2)
    return player


def _player_of(agent: RemoteAgent) -> Player:
    """Return the agent as a table or a network, or else as a player that asks its process."""
    try:
        player = agent.first_run(_ask_for_player)
    finally:
        if agent.seen.printed.strip():
            print(f"{agent.job.file.name} printed:\n{agent.seen.printed}", file=sys.stderr)
        for doubt in agent.doubts().values():
            warnings.warn(doubt, stacklevel=2)

    if not isinstance(player.base, Function):
        agent.close()
        return player
    # The process does any search that the player has.
    model = replace(player.base, compute_weights=agent.ask, searches=player.model.searches)
    failures = None if player.failures is None else agent.failures
    return replace(player, model=model, failures=failures)


def _ask_for_player(agent: RemoteAgent) -> Player:
    agent.find_convention()
    player: Player = agent.request("player")
    return player


def _temporary_folder() -> Path:
    folder = Path(tempfile.mkdtemp()).resolve()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)  # its code may need it until then
    return folder
