"""Run one submission, and record how it plays and what was seen on the way."""

import math
import shutil
import zlib
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ttt_data.agents.candidates import is_code, source_of
from ttt_data.agents.job import NotFound
from ttt_data.agents.remote_agent import RemoteAgent
from ttt_data.agents.unpacking import Choice, unpack
from ttt_data.game.encoding import STANDARD_ENCODING
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.grading.runner import Runner
from ttt_data.grading.settings import SUBMIT_SEED
from ttt_data.grading.student_record import StudentRecord
from ttt_data.grading.swiss_tournament import qualify
from ttt_data.judge.scores import score
from ttt_data.players.network import Network
from ttt_data.players.player import at_gamma

MAIN_GUARD = 'if __name__ == "__main__"'
# Two estimates from n games each lie within this / sqrt(n), but for a chance of 1 in 40,000.
ESTIMATE_SPREAD = 3


class Result(NamedTuple):
    """A few figures that show whether two runs played alike, whatever their gamma."""

    figures: list[float]
    tolerance: float  # how far another run's may lie from them by chance

    def differs_from(self, other: "Result") -> bool:
        """Return whether the two runs played differently."""
        tolerance = max(self.tolerance, other.tolerance, 1e-9)
        pairs = zip(self.figures, other.figures, strict=False)  # an estimate has one figure less
        return any(abs(mine - theirs) > tolerance for mine, theirs in pairs)


def result_of(student: StudentRecord) -> Result:
    """Return its greedy scores and a checksum of its moves; in a final, its test boards' moves."""
    if student.player is None:
        table = np.asarray(student.table)
        return Result(np.where(table.any(axis=1), table.argmax(axis=1), -1).tolist(), 0)

    greedy = at_gamma(student.player, math.inf)
    result = score(greedy)
    figures = [result.as_x.win, result.as_o.win, result.optimal_share or 0]
    if greedy.estimate:
        return Result(figures, ESTIMATE_SPREAD / math.sqrt(greedy.estimate.asks))
    moves = greedy(position_graph(greedy.rules).unfinished()) > 0
    return Result([*figures, zlib.crc32(moves.tobytes())], 0)


def examine(student: StudentRecord, runner: Runner) -> None:
    """Unpack a submission, and run it. If anything is wrong with it, its record says what."""
    folder = runner.new_folder()
    entries = student.submission.entries
    function = student.job.function or student.job.usual_function
    student.doubts += student.submission.doubts
    try:
        choice = unpack(entries, folder, function, student.named_file)
    except ValueError as error:
        record_error(student, error)
        return

    student.file = choice.label
    student.notes += choice.notes
    student.doubts += choice.doubts
    class_job = replace(student.job, lender=student.submission.lender)
    job = choice.job(class_job)
    if choice.manifest:  # it may train as it loads, and must then learn what the student saw
        job = replace(job, seed=SUBMIT_SEED)
    student.job = replace(job, convention=replace(job.convention, **student.options))
    run(student, runner)

    if not student.error and choice.file.suffix == ".py" and "__main__" in source_of(choice.file):
        _try_as_main(student, runner, function)
    _find_doubts(student, choice, function, runner.settings.rules)
    if not runner.settings.is_final:  # only a final needs the copy again
        shutil.rmtree(folder.parent, ignore_errors=True)


def run(student: StudentRecord, runner: Runner) -> None:
    """Run the student's job, and record the answers, or else the error."""
    test = qualify if runner.settings.is_final else _ask_every_position
    convention = student.job.convention
    with runner.open_agent(student.job) as agent:
        try:
            agent.first_run(partial(test, student))
            student.error = ""
        except ValueError as error:
            record_error(student, error)
            student.failures = {}  # of a first try, in another folder

    student.job = agent.job
    student.seen = agent.seen
    student.notes += agent.notes
    student.causes = agent.doubts()
    for path in sorted(agent.seen.read):
        if not path.is_relative_to(agent.job.root):
            student.causes[path.name] = f"Its code reads {path}, which is not one of its own files."
    if agent.job.convention != convention:
        student.doubts.append("How it takes a board or gives its move was guessed.")


def record_error(student: StudentRecord, error: ValueError) -> None:
    """Record why there is no grade. A name that the teacher has mistyped settles nothing."""
    student.error = str(error)
    if isinstance(error, NotFound) and student.named_file:
        student.is_settled = False


