"""Plain Monte Carlo tree search: UCT, which values a position by one random game."""

import zlib

import numpy as np

from ttt_data.game.rollouts import random_winners
from ttt_data.game.rules import Boards, Floats, Rules, movers
from ttt_data.players.models import Function
from ttt_data.selfplay.tree_search import check_simulations, search, search_batch_size, uct


def mcts(rules: Rules, simulations: int = 1000) -> Function:
    """It plays the move that it visited most."""
    check_simulations(simulations)

    def weigh(boards: Boards) -> Floats:
        # Seeded by the boards, so that the same match has the same games.
        rng = np.random.default_rng(zlib.crc32(boards.tobytes()))

        def guide(leaves: Boards) -> tuple[Floats, Floats]:
            order = rng.random(leaves.shape) * rules.legal(leaves)  # in which to try the moves
            return order, (random_winners(leaves, rules, rng) * movers(leaves)).astype(np.float64)

        visits = search(boards, rules, guide, uct, simulations)
        return np.asarray(np.eye(rules.cells)[visits.argmax(axis=1)])

    return Function(
        weigh, rules, deterministic=False, searches=True, batch_size=search_batch_size(simulations)
    )
