"""The final of a class on a large board: a Swiss tournament.

Everyone plays the same number of rounds, however large the class. After the first two, each meets
whoever is rated nearest, since an even match says the most. Some built-in players take part as
landmarks, to show what a rating means.
"""

from contextlib import ExitStack, suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ttt_data.game.rules import Boards, Flags, Rules
from ttt_data.game.text import board_texts
from ttt_data.grading.agent_process import AgentProcess, Stopped
from ttt_data.grading.remote_agent import RemoteAgent
from ttt_data.grading.runner import Runner
from ttt_data.grading.student_record import StudentRecord
from ttt_data.judge.pairings import MatchResult, Pair, all_pairs, sampled_result, swiss_pairs
from ttt_data.judge.ratings import fit_ratings
from ttt_data.judge.sampled_games import GamePairs, default_openings, play_batches
from ttt_data.judge.scores import baseline_search
from ttt_data.opponents.catalog import load, play_games
from ttt_data.opponents.names import shipped_for
from ttt_data.players.models import Function
from ttt_data.players.player import Player
from ttt_data.yours.agents.faults import describe_faults
from ttt_data.yours.agents.function_agent import FIRST_CHECK_BOARDS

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


def qualify(student: StudentRecord, process: AgentProcess) -> None:
    """Try an agent on the test boards. Only one that cannot load, or never moves, is kept out."""
    agent = RemoteAgent(student, process)
    agent.warm_up()
    with suppress(Stopped):  # to hang on one board loses a game at most
        student.note_reply(process.ask("find_convention"))
    process.settings = replace(process.settings, **student.convention)

    boards = test_boards(process.settings.rules)
    _check_that_it_moves(student, agent, process, boards)
    student.table = remote_player(student, process)(boards)
    _note_opening_failures(student, boards, has_moved=student.table.sum(axis=1) > 0)
    student.failures.clear()  # only failures in real games count


def _check_that_it_moves(
    student: StudentRecord, agent: RemoteAgent, process: AgentProcess, boards: Boards
) -> None:
    """Raise a ValueError if it fails on each of a few boards, from the emptiest to the fullest."""
    by_ply = boards[np.argsort(np.count_nonzero(boards, axis=1), kind="stable")]
    tried = by_ply[np.linspace(0, len(boards) - 1, FIRST_CHECK_BOARDS, dtype=int)]

    # Such an agent has spare time on all test boards, which would hide that it is too slow.
    is_too_slow = student.loads_anew and agent.is_always_late(tried)
    if is_too_slow or not any(agent.ask(board[None]).any() for board in tried):
        message = (
            f"It fails on all {len(tried)} boards that it was tried on, from the start of a game "
            f"to its end. {describe_faults(list(student.failures), student.failures)}"
        )
        if process.is_running and not is_too_slow:
            early_board = board_texts(tried)[1]  # the first with any marks
            message += " " + process.ask("describe_input", early_board).get("text", "")
        raise ValueError(message.strip())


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
    with ExitStack() as processes:
        players = []
        for side in sides:
            if isinstance(side, Player):
                players.append(side)
            else:
                seed = int(rng.integers(2**31))
                process = processes.enter_context(runner.open_process(side, seed=seed))
                players.append(remote_player(side, process))
        first, second = players
        openings = default_openings(runner.settings.rules)
        return list(play_batches(first, second, GAMES, openings, rng))


def remote_player(student: StudentRecord, process: AgentProcess) -> Player:
    """Return a player whose moves come from a student's process."""
    rules = process.settings.rules
    model = Function(
        RemoteAgent(student, process).ask, rules, deterministic=False, is_stateful=True
    )
    return Player(student.name, model, rules, failures=student.failures)
