"""The final of a class on a large board: a Swiss tournament.

Everyone plays the same number of rounds, however large the class. After the first two, each meets
whoever is rated nearest, since an even match says the most. Some built-in players take part as
landmarks, to show what a rating means.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ttt_data.agents.adapting import FIRST_CHECK_BOARDS
from ttt_data.agents.faults import Fault, describe_faults
from ttt_data.agents.process import Stopped
from ttt_data.agents.remote_agent import RemoteAgent
from ttt_data.front.loading import load, play_games
from ttt_data.game.rules import Boards, Flags, Rules
from ttt_data.game.text import board_texts
from ttt_data.grading.runner import Runner
from ttt_data.grading.student_record import StudentRecord
from ttt_data.judge.pairings import MatchResult, Pair, all_pairs, sampled_result, swiss_pairs
from ttt_data.judge.ratings import fit_ratings
from ttt_data.judge.sampled_games import GamePairs, default_openings, play_batches
from ttt_data.judge.scores import baseline_search
from ttt_data.opponents.names import shipped_for
from ttt_data.players.models import Function
from ttt_data.players.player import Player

ROUNDS = 8
FIXED_ROUNDS = 2  # the first ones, in which everyone meets the same landmark
GAMES = 10  # per round and seat

Entrant = StudentRecord | Player  # a Player is a built-in one


def landmarks(rules: Rules) -> list[Player]:
    """Return the built-in players that take part. Everyone meets the first two."""
    players = [load("medium", board=rules), baseline_search(rules), load("U", board=rules)]
    return players + [load(name, board=rules) for name in shipped_for(rules)]


def test_boards(rules: Rules) -> Boards:
    """Return the boards of four fixed games, in the order of play."""
    player = load("medium", board=rules, randomness=0.2)
    return play_games(player, player, n_games=4).positions()


def qualify(student: StudentRecord, agent: RemoteAgent) -> None:
    """Try an agent on the test boards. Only one that cannot load, or never moves, is kept out."""
    boards = test_boards(agent.job.rules)
    by_ply = boards[np.argsort(np.count_nonzero(boards, axis=1), kind="stable")]
    tried = by_ply[np.linspace(0, len(boards) - 1, FIRST_CHECK_BOARDS, dtype=int)]
    texts = board_texts(tried)

    agent.request("describe_input", texts[0])  # which raises if it does not load
    with suppress(Stopped):  # to hang on one board loses a game at most
        agent.find_convention()

    # A move for which an agent is loaded anew has spare time, which would hide that it is too slow.
    is_too_slow = True
    for board, text in zip(tried, texts, strict=True):
        try:
            agent.request("think", board[None], limit="move_time")
            is_too_slow = False
            break
        except Stopped as stop:
            agent.failures[text] = Fault(stop.fault)

    if is_too_slow or not any(agent.ask(board[None]).any() for board in tried):
        faults = describe_faults(list(agent.failures), agent.failures)
        given = "" if is_too_slow else agent.request("describe_input", texts[1])
        raise ValueError(
            f"It fails on all {FIRST_CHECK_BOARDS} boards that it was tried on, from the start of "
            f"a game to its end. {faults} {given}".strip()
        )

    student.table = remote_player(student.name, agent)(boards)
    _note_opening_failures(student, boards, has_moved=student.table.sum(axis=1) > 0)


def _note_opening_failures(student: StudentRecord, boards: Boards, has_moved: Flags) -> None:
    """Say so if it fails on all boards up to some move, and on none after, as a bad book does."""
    plies = np.count_nonzero(boards, axis=1)
    if has_moved.all() or not has_moved.any():
        return
    n_moves = plies[~has_moved].max() + 1
    if n_moves == plies[has_moved].min():
        moves = "move" if n_moves == 1 else f"{n_moves} moves"
        student.notes.append(f"On the test boards it fails only in a game's first {moves}.")


def play_final(students: list[StudentRecord], runner: Runner, results: list[MatchResult]) -> None:
    """Play all rounds. Each adds to `results`, and to the students' games.

    The players are numbered: first the students, and then the landmarks.
    """
    entrants: list[Entrant] = [*students, *landmarks(runner.settings.rules)]
    for round_index in range(ROUNDS):
        pairs = _pair_round(round_index, len(students), len(entrants), results)
        label = f"Round {round_index + 1} of {ROUNDS}"
        results += _play_round(entrants, pairs, runner, label, first_match=len(results))


def play_landmarks(student: StudentRecord, runner: Runner) -> dict[str, float]:
    """Play one student against each landmark. Return the student's share of the points, by name."""
    entrants: list[Entrant] = [student, *landmarks(runner.settings.rules)]
    pairs = [(0, landmark) for landmark in range(1, len(entrants))]
    results = _play_round(entrants, pairs, runner, "Playing")
    return {entrants[result.second].name: result.points for result in results}


def ratings(n_players: int, results: list[MatchResult]) -> pd.DataFrame:
    """Return `rating`, `low` and `high` for each player, in the order of their numbers."""
    names = [str(number) for number in range(n_players)]
    table = fit_ratings(names, results).set_index("name")
    return table.loc[names, ["rating", "low", "high"]].reset_index(drop=True)


def _pair_round(
    round_index: int, n_students: int, n_players: int, results: list[MatchResult]
) -> list[Pair]:
    if round_index >= FIXED_ROUNDS:
        rated = ratings(n_players, results)["rating"].to_numpy()
        return swiss_pairs(rated, n_students, results)
    landmark_numbers = range(n_students, n_players)
    pairs = [(student, landmark_numbers[round_index]) for student in range(n_students)]
    return pairs + all_pairs(landmark_numbers)


def _play_round(
    entrants: list[Entrant], pairs: list[Pair], runner: Runner, label: str, first_match: int = 0
) -> list[MatchResult]:
    """Play a match for each pair, and add its games to the students' records."""
    openings = default_openings(runner.settings.rules)

    def play(numbered_pair: tuple[int, Pair]) -> list[GamePairs]:
        match_number, (first, second) = numbered_pair
        rng = np.random.default_rng([runner.settings.seed, match_number])
        with (
            _open_player(entrants[first], runner, rng) as player,
            _open_player(entrants[second], runner, rng) as opponent,
        ):
            return list(play_batches(player, opponent, GAMES, openings, rng))

    results = []
    matches = runner.map(play, list(enumerate(pairs, start=first_match)), label)
    for pair, played in zip(pairs, matches, strict=True):
        results.append(sampled_result(pair, played, openings))
        first, second = (entrants[number] for number in pair)
        if isinstance(first, StudentRecord):
            first.games += played
        if isinstance(second, StudentRecord):  # its games as X are those with the first as O
            second.games += [(as_o, as_x) for as_x, as_o in played]
    return results


@contextmanager
def _open_player(entrant: Entrant, runner: Runner, rng: np.random.Generator) -> Iterator[Player]:
    """Give an entrant's player for one match. A student gets a new process, with a new seed."""
    if isinstance(entrant, Player):
        yield entrant
        return
    job = replace(entrant.job, seed=int(rng.integers(2**31)))
    with runner.open_agent(job) as agent:
        yield remote_player(entrant.name, agent)
    entrant.failures |= agent.failures
    entrant.notes += agent.notes


def remote_player(name: str, agent: RemoteAgent) -> Player:
    """Return a player whose moves come from a student's process."""
    rules = agent.job.rules
    model = Function(agent.ask, rules, deterministic=False, is_stateful=True)
    return Player(name, model, rules, failures=agent.failures)
