"""Find the students whose agents play the same as a classmate's, or as a shipped player.

On a small board that is settled by the answers in every position. In a final, equal answers on the
test boards only make some agents suspects. They must also answer alike in long games, where columns
fill up, and in all the games that the first of them played.
"""

from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np

from ttt_data.front.loading import load
from ttt_data.game.rules import Boards, Floats, O, X
from ttt_data.grading.runner import Runner
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.grading.swiss_tournament import Entrant, test_boards
from ttt_data.judge.sampled_mistakes import join_pairs
from ttt_data.opponents.names import shipped_for
from ttt_data.players.models import tabulate
from ttt_data.players.player import Player
from ttt_data.selfplay.games import long_random_games

LONG_GAMES = 4


def find_look_alikes(students: list[StudentRecord], runner: Runner) -> None:
    """Fill in `same_as` for each of these students, who have all been graded."""
    settings = runner.settings
    shipped = _shipped_players(settings)
    if settings.is_final:
        tables = [player(test_boards(settings.rules)) for player in shipped]
    else:
        tables = [tabulate(player, settings.rules).rows for player in shipped]
    tables += [np.asarray(student.table) for student in students]

    groups = _group_by_answers([*shipped, *students], tables)
    if settings.is_final:
        groups = [part for suspects in groups for part in _confirm(suspects, runner)]

    for group in groups:
        names = dict.fromkeys(entrant.name for entrant in group)
        for entrant in group:
            if isinstance(entrant, StudentRecord):
                entrant.same_as = [name for name in names if name != entrant.name]


def _shipped_players(settings: GradingSettings) -> list[Player]:
    rules = settings.rules
    names = shipped_for(rules) if settings.is_final else [*shipped_for(rules), "minimax"]
    gammas = sorted({settings.gamma, np.inf})  # a function that wraps one is greedy
    players = [load(name, board=rules, gamma=gamma) for name in names for gamma in gammas]
    return [replace(player, name=f"shipped {player.name}") for player in players]


def _group_by_answers(entrants: list[Entrant], tables: list[Floats]) -> list[list[Entrant]]:
    """Return each group of entrants with equal tables, if it holds a student and someone else."""
    groups = defaultdict[bytes, list[Entrant]](list)
    for entrant, table in zip(entrants, tables, strict=True):
        groups[np.round(table, 5).tobytes()].append(entrant)
    return [
        group for group in groups.values() if isinstance(group[-1], StudentRecord) and group[1:]
    ]


def _confirm(suspects: list[Entrant], runner: Runner) -> list[list[Entrant]]:
    """Ask some suspects about many more boards, and return the groups that still agree."""
    first = next(each for each in suspects if isinstance(each, StudentRecord))
    as_x, as_o = join_pairs(first.games)
    long_games = long_random_games(runner.settings.rules, LONG_GAMES)
    seats = [(as_x, X), (as_o, O), (long_games, X), (long_games, O)]
    boards = np.concatenate([games.turns(seat)[0] for games, seat in seats])

    tables = runner.map(partial(_answers, boards=boards, runner=runner), suspects, "Comparing")
    return _group_by_answers(suspects, tables)


def _answers(entrant: Entrant, boards: Boards, runner: Runner) -> Floats:
    if isinstance(entrant, Player):
        return entrant(boards)
    with runner.open_agent(entrant.job) as agent:
        return agent.ask(boards)
