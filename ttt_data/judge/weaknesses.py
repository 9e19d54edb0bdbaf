"""The games that beat a player, and the moves that it gets wrong."""

import math
from collections.abc import Iterator

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import SEAT_NAMES, Boards, Integers, O, Rules, X, movers
from ttt_data.game.sizes import can_be_listed, fits_a_table
from ttt_data.game.symmetry import canonical
from ttt_data.game.text import board_texts
from ttt_data.judge.exact import reach
from ttt_data.judge.solver import move_values, optimal_moves
from ttt_data.players.player import Player
from ttt_data.policy import at_random
from ttt_data.selfplay.tree import every_reply, won_by


def can_walk(player: Player) -> bool:
    """Whether every reply can be tried. Past a table's size, that takes one move per board."""
    is_greedy = bool(player.network) and player.gamma == math.inf and not player.randomness
    return (can_be_listed if is_greedy else fits_a_table)(player.rules) and player.is_steady


def lost_games(player: Player, count: int) -> Iterator[tuple[str, tuple[int, ...], float]]:
    """The shortest in each seat: the seat, the moves, and the chance that it plays along."""
    for seat in (X, O):
        tree = every_reply(player, seat, player.rules)
        for boards in tree.shortest_games(won_by(-seat, player.rules), count):
            moves = np.abs(np.diff(boards, axis=0)).argmax(axis=1)
            own = np.flatnonzero(movers(boards[:-1]) == seat)
            chance = player(boards[own])[np.arange(len(own)), moves[own]].prod()
            yield SEAT_NAMES[seat], tuple(moves.tolist()), float(chance)


def likeliest_mistakes(player: Player, count: int) -> list[tuple[str, int, str, float, float]]:
    """For each: the board, the move, its kind, its chance there, and its chance in a game of U."""
    rules, graph = player.rules, position_graph(player.rules)
    reached = {seat: reach(player, at_random(rules), seat, rules) for seat in (X, O)}
    candidates = []
    for mover, batch in graph.batches():
        positions = batch[reached[mover][batch] > 0]
        chances = player(graph.boards[positions]) * ~optimal_moves(positions, rules)
        frequencies = reached[mover][positions] * chances.max(axis=1)
        for row in np.argsort(-frequencies)[: 8 * count]:  # enough, even if all are twins
            move = chances[row].argmax()
            candidates.append((frequencies[row], positions[row], move, chances[row, move]))

    mistakes: dict[
        bytes, tuple[str, int, str, float, float]
    ] = {}  # only the likeliest of boards that mirror each other
    for frequency, position, move, chance in sorted(candidates, reverse=True):
        if frequency == 0 or len(mistakes) == count:
            break
        board = graph.boards[[position]]
        kind = _kind(board, np.array([position]), move, rules)
        mistake = (board_texts(board)[0], int(move), kind, float(chance), float(frequency))
        mistakes.setdefault(canonical(board, rules).tobytes(), mistake)
    return list(mistakes.values())


def _kind(board: Boards, position: Integers, move: int, rules: Rules) -> str:
    value = move_values(position, rules)[0, move]
    empty = rules.cells - np.count_nonzero(board)  # the size of a result at this very move
    wins, blocks = rules.wins_and_blocks(board)
    if wins.any():
        return "missed win"
    if value >= 0:
        return "missed forced win"
    if rules.misere:
        return "completes a line" if value == -empty else "is forced to lose"
    if value == 1 - empty:
        return "missed block" if blocks.any() else "sets up their win"
    return "walks into a fork"
