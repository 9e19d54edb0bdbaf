"""Detect a stateful function, and collect its answers from whole games.

A stateful function remembers something between its moves, such as its side or a count of its
turns. Its answers make sense only if it is shown each game in order, from the start.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ttt_data.game.graph import Graph, position_graph
from ttt_data.game.rules import Boards, Floats, Integers, O, X, mover_at
from ttt_data.policy import sample
from ttt_data.system.progress import progress
from ttt_data.yours.agents.fresh_games import FreshGames, asking_in_games
from ttt_data.yours.agents.function_agent import FunctionAgent
from ttt_data.yours.agents.seeding import seeded

SCORED_GAMES = 1000  # per seat, from which the table of a stateful function is made
EMPTY_BOARD = 0  # its number in the position graph


class _Turn(NamedTuple):
    position: int
    answer: Floats  # (cells,)


def is_stateful(
    agent: FunctionAgent, first_answers: Floats, seats: list[int], uses_global_rng: bool
) -> bool:
    """Return whether the function's answers depend on what it was asked before.

    `first_answers`, of shape (positions, cells), were given out of order. They are compared with
    the answers in real games, one for each of `seats`. Randomness also makes answers differ, so
    that has to be ruled out.
    """
    graph = position_graph(agent.rules)
    ask_trial = asking_in_games(agent.trial_copy())

    def ask(position: int) -> Floats:
        # With its own seed, a position gets the same random numbers whenever it is asked.
        with seeded(position if uses_global_rng else None):
            return _ask_about(ask_trial, graph, position)

    def repeats_its_answers(turns: list[_Turn]) -> bool:
        return all(np.allclose(ask(turn.position), turn.answer) for turn in turns)

    turns = _play_against_random(ask, graph, seats)
    if all(np.allclose(first_answers[turn.position], turn.answer) for turn in turns):
        return False

    # If the order makes no difference, then it was only the random numbers that differed.
    if uses_global_rng:
        latest_first = sorted(turns, key=lambda turn: turn.position, reverse=True)
        if repeats_its_answers(latest_first):
            return False

    # A stateful function answers alike when the games are replayed, here twice. One that does not
    # has a random generator of its own, which we cannot seed.
    return repeats_its_answers(turns + turns)


def mean_answers_in_order(agent: FunctionAgent) -> Floats:
    """Return the mean answers in games against a random player, shape (positions, cells).

    A position that those games miss is asked once, at the end of a game that leads to it.
    """
    graph = position_graph(agent.rules)
    ask_agent = asking_in_games(agent)
    answer_sums = np.zeros(graph.boards.shape)
    ask_counts = np.zeros(len(graph))

    def ask(position: int) -> Floats:
        return _ask_about(ask_agent, graph, position)

    for turn in _play_against_random(ask, graph, seats=[X, O] * SCORED_GAMES):
        answer_sums[turn.position] += turn.answer
        ask_counts[turn.position] += 1

    parents = _find_parents(graph)
    missed = np.flatnonzero(~graph.finished & (ask_counts == 0)).tolist()
    for position in progress(missed, "Asking in order"):
        earlier_boards = graph.boards[_earlier_turns(position, parents)]
        answer_sums[position] = _ask_after(agent, earlier_boards, graph.boards[position])

    return answer_sums / np.maximum(ask_counts, 1)[:, None]


def _ask_after(agent: FunctionAgent, earlier_boards: Boards, board: Boards) -> Floats:
    """Return the function's probabilities on a board that comes after its earlier turns."""
    if agent.is_kaggle and agent.file:
        return FreshGames(agent, agent.file).join_game(earlier_boards, board)
    # The earlier turns only set the function's state, so a failure there is not recorded.
    if len(earlier_boards) > 0:
        agent.trial_copy().ask_quietly(earlier_boards)
    return np.asarray(agent.ask_quietly(board[None])[0])


def _ask_about(ask: Callable[[Boards], Floats], graph: Graph, position: int) -> Floats:
    """Return the function's move probabilities in one position, shape (cells,)."""
    batch_of_one = graph.boards[[position]]
    return np.asarray(ask(batch_of_one)[0])


def _play_against_random(
    ask: Callable[[int], Floats], graph: Graph, seats: list[int]
) -> list[_Turn]:
    """Play a game from each of `seats` against random moves. Return the function's turns."""
    rng = np.random.default_rng(0)
    turns = []
    for seat in progress(seats, "Playing in order"):
        position = EMPTY_BOARD
        ply = 0
        while not graph.finished[position]:
            if mover_at(ply) == seat:
                weights = ask(position)
                turns.append(_Turn(position, weights))
                weights = weights * (graph.children[position] >= 0)
            else:
                is_legal = graph.children[position] >= 0
                weights = is_legal.astype(np.float64)
            if not weights.any():  # the function failed, which ends the game
                break

            [cell] = sample(weights[None], rng)
            position = int(graph.children[position, cell])
            ply += 1
    return turns


def _find_parents(graph: Graph) -> Integers:
    """Return one parent of each position, and -1 for the empty board."""
    parents = np.full(len(graph), -1)
    positions, cells = np.nonzero(graph.children >= 0)
    parents[graph.children[positions, cells]] = positions
    return parents


def _earlier_turns(position: int, parents: Integers) -> list[int]:
    """Return the positions, in order, where the same side moved in a game that leads here."""
    ancestors = []  # the parent, the grandparent, and so on
    while position != EMPTY_BOARD:
        position = int(parents[position])
        ancestors.append(position)

    same_side = ancestors[1::2]
    return list(reversed(same_side))
