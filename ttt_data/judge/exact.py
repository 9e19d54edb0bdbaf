"""Scores with no sampling: probabilities pushed through the graph of all positions.

An agent that fails to move loses on the spot.
"""

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Floats, O, Rules, X
from ttt_data.judge.tactics import chance_of, tactics, urgent_moves
from ttt_data.opponents.solver import optimal_moves
from ttt_data.policy import Policy, failure_probability, may_fail, normalise
from ttt_data.system.progress import progress


def reach(x: Policy, o: Policy, rules: Rules) -> tuple[Floats, dict[int, float]]:
    """The chance that a game passes through each position, and that each seat fails to move."""
    graph = position_graph(rules)
    chances, forfeits = np.zeros(len(graph)), {X: 0.0, O: 0.0}
    chances[0] = 1
    for mover, batch in graph.batches():
        positions = batch[chances[batch] > 0]
        if len(positions):
            moves = (x if mover == X else o)(graph.boards[positions])
            forfeits[mover] += float(chances[positions] @ failure_probability(moves))
            flow = chances[positions, None] * moves
            np.add.at(chances, graph.children[positions].ravel(), flow.ravel())
    return chances, forfeits


def outcomes(
    player: Policy, opponent: Policy, seat: int, rules: Rules
) -> tuple[float, float, float]:
    """The chances that `player` wins, draws and loses."""
    graph, (x, o) = position_graph(rules), (player, opponent)[::seat]
    chances, forfeits = reach(x, o, rules)
    chances, winners = chances[graph.finished], graph.winners[graph.finished]
    win, draw, loss = (
        float(chances[winners == winner].sum()) + forfeits.get(-winner, 0)
        for winner in (seat, 0, -seat)
    )
    total = win + draw + loss  # 1 but for rounding, which must not turn "always" into 99.99%
    return win / total, draw / total, loss / total


def worst_case_loss(player: Policy, seat: int, rules: Rules) -> float:
    """The chance of losing to an opponent who knows the player and always aims for that."""
    graph = position_graph(rules)
    reached = np.zeros(len(graph), dtype=bool)
    reached[0] = True
    steps = []
    for mover, batch in graph.batches():  # forward: where can the game go at all?
        positions = batch[reached[batch]]
        if len(positions):
            children = graph.children[positions]
            chances = player(graph.boards[positions]) if mover == seat else None
            reached[children[children >= 0 if chances is None else chances > 0]] = True
            steps.append((positions, chances))

    loss = (graph.winners == -seat).astype(np.float64)
    for positions, chances in reversed(steps):  # backward: the opponent picks, the player draws
        children = graph.children[positions]
        after = loss[children] * (children >= 0)
        if chances is None:
            loss[positions] = after.max(axis=1)
        else:
            loss[positions] = (chances * after).sum(axis=1) + failure_probability(chances)
    return min(float(loss[0]), 1.0)


def survey(player: Policy, rules: Rules) -> tuple[Floats, Floats]:
    """The chance of an optimal move in each unfinished position, and the tactics over them all."""
    graph = position_graph(rules)
    optimal, counts = [], np.zeros(4)
    for _, positions in progress(list(graph.batches()), "Checking every position"):
        boards = graph.boards[positions]
        legal, (wins, blocks) = rules.legal(boards), urgent_moves(boards, rules)
        mistakes, urgent = legal & ~optimal_moves(positions, rules), wins | blocks
        has_slips = urgent.any(axis=1) & (legal != urgent).any(axis=1)
        at_stake = mistakes.any(axis=1) | has_slips | may_fail(player)
        chances = normalise(legal)  # elsewhere any move will do, so there is no need to ask
        if at_stake.any():
            chances[at_stake] = player(boards[at_stake])
        optimal.append(1 - chance_of(mistakes, chances))
        counts += tactics((wins, blocks), chances).sum(axis=0)
    return np.concatenate(optimal), counts


def most_wins(rules: Rules, *, safe: bool) -> dict[int, float]:
    """The most wins that anyone can get against U, by seat; if `safe`, by optimal moves only."""
    graph = position_graph(rules)
    wins = {seat: (graph.winners == seat).astype(np.float64) for seat in (X, O)}
    for mover, positions in graph.batches(backward=True):
        children = graph.children[positions]
        allowed = optimal_moves(positions, rules) if safe else children >= 0
        wins[mover][positions] = (wins[mover][children] * allowed).max(axis=1)
        at_random = normalise(children >= 0)
        wins[-mover][positions] = (wins[-mover][children] * at_random).sum(axis=1)
    return {seat: float(chances[0]) for seat, chances in wins.items()}
