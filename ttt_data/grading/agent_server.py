"""The program that runs one submission, in a process of its own.

The grader writes a request to its standard input, and reads the reply from its standard output.
Each is one line of JSON. `agent_process.py` is the grader's side.
"""

import json
import os
import signal
import sys
import threading
import warnings
from contextlib import ExitStack
from dataclasses import asdict, replace
from functools import cached_property
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TextIO

import numpy as np

from ttt_data.game.text import board_texts
from ttt_data.grading.resource_usage import last_resort
from ttt_data.grading.settings import GradingSettings
from ttt_data.opponents.catalog import load
from ttt_data.players.models import tabulate
from ttt_data.players.player import Player
from ttt_data.players.sampled_table import Estimate
from ttt_data.yours.agents.adapting import (
    adapt,
    function_player,
    is_function,
    live_player,
    run_script,
)
from ttt_data.yours.agents.convention_search import advice_for
from ttt_data.yours.agents.errors import describe_error
from ttt_data.yours.agents.function_agent import FunctionAgent
from ttt_data.yours.agents.kaggle import Clock
from ttt_data.yours.agents.kaggle_checks import check_first_column, recognise_obs
from ttt_data.yours.agents.printed_output import OutputCapture
from ttt_data.yours.agents.reloading import AgentFile
from ttt_data.yours.agents.scripts import Script
from ttt_data.yours.agents.seeding import seed_new_generators, seeded
from ttt_data.yours.agents.which_function import choose_function
from ttt_data.yours.submissions.archives import walk_files
from ttt_data.yours.submissions.code_doubts import code_doubts
from ttt_data.yours.submissions.model_doubts import model_doubts

MAX_WRITES = 20_000_000  # past this many, an agent is taken to print without end
MAX_WARNINGS = 3  # in one reply
# The conventions that can mean only one thing, and so are taken without asking.
SAFE_GUESSES = {("count_from", 1): "count squares from 1", ("inputs", "grid"): "take rows of marks"}

Reply = dict[str, Any]


class EndlessPrinting(BaseException):
    """Stops an agent that prints without end. Its own `except Exception` does not catch this."""


class LimitedOutput(OutputCapture):
    """Captures what an agent prints, and stops it if it never ends."""

    writes = 0

    def write(self, text: str) -> int:
        """Count the write, and keep the text."""
        self.writes += 1
        if self.writes > MAX_WRITES:
            raise EndlessPrinting
        return super().write(text)


class AgentServer:
    """Holds one student's agent. Each public method answers the request of that name."""

    agent: FunctionAgent | Player

    def __init__(self, settings: GradingSettings, file: Path) -> None:
        self.settings = settings
        self.file = file
        self.output = LimitedOutput()
        self.doubts: list[str] = []  # why it may not play as it did for its author
        self._until_exit = ExitStack()

    def load(self) -> Reply:
        """Open the model, or run the code and find the function that plays."""
        rules = self.settings.rules
        convention = self.settings.convention
        if self.file.suffix.lower() not in (".py", ".ipynb"):
            with warnings.catch_warnings(record=True) as caught:
                self.agent = load(self.file, board=rules, **vars(convention))
            messages = [f"{warning.message!s:.300}" for warning in caught]
            if self.settings.may_guess:
                self.doubts = model_doubts(self.file, messages)
            return {"notes": [message for message in messages if message not in self.doubts]}

        files = list(walk_files(Path(self.settings.root).resolve()))  # before it writes any
        script = Script(self.file, Path(self.settings.working_folder).resolve())
        self._until_exit.enter_context(script.own_modules())
        namespace = run_script(script, allow_failures=True)
        self.doubts = script.doubts  # they may be why it defines no function
        choice = choose_function(
            script, namespace, self.settings.named_function, self.settings.function, rules.gravity
        )
        name = choice.name
        self.doubts = code_doubts(script, name, files)

        agent = namespace[name]
        if isinstance(agent, Player):
            self.agent = load(agent, board=rules)
        elif is_function(agent, rules, convention):
            self.agent = self._function_agent(script, namespace, name)
        else:
            self.agent = adapt(agent, name, rules, convention)
        return {"function": name, "function_doubt": choice.doubt}

    def _function_agent(self, script: Script, namespace: Reply, name: str) -> FunctionAgent:
        """Wrap the function that plays. A ConnectX agent is told the clock that it is held to."""
        rules = self.settings.rules
        agent = FunctionAgent(
            namespace[name],
            name,
            rules,
            self.settings.convention,
            self.output,
            failures={},
            file=AgentFile(script, namespace, name) if rules.gravity else None,
            clock=Clock(self.settings.move_time, spare_seconds=0),
        )
        recognise_obs(agent)
        return agent

    def find_convention(self) -> Reply:
        """Switch to another convention if the agent was clearly written for that one."""
        if not isinstance(self.agent, FunctionAgent):
            return {}
        check_first_column(self.agent)
        fits = self.agent.better_conventions()
        if not fits:
            return {}
        changes = fits[0]
        is_safe = all(change in SAFE_GUESSES for change in changes.items())
        if len(fits) > 1 or not is_safe or not self.settings.may_guess:
            raise ValueError(f"It fails as it was read, but {advice_for(fits)}.")
        self.agent.convention = replace(self.agent.convention, **changes)
        guess = " and to ".join(SAFE_GUESSES[change] for change in changes.items())
        return {"convention": changes, "notes": [f"It seems to {guess}, and was graded that way."]}

    def describe_input(self, board: str) -> Reply:
        """Show a board as a function is given it."""
        if not isinstance(self.agent, FunctionAgent):
            return {"text": ""}
        return {"text": self.agent.describe_input(board)}

    def table(self) -> Reply:
        """Give its probabilities in every position. A row that sums to under 1 is a failure."""
        player = self.agent
        if isinstance(player, FunctionAgent):
            player = function_player(player, self.settings.seed)

        notes = []
        if player.estimate:
            # These are the frequencies of its real moves. Sharpening them would hide its slips.
            notes.append(_why_estimated(player, player.estimate))
        else:
            player = replace(player, gamma=self.settings.gamma)
            if not player.is_deterministic:
                notes.append("Its answers vary, and one was scored for each position.")
        return {
            "table": tabulate(player, player.rules).rows.tolist(),
            "failures": player.failures or {},
            "exact": not notes,
            "remembers": bool(player.estimate and player.estimate.games),
            "notes": notes,
        }

    def move(self, marks: list[int]) -> Reply:
        """Give its probabilities on one board, and its fault if it makes no move."""
        player = self._live_player
        boards = np.array([marks], dtype=np.int8)
        chances = player(boards)[0]
        fault = ""
        if isinstance(player.failures, dict):
            fault = player.failures.pop(board_texts(boards)[0], "")
        reply = {"chances": chances.tolist(), "fault": fault}
        if isinstance(self.agent, FunctionAgent) and self.agent.is_kaggle:
            return reply | {"kaggle": self.agent.notes, "loads_anew": True}
        return reply

    def think(self, marks: list[int]) -> Reply:
        """Call its function on one board, without loading it anew. Only the time taken counts."""
        if isinstance(self.agent, FunctionAgent):
            self.agent.trial_copy().ask_quietly(np.array([marks], dtype=np.int8))
        return {}

    @cached_property
    def _live_player(self) -> Player:
        """The player of the games in a final. It is kept, since it follows each game's course."""
        player = self.agent
        if isinstance(player, FunctionAgent):
            player = live_player(player)
        return replace(player, gamma=self.settings.gamma)


