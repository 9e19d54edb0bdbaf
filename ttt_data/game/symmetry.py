"""Turning or mirroring a board changes nothing about the game."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.encoding import has_exact_codes, position_codes
from ttt_data.game.rules import Boards, Integers, Item, Rules, in_batches


@cache
def symmetries(rules: Rules) -> Integers:
    """(orientations, cells). `boards[:, order]` turns boards by one such order."""
    grid = np.arange(rules.cells).reshape(rules.rows, rules.columns)
    if rules.gravity:  # down must stay down
        return np.array([grid.ravel(), grid[:, ::-1].ravel()])
    views = [grid, grid[::-1], grid[:, ::-1], grid[::-1, ::-1]]
    if rules.rows == rules.columns:
        views += [view.T for view in views]
    return np.array([view.ravel() for view in views])


def canonical(boards: Boards, rules: Rules) -> Boards:
    """Each board in the one orientation that all its twins share."""
    orders = symmetries(rules)
    # Read each orientation as a number in base 3 and take the least. Past 33 cells, rounding
    # can leave two twins apart, which costs a repeat and nothing else.
    powers = 3.0 ** np.argsort(orders).T
    return apply_symmetries(
        boards, in_batches(lambda batch: (batch @ powers).argmin(axis=1), boards), rules
    )


def apply_symmetries(rows: NDArray[Item], orientations: Integers, rules: Rules) -> NDArray[Item]:
    """Turn each row of per-cell values (a board, or flags on its moves) by its own symmetry."""
    turned = np.empty_like(rows)
    for orientation, order in enumerate(symmetries(rules)):
        chosen = np.flatnonzero(orientations == orientation)
        turned[chosen] = rows[chosen][:, order]
    return turned


def unique_boards(boards: Boards) -> tuple[Boards, Integers]:
    """The different boards, and for each given board its place among them."""
    _, first, places = np.unique(position_codes(boards), return_index=True, return_inverse=True)
    if not has_exact_codes(boards) and (boards[first][places] != boards).any():  # two hashes met
        _, first, places = np.unique(boards, axis=0, return_index=True, return_inverse=True)
    return boards[first], places.ravel()


def unique_positions(parts: list[Boards], rules: Rules) -> Boards:
    """The unfinished positions among these, each once and in its canonical orientation."""
    different, _ = unique_boards(canonical(np.concatenate(parts), rules))
    return different[~in_batches(rules.finished, different)]
