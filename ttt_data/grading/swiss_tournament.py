"""A class on a large board: a Swiss tournament, with baselines as landmarks.

Everyone plays the same number of rounds, however large the class. After the first two, each meets
whoever is rated nearest, since an even match says the most.
"""

from contextlib import ExitStack, suppress
from dataclasses import replace

import numpy as np
import pandas as pd

from ttt_data.game.rules import Boards, Floats, Rules
from ttt_data.game.text import board_texts
from ttt_data.grading.agent_process import AgentProcess, Stopped
from ttt_data.grading.runner import Runner, StudentRecord
from ttt_data.judge import sampled_games
from ttt_data.judge.pairings import MatchResult, all_pairs, sampled_result, swiss_pairs
from ttt_data.judge.ratings import fit_ratings
from ttt_data.judge.scores import baseline_search
from ttt_data.opponents.catalog import load, play_games, shipped_for
from ttt_data.players.models import Function
from ttt_data.players.player import Player
from ttt_data.yours.agents.function_agent import FIRST_LOOK

ROUNDS, GAMES = 8, 10  # the games are per round and seat


def landmarks(rules: Rules) -> list[Player]:
    """Everyone meets the first two."""
    others = [load(name, board=rules) for name in ("U", *shipped_for(rules))]
    return [load("medium", board=rules), baseline_search(rules), *others]


def test_boards(rules: Rules) -> Boards:
    """Those of four games, in order. Submissions that answer alike on all are the same."""
    player = load("medium", board=rules, randomness=0.2)
    return play_games(player, player, 4).positions()


def entrance(paper: StudentRecord, sitting: AgentProcess) -> None:
    """The test before the final. It keeps out only what cannot be loaded, or never moves."""
    _load(paper, sitting)
    with suppress(Stopped):  # to hang on one board loses a game at most
        paper.take(sitting.ask("understand"))
    sitting.exam = replace(sitting.exam, **paper.reading)
    boards, player = test_boards(sitting.exam.rules), _as_player(paper, sitting)
    first = player(boards[:FIRST_LOOK])
    if not first.any():
        raise ValueError(f"It fails on every board: it {paper.commonest_fault()}.")
    paper.table = np.concatenate([first, player(boards[FIRST_LOOK:])])
    paper.failures.clear()


def play_final(papers: list[StudentRecord], proctor: Runner, meetings: list[MatchResult]) -> None:
    """Adds to `meetings` round by round. Players are numbered: the papers, then the landmarks."""
    exam, marks = proctor.exam, landmarks(proctor.exam.rules)
    openings, fixed = (
        sampled_games.default_openings(exam.rules),
        range(len(papers), len(papers) + len(marks)),
    )

    def meet(
        task: tuple[int, tuple[int, int]],
    ) -> tuple[MatchResult, list[sampled_games.GamePairs]]:
        number, pair = task
        rng, sides = np.random.default_rng([exam.seed, number]), list[Player]()
        with ExitStack() as sittings:
            for side in pair:
                if side in fixed:
                    sides.append(marks[side - len(papers)])
                else:
                    sitting = proctor.sitting(papers[side], seed=int(rng.integers(2**31)))
                    sides.append(_as_player(papers[side], sittings.enter_context(sitting)))
            played = [*sampled_games.play_batches(sides[0], sides[1], GAMES, openings, rng)]
        return sampled_result(pair, played, openings), played

    for count in range(ROUNDS):
        if count < 2:
            pairs = [(student, fixed[count]) for student in range(len(papers))]
            pairs += all_pairs(fixed)
        else:
            table = ratings(len(papers) + len(marks), meetings)
            pairs = swiss_pairs(table["rating"].to_numpy(), len(papers), meetings)
        tasks = [*enumerate(pairs, start=len(meetings))]
        for meeting, played in proctor.each(meet, tasks, f"Round {count + 1} of {ROUNDS}"):
            meetings.append(meeting)
            if meeting.first not in fixed:
                papers[meeting.first].games += played
            if meeting.second not in fixed:
                papers[meeting.second].games += [(as_o, as_x) for as_x, as_o in played]


def ratings(count: int, meetings: list[MatchResult]) -> pd.DataFrame:
    """A row for each player, by its number."""
    table = fit_ratings([str(number) for number in range(count)], meetings)
    return table.set_index(table["name"].astype(int)).sort_index()[["rating", "low", "high"]]


def _load(paper: StudentRecord, sitting: AgentProcess) -> None:
    """With a first move that does not count, since many agents get ready in theirs."""
    paper.take(sitting.ask("load"))
    sitting.ask("move", sitting.exam.rules.empty()[0].tolist())


def _as_player(paper: StudentRecord, sitting: AgentProcess) -> Player:
    """A move that fails or is late loses that game. A process that was stopped starts again."""

    def answer(board: Boards) -> Floats:
        try:
            if not sitting.is_running:
                _load(paper, sitting)
            reply = sitting.ask("move", board.tolist(), limit="move_time")
            fault = reply["fault"] if "fault" in reply else f"failed ({reply['error']})"
        except (Stopped, ValueError) as error:
            sitting.close()
            fault = str(error) if isinstance(error, Stopped) else f"failed to load ({error})"
        if fault:
            paper.failures[board_texts(board[None])[0]] = fault
        return np.zeros(len(board)) if fault else np.array(reply["chances"])

    rules = sitting.exam.rules
    model = Function(
        lambda boards: [*map(answer, boards)], rules, deterministic=False, is_stateful=True
    )
    return Player(paper.name, model, rules, failures=paper.failures)
