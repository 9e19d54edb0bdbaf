"""Make a table of a function's answers on every position.

The function is asked once about each position. If its answers vary, it is asked again as often as
a budget allows, and the table holds the mean answer.

The *cost* of a question is the number of Python calls and returns that it takes. Costs are counted
and not timed, so that a score is the same on any machine.
"""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np

from ttt_data.game.graph import Graph, position_graph
from ttt_data.game.rules import Flags, Floats, Integers, O, X
from ttt_data.system.progress import progress
from ttt_data.yours.agents.function_agent import FunctionAgent
from ttt_data.yours.agents.seeding import generator_states, live_generators, seeded, states_of
from ttt_data.yours.agents.stateful import SCORED_GAMES, is_stateful, mean_answers_in_order

MAX_ASKS = 100  # on one position
MAX_SPOT_CHECKS = 150  # second asks per batch, which show whether any answers vary
MAX_CHECKED_GAMES = 100  # per seat, which show whether the function is stateful
PATIENCE_ROUNDS = 8  # in which no further position varies, before the rest count as deterministic

MAX_BATCH_COST = 12_000_000  # of all the repeats in one batch: a second or two
MAX_STATEFUL_COST = 100 * MAX_BATCH_COST  # of all the games of a stateful function
ASSUMED_COST = 100  # of one question, when a profiler is running and so we cannot count


@dataclass(frozen=True)
class AnswerTable:
    """A function's mean answer on each position, and how many answers those rest on."""

    mean_answers: Floats  # (positions, cells)
    most_asks: int  # on any one position; 0 if the function is deterministic
    total_asks: int
    games_per_seat: int = 0  # if the function is stateful, and so was shown whole games


@dataclass(frozen=True)
class _Batch:
    """The unfinished positions of one ply, or of a part of it if they are very many."""

    positions: Integers
    cost: int  # of asking about the first of them, which stands for all


def tabulate_answers(agent: FunctionAgent, seed: int) -> AnswerTable:
    """Ask the function about every unfinished position, with the global generators seeded."""
    graph = position_graph(agent.rules)

    with seeded(seed):
        states_before = generator_states()
        generators = live_generators()
        all_states_before = states_of(generators)
        first_answers, batches = _ask_once(agent, graph)
        uses_global_rng = generator_states() != states_before
        uses_chance = uses_global_rng or states_of(generators) != all_states_before

        # Two quick checks, each on a tenth of the budget, tell what kind of function this is.
        batch_budget = _batch_budget(batches)
        check_budget = batch_budget // 10
        varies = _answers_vary(agent, graph, batches, first_answers, check_budget)
        seats = _seats_of_checked_games(batches, check_budget)
        if is_stateful(agent, first_answers, seats, uses_global_rng):
            return _tabulate_stateful(agent, graph, batches)

        answer_sums = first_answers.copy()
        ask_counts = np.where(graph.finished, 0, 1)
        if varies or uses_chance:
            for batch in progress(batches, "Asking again"):
                _ask_again(agent, graph, batch, batch_budget, answer_sums, ask_counts)

    mean_answers = answer_sums / np.maximum(ask_counts, 1)[:, None]
    has_varied = varies or not np.allclose(mean_answers, first_answers)
    # If it draws random numbers, no number of equal answers rules out a rare different one.
    most_asks = int(ask_counts.max()) if has_varied or uses_chance else 0
    return AnswerTable(mean_answers, most_asks, total_asks=sum(agent.batch_sizes))


def _ask_once(agent: FunctionAgent, graph: Graph) -> tuple[Floats, list[_Batch]]:
    """Return one answer per position, shape (positions, cells), and the batches with their costs.

    Start at the end of the game, where a search fails sooner and fills its cache cheaply.
    """
    answers = np.zeros(graph.boards.shape)
    batches = []
    last_ply_first = list(graph.batches(backward=True))
    for _, positions in progress(last_ply_first, f"Asking {agent.name}"):
        first = positions[:1]
        others = positions[1:]
        with _measuring_cost() as meter:
            answers[first] = agent.ask_quietly(graph.boards[first])
        answers[others] = agent.ask_quietly(graph.boards[others])
        batches.append(_Batch(positions, cost=max(meter.cost, 1)))
    return answers, batches


def _batch_budget(batches: list[_Batch]) -> int:
    """Return what the repeats in one batch may cost. A function that has been slow gets less."""
    cost_so_far = sum(batch.cost * len(batch.positions) for batch in batches)
    if cost_so_far > 10 * MAX_BATCH_COST:
        return MAX_BATCH_COST // 10
    return MAX_BATCH_COST


