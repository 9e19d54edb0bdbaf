"""The final of a class on a large board: a Swiss tournament.

Everyone plays the same number of rounds, however large the class. After the first two, each meets
whoever is rated nearest, since an even match says the most. Some built-in players take part as
landmarks, to show what a rating means.
"""

from contextlib import ExitStack, suppress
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
from ttt_data.judge.intervals import Sample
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

    agent.request("describe_input", board_texts(tried)[0])  # which raises if it does not load
    with suppress(Stopped):  # to hang on one board loses a game at most
        agent.find_convention()

    # A move for which an agent is loaded anew has spare time, which would hide that it is too slow.
    for board in tried:
        try:
            agent.request("think", board[None], limit="move_time")
            break
        except Stopped as stop:
            agent.failures[board_texts(board[None])[0]] = Fault(stop.fault)
    is_too_slow = len(agent.failures) == len(set(board_texts(tried)))

    if is_too_slow or not any(agent.ask(board[None]).any() for board in tried):
        faults = describe_faults(list(agent.failures), agent.failures)
        given = "" if is_too_slow else agent.request("describe_input", board_texts(tried)[1])
        raise ValueError(
            f"It fails on all {len(tried)} boards that it was tried on, from the start of a game "
            f"to its end. {faults} {given}".strip()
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
    entrants: list[StudentRecord | Player] = [*students, *landmarks(runner.settings.rules)]

    def play(numbered_pair: tuple[int, Pair]) -> list[GamePairs]:
        match_number, (first, second) = numbered_pair
        rng = np.random.default_rng([runner.settings.seed, match_number])
        return _play_match([entrants[first], entrants[second]], runner, rng)

    openings = default_openings(runner.settings.rules)
    for round_index in range(ROUNDS):
        pairs = _pair_round(round_index, len(students), len(entrants), results)
        numbered_pairs = list(enumerate(pairs, start=len(results)))
        matches = runner.map(play, numbered_pairs, f"Round {round_index + 1} of {ROUNDS}")
        for (first, second), played in zip(pairs, matches, strict=True):
            results.append(sampled_result((first, second), played, openings))
            if first < len(students):
                students[first].games += played
            if second < len(students):  # its games as X are those with the first as O
                students[second].games += [(as_o, as_x) for as_x, as_o in played]


def play_landmarks(student: StudentRecord, runner: Runner) -> dict[str, float]:
    """Play one student against each landmark. Return the student's share of the points, by name."""
    opponents = landmarks(runner.settings.rules)

    def play(number: int) -> list[GamePairs]:
        rng = np.random.default_rng([runner.settings.seed, number])
        return _play_match([student, opponents[number]], runner, rng)

    points = {}
    matches = runner.map(play, range(len(opponents)), "Playing")
    for opponent, played in zip(opponents, matches, strict=True):
        student.games += played
        points[opponent.name], _ = Sample.from_batches(played, openings=0).points()
    return points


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


def _play_match(
    sides: list[StudentRecord | Player], runner: Runner, rng: np.random.Generator
) -> list[GamePairs]:
    """Play one round's games between two sides. Each student gets a new process for them."""
    agents = {}  # by side
    players = []
    with ExitStack() as processes:
        for number, side in enumerate(sides):
            if isinstance(side, Player):
                players.append(side)
                continue
            job = replace(side.job, seed=int(rng.integers(2**31)))
            agents[number] = processes.enter_context(runner.open_agent(job))
            players.append(remote_player(side.name, agents[number]))
        first, second = players
        openings = default_openings(runner.settings.rules)
        games = list(play_batches(first, second, GAMES, openings, rng))

    for number, side in enumerate(sides):
        if isinstance(side, StudentRecord):
            side.failures |= agents[number].failures
            side.notes += [note for note in agents[number].notes if note not in side.notes]
    return games


def remote_player(name: str, agent: RemoteAgent) -> Player:
    """Return a player whose moves come from a student's process."""
    rules = agent.job.rules
    model = Function(agent.ask, rules, deterministic=False, is_stateful=True)
    return Player(name, model, rules, failures=agent.failures)
