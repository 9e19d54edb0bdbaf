"""The players that need no training, and so can be made for any board: a model for each name."""

from collections.abc import Callable

import numpy as np

from ttt_data.game.rollouts import random_winners
from ttt_data.game.rules import Boards, Floats, Rules, movers
from ttt_data.game.sizes import check_can_be_listed
from ttt_data.opponents.alphabeta import alphabeta_model
from ttt_data.opponents.heuristic import heuristic_model
from ttt_data.opponents.levels import easy_model, hard_model, medium_model
from ttt_data.opponents.solver import perfect_policy
from ttt_data.players.models import Function
from ttt_data.players.player import Player
from ttt_data.policy import normalise, uniform
from ttt_data.selfplay.tree_search import check_simulations, search, search_batch_size, uct


def uniform_model(rules: Rules) -> Function:
    """Return the model of "U", to which every move is equally good."""
    return Function(uniform, rules, deterministic=True)


def simple_model(rules: Rules) -> Function:
    """Return the model of "simple": half the time the first legal cell, otherwise a random one."""

    def weights(boards: Boards) -> Floats:
        legal = rules.legal(boards)
        first_legal_cells = legal.argmax(axis=1)
        always_first = np.eye(rules.cells)[first_legal_cells]
        always_random = normalise(legal)
        return np.asarray(always_first + always_random)  # Player scales each row to sum to 1

    return Function(weights, rules, deterministic=True)


def minimax_model(rules: Rules) -> Function:
    """Return the model of "minimax", which looks its moves up in the solver's table."""
    check_can_be_listed(rules, "is too large for minimax", "Use alphabeta, which limits its depth.")
    return Function(perfect_policy(rules), rules, deterministic=True)


def mcts_model(rules: Rules, simulations: int = 1000) -> Function:
    """Return the model of "mcts", which plays the move that its tree search visited most.

    That is plain UCT (Kocsis and Szepesvari, 2006) with random rollouts: see tree_search.py.
    """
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


# These also take a strength, as in "heuristic@5": a depth in moves, or a number of simulations.
SEARCHES: dict[str, Callable[..., Function]] = {
    "alphabeta": alphabeta_model,
    "heuristic": heuristic_model,
    "mcts": mcts_model,
}

BUILT_IN: dict[str, Callable[[Rules], Function]] = {
    "U": uniform_model,
    "simple": simple_model,
    "minimax": minimax_model,
    **SEARCHES,
    "easy": easy_model,
    "medium": medium_model,
    "hard": hard_model,
}


def search_player(name: str, strength: int, rules: Rules) -> Player:
    """Return a built-in search of a chosen strength, such as "heuristic@5"."""
    make_model = SEARCHES[name]
    return Player(f"{name}@{strength}", make_model(rules, strength), rules)
