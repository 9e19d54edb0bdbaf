"""What fits a board, asked by name. No other file compares its size with a number."""

import math

from ttt_data.game.rules import TIC_TAC_TOE, Rules

MAX_LISTED_CELLS = 16  # 4x4x4 has 9.7 million positions; the next size up has hundreds of millions


def count_arrangements(rules: Rules) -> int:
    """The ways to set marks on the board: more than its positions, and quick to work out."""
    return int((2 ** (rules.rows + 1) - 1) ** rules.columns if rules.gravity else 3**rules.cells)


def is_tiny(rules: Rules) -> bool:
    """Like 3x3: a few thousand games visit nearly every position."""
    return count_arrangements(rules) <= count_arrangements(TIC_TAC_TOE)


def fits_a_table(rules: Rules) -> bool:
    """Like 3x4, or 4x4 under gravity: a row for each position fits a file, and takes a moment."""
    return can_be_listed(rules) and count_arrangements(rules) <= 1_000_000


def can_be_listed(rules: Rules) -> bool:
    """Like 4x4: every position fits in memory, so scores can be exact."""
    return rules.cells <= MAX_LISTED_CELLS


def has_single_digits(rules: Rules) -> bool:
    """Whether one digit names a move."""
    return rules.choices <= 9


def search_depth(rules: Rules) -> int:
    """How many moves ahead alpha-beta can look in a moment."""
    if fits_a_table(rules):
        return rules.cells
    return 5 if rules.gravity else 4 if rules.choices <= 25 else 3


def endgame_size(rules: Rules) -> int:
    """With so few empty cells, a search to the end takes a moment."""
    return 12 if rules.gravity else 8


def count_sequences(rules: Rules, depth: int) -> int:
    """About how many ways there are to make so many moves."""
    depth = min(depth, rules.cells)
    return int(rules.choices**depth) if rules.gravity else math.perm(rules.cells, depth)


def max_depth(rules: Rules, limit: int) -> int:
    """The depth at which a search still faces at most so many sequences of moves."""
    return max(depth for depth in range(rules.cells + 1) if count_sequences(rules, depth) <= limit)


def check_fits_a_table(rules: Rules) -> None:
    if not fits_a_table(rules):
        raise ValueError(
            f"Board {rules} is too large for a table of moves: the limit is 12 cells, or 16 under "
            "gravity. Use a network instead, such as the rollout recipe trains."
        )


def check_can_be_listed(rules: Rules, problem: str, way_out: str) -> None:
    if not can_be_listed(rules):
        raise ValueError(
            f"Board {rules} {problem}: the limit is {MAX_LISTED_CELLS} cells. {way_out}"
        )
