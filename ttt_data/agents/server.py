"""The program that runs someone's code, in a process of its own. `process.py` is the other side.

It reads a request from its standard input, and writes the reply to its standard output, both
pickled. A reply is the result, or else the error, and all that the code has been seen to do.
"""

import os
import pickle
import signal
import sys
import threading
import warnings
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any

from ttt_data.agents.adapting import (
    check_first_column,
    function_player,
    live_player,
    recognise_kaggle,
)
from ttt_data.agents.candidates import is_code
from ttt_data.agents.convention_search import advice_for
from ttt_data.agents.faults import FULL_DISK_ERRORS, fault_of
from ttt_data.agents.fresh_games import check_quick_to_load, run_again
from ttt_data.agents.function_agent import FunctionAgent
from ttt_data.agents.job import Job, NotFound, Seen
from ttt_data.agents.kaggle import Clock
from ttt_data.agents.printed_output import OutputCapture
from ttt_data.agents.resource_usage import last_resort
from ttt_data.agents.scripts import find_definitions_beside
from ttt_data.agents.seeding import seed_everything
from ttt_data.agents.watching import Watcher
from ttt_data.agents.which_function import find_agent, own_functions, warn_if_kaggle_differs
from ttt_data.game.rules import Boards, Floats
from ttt_data.game.sizes import fits_a_table
from ttt_data.players.json_format import read_json
from ttt_data.players.models import Estimate, Function, tabulate
from ttt_data.players.player import Player, at_gamma
from ttt_data.players.predictors import is_function, predictor_player
from ttt_data.policy import uniform

MAX_NOTES = 10
# The conventions that can mean only one thing, and so may be taken without asking.
SAFE_GUESSES = {("count_from", 1): "count squares from 1", ("inputs", "grid"): "take rows of marks"}


class AgentServer:
    """Holds one agent. Each public method answers the request of that name."""

    agent: FunctionAgent | Player

    def __init__(self, job: Job) -> None:
        self.job = job
        self.seen = Seen()
        self.output = OutputCapture()

    def load(self) -> None:
        """Open the model, or run the code and find what plays."""
        job = self.job
        sys.argv[:] = [job.file.name]
        sys.path[:0] = map(str, dict.fromkeys([job.file.parent, *job.folders]))
        seed_everything(job.seed)
        Watcher(job, self.seen).start()

        self.agent = self._load_code() if is_code(job.file) else self._load_model()
        if job.must_fit_rules and self.agent.rules != job.rules:
            raise ValueError(f"{self.agent.name} plays on {self.agent.rules}, not on {job.rules}.")
        seed_everything(job.seed)  # its moves must not depend on what it drew as it loaded

    def find_convention(self) -> None:
        """Switch to another convention if the agent was clearly written for that one."""
        if not isinstance(self.agent, FunctionAgent):
            return
        check_first_column(self.agent)
        fits = self.agent.better_conventions() if self.job.may_guess else []
        if not fits:
            return
        changes = fits[0]
        if len(fits) > 1 or not all(change in SAFE_GUESSES for change in changes.items()):
            raise ValueError(f"It fails as it was read, but {advice_for(fits)}.")
        self.agent.convention = replace(self.agent.convention, **changes)
        self.seen.guessed = changes
        guess = " and to ".join(SAFE_GUESSES[change] for change in changes.items())
        self.seen.notes.append(f"It seems to {guess}, and was graded that way.")

    def player(self) -> Player:
        """Give the player, with none of the user's code in it. That stays here, for `ask`."""
        player = self._player()
        model = player.base
        if isinstance(model, Function) and fits_a_table(player.rules) and model.is_deterministic:
            model = tabulate(model.outputs, player.rules)
        elif isinstance(model, Function):
            model = replace(model, compute_weights=uniform, deterministic=model.is_deterministic)
        if player.lookahead:
            model = replace(player.model, base=model)
        return replace(player, model=model, source=None)

    def table(self) -> Player:
        """Give the player as a table of its moves in every position, at the job's gamma."""
        player = self._player()
        estimate = player.estimate or (None if player.is_deterministic else Estimate(asks=1))
        table = tabulate(player, player.rules)
        return Player(player.name, table, player.rules, failures=player.failures, estimate=estimate)

    def ask(self, boards: Boards) -> tuple[Floats, dict[str, Any]]:
        """Give its weights for the moves, and its faults on these boards."""
        player = self._live_player
        keeps_illegal_weights = player.model.is_stateful and player.gamma == 1
        weights = player.model(boards) if keeps_illegal_weights else player(boards)
        faults = dict(player.failures or {})
        if isinstance(player.failures, dict):
            player.failures.clear()  # the other side keeps them
        return weights, faults

    def think(self, boards: Boards) -> None:
        """Call its function without loading it anew. Only the time that this takes counts."""
        if isinstance(self.agent, FunctionAgent):
            self.agent.trial_copy().ask(boards)

    def describe_input(self, board: str) -> str:
        """Show a board as a function is given it."""
        return self.agent.describe_input(board) if isinstance(self.agent, FunctionAgent) else ""

    def _player(self) -> Player:
        if isinstance(self.agent, FunctionAgent):
            return function_player(self.agent, self.job.gamma, self.job.seed or 0)
        return at_gamma(self.agent, self.job.gamma)

    @cached_property
    def _live_player(self) -> Player:
        """The player that `ask` asks. It is kept, since it follows the course of each game."""
        player = self.agent
        if isinstance(player, FunctionAgent):
            player = live_player(player, gamma=1)
        if self.job.is_timed:
            return at_gamma(player, self.job.gamma)
        return replace(player, gamma=1, randomness=0)  # the other side's player adds its own

    def _load_model(self) -> Player:
        job = self.job
        file = Path(os.path.relpath(job.file))  # as its messages should name it
        if file.suffix.lower() == ".json":
            return read_json(file)

        # Imported here, since scikit-learn takes a second.
        from ttt_data.players.joblib_reading import OtherVersionWarning, read_joblib

        find_definitions_beside(job.file)
        with warnings.catch_warnings(record=True) as caught:
            player = read_joblib(file, job.rules, job.convention)
        for warning in caught:
            if warning.category is OtherVersionWarning:
                self.seen.notes.append(str(warning.message))
            else:
                self.seen.doubts[f"{warning.message!s:.300}"] = f"{warning.message!s:.300}"
        return player

    def _load_code(self) -> FunctionAgent | Player:
        job = self.job
        run, names, name = find_agent(job, self.seen)
        functions = own_functions(names)
        self.seen.function = name
        self.seen.other_functions = [
            other
            for other, function in functions.items()
            if function is not names[name] and function.__globals__ is names
        ]
        if name in functions:
            self.seen.defined_in = functions[name].__code__.co_filename

        found = names[name]
        if isinstance(found, Player):
            return found
        if not is_function(found, job.rules, job.convention):
            return predictor_player(found, name, job.rules, job.convention)

        clock = Clock(path=str(job.file))
        if job.is_timed:  # it is told the clock that it is held to
            clock = replace(clock, move_seconds=job.move_time, spare_seconds=0)
        agent = FunctionAgent(found, name, job.rules, job.convention, self.output, clock=clock)
        agent.failures = {} if job.allow_failures else None
        recognise_kaggle(agent)
        if agent.is_kaggle and job.rules.gravity:
            self.seen.is_kaggle = True
            warn_if_kaggle_differs(names, name)
            agent.run_again = partial(run_again, run, self.seen)
            check_quick_to_load(agent.run_again, job.file)
        return agent


