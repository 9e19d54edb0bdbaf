"""Plain Monte Carlo tree search: UCT (Kocsis and Szepesvari, 2006), with random rollouts.

The tree search itself is in selfplay/tree_search.py. This file makes a player's model of it.
"""

import numpy as np

from ttt_data.game.rollouts import random_winners
from ttt_data.game.rules import Boards, Floats, Rules, movers
from ttt_data.players.models import Function
from ttt_data.selfplay.tree_search import check_simulations, search, search_batch_size, uct


def mcts_model(rules: Rules, simulations: int = 1000) -> Function:
    """Return the model of "mcts", which plays the move that its search visited most."""
    check_simulations(simulations)

    def policy(boards: Boards, rng: np.random.Generator) -> Floats:
        def priors_and_values(leaves: Boards) -> tuple[Floats, Floats]:
            # UCT tries every move once. Random priors make it do so in a random order.
            priors = rng.random(leaves.shape) * rules.legal(leaves)
            # A leaf's value is the result of one random game, for the side to move.
            results = random_winners(leaves, rules, rng) * movers(leaves)
            return priors, results.astype(np.float64)

        visit_counts = search(boards, rules, priors_and_values, uct, simulations)
        most_visited = visit_counts.argmax(axis=1)
        one_hot_rows = np.eye(rules.cells)
        return np.asarray(one_hot_rows[most_visited])

    batch_size = search_batch_size(simulations)
    return Function(
        policy, rules, deterministic=False, searches=True, batch_size=batch_size, takes_rng=True
    )
