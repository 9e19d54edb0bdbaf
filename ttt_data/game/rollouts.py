"""Finish games at random, with no loop over their moves."""

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import EMPTY, Boards, Rules


def random_winners(boards: Boards, rules: Rules, rng: np.random.Generator) -> NDArray[np.int8]:
    """Who wins one random game from each unfinished board: X, O, or 0 for a draw.

    It fills the whole board in a random order, and looks which line was complete first.
    """
    # Each free cell waits a random time. Under gravity it starts once the cell below is filled.
    # Exponential waits have no memory, so every legal move is always as likely to come next.
    times = (rng.standard_exponential(boards.shape, np.float32) + 1e-6) * (boards == EMPTY)
    if rules.gravity:
        upward = times.reshape(-1, rules.rows, rules.columns)[:, ::-1]
        upward[:] = upward.cumsum(axis=1)
    plies = np.empty_like(boards)
    np.put_along_axis(plies, times.argsort(axis=1), np.arange(rules.cells, dtype=np.int8), axis=1)
    full = np.where(boards == EMPTY, 1 - 2 * (plies % 2), boards)

    completed = np.ascontiguousarray(plies.T)[rules.lines].max(axis=1)  # (lines, boards)
    first = np.where(abs(rules.line_sums(full)) == rules.line, completed, rules.cells).min(axis=0)
    owners = np.where(first < rules.cells, 1 - 2 * (first % 2), 0).astype(np.int8)
    return -owners if rules.misere else owners
