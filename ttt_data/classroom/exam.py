"""One submission's exam, in a process of its own. It leaves a table of moves, and remarks."""

import faulthandler
import json
import os
import re
import sys
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from ttt_data.game.rules import Floats, Rules
from ttt_data.judge.scores import estimate_of
from ttt_data.opponents.catalog import load
from ttt_data.players.models import tabulate
from ttt_data.players.player import Player
from ttt_data.yours.agents.adapting import adapt, interviewed, is_function
from ttt_data.yours.agents.chatter import Chatter
from ttt_data.yours.agents.conventions import Convention
from ttt_data.yours.agents.dice import seed_new_generators, seeded
from ttt_data.yours.agents.interview import Interview, forgiving
from ttt_data.yours.agents.scripts import Script

MAX_WRITES = 20_000_000
TABLE, REMARKS = "table.npy", "remarks.json"


@dataclass(frozen=True)
class Exam:
    """The same for every submission."""

    function: str
    board: str
    gamma: float
    seed: int
    timeout: float
    inputs: str | None
    count_from: int | None
    answers: str | None

    @property
    def convention(self) -> Convention:
        return Convention(self.inputs, self.count_from, self.answers)


class EndlessPrinting(BaseException):
    """Not an Exception, so that the agent's own handlers let it through."""


class LimitedChatter(Chatter):
    writes = 0

    def write(self, text: str) -> int:
        self.writes += 1
        if self.writes > MAX_WRITES:
            raise EndlessPrinting
        return super().write(text)


def sit(exam: Exam, file: Path, remarks: dict[str, Any], chatter: Chatter) -> Floats:
    rules, convention = Rules.parse(exam.board), exam.convention
    if file.suffix.lower() != ".py":
        player = load(file, board=rules, **vars(convention))
        return _table_of(player, exam, remarks)
    script = Script(file)
    with script.own_modules():
        names = script.run()
        if exam.function not in names:
            raise ValueError(f"{file} defines no {exam.function}. --function names another.")
        agent = names[exam.function]
        if isinstance(agent, Player):
            return _table_of(load(agent, board=rules), exam, remarks)
        if not is_function(agent, rules, convention):
            return _table_of(adapt(agent, exam.function, rules, convention), exam, remarks)
        return _interview(
            Interview(agent, exam.function, rules, convention, chatter), exam, remarks
        )


def _interview(interview: Interview, exam: Exam, remarks: dict[str, Any]) -> Floats:
    if better := interview.better_convention():
        convention, advice = better
        if convention.inputs in (exam.inputs, "grid") and convention.answers == exam.answers:
            interview.convention = convention  # these can mean only one thing
            remarks["notes"].append(
                f"Read another way, since {re.sub(r': pass [^)]*[)]', '', advice)}."
            )
        else:
            raise ValueError(f"It fails as it was read, but {advice}.")
    return _table_of(interviewed(interview, exam.seed), exam, remarks)


def _table_of(player: Player, exam: Exam, remarks: dict[str, Any]) -> Floats:
    # Frequencies are what the agent does, not what it prefers. Sharpening would hide its slips.
    player = player if player.asks else replace(player, gamma=exam.gamma)
    remarks["failures"] = player.failures or {}
    remarks["exact"] = player.is_steady and not player.asks
    if player.asks:
        remarks["notes"].append(f"It moves at random: {estimate_of(player)}.")
    elif not player.is_steady:
        remarks["notes"].append("Its answers vary, and one was scored for each position.")
    return tabulate(player, player.rules).rows


def main(settings: str, file: str, results: str) -> None:
    exam, chatter = Exam(**json.loads(settings)), LimitedChatter()
    faulthandler.dump_traceback_later(exam.timeout + 10, exit=True)  # should the grader be gone
    remarks: dict[str, Any] = {"notes": [], "failures": {}, "error": ""}
    sys.argv[:] = [file]
    seed_new_generators(exam.seed)
    with warnings.catch_warnings(record=True) as caught, chatter.listening(), seeded(exam.seed):
        try:
            with forgiving():
                np.save(Path(results, TABLE), sit(exam, Path(file), remarks, chatter))
        except EndlessPrinting:
            remarks["error"] = "It prints without end."
        except BaseException as error:  # whatever it is, the row must say
            remarks["error"] = (
                str(error) if isinstance(error, ValueError) else f"It raised {error!r}."
            )
    remarks["notes"] += list(dict.fromkeys(f"{warning.message!s:.300}" for warning in caught))[:3]
    Path(results, REMARKS).write_text(json.dumps(remarks | {"printed": chatter.summary()}))
    os._exit(0)  # without waiting for threads that it started


if __name__ == "__main__":
    main(*sys.argv[1:])
