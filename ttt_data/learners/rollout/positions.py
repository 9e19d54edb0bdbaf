"""Three ways to find the positions in which the rollout recipe tries moves.

On a small board, `positions_by_ply` gives them all. On a larger one, the recipe also needs the
positions of the player's own games, or of the games that it can still lose.
"""

import math

import numpy as np

from ttt_data.game.rules import Boards, Floats, O, Rules, X, place
from ttt_data.game.symmetry import unique_positions
from ttt_data.learners.rollout.trials import greedy_policy
from ttt_data.players.network import Network
from ttt_data.players.player import Player
from ttt_data.policy import explore
from ttt_data.selfplay.game_tree import every_reply, won_by
from ttt_data.selfplay.games import play

EPSILON = 0.25  # the share of random moves in self-play; without them, all games would be the same


def positions_by_ply(rules: Rules, width: int, seed: int) -> Boards:
    """Return unfinished positions, found breadth first from the empty board.

    Where a ply has more than `width` of them, only that many are kept, at random.
    """
    rng = np.random.default_rng(seed)
    boards = rules.empty()
    plies = [boards]
    while len(boards):
        parents, moves = np.nonzero(rules.legal(boards))
        children = unique_positions([place(boards[parents], moves)], rules)
        boards = rng.permutation(children)[:width]
        plies.append(boards)
    return np.concatenate(plies)


def self_play_positions(network: Network, n_games: int, rng: np.random.Generator) -> Boards:
    """Return the positions of the network's games against itself."""
    rules = network.rules
    greedy = greedy_policy(network)

    def epsilon_greedy(boards: Boards) -> Floats:
        return explore(greedy(boards), EPSILON, rules.legal(boards))

    games = play(epsilon_greedy, epsilon_greedy, n_games, rng, rules)
    return games.positions()


def lost_game_positions(network: Network) -> tuple[Boards, int]:
    """Return the positions of every game that the network can lose, and the games played.

    To find them, it plays each seat against an opponent who tries every reply.
    """
    rules = network.rules
    player = Player("P", network, rules, gamma=math.inf)

    positions = []
    n_games = 0
    for seat, other_seat in [(X, O), (O, X)]:
        tree = every_reply(player, seat, rules)
        positions.append(tree.positions_leading_to(won_by(other_seat, rules)))
        n_games += tree.count_games()
    return np.concatenate(positions), n_games
