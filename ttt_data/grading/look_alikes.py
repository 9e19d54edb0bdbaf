"""Find the students whose agents play the same as a classmate's, or as a shipped player.

On a small board that is settled by the answers in every position. In a final, equal answers on the
test boards only make two agents suspects. Each must then also make the other's moves in all the
games that the other played, and both must answer alike in long games, where columns fill up.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ttt_data.game.rules import Boards, Floats, O, Rules, X, movers
from ttt_data.grading.runner import Runner
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.grading.swiss_tournament import remote_player, test_boards
from ttt_data.judge.sampled_games import default_openings
from ttt_data.opponents.catalog import load
from ttt_data.opponents.names import shipped_for
from ttt_data.players.models import tabulate
from ttt_data.players.player import Player
from ttt_data.policy import uniform
from ttt_data.selfplay.games import Games, play

RANDOM_GAMES = 500
LONG_GAMES = 4  # the longest of those, on which suspects are compared

Entrant = StudentRecord | Player  # a Player is a shipped one


def find_look_alikes(students: list[StudentRecord], runner: Runner) -> None:
    """Fill in `same_as` for each of these students, who have all been graded."""
    groups = _group_by_table(students, runner.settings)
    if runner.settings.is_final:
        groups = _confirm(groups, runner)

    for group in groups:
        names = dict.fromkeys(entrant.name for entrant in group)
        for entrant in group:
            if isinstance(entrant, StudentRecord):
                entrant.same_as = [name for name in names if name != entrant.name]


def _group_by_table(
    students: list[StudentRecord], settings: GradingSettings
) -> list[list[Entrant]]:
    """Return the groups that gave the same answers on the boards on which all were asked."""
    groups = defaultdict[bytes, list[Entrant]](list)
    for player, table in _shipped_tables(settings):
        groups[_answers_key(table)].append(player)
    for student in students:
        groups[_answers_key(np.asarray(student.table))].append(student)
    return [group for group in groups.values() if _has_suspects(group)]


def _has_suspects(group: list[Entrant]) -> bool:
    return len(group) > 1 and any(isinstance(entrant, StudentRecord) for entrant in group)


def _shipped_tables(settings: GradingSettings) -> Iterator[tuple[Player, Floats]]:
    """Yield each shipped player, with its answers on the boards that the students were asked."""
    rules = settings.rules
    names = shipped_for(rules) if settings.is_final else [*shipped_for(rules), "minimax"]
    for name in names:
        for gamma in sorted({settings.gamma, np.inf}):  # a function that wraps it is greedy
            player = replace(load(name, board=rules, gamma=gamma), name=f"shipped {name}")
            if settings.is_final:
                yield player, player(test_boards(rules))
            else:
                yield player, tabulate(player, rules).rows


def _answers_key(table: Floats) -> bytes:
    """Return a key that is equal for tables that differ only by rounding."""
    return bytes(np.round(table, 5).tobytes())


def _confirm(groups: list[list[Entrant]], runner: Runner) -> list[list[Entrant]]:
    """Split groups of suspects into those who really play the same.

    Each is compared with the first of its group, and not with all the others, so that the work
    grows only in step with the class.
    """
    confirmed = []
    for group in groups:
        while _has_suspects(group):
            first, *others = group
            verdicts = runner.map(partial(_play_the_same, runner, first), others, "Comparing")
            judged = list(zip(others, verdicts, strict=True))
            confirmed.append([first, *(other for other, is_same in judged if is_same)])
            group = [other for other, is_same in judged if not is_same]
    return confirmed


def _play_the_same(runner: Runner, first: Entrant, second: Entrant) -> bool:
    """Return whether two agree in the long games, and in all the games that either has played."""
    with _open_player(first, runner) as one, _open_player(second, runner) as other:
        for boards in _turns_in_long_games(runner.settings.rules):
            if _answers_key(one(boards)) != _answers_key(other(boards)):
                return False
        return _repeats_games(one, second) and _repeats_games(other, first)


@contextmanager
def _open_player(entrant: Entrant, runner: Runner) -> Iterator[Player]:
    if isinstance(entrant, Player):
        yield entrant
        return
    scratch_record = replace(entrant, failures={}, notes=[])  # nothing here counts for its grade
    with runner.open_process(scratch_record) as process:
        yield remote_player(scratch_record, process)


@cache
def _turns_in_long_games(rules: Rules) -> list[Boards]:
    """Return the boards of each side in some long games, in the order of play."""
    games = play(uniform, uniform, RANDOM_GAMES, seed=0, rules=rules)
    lengths = (games.moves >= 0).sum(axis=1)
    longest = np.argsort(lengths, kind="stable")[-LONG_GAMES:]
    return [games[index : index + 1].turns(seat)[0] for index in longest for seat in (X, O)]


def _repeats_games(player: Player, entrant: Entrant) -> bool:
    """Return whether the player, in the entrant's place, could have played all of its games."""
    if isinstance(entrant, Player):
        return True
    for pairs in entrant.games:
        for seat, games in zip((X, O), pairs, strict=True):
            for index in range(len(games)):
                if not _repeats_game(player, games[index : index + 1], seat):
                    return False
    return True


def _repeats_game(player: Player, game: Games, seat: int) -> bool:
    """Return whether the player makes this seat's moves in one game, and fails where it failed."""
    rules = game.rules
    boards, moves = game.turns(seat)
    # It is shown the opening too, as in a real game, but those moves were not the seat's own.
    is_own_move = np.count_nonzero(boards, axis=1) >= default_openings(rules)
    chances = player(boards)[np.arange(len(moves)), moves]
    if not chances[is_own_move].all():
        return False

    last_board = game.boards()[:, -1]
    has_forfeited = not rules.finished(last_board)[0] and movers(last_board)[0] == seat
    return not (has_forfeited and player(last_board).any())
