"""A function may remember its side, or count its turns. Then it must be shown games in order."""

from collections.abc import Callable

import numpy as np

from ttt_data.game.graph import Graph, position_graph
from ttt_data.game.rules import Floats, O, X, mover_at
from ttt_data.policy import sample
from ttt_data.system.progress import progress
from ttt_data.yours.agents.function_agent import FunctionAgent
from ttt_data.yours.agents.seeding import seeded

CHECKED_GAMES, SCORED_GAMES = 100, 1000  # per seat

Asked = list[tuple[int, Floats]]  # positions in the order of asking, each with its answer


def remembers(interview: FunctionAgent, table: Floats, seats: list[int], rolls_dice: bool) -> bool:
    """Whether its answers in real games, one for each of `seats`, differ from its table."""
    graph, trial = position_graph(interview.rules), interview.on_trial()

    def ask(position: int) -> Floats:
        with seeded(position if rolls_dice else None):  # the same dice, whenever it is asked
            return np.asarray(trial.ask_quietly(graph.boards[[position]])[0])

    def agrees(asked: Asked) -> bool:
        return all(np.allclose(ask(position), answer) for position, answer in asked)

    asked = _play(ask, graph, seats)
    if all(np.allclose(table[position], answer) for position, answer in asked):
        return False
    if rolls_dice and agrees(sorted(asked, key=lambda each: -each[0])):
        return False
    return agrees(2 * asked)  # if not, it has dice of its own, which we cannot hold still


def answers_in_order(interview: FunctionAgent) -> Floats:
    """Its mean answers in games against U. Any other position is asked after a game up to it."""
    graph, trial = position_graph(interview.rules), interview.on_trial()

    def ask(position: int) -> Floats:
        return np.asarray(interview.ask_quietly(graph.boards[[position]])[0])

    totals, asks = np.zeros(graph.boards.shape), np.zeros(len(graph))
    for position, answer in _play(ask, graph, [X, O] * SCORED_GAMES):
        totals[position] += answer
        asks[position] += 1
    parents, (rows, cells) = np.full(len(graph), -1), np.nonzero(graph.children >= 0)
    parents[graph.children[rows, cells]] = rows
    unseen = np.flatnonzero(~graph.finished & (asks == 0)).tolist()
    for position in progress(unseen, "Asking in order"):
        path = [position]
        while path[-1]:
            path.append(parents[path[-1]])
        if earlier_turns := path[2::2][::-1]:
            trial.ask_quietly(graph.boards[earlier_turns])
        totals[position] = ask(position)
    return totals / np.maximum(asks, 1)[:, None]


def _play(ask: Callable[[int], Floats], graph: Graph, seats: list[int]) -> Asked:
    rng, asked = np.random.default_rng(0), Asked()
    for seat in progress(seats, "Playing in order"):
        position = ply = 0
        while not graph.finished[position]:
            chances = (graph.children[position] >= 0).astype(np.float64)
            if mover_at(ply) == seat:
                asked.append((position, chances := ask(position)))
            if not chances.any():
                break
            position, ply = int(graph.children[position, sample(chances[None], rng)[0]]), ply + 1
    return asked