def _why_estimated(player: Player, estimate: Estimate) -> str:
    """Say why a function's scores are not exact, and what they rest on."""
    if estimate.games:
        games = f"{estimate.games:,} games per seat"
        return f"It remembers between moves, so its scores are estimated from {games}."
    chances = tabulate(player, player.rules).rows
    has_varied = ((chances > 0) & (chances < 1)).any()
    reason = "Its moves vary" if has_varied else "It draws random numbers"
    return f"{reason}, so its scores are {estimate.describe()}."


def serve(server: AgentServer, requests: "SimpleQueue[str]", replies: TextIO) -> None:
    """Answer one request after another, until the process is ended."""
    print("{}", file=replies, flush=True)  # says that we have started
    while True:
        request, arguments, clock_limit = json.loads(requests.get())
        with last_resort(clock_limit + 10):
            reply = _answer(server, request, arguments)
        print(json.dumps(reply), file=replies, flush=True)


def _answer(server: AgentServer, request: str, arguments: list[Any]) -> Reply:
    """Carry out a request. Errors, warnings and printed text all go into the reply."""
    with warnings.catch_warnings(record=True) as caught:
        try:
            reply: Reply = getattr(server, request)(*arguments)
        except EndlessPrinting:
            reply = {"error": "It prints without end."}
        except ValueError as error:  # ours are worded for the reader already
            reply = {"error": str(error)}
        except BaseException as error:  # whatever it is, the student's row must say
            reply = {"error": f"It {describe_error(error)}."}
    messages = [f"{warning.message!s:.300}" for warning in caught]
    distinct_messages = list(dict.fromkeys(messages))
    reply["notes"] = reply.get("notes", []) + distinct_messages[:MAX_WARNINGS]
    reply["doubts"] = server.doubts
    reply["printed"] = server.output.summary()
    return reply


def listen(channel: TextIO, requests: "SimpleQueue[str]") -> None:
    """Queue the grader's requests. When the grader ends, however it does, end with it."""
    for line in channel:
        requests.put(line)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)  # also whatever the agent has started
    os._exit(0)


def main(settings_json: str, file: str) -> None:
    """Serve the submission in `file`, which lies in the working directory."""
    # We keep the standard streams to ourselves. The agent reads nothing, and writes nowhere.
    channel = os.fdopen(os.dup(0))
    replies = os.fdopen(os.dup(1), "w")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)

    requests = SimpleQueue[str]()
    threading.Thread(target=listen, args=(channel, requests), daemon=True).start()

    settings = GradingSettings(**json.loads(settings_json))
    server = AgentServer(settings, Path(file))
    sys.argv[:] = [file]
    seed_new_generators(settings.seed)
    with server.output.capturing(), seeded(settings.seed):
        serve(server, requests, replies)


def command(settings: GradingSettings, file: Path) -> list[str]:
    """Return the command line that starts this program."""
    return [
        sys.executable,
        "-P",  # a student's random.py must not shadow the real one
        "-B",  # leave no __pycache__
        "-m",
        "ttt_data.grading.agent_server",
        json.dumps(asdict(settings)),
        file.name,
    ]


if __name__ == "__main__":
    main(*sys.argv[1:])
