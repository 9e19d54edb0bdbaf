"""Rotate and mirror boards, which changes nothing about the game, and drop repeated boards."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.encoding import has_exact_codes, position_codes
from ttt_data.game.rules import Boards, Integers, Rules, Scalar, in_batches


@cache
def symmetries(rules: Rules) -> Integers:
    """Return each symmetry of the board as a permutation of its cells: (symmetries, cells).

    `boards[:, permutation]` applies one of them. The first leaves a board as it is.
    """
    grid = np.arange(rules.cells).reshape(rules.rows, rules.columns)
    if rules.gravity:  # down must stay down
        grids = [grid, np.fliplr(grid)]
    else:
        grids = [grid, np.flipud(grid), np.fliplr(grid), np.rot90(grid, 2)]
        if rules.rows == rules.columns:
            grids += [each.T for each in grids]
    return np.array([each.ravel() for each in grids])


def canonical(boards: Boards, rules: Rules) -> Boards:
    """Return each board in its canonical orientation, which all its symmetric copies share.

    That is the orientation in which the board, read as a number in base 3, is smallest. Past 33
    cells, rounding can give two copies different forms, which costs a repeat and nothing else.
    """
    new_cells = np.argsort(symmetries(rules))  # where each symmetry sends each cell
    powers = 3.0**new_cells.T  # (cells, symmetries)

    def smallest_orientation(batch: Boards) -> Integers:
        return np.asarray((batch @ powers).argmin(axis=1))

    orientations = in_batches(smallest_orientation, boards)
    return apply_symmetries(boards, orientations, rules)


def apply_symmetries(
    rows: NDArray[Scalar], orientations: Integers, rules: Rules
) -> NDArray[Scalar]:
    """Apply its own symmetry to each row, which is a board or any other values per cell.

    `orientations` holds an index into `symmetries(rules)` for each row.
    """
    transformed = np.empty_like(rows)
    for orientation, permutation in enumerate(symmetries(rules)):
        chosen = np.flatnonzero(orientations == orientation)
        transformed[chosen] = rows[chosen][:, permutation]
    return transformed


def unique_boards(boards: Boards) -> tuple[Boards, Integers]:
    """Return the distinct boards, and for each given board its index among them."""
    # Sorting one code per board is much faster than sorting whole rows.
    codes = position_codes(boards)
    narrowest_type = np.min_scalar_type(codes.max(initial=0))  # 16 bits sort many times faster
    narrow_codes = codes.astype(narrowest_type)
    _, first, inverse = np.unique(narrow_codes, return_index=True, return_inverse=True)

    has_collision = not has_exact_codes(boards) and (boards[first][inverse] != boards).any()
    if has_collision:
        _, first, inverse = np.unique(boards, axis=0, return_index=True, return_inverse=True)
    return boards[first], inverse.ravel()


def unique_positions(parts: list[Boards], rules: Rules) -> Boards:
    """Return the unfinished boards of all the parts, each once and in its canonical orientation."""
    boards = canonical(np.concatenate(parts), rules)
    boards, _ = unique_boards(boards)
    finished = in_batches(rules.finished, boards)
    return boards[~finished]
