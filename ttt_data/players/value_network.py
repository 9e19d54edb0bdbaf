"""A coach is a network that guesses how a position will end. That gives each move a value."""

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, movers, place
from ttt_data.game.symmetry import unique_boards
from ttt_data.players.network import Network
from ttt_data.selfplay.tree_search import DISCOUNT


def move_values(coach: Network, boards: Boards, moves: Flags) -> Floats:
    """Make each of these moves. If it ends the game, that is its value; else the coach guesses.

    Values are for the mover, and 0 for any other cell: (boards, cells).
    """
    rules, (rows, cells) = coach.rules, np.nonzero(moves)
    after, places = unique_boards(place(boards[rows], cells))
    guesses = DISCOUNT * coach.outputs(after, np.float32)[:, 0].clip(-1, 1)
    for_next = np.where(rules.finished(after), rules.winners(after) * movers(after), guesses)
    values = np.zeros(boards.shape)
    values[rows, cells] = -for_next[places]
    return values
