"""The levels easy, medium and hard: rule-based opponents that are meant to feel like people.

All three take a win in one move. They differ in what else they see.
"""

from dataclasses import dataclass

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, Rules
from ttt_data.game.sizes import check_can_be_listed
from ttt_data.opponents.solver import perfect_policy
from ttt_data.players.models import Function
from ttt_data.policy import first_nonempty, mask

THREAT_BONUS = 3  # each threat that a move makes adds this many times the cell's own weight


@dataclass(frozen=True)
class WinOrBlock:
    """A policy that wins if it can, blocks if it notices the threat, and looks no further.

    It is a class so that an exported web page can recognise it, and play it in JavaScript.
    """

    rules: Rules
    block_probability: float  # the probability that it notices a threat

    def __call__(self, boards: Boards) -> Floats:
        """Return the probability of each move: (boards, cells)."""
        legal = self.rules.legal(boards)
        wins, blocks = self.rules.wins_and_blocks(boards)

        if_noticed = _natural_moves(boards, self.rules, first_nonempty(wins, blocks, legal))
        if self.block_probability == 1:
            return if_noticed

        if_overlooked = _natural_moves(boards, self.rules, first_nonempty(wins, legal))
        return self.block_probability * if_noticed + (1 - self.block_probability) * if_overlooked


def easy_model(rules: Rules) -> Function:
    """Return the model of "easy", which overlooks half of the opponent's threats."""
    return Function(WinOrBlock(rules, block_probability=0.5), rules, deterministic=True)


def medium_model(rules: Rules) -> Function:
    """Return the model of "medium", which always blocks, but loses to a fork."""
    return Function(WinOrBlock(rules, block_probability=1), rules, deterministic=True)


def hard_model(rules: Rules) -> Function:
    """Return the model of "hard", which chooses as the others do, but among minimax's moves."""
    check_can_be_listed(rules, "is too large for hard", "Use medium or alphabeta.")
    minimax = perfect_policy(rules)

    def policy(boards: Boards) -> Floats:
        minimax_moves = minimax(boards) > 0
        return _natural_moves(boards, rules, minimax_moves)

    return Function(policy, rules, deterministic=True)


def _natural_moves(boards: Boards, rules: Rules, candidates: Flags) -> Floats:
    """Return probabilities for the candidate moves, as a person might choose: (boards, cells).

    People like cells that lie on many lines, and moves that threaten to complete one.
    """
    # For each cell, how many of the mover's lines through it lack one mark, and how many lack two.
    lines_completed, _, threats_made, _ = rules.open_lines(boards, 1, 2)
    if rules.misere:  # a line loses, so any move that completes none will do
        return mask(lines_completed == 0, candidates)

    lines_per_cell = np.bincount(rules.lines.ravel(), minlength=rules.cells)
    weights = lines_per_cell * (1 + THREAT_BONUS * threats_made)
    return mask(weights.astype(np.float64), candidates)