def serve(requests: "SimpleQueue[Any]", replies: IO[bytes]) -> None:
    """Answer one request after another, until the process is ended. The first is the job."""
    server = AgentServer(requests.get())
    seen = server.seen
    result = error = None
    while True:
        replies.write(pickle.dumps((result, error, seen)))
        replies.flush()
        request, arguments, seconds = requests.get()
        with (
            warnings.catch_warnings(record=True) as caught,
            last_resort(seconds),
            server.output.capturing(),
        ):
            result, error = _answer(getattr(server, request), arguments)
        notes = [*seen.notes, *(f"{warning.message!s:.300}" for warning in caught)]
        seen.notes = list(dict.fromkeys(notes))[:MAX_NOTES]
        seen.printed = server.output.summary()


def _answer(method: Callable[..., Any], arguments: Any) -> tuple[Any, Exception | None]:
    """Carry out a request. Return its result, or an error that holds none of the user's classes."""
    try:
        return method(*arguments), None
    except ValueError as error:  # ours are worded for the reader already
        return None, error if type(error) is NotFound else ValueError(str(error))
    except BaseException as error:  # whatever it is, the reader must be told
        if isinstance(error, OSError) and error.errno in FULL_DISK_ERRORS:
            return None, OSError(error.errno, error.strerror)
        return None, ValueError(f"It {fault_of(error)}.")


def listen(channel: IO[bytes], requests: "SimpleQueue[Any]") -> None:
    """Queue the requests. When the other side ends, however it does, end with it."""
    try:
        while True:
            requests.put(pickle.load(channel))
    finally:
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)  # also whatever the agent has started
        os._exit(0)


def main() -> None:
    """Serve one agent."""
    # We keep the standard streams to ourselves. The agent reads nothing, and writes nowhere.
    channel = os.fdopen(os.dup(0), "rb")
    replies = os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    requests = SimpleQueue[Any]()
    threading.Thread(target=listen, args=(channel, requests), daemon=True).start()
    serve(requests, replies)