def _ask_every_position(student: StudentRecord, agent: RemoteAgent) -> None:
    """Record an agent's answers in all positions of a small board."""
    agent.find_convention()
    player = agent.request("table")
    student.player = replace(player, name=student.name)
    student.table = player.model.rows
    student.failures = dict(player.failures or {})
    if player.estimate:
        student.notes.append(f"Its scores are {player.estimate.describe()}.")
    if not is_code(agent.job.file):  # code may do anything beside its network, so it gets no count
        model = agent.request("player").model
        if isinstance(model, Network):
            student.notes.append(_describe_network(model))


def _describe_network(network: Network) -> str:
    """Give a network's size. The assignment's marks in docs/teaching.md read this sentence."""
    n_parameters = sum(weights.size + biases.size for weights, biases in network.layers)
    is_standard = network.encoding == STANDARD_ENCODING
    inputs = "the standard inputs" if is_standard else f"the encoding {network.encoding}"
    return f"It is a network of {n_parameters} parameters, on {inputs}."


def _try_as_main(student: StudentRecord, runner: Runner, function: str) -> None:
    """Run a new copy as the main program too, and record it if that makes a difference."""

    def run_a_copy(as_main: bool) -> StudentRecord:
        folder = runner.new_folder()
        choice = unpack(student.submission.entries, folder, function, student.named_file)
        job = replace(choice.job(student.job), convention=student.job.convention, as_main=as_main)
        copy = StudentRecord(student.submission, job)
        run(copy, runner)
        shutil.rmtree(folder.parent, ignore_errors=True)
        return copy

    as_main = run_a_copy(as_main=True)
    result = result_of(student)
    if as_main.error:
        what = f"does not finish, so it may hold training that the agent lacks. {as_main.error}"
    elif not result_of(as_main).differs_from(result):
        return
    elif runner.settings.is_final and result_of(run_a_copy(as_main=False)).differs_from(result):
        return  # it differs from itself too, as a search does that watches the clock
    else:
        what = "changes how it plays. Training must save its result to a file that is handed in."
    student.causes[MAIN_GUARD] = f"It was graded without the code under {MAIN_GUARD}, which {what}"


def _find_doubts(student: StudentRecord, choice: Choice, function: str, rules: Rules) -> None:
    """Add what the teacher must look at. Of a packed zip, that is what its author never saw."""
    seen = student.seen
    borrowed = sorted(path.name for path in seen.borrowed & seen.read)
    if borrowed:
        names = ", ".join(borrowed)
        student.causes[names] = f"It was given a copy of {names}, from the class's folder."
    student.causes |= {doubt: doubt for doubt in choice.unused_work(seen, function)}

    manifest = choice.manifest
    if manifest is None:
        unused_code = [
            file.name for file in choice.others if is_code(file) and file not in seen.read
        ]
        more_code = ", ".join((seen.other_functions + unused_code)[:5])
        if more_code and not student.causes and _plays_as_the_starter(student, rules):
            student.causes["starter"] = f"It plays as the starter does, but also has {more_code}."
        student.doubts += student.causes.values()
    elif Rules.parse(manifest.board) != rules:
        student.doubts.append(f"It was packed for another board, {manifest.board}.")
    elif student.error or manifest.figures is None:
        student.doubts += _unknown_to_author(student, manifest.accepted)
    elif result_of(student).differs_from(Result(manifest.figures, manifest.tolerance)):
        student.doubts.append("It plays differently than when the student packed it.")
        student.doubts += choice.notes + _unknown_to_author(student, manifest.accepted)
    elif manifest.tolerance > 0:  # chance may hide a difference
        student.doubts += _unknown_to_author(student, manifest.accepted)


def _unknown_to_author(student: StudentRecord, accepted: list[str]) -> list[str]:
    """Return the causes of which `ttt submit` did not warn."""
    warned = " ".join(accepted).lower()
    causes = student.causes.items()
    return [cause for subject, cause in causes if subject.lower() not in warned]


def _plays_as_the_starter(student: StudentRecord, rules: Rules) -> bool:
    """Return whether it takes the first empty square on every board."""
    if student.player is None:
        return False
    boards = position_graph(rules).unfinished()
    first_empty = (boards == 0).argmax(axis=1)
    return bool((student.player(boards)[np.arange(len(boards)), first_empty] == 1).all())
