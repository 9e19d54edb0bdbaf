"""Say which methods are affordable on a board of a given size.

Other files ask these questions by name, and never compare a board's size with a number.
"""

import math

from ttt_data.game.rules import TIC_TAC_TOE, Rules

MAX_LISTED_CELLS = 16  # 4x4x4 has 9.7 million positions; the next size up has hundreds of millions
MAX_TABLE_ARRANGEMENTS = 1_000_000


def count_arrangements(rules: Rules) -> int:
    """Count the ways to set marks on the board, which is a quick upper bound on its positions."""
    if rules.gravity:
        # A column with n marks can hold them in 2**n ways, and n is from 0 to `rows`.
        ways_per_column = 2 ** (rules.rows + 1) - 1
        return int(ways_per_column**rules.columns)
    return int(3**rules.cells)


def is_tiny(rules: Rules) -> bool:
    """Return whether a few thousand games visit nearly every position, as on 3x3."""
    return count_arrangements(rules) <= count_arrangements(TIC_TAC_TOE)


def fits_a_table(rules: Rules) -> bool:
    """Return whether a table with a row per position is quick to make and small enough to save.

    That holds up to 3x4, or 4x4 under gravity.
    """
    return can_be_listed(rules) and count_arrangements(rules) <= MAX_TABLE_ARRANGEMENTS


def can_be_listed(rules: Rules) -> bool:
    """Return whether every position fits in memory, as on 4x4, so that scores can be exact."""
    return rules.cells <= MAX_LISTED_CELLS


def has_single_digits(rules: Rules) -> bool:
    """Return whether one digit is enough to name any move."""
    return rules.choices <= 9


def search_depth(rules: Rules) -> int:
    """Return how many moves ahead alpha-beta can look in a moment."""
    if fits_a_table(rules):
        return rules.cells  # to the end of the game
    if rules.gravity:  # a position has few moves
        return 5
    if rules.cells <= 5 * 5:
        return 4
    return 3


def max_endgame_cells(rules: Rules) -> int:
    """Return the most empty cells with which a search to the end takes only a moment."""
    return 12 if rules.gravity else 8


def review_depth(rules: Rules, n_empty: int) -> int:
    """Return how far ahead to look when one move is reviewed, which may take a second."""
    if n_empty <= 12 or can_be_listed(rules):
        return n_empty  # to the end of the game
    return min(n_empty, max(max_depth(rules, 16_000_000), search_depth(rules)))


def count_sequences(rules: Rules, depth: int) -> int:
    """Estimate how many different sequences of `depth` moves can open a game."""
    depth = min(depth, rules.cells)
    if rules.gravity:
        return int(rules.columns**depth)
    return math.perm(rules.cells, depth)


def max_depth(rules: Rules, limit: int) -> int:
    """Return the greatest depth at which a search faces at most `limit` sequences of moves."""
    depths = range(rules.cells + 1)
    return max(depth for depth in depths if count_sequences(rules, depth) <= limit)


def check_fits_a_table(rules: Rules) -> None:
    """Raise a ValueError if the board is too large for a table with a row per position."""
    if not fits_a_table(rules):
        raise ValueError(
            f"Board {rules} is too large for a table of moves: the limit is 12 cells, or 16 under "
            "gravity. Use a network instead, such as the rollout recipe trains."
        )


def check_can_be_listed(rules: Rules, problem: str, way_out: str) -> None:
    """Raise a ValueError with this problem and way out if there are too many positions to list."""
    if not can_be_listed(rules):
        raise ValueError(
            f"Board {rules} {problem}: the limit is {MAX_LISTED_CELLS} cells. {way_out}"
        )
