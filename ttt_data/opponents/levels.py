"""Opponents that feel like people. All take a win in one, and differ in what else they see."""

from dataclasses import dataclass

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, Rules
from ttt_data.game.sizes import check_can_be_listed
from ttt_data.opponents.solver import perfect_policy
from ttt_data.players.models import Function
from ttt_data.policy import first_nonempty, mask

THREAT_BONUS = 3  # how much more a square is liked for each threat that it makes
HARD_GAMMA = 3  # on Connect Four, so that it varies among the moves that its search likes


@dataclass(frozen=True)
class WinOrBlock:
    """Wins if it can, blocks if it notices, and looks no further. A page can play it too."""

    rules: Rules
    noticed: float  # the share of threats

    def __call__(self, boards: Boards) -> Floats:
        wins, blocks = self.rules.wins_and_blocks(boards)
        watchful = _by_instinct(boards, self.rules, wins, blocks)
        careless = _by_instinct(boards, self.rules, wins) if self.noticed < 1 else 0
        return self.noticed * watchful + (1 - self.noticed) * careless


def easy(rules: Rules) -> Function:
    """Minds its own lines, and often overlooks yours."""
    return Function(WinOrBlock(rules, noticed=0.5), rules, deterministic=True)


def medium(rules: Rules) -> Function:
    """Always blocks, but a fork beats it."""
    return Function(WinOrBlock(rules, noticed=1), rules, deterministic=True)


def hard(rules: Rules) -> Function:
    """Chooses by instinct too, but only among the moves that minimax would make."""
    check_can_be_listed(rules, "is too large for hard", "Use medium or alphabeta.")
    perfect = perfect_policy(rules)
    return Function(
        lambda boards: _by_instinct(boards, rules, perfect(boards) > 0), rules, deterministic=True
    )


def _by_instinct(boards: Boards, rules: Rules, *wishes: Flags) -> Floats:
    """Of the first wish that has any moves, or of all: squares on many lines, and threats."""
    allowed = first_nonempty(*wishes, rules.legal(boards))
    completes, _, threatens, _ = rules.open_lines(boards, 1, 2)
    liking = np.bincount(rules.lines.ravel(), minlength=rules.cells) * (
        1 + THREAT_BONUS * threatens
    )
    return mask(completes == 0 if rules.misere else liking.astype(np.float64), allowed)
