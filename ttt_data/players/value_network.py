"""The values of moves, from a value network: one that predicts how a position will end."""

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, movers, place
from ttt_data.game.symmetry import unique_boards
from ttt_data.players.network import Network
from ttt_data.selfplay.tree_search import DISCOUNT


def move_values(value_network: Network, boards: Boards, moves: Flags) -> Floats:
    """Return what each flagged move is worth to its mover, by looking one move ahead.

    A move that ends the game is worth its result. Any other is valued by the network. `moves` and
    the result are both (boards, cells), and a cell that is not flagged gets 0.
    """
    rules = value_network.rules
    rows, cells = np.nonzero(moves)
    # Several moves can lead to the same position, which needs to be valued only once.
    children, child_of_move = unique_boards(place(boards[rows], cells))

    # A child is valued for the side that is to move there, which is the opponent.
    predictions = value_network.outputs(children, dtype=np.float32)[:, 0].clip(-1, 1)
    results = rules.winners(children) * movers(children)
    opponent_values = np.where(rules.finished(children), results, DISCOUNT * predictions)

    values = np.zeros(boards.shape)
    values[rows, cells] = -opponent_values[child_of_move]
    return values
