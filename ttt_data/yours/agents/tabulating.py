"""A function's answers on every position, with repeats only where they vary and can be afforded."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Boards, Floats, Integers, O, X
from ttt_data.system.progress import progress
from ttt_data.yours.agents.function_agent import FunctionAgent
from ttt_data.yours.agents.seeding import generator_states, seeded
from ttt_data.yours.agents.stateful import CHECKED_GAMES, SCORED_GAMES, answers_in_order, remembers

MAX_ASKS = 100  # answers on one board
SPOT_CHECKS = 150  # repeats per ply that show whether any answers vary
PATIENCE = 8  # rounds in which no further board varies, before the rest count as fixed
# The Python calls and returns that repeats may cost per ply: a second or two. Counted and not
# timed, so that a score is the same on any machine.
ALLOWANCE = 12_000_000
MAX_IN_ORDER = 100 * ALLOWANCE  # for all the games of an agent that remembers


@dataclass(frozen=True)
class Answers:
    rows: Floats  # (positions, cells): the mean answer
    most_asks: int  # on any one board; 0 if the answers are fixed
    calls: int
    games: int = 0  # per seat, if it remembers and so was shown games in order


def tabulate_answers(interview: FunctionAgent, seed: int) -> Answers:
    graph = position_graph(interview.rules)
    # From the end of the game backward: a search fails sooner there, and fills its cache cheaply.
    plies = [positions for _, positions in graph.batches(backward=True)]
    totals, asks = np.zeros(graph.boards.shape), np.zeros(len(graph), dtype=int)
    work = []
    with seeded(seed):
        untouched = generator_states()
        for positions in progress(plies, f"Asking {interview.name}"):
            with _counting_calls() as calls:
                totals[positions[:1]] = interview.ask_quietly(graph.boards[positions[:1]])
            totals[positions[1:]] = interview.ask_quietly(graph.boards[positions[1:]])
            asks[positions] = 1
            work.append(max(calls[0], 1))
        first, rolls_dice = totals.copy(), generator_states() != untouched

        # An agent that took long to ask once gets few repeats.
        spent = sum(cost * len(positions) for positions, cost in zip(plies, work, strict=True))
        allowance, varies = ALLOWANCE // (10 if spent > 10 * ALLOWANCE else 1), False
        for positions, cost in zip(plies, work, strict=True):
            count = min(SPOT_CHECKS, allowance // 10 // cost)
            chosen = np.resize(positions[:: -(-len(positions) // SPOT_CHECKS)], count)
            varies |= not np.allclose(interview.ask_quietly(graph.boards[chosen]), first[chosen])
        game_costs = {X: sum(work[::-1][::2]), O: sum(work[::-1][1::2])}
        games = {seat: allowance // 10 // max(cost, 1) for seat, cost in game_costs.items()}
        seats = [seat for seat in games for _ in range(np.clip(games[seat], 1, CHECKED_GAMES))]
        if remembers(interview, first, seats, rolls_dice):
            return _in_order(interview, sum(work) * len(graph) // 2)
        if varies or rolls_dice:
            for positions, cost in progress(list(zip(plies, work, strict=True)), "Asking again"):
                _repeat(interview, graph.boards, positions, allowance // cost, totals, asks)

    rows = totals / np.maximum(asks, 1)[:, None]
    is_unsure = rolls_dice and asks[0] < MAX_ASKS  # too slow to ask often enough
    is_fixed = np.allclose(rows, first) and not varies and not is_unsure
    return Answers(rows, 0 if is_fixed else int(asks.max()), sum(interview.batches))


def _in_order(interview: FunctionAgent, cost: int) -> Answers:
    if cost > MAX_IN_ORDER:
        raise ValueError(
            f"{interview.name} remembers something between its moves, and is too slow to be shown "
            "every game from its start. Let it work from the board alone."
        )
    interview.failures = None if interview.failures is None else {}  # those were out of order
    return Answers(answers_in_order(interview), SCORED_GAMES, 0, SCORED_GAMES)


def _repeat(
    interview: FunctionAgent,
    boards: Boards,
    positions: Integers,
    budget: int,
    totals: Floats,
    asks: Integers,
) -> None:
    """Add to one ply's `totals` and `asks`, in at most `budget` calls."""
    positions = positions[interview.rules.legal(boards[positions]).sum(axis=1) > 1]
    first, varied, calm = totals[positions], np.zeros(len(positions), dtype=bool), 0
    for _ in range(MAX_ASKS - 1):
        # An agent that slips rarely keeps showing new boards, and so keeps all of them in play.
        rows = np.flatnonzero(varied | (calm < PATIENCE or calm * len(positions) < MAX_ASKS))
        if not 0 < len(rows) <= budget:
            return
        answers = interview.ask_quietly(boards[positions[rows]])
        totals[positions[rows]] += answers
        asks[positions[rows]] += 1
        new = ~np.isclose(answers, first[rows]).all(axis=1) & ~varied[rows]
        varied[rows[new]] = True
        budget, calm = budget - len(rows), 0 if new.any() else calm + 1


@contextmanager
def _counting_calls() -> Iterator[list[int]]:
    is_free = sys.getprofile() is None  # else someone is profiling, and a guess must do
    count = [0 if is_free else 100]

    def note(*_: object) -> None:
        count[0] += 1
        if count[0] > ALLOWANCE:
            sys.setprofile(None)

    if is_free:
        sys.setprofile(note)
    try:
        yield count
    finally:
        if is_free:
            sys.setprofile(None)
