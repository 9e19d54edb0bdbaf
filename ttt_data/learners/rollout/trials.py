"""Try every move of a position, and label it with the moves whose trials end best.

A trial (a rollout) makes one move, and then lets the network finish the game for both sides.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import boards_and_moves, build_frame
from ttt_data.game.rules import EMPTY, Boards, Flags, Floats, Rules, movers, place
from ttt_data.game.symmetry import unique_boards
from ttt_data.learners.rollout.tie_breaking import best_in_each_row, break_ties
from ttt_data.players.network import Network
from ttt_data.policy import Policy
from ttt_data.selfplay.game_tree import GameTree


class Labels(NamedTuple):
    """The best moves of some positions, and what it took to find them."""

    moves: pd.DataFrame  # the standard dataset, with a row for each best move
    statistics: dict[str, float]  # the positions, and in how many the network's move was not best
    trials: int


@dataclass
class Labeller:
    """Finds the best moves of positions by trying them all, generation after generation."""

    rules: Rules
    tie_break: bool
    # Whether, in some generation so far, each of the network's own moves was among the best.
    has_converged: bool = False

    def label(self, network: Network, boards: Boards) -> Labels:
        """Return the moves that end best when the network plays on from them."""
        policy = greedy_policy(network)
        results = try_every_move(policy, boards, self.rules)
        is_best = best_in_each_row(results)
        n_trials = int(np.isfinite(results).sum())

        is_own_move = policy(boards) > 0
        if is_best[is_own_move].all():
            self.has_converged = True

        # Breaking ties takes many trials, so it waits until everything else is learned.
        if self.tie_break and self.has_converged:
            is_best, more_trials = break_ties(policy, boards, is_best, self.rules)
            n_trials += more_trials

        n_corrected = int(np.count_nonzero(is_own_move & ~is_best))
        return Labels(
            moves=best_moves_frame(boards, results, is_best),
            statistics={"positions": len(boards), "corrected": n_corrected},
            trials=n_trials,
        )


def greedy_policy(network: Network) -> Policy:
    """Return the policy that always plays the network's top move, and the first one of a tie.

    It is deterministic, so one trial is enough to tell how a move ends.
    """

    def policy(boards: Boards) -> Floats:
        legal = network.rules.legal(boards)
        logits = np.where(legal, network.outputs(boards, np.float32), -np.inf)
        one_hot_rows = np.eye(network.rules.cells)
        return np.asarray(one_hot_rows[logits.argmax(axis=1)])

    return policy


def try_every_move(policy: Policy, boards: Boards, rules: Rules) -> Floats:
    """Return the result of each move's trial, for the side that made it: (boards, cells).

    A win is above 0, and the quicker the higher. A loss is below 0, and the quicker the lower.
    A draw is 0, and an illegal move is -inf.
    """

    def result_for_x(final_boards: Boards) -> Floats:
        empty_cells = np.count_nonzero(final_boards == EMPTY, axis=1)
        return np.asarray(rules.winners(final_boards) * (1.0 + empty_cells))

    rows, moves = np.nonzero(rules.legal(boards))
    trials = GameTree(policy, policy, place(boards[rows], moves), rules, use_symmetries=True)

    results = np.full(boards.shape, -np.inf)
    signs = movers(boards)[rows]  # -1 turns a result for X into one for O
    results[rows, moves] = trials.expected_reward(result_for_x) * signs
    return results


def best_moves_frame(boards: Boards, results: Floats, is_best: Flags) -> pd.DataFrame:
    """Return the standard dataset, with a row for each trial that ended best in its position."""
    rows, moves = np.nonzero(is_best)

    # Each legal move had one trial. Its number among all trials goes into the `game` column.
    was_tried = np.isfinite(results)
    trial_numbers = np.flatnonzero(is_best[was_tried])

    outcomes = np.sign(results[rows, moves]).astype(np.int8)  # for the mover: 1, 0 or -1
    winners = outcomes * movers(boards)[rows]
    return build_frame(trial_numbers, boards[rows], moves, winners)


def moves_by_position(moves: pd.DataFrame) -> tuple[Boards, Flags]:
    """Return each position of the dataset once, and which moves it has: (positions, cells)."""
    row_boards, cells = boards_and_moves(moves)
    boards, position_of_row = unique_boards(row_boards)
    has_move = np.zeros(boards.shape, dtype=bool)
    has_move[position_of_row, cells] = True
    return boards, has_move
