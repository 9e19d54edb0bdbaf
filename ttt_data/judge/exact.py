"""The exact judge: scores that add up all possible games, with no sampling.

It walks through all positions in either of two directions, one *ply* at a time. A ply is one move
by one side. The positions that a move can lead to are called a position's *children*. A player's
*seat* is the side that it plays: X or O. These two passes have nothing to do with a network's.

- A *forward pass* tells how two given players do. It puts probability 1 on the empty board. Each
  position then hands its probability on to its children, in the shares that the mover's policy
  gives. What arrives at the finished positions is the probability of each result.
- A *backward pass* tells how well anyone can do against one given player, by playing the *best
  response* to it. A finished position is worth its result. Where the given player moves, a position
  is worth the mean of its children, weighted by that player's policy. Where the other side moves,
  it is worth as much as its best child. (It is minimax with a mean for one side's choice, which
  books call expectimax.)

Positions are known by their numbers. `graph.children[position, cell]` is the position to which a
move leads, or -1 if the move is illegal. An agent that fails to move forfeits: it loses at once.
"""

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Floats, Integers, O, Rules, X
from ttt_data.opponents.solver import optimal_moves
from ttt_data.policy import Policy, failure_probability, normalise

EMPTY_BOARD = 0  # the number of the position in which every game begins


def forward_pass(x: Policy, o: Policy, rules: Rules) -> tuple[Floats, dict[int, float]]:
    """Return the probability that a game reaches each position, and that each seat forfeits."""
    graph = position_graph(rules)
    policies = {X: x, O: o}
    forfeit_probability = {X: 0.0, O: 0.0}
    reach_probability = np.zeros(len(graph))
    reach_probability[EMPTY_BOARD] = 1

    for mover, batch in graph.batches():
        positions = batch[reach_probability[batch] > 0]
        if len(positions) == 0:
            continue
        reach = reach_probability[positions]
        move_probabilities = policies[mover](graph.boards[positions])  # (positions, cells)
        forfeit_probability[mover] += float(reach @ failure_probability(move_probabilities))

        # P(this position, then this move) = P(this position) * P(this move, given the position).
        joint = reach[:, None] * move_probabilities
        # Several moves can lead to one child. Unlike +=, np.add.at adds them all.
        # An illegal move has the child -1 and the probability 0, so it adds nothing.
        np.add.at(reach_probability, graph.children[positions].ravel(), joint.ravel())

    return reach_probability, forfeit_probability


def result_probabilities(
    player: Policy, opponent: Policy, seat: int, rules: Rules
) -> tuple[float, float, float]:
    """Return the probabilities that `player` wins, draws and loses in this seat."""
    if seat == X:
        reach_probability, forfeit_probability = forward_pass(player, opponent, rules)
    else:
        reach_probability, forfeit_probability = forward_pass(opponent, player, rules)

    graph = position_graph(rules)
    ending_probability = reach_probability[graph.finished]
    winners = graph.winners[graph.finished]
    other_seat = -seat
    win = float(ending_probability[winners == seat].sum()) + forfeit_probability[other_seat]
    draw = float(ending_probability[winners == 0].sum())
    loss = float(ending_probability[winners == other_seat].sum()) + forfeit_probability[seat]

    # The total is 1 but for rounding, which must not turn "always" into 99.99%.
    total = win + draw + loss
    return win / total, draw / total, loss / total


def worst_case_loss(player: Policy, seat: int, rules: Rules) -> float:
    """Return the probability that `player` loses in this seat against the best response to it.

    That opponent knows the player's policy, and always picks the move after which the player is
    likeliest to lose. A worst-case loss of 0 therefore proves that the player is unbeatable.
    """
    graph = position_graph(rules)
    batches = _reachable_batches(player, seat, rules)

    # The probability of losing from each position. At first only the finished ones are known.
    loss = (graph.winners == -seat).astype(np.float64)
    for positions, move_probabilities in reversed(batches):
        children = graph.children[positions]
        is_legal = children >= 0
        loss_after_move = loss[children] * is_legal  # (positions, cells)

        if move_probabilities is None:  # the opponent picks the move that is worst for the player
            loss[positions] = loss_after_move.max(axis=1)
        else:  # the player follows its policy
            expected_loss = (move_probabilities * loss_after_move).sum(axis=1)
            loss[positions] = expected_loss + failure_probability(move_probabilities)

    return min(float(loss[EMPTY_BOARD]), 1.0)  # rounding can take it just past 1


def _reachable_batches(
    player: Policy, seat: int, rules: Rules
) -> list[tuple[Integers, Floats | None]]:
    """List, ply by ply, the positions into which some opponent can lead the player.

    Each batch of positions comes with the player's move probabilities there, or with None if it is
    the opponent's turn. The player need not be asked about any other position, which saves time.
    """
    graph = position_graph(rules)
    is_reachable = np.zeros(len(graph), dtype=bool)
    is_reachable[EMPTY_BOARD] = True

    batches = []
    for mover, batch in graph.batches():
        positions = batch[is_reachable[batch]]
        if len(positions) == 0:
            continue
        children = graph.children[positions]
        if mover == seat:
            move_probabilities = player(graph.boards[positions])
            is_possible = move_probabilities > 0
        else:
            move_probabilities = None
            is_possible = children >= 0  # the opponent may make any legal move
        is_reachable[children[is_possible]] = True
        batches.append((positions, move_probabilities))
    return batches


def best_win_probabilities(rules: Rules, *, optimal_only: bool) -> dict[int, float]:
    """Return, for each seat, the probability that the best response to U beats U.

    U moves uniformly at random. The best response may gamble on that, with moves that would lose
    against a better opponent. With `optimal_only`, it must keep to optimal moves.
    """
    graph = position_graph(rules)

    # One backward pass serves both seats: win[seat] is for the games in which U has the other one.
    win = {seat: (graph.winners == seat).astype(np.float64) for seat in (X, O)}
    for mover, positions in graph.batches(backward=True):
        children = graph.children[positions]
        is_legal = children >= 0

        # Where the mover is the best response, it picks its best move.
        is_allowed = optimal_moves(positions, rules) if optimal_only else is_legal
        win_after_move = win[mover][children]
        win[mover][positions] = (win_after_move * is_allowed).max(axis=1)

        # Where the mover is U, the other seat gets the mean over the legal moves.
        other_seat = -mover
        win_after_move = win[other_seat][children]
        win[other_seat][positions] = (win_after_move * normalise(is_legal)).sum(axis=1)

    return {seat: float(win[seat][EMPTY_BOARD]) for seat in (X, O)}
