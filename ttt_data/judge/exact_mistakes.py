"""Find a player's lost games and mistakes exactly, by trying every reply to its moves."""

from typing import NamedTuple

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import SEAT_NAMES, Boards, O, Rules, X, movers
from ttt_data.game.symmetry import canonical
from ttt_data.game.text import board_texts
from ttt_data.judge.exact import forward_pass
from ttt_data.judge.mistakes import LostGame, Mistake
from ttt_data.judge.sampled_games import probability_of_moves
from ttt_data.opponents.solver import move_values, optimal_moves
from ttt_data.players.player import Player
from ttt_data.policy import failure_probability, random_policy
from ttt_data.selfplay.game_tree import every_reply, won_by

MAX_SYMMETRIES = 8  # the ways to turn or mirror a square board


class _Candidate(NamedTuple):
    """The likeliest bad move in one position. Candidates sort by their first field."""

    frequency: float  # the probability that a game reaches the position and has this move
    position: int
    move: int
    probability: float  # of the move, given the position


def shortest_lost_games(player: Player, count: int) -> list[LostGame]:
    """Return up to `count` games that the player can lose as X, then as O, the shortest first."""
    rules = player.rules
    lost_games = []
    for seat in (X, O):
        is_lost = won_by(-seat, rules)
        for boards in every_reply(player, seat, rules).shortest_games(is_lost, count):
            lost_games.append(_lost_game(player, seat, boards))
    return lost_games


def _lost_game(player: Player, seat: int, boards: Boards) -> LostGame:
    """Describe a game that is given as its boards, from the empty one to the last."""
    changes = np.diff(boards, axis=0)
    moves = np.abs(changes).argmax(axis=1)  # the one cell that differs from the board before
    own_turns = np.flatnonzero(movers(boards[:-1]) == seat)
    probability = probability_of_moves(player, boards[own_turns], moves[own_turns])

    # If the game ends because an agent fails to move, that failure has a probability too.
    failures = player.failures or {}
    last_board = boards[-1:]
    fault = failures.get(board_texts(last_board)[0], "")
    if fault:
        probability *= float(failure_probability(player(last_board))[0])

    return LostGame(SEAT_NAMES[seat], tuple(moves.tolist()), probability, player.rules, fault)


def likeliest_mistakes(player: Player, count: int, *, unreached: bool = False) -> list[Mistake]:
    """Return up to `count` moves that are not optimal: the most frequent in games against U.

    Of boards that are rotations or reflections of each other, only the likeliest is listed. With
    `unreached`, they are on boards to which its own games never come, and random games often do.
    """
    rules = player.rules
    graph = position_graph(rules)
    # There are enough candidates even if each comes in all its symmetries.
    candidates = _find_candidates(player, MAX_SYMMETRIES * count, unreached)

    mistakes: dict[bytes, Mistake] = {}  # by the canonical form of the board
    for candidate in sorted(candidates, reverse=True):
        if candidate.frequency == 0 or len(mistakes) == count:
            break
        board = graph.boards[[candidate.position]]
        canonical_board = canonical(board, rules).tobytes()
        if canonical_board not in mistakes:
            mistakes[canonical_board] = Mistake(
                board=board_texts(board)[0],
                move=candidate.move,
                kind=_kind_of_mistake(candidate.position, candidate.move, rules),
                chance=candidate.probability,
                frequency=candidate.frequency,
                rules=rules,
            )
    return list(mistakes.values())


def _find_candidates(player: Player, per_batch: int, unreached: bool) -> list[_Candidate]:
    """Return the most frequent bad moves in each batch of positions, in games against U."""
    rules = player.rules
    graph = position_graph(rules)
    opponent = random_policy(rules)
    reach_as_x, _ = forward_pass(player, opponent, rules)
    reach_as_o, _ = forward_pass(opponent, player, rules)
    if unreached:
        reach_at_random, _ = forward_pass(opponent, opponent, rules)
        reach_as_x = reach_at_random * (reach_as_x == 0)
        reach_as_o = reach_at_random * (reach_as_o == 0)

    candidates = []
    for mover, batch in graph.batches():
        reach_probability = reach_as_x if mover == X else reach_as_o
        positions = batch[reach_probability[batch] > 0]
        move_probabilities = player(graph.boards[positions])
        bad_move_probabilities = move_probabilities * ~optimal_moves(positions, rules)
        frequencies = reach_probability[positions] * bad_move_probabilities.max(axis=1)

        most_frequent_first = np.argsort(-frequencies)
        for row in most_frequent_first[:per_batch]:
            move = bad_move_probabilities[row].argmax()
            candidate = _Candidate(
                frequency=float(frequencies[row]),
                position=int(positions[row]),
                move=int(move),
                probability=float(bad_move_probabilities[row, move]),
            )
            candidates.append(candidate)
    return candidates


def _kind_of_mistake(position: int, move: int, rules: Rules) -> str:
    """Name what is wrong with a move that is not optimal. docs/commands.md explains the names."""
    board = position_graph(rules).boards[[position]]
    wins, blocks = rules.wins_and_blocks(board)
    if wins.any():
        return "missed win"

    value = move_values(np.array([position]), rules)[0, move]
    if value >= 0:
        return "missed forced win"

    # The move loses. The solver values a loss by the cells that are empty before the last move.
    empty_cells = rules.cells - np.count_nonzero(board)
    loses_at_once = value == -empty_cells
    loses_at_next_move = value == -(empty_cells - 1)
    if rules.misere:
        return "completes a line" if loses_at_once else "walks into a forced loss"
    if loses_at_next_move:
        return "missed block" if blocks.any() else "sets up their win"
    return "walks into a fork"
