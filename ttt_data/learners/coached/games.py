"""Self-play of the value network, which looks one move ahead and mostly plays the best.

A choice is a cell, or under gravity a column. Every value is for the side to move, from -1 to 1.
"""

from typing import NamedTuple

import numpy as np

from ttt_data.game.rules import Boards, Floats, Integers, place
from ttt_data.players.lookahead import move_values
from ttt_data.players.network import Network
from ttt_data.policy import first_nonempty, normalise, sample, softmax

# How loosely moves are picked: one within about this of the best value is played nearly as often.
TEMPERATURE = 0.05
# For variety, each game begins with an opening of random length, in which more moves are random.
MAX_OPENING_SHARE = 0.28  # its most moves, as a share of the cells
OPENING_EPSILON = 0.5  # the share of its moves that are random
# This share of the games is random throughout, so that odd positions are learned too.
RANDOM_GAMES_SHARE = 0.03


class Ply(NamedTuple):
    """One move in each of the games that are still going. Every array has one row per game."""

    games: Integers  # the numbers of those games
    boards: Boards  # before the move
    move_values: Floats  # (games, choices), as `evaluate_moves` returns them
    choices: Integers  # the move that was played


def self_play(
    value_network: Network, n_games: int, epsilon: float, rng: np.random.Generator
) -> list[Ply]:
    """Play games side by side, and return their plies in order.

    `epsilon` is the share of random moves once a game's opening is over.
    """
    rules = value_network.rules
    longest_opening = int(MAX_OPENING_SHARE * rules.cells)
    opening_lengths = rng.integers(longest_opening + 1, size=n_games)
    is_random_game = rng.random(n_games) < RANDOM_GAMES_SHARE

    plies: list[Ply] = []
    games = np.arange(n_games)
    boards = rules.empty(n_games)
    while len(boards):
        is_in_opening = len(plies) < opening_lengths[games]
        epsilons = np.where(is_in_opening, OPENING_EPSILON, epsilon)
        epsilons[is_random_game[games]] = 1

        values = evaluate_moves(value_network, boards)
        choices = choose_moves(values, epsilons, rng)
        plies.append(Ply(games, boards, values, choices))

        cells = rules.landing_cells(rules.legal(boards), choices)
        boards = place(boards, cells)
        goes_on = ~rules.finished(boards)
        games = games[goes_on]
        boards = boards[goes_on]
    return plies


def evaluate_moves(value_network: Network, boards: Boards) -> Floats:
    """Return the value of each move, and -inf where it is illegal: (boards, choices).

    To pass up a win in one move, or else to miss a block, counts as a loss. The network is asked
    only about the remaining moves, the candidates.
    """
    rules = value_network.rules
    legal = rules.legal(boards)
    wins, blocks = rules.wins_and_blocks(boards)
    candidates = first_nonempty(wins, blocks, legal)

    values = rules.per_choice(move_values(value_network, boards, candidates))
    values[~rules.per_choice(candidates)] = -1
    values[~rules.per_choice(legal)] = -np.inf
    return values


def choose_moves(values: Floats, epsilons: Floats, rng: np.random.Generator) -> Integers:
    """Return a choice for each row of move values.

    It is uniformly random with that row's probability epsilon, and else drawn from their softmax.
    """
    legal = np.isfinite(values)
    uniform_policy = normalise(legal)
    softmax_policy = softmax(values / TEMPERATURE, legal)

    explores = rng.random(len(values)) < epsilons
    probabilities = np.where(explores[:, None], uniform_policy, softmax_policy)
    return sample(probabilities, rng)
