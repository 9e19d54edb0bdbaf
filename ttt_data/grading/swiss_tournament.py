"""The final of a class on a large board: a Swiss tournament.

Everyone plays the same number of rounds, however large the class. After the first two, each meets
whoever is rated nearest, since an even match says the most. Some built-in players take part as
landmarks, to show what a rating means.
"""

from contextlib import ExitStack, suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ttt_data.game.rules import Boards, Floats, Rules
from ttt_data.game.text import board_texts
from ttt_data.grading.agent_process import AgentProcess, Stopped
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
    _load_and_warm_up(student, process)
    with suppress(Stopped):  # to hang on one board loses a game at most
        student.note_reply(process.ask("find_convention"))
    process.settings = replace(process.settings, **student.convention)

    boards = test_boards(process.settings.rules)
    player = remote_player(student, process)
    first_answers = player(boards[:FIRST_CHECK_BOARDS])
    if not first_answers.any():
        raise ValueError(f"It fails on every board: it {student.commonest_fault()}.")
    student.table = np.concatenate([first_answers, player(boards[FIRST_CHECK_BOARDS:])])
    student.failures.clear()  # only failures in real games count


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


def _load_and_warm_up(student: StudentRecord, process: AgentProcess) -> None:
    """Load an agent, and ask for a move that does not count: many get ready in their first."""
    student.note_reply(process.ask("load"))
    empty_board = process.settings.rules.empty()[0]
    process.ask("move", empty_board.tolist())


def remote_player(student: StudentRecord, process: AgentProcess) -> Player:
    """Return a player whose moves come from a student's process."""

    def ask_each(boards: Boards) -> Floats:
        return np.array([_ask_for_move(student, process, board) for board in boards])

    rules = process.settings.rules
    model = Function(ask_each, rules, deterministic=False, is_stateful=True)
    return Player(student.name, model, rules, failures=student.failures)


def _ask_for_move(student: StudentRecord, process: AgentProcess, board: Boards) -> Floats:
    """Return an agent's probabilities on one board, or zeros if it fails or is late."""
    try:
        if not process.is_running:  # it is new, or was stopped in an earlier game
            _load_and_warm_up(student, process)
        reply = process.ask("move", board.tolist(), limit="move_time")
        fault = reply["fault"] if "fault" in reply else f"failed ({reply['error']})"
    except Stopped as stop:
        fault = str(stop)
    except ValueError as error:
        process.close()
        fault = f"failed to load ({error})"
    if fault:
        [text] = board_texts(board[None])
        student.failures[text] = fault
        return np.zeros(len(board))
    return np.array(reply["chances"])
