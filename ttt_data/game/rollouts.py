"""Play random games to their end (rollouts), with no loop over their moves.

The trick is to fill the whole board in a random order, and then see which line was complete first.
"""

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import EMPTY, Boards, Rules

MIN_WAITING_TIME = 1e-6  # above 0, so that every free cell is filled after the marks already there


def random_winners(boards: Boards, rules: Rules, rng: np.random.Generator) -> NDArray[np.int8]:
    """Return who wins one random game from each unfinished board: X, O, or 0 for a draw."""
    plies = _random_plies(boards, rules, rng)
    full_boards = np.where(boards == EMPTY, _movers_at(plies), boards)

    # A line is filled at the ply of its last cell. These arrays are (lines, boards).
    plies_by_cell = np.ascontiguousarray(plies.T)
    filled_at = plies_by_cell[rules.lines].max(axis=1)
    has_one_owner = abs(rules.line_sums(full_boards)) == rules.line

    never = rules.cells  # later than any ply
    first_line_at = np.where(has_one_owner, filled_at, never).min(axis=0)
    line_owners = np.where(first_line_at < never, _movers_at(first_line_at), 0).astype(np.int8)
    return -line_owners if rules.misere else line_owners


def _random_plies(boards: Boards, rules: Rules, rng: np.random.Generator) -> NDArray[np.int8]:
    """Return the ply at which random play fills each cell: (boards, cells).

    Each free cell waits for a random time. Exponential waiting times have no memory, so at every
    moment each legal move is as likely as any other to come next.
    """
    waiting_times = rng.standard_exponential(boards.shape, dtype=np.float32) + MIN_WAITING_TIME
    times = waiting_times * (boards == EMPTY)  # 0 for the marks that are already there
    if rules.gravity:  # a cell starts to wait only once the cell below it is filled
        bottom_up = times.reshape(-1, rules.rows, rules.columns)[:, ::-1]  # a view of `times`
        bottom_up[:] = bottom_up.cumsum(axis=1)

    cells_in_order = times.argsort(axis=1)
    plies = np.empty_like(boards)
    np.put_along_axis(plies, cells_in_order, np.arange(rules.cells, dtype=np.int8), axis=1)
    return plies


def _movers_at(plies: NDArray[np.int8]) -> NDArray[np.int8]:
    """Return X (+1) for each even ply, and O (-1) for each odd one."""
    return 1 - 2 * (plies % 2)
