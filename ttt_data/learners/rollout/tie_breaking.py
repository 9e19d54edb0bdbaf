"""Choose among equally good moves: prefer those that win most against the random player U.

Every reply of U is played once, which takes fewer games than sampling and leaves no noise.
"""

import numpy as np
import pandas as pd

from ttt_data.game.encoding import position_codes
from ttt_data.game.rules import Boards, Flags, Floats, O, Rules, X, mover_at, movers, place
from ttt_data.policy import Policy
from ttt_data.selfplay.game_tree import against_random, won_by

RESULT_TOLERANCE = 1e-9  # results this close differ only by rounding


def break_ties(policy: Policy, boards: Boards, is_best: Flags, rules: Rules) -> tuple[Flags, int]:
    """Return those of the best moves that win most against U, and the number of games played.

    It works back from the last ply. So a trial can go on with the moves that were chosen for the
    later positions, which the network has not learned yet. The boards must be canonical.
    """
    is_best = prefer_blocks(boards, is_best, rules)
    plies = np.count_nonzero(boards, axis=1)
    has_tie = is_best.sum(axis=1) > 1
    is_chosen = is_best.copy()
    n_games = 0

    for ply in np.unique(plies[has_tie])[::-1]:
        positions = np.flatnonzero(has_tie & (plies == ply))
        rows, moves = np.nonzero(is_best[positions])
        starts = place(boards[positions][rows], moves)

        first_chosen_move = np.eye(rules.cells)[is_chosen.argmax(axis=1)]
        player = table_policy(boards, first_chosen_move, elsewhere=policy)
        seat = mover_at(ply)
        trials = against_random(player, seat, starts, rules, use_symmetries=True)
        n_games += trials.count_games()

        win_probabilities = np.full((len(positions), rules.cells), -np.inf)
        win_probabilities[rows, moves] = trials.expected_reward(won_by(seat, rules))
        is_chosen[positions] = best_in_each_row(win_probabilities)

    # A small network has no room to spare for the ties of positions that it never meets.
    is_met = can_be_reached(policy, boards, is_chosen, rules)
    return np.where(is_met[:, None], is_chosen, is_best), n_games


def prefer_blocks(boards: Boards, is_best: Flags, rules: Rules) -> Flags:
    """Return the best moves, but only those that block where the player cannot win at once.

    Against two threats every trial is lost, and yet U may overlook the threat that is left.
    """
    wins, blocks = rules.wins_and_blocks(boards)
    is_best_block = is_best & blocks
    should_block = is_best_block.any(axis=1, keepdims=True) & ~wins.any(axis=1, keepdims=True)
    return np.where(should_block, is_best_block, is_best)


def can_be_reached(policy: Policy, boards: Boards, is_chosen: Flags, rules: Rules) -> Flags:
    """Return on which boards a player can come to move, if it plays only the chosen moves."""
    any_chosen_move = is_chosen / is_chosen.sum(axis=1, keepdims=True)
    player = table_policy(boards, any_chosen_move, elsewhere=policy)

    is_reached = np.zeros(len(boards), dtype=bool)
    for seat in (X, O):
        games = against_random(player, seat, rules.empty(), rules, use_symmetries=True)
        is_in_a_game = np.isin(position_codes(boards), position_codes(games.positions()))
        is_reached |= is_in_a_game & (movers(boards) == seat)
    return is_reached


def table_policy(known_boards: Boards, table: Floats, elsewhere: Policy) -> Policy:
    """Return a policy that plays the table's row for a known board, and else asks `elsewhere`."""
    known_codes = pd.Index(position_codes(known_boards))

    def policy(boards: Boards) -> Floats:
        rows = known_codes.get_indexer(pd.Index(position_codes(boards)))  # -1 if it is not known
        return np.where(rows[:, None] >= 0, table[rows], elsewhere(boards))

    return policy


def best_in_each_row(results: Floats) -> Flags:
    """Return which results equal the highest of their row."""
    highest = results.max(axis=1, keepdims=True)
    return np.asarray(results >= highest - RESULT_TOLERANCE)