def _answers_vary(
    agent: FunctionAgent, graph: Graph, batches: list[_Batch], first_answers: Floats, budget: int
) -> bool:
    """Ask again about a sample of each batch, and return whether any answer has changed."""
    varies = False
    for batch in batches:
        n_checks = min(MAX_SPOT_CHECKS, budget // batch.cost)
        stride = math.ceil(len(batch.positions) / MAX_SPOT_CHECKS)
        evenly_spread = batch.positions[::stride]
        sample = np.resize(evenly_spread, n_checks)  # which repeats them if they are too few

        answers = agent.ask_quietly(graph.boards[sample])
        if not np.allclose(answers, first_answers[sample]):
            varies = True
    return varies


def _seats_of_checked_games(batches: list[_Batch], budget: int) -> list[int]:
    """Return the function's seat in each game that it can afford, and at least one game each."""
    costs = [batch.cost for batch in reversed(batches)]  # from the empty board on
    game_costs = {X: sum(costs[0::2]), O: sum(costs[1::2])}  # since the seats take turns

    seats = []
    for seat, game_cost in game_costs.items():
        affordable_games = budget // max(game_cost, 1)
        n_games = int(np.clip(affordable_games, 1, MAX_CHECKED_GAMES))
        seats += [seat] * n_games
    return seats


def _tabulate_stateful(agent: FunctionAgent, graph: Graph, batches: list[_Batch]) -> AnswerTable:
    """Make the table anew, from games that are shown to the function move by move."""
    # Each position may need a game of its own, in which the function makes half of the moves.
    whole_game_cost = sum(batch.cost for batch in batches)
    expected_cost = whole_game_cost * len(graph) // 2
    if expected_cost > MAX_STATEFUL_COST:
        raise ValueError(
            f"{agent.name} remembers something between its moves, and is too slow to be shown "
            "every game from its start. Let it work from the board alone."
        )

    if agent.failures is not None:
        agent.failures = {}  # those so far do not count, since the boards came out of order
    mean_answers = mean_answers_in_order(agent)
    return AnswerTable(
        mean_answers, most_asks=SCORED_GAMES, total_asks=0, games_per_seat=SCORED_GAMES
    )


def _ask_again(
    agent: FunctionAgent,
    graph: Graph,
    batch: _Batch,
    budget: int,
    answer_sums: Floats,
    ask_counts: Integers,
) -> None:
    """Ask about a batch round after round, and add to `answer_sums` and `ask_counts` in place."""
    n_legal_moves = agent.rules.legal(graph.boards[batch.positions]).sum(axis=1)
    positions = batch.positions[n_legal_moves > 1]  # a forced move cannot vary
    first_answers = answer_sums[positions]

    has_varied = np.zeros(len(positions), dtype=bool)
    rounds_without_news = 0  # since a position last varied for the first time
    asks_left = budget // batch.cost

    for _ in range(MAX_ASKS - 1):
        rows = _rows_to_ask(has_varied, rounds_without_news)
        if len(rows) == 0 or len(rows) > asks_left:
            return

        asked = positions[rows]
        answers = agent.ask_quietly(graph.boards[asked])
        answer_sums[asked] += answers
        ask_counts[asked] += 1
        asks_left -= len(rows)

        differs = ~np.isclose(answers, first_answers[rows]).all(axis=1)
        newly_varied = rows[differs & ~has_varied[rows]]
        has_varied[newly_varied] = True
        if len(newly_varied) > 0:
            rounds_without_news = 0
        else:
            rounds_without_news += 1


def _rows_to_ask(has_varied: Flags, rounds_without_news: int) -> Integers:
    """Return all rows while new ones may still vary, and after that only those that have varied.

    A function that rarely slips keeps varying on new positions, and so is asked about them all.
    """
    asks_without_news = rounds_without_news * len(has_varied)
    if rounds_without_news < PATIENCE_ROUNDS or asks_without_news < MAX_ASKS:
        return np.arange(len(has_varied))
    return np.flatnonzero(has_varied)


@dataclass
class _CostMeter:
    cost: int = 0


@contextmanager
def _measuring_cost() -> Iterator[_CostMeter]:
    """Count the Python calls and returns in a `with` block, by way of the profiling hook."""
    if sys.getprofile() is not None:  # someone is profiling, and there is only one hook
        yield _CostMeter(ASSUMED_COST)
        return

    meter = _CostMeter()

    def count_event(*_: object) -> None:
        meter.cost += 1
        if meter.cost > MAX_BATCH_COST:  # no repeat can be afforded, so stop slowing it down
            sys.setprofile(None)

    sys.setprofile(count_event)
    try:
        yield meter
    finally:
        sys.setprofile(None)
