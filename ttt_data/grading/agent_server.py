"""One submission in a process of its own. It answers requests, which are lines of JSON."""

import faulthandler
import json
import os
import signal
import sys
import threading
import warnings
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TextIO

import numpy as np

from ttt_data.game.rules import Rules
from ttt_data.game.text import board_texts
from ttt_data.opponents.catalog import load
from ttt_data.players.models import tabulate
from ttt_data.players.player import Player
from ttt_data.yours.agents.adapting import adapt, function_player, is_function, live_player
from ttt_data.yours.agents.conventions import Convention
from ttt_data.yours.agents.errors import describe_error
from ttt_data.yours.agents.function_agent import FunctionAgent, advice_for
from ttt_data.yours.agents.kaggle import kaggle_entry
from ttt_data.yours.agents.printed_output import OutputCapture
from ttt_data.yours.agents.scripts import Script
from ttt_data.yours.agents.seeding import seed_new_generators, seeded

MAX_WRITES = 20_000_000
# The readings that can mean only one thing, and so are taken without asking.
SAFE_GUESSES = {("count_from", 1): "count squares from 1", ("inputs", "grid"): "take rows of marks"}

Reply = dict[str, Any]


@dataclass(frozen=True)
class GradingSettings:
    """The same for every submission."""

    function: str
    board: str
    gamma: float
    seed: int
    timeout: float
    move_time: float
    memory: float
    inputs: str | None
    count_from: int | None
    answers: str | None

    @property
    def rules(self) -> Rules:
        return Rules.parse(self.board)

    @property
    def convention(self) -> Convention:
        return Convention(self.inputs, self.count_from, self.answers)


class EndlessPrinting(BaseException):
    """Not an Exception, so that the agent's own handlers let it through."""


class LimitedOutput(OutputCapture):
    writes = 0

    def write(self, text: str) -> int:
        self.writes += 1
        if self.writes > MAX_WRITES:
            raise EndlessPrinting
        return super().write(text)


class AgentServer:
    """Each public method is a request."""

    agent: FunctionAgent | Player

    def __init__(self, exam: GradingSettings, file: Path) -> None:
        self.exam, self.file, self.output = exam, file, LimitedOutput()
        self._for_good = ExitStack()

    def load(self) -> Reply:
        exam, rules, convention = self.exam, self.exam.rules, self.exam.convention
        if self.file.suffix.lower() not in (".py", ".ipynb"):
            self.agent = load(self.file, board=rules, **vars(convention))
            return {}
        script = Script(self.file)
        self._for_good.enter_context(script.own_modules())
        names = script.run()
        is_kaggle = rules.gravity and exam.function not in names
        name = (is_kaggle and kaggle_entry(names)) or exam.function
        if name not in names:
            raise ValueError(f"{self.file} defines no {name}. Give the function that name.")
        if isinstance(agent := names[name], Player):
            self.agent = load(agent, board=rules)
        elif is_function(agent, rules, convention):
            self.agent = FunctionAgent(agent, name, rules, convention, self.output, failures={})
        else:
            self.agent = adapt(agent, name, rules, convention)
        return {}

    def understand(self) -> Reply:
        """Find out whether it must be read in another way."""
        if not (
            isinstance(self.agent, FunctionAgent) and (fits := self.agent.better_conventions())
        ):
            return {}
        if len(fits) > 1 or not fits[0].items() <= SAFE_GUESSES.keys():
            raise ValueError(f"It fails as it was read, but {advice_for(fits)}.")
        self.agent.convention = replace(self.agent.convention, **fits[0])
        guess = " and to ".join(SAFE_GUESSES[item] for item in fits[0].items())
        return {"reading": fits[0], "notes": [f"It seems to {guess}, and was graded that way."]}

    def table(self) -> Reply:
        """Its chances in every position. A row that sums to less than 1 is a failure."""
        agent = self.agent
        player = (
            function_player(agent, self.exam.seed) if isinstance(agent, FunctionAgent) else agent
        )
        # Frequencies are what the agent does, not what it prefers. Sharpening would hide its slips.
        player, notes = player if player.estimate else replace(player, gamma=self.exam.gamma), []
        if player.estimate:
            notes = [f"Its answers vary, so its scores are {player.estimate.describe()}."]
        elif not player.is_deterministic:
            notes = ["Its answers vary, and one was scored for each position."]
        rows = tabulate(player, player.rules).rows.tolist()
        return {
            "table": rows,
            "failures": player.failures or {},
            "exact": not notes,
            "notes": notes,
        }

    def move(self, marks: list[int]) -> Reply:
        agent, boards = self.agent, np.array([marks], dtype=np.int8)
        player = live_player(agent) if isinstance(agent, FunctionAgent) else agent
        [chances] = replace(player, gamma=self.exam.gamma)(boards).tolist()
        if isinstance(player.failures, dict):
            return {"chances": chances, "fault": player.failures.pop(board_texts(boards)[0], "")}
        return {"chances": chances, "fault": ""}


def serve(candidate: AgentServer, requests: "SimpleQueue[str]", replies: TextIO) -> None:
    reply: Reply = {}  # the first says only that we have started
    while True:
        print(json.dumps(reply), file=replies, flush=True)
        name, arguments, patience = json.loads(requests.get())
        # Should the grader be gone, and a library's loop keep `listen` from running.
        faulthandler.dump_traceback_later(patience + 10, exit=True, file=2)
        with warnings.catch_warnings(record=True) as caught:
            try:
                reply = getattr(candidate, name)(*arguments)
            except EndlessPrinting:
                reply = {"error": "It prints without end."}
            except BaseException as error:  # whatever it is, the row must say
                is_worded = isinstance(error, ValueError)
                reply = {"error": str(error) if is_worded else f"It {describe_error(error)}."}
        faulthandler.cancel_dump_traceback_later()
        warned = list(dict.fromkeys(f"{warning.message!s:.300}" for warning in caught))[:3]
        reply |= {"notes": reply.get("notes", []) + warned, "printed": candidate.output.summary()}


def listen(channel: TextIO, requests: "SimpleQueue[str]") -> None:
    """The channel closes when the grader ends, however it does. Then all that we started ends."""
    for line in channel:
        requests.put(line)
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def main(settings: str, file: str) -> None:
    # We keep the standard streams to ourselves. The agent reads nothing, and writes nowhere.
    channel, replies = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    candidate, requests = (
        AgentServer(GradingSettings(**json.loads(settings)), Path(file)),
        SimpleQueue[str](),
    )
    threading.Thread(target=listen, args=(channel, requests), daemon=True).start()
    sys.argv[:] = [file]
    seed_new_generators(candidate.exam.seed)
    with candidate.output.capturing(), seeded(candidate.exam.seed):
        serve(candidate, requests, replies)


def command(exam: GradingSettings, file: Path) -> list[str]:
    """-P: a student's random.py must not shadow the real one. -B: leave no __pycache__."""
    return [
        sys.executable,
        "-PBm",
        "ttt_data.grading.agent_server",
        json.dumps(asdict(exam)),
        file.name,
    ]


if __name__ == "__main__":
    main(*sys.argv[1:])
