"""Encode boards as numbers: as a model's inputs, or as one code for each position.

All inputs are float32, because scikit-learn would train on any other type in slower float64.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import EMPTY, Boards, Integers, O, Rules, X, from_movers_side

Inputs = NDArray[np.float32]

STANDARD_ENCODING = "x-o"  # the encoding of datasets
# Under gravity, `lines` looks at this many free cells of a column, from the lowest up.
FREE_CELLS_PER_COLUMN = 3


def one_hot(boards: Boards) -> Inputs:
    """Return one input per cell for X's marks, then one per cell for O's: (boards, 2 * cells)."""
    return np.concatenate([boards == X, boards == O], axis=1).astype(np.float32)


def from_one_hot(inputs: Integers | NDArray[np.float32]) -> Boards:
    """Return the boards from which `one_hot` made these inputs."""
    x_marks, o_marks = np.split(inputs.astype(np.int8), 2, axis=1)
    return x_marks - o_marks


def one_hot_mover_first(boards: Boards) -> Inputs:
    """Return the mover's marks and then the opponent's, so that X and O share what is learned."""
    return one_hot(from_movers_side(boards))


def line_features(boards: Boards, rules: Rules) -> Inputs:
    """Return the marks, followed by hand-made features that count lines.

    For each empty cell and each side, they count the lines that a mark there would complete, and
    those that it would leave one mark short.
    """
    line_counts = rules.open_lines(boards, 1, 2)
    features = [one_hot_mover_first(boards), *line_counts]
    if rules.gravity:
        features += _column_features(boards, line_counts, rules)
    return np.concatenate(features, axis=1, dtype=np.float32)


def _column_features(boards: Boards, line_counts: list[Inputs], rules: Rules) -> list[Inputs]:
    """Return the line counts at the cells where each column's next marks would land.

    Each has shape (boards, FREE_CELLS_PER_COLUMN * columns). A last feature, of shape (boards,
    columns), is 1 where a column has an odd number of free cells.
    """
    is_empty = (boards == EMPTY).reshape(-1, rules.rows, rules.columns)
    n_free = is_empty.sum(axis=1, dtype=np.int8)  # (boards, columns)

    # Row 0 is the top, so a column's next mark lands in row n_free - 1.
    rows = np.concatenate([n_free - 1 - level for level in range(FREE_CELLS_PER_COLUMN)], axis=1)
    columns = np.tile(np.arange(rules.columns), FREE_CELLS_PER_COLUMN)
    is_on_board = rows >= 0
    cells = rows.clip(0) * rules.columns + columns
    flat_indices = cells + rules.cells * np.arange(len(boards))[:, None]

    features = [counts.take(flat_indices) * is_on_board for counts in line_counts]
    features.append((n_free % 2).astype(np.float32))
    return features


ENCODINGS: dict[str, Callable[[Boards, Rules], Inputs]] = {
    STANDARD_ENCODING: lambda boards, rules: one_hot(boards),
    "mover-opponent": lambda boards, rules: one_hot_mover_first(boards),
    "signed": lambda boards, rules: boards.astype(np.float32),
    "lines": line_features,
}


def encode(boards: Boards, encoding: str, rules: Rules) -> Inputs:
    """Return a model's inputs for the boards, in the encoding of that name: (boards, inputs)."""
    if not (isinstance(encoding, str) and encoding in ENCODINGS):
        raise ValueError(f"There is no encoding {encoding!r}. Choose from: {', '.join(ENCODINGS)}.")
    return ENCODINGS[encoding](boards, rules)


def count_inputs(encoding: str, rules: Rules) -> int:
    """Return how many inputs an encoding makes of one board."""
    inputs = encode(rules.empty(), encoding, rules)
    return int(inputs.shape[1])


def input_names(encoding: str, rules: Rules) -> list[str]:
    """Return what each input of an encoding means, in words."""
    count_inputs(encoding, rules)  # refuses an unknown encoding
    places = [f"square {cell + 1}" for cell in range(rules.cells)]
    if rules.gravity:
        rows_and_columns = np.ndindex(rules.rows, rules.columns)
        places = [f"row {row + 1}, column {column + 1}" for row, column in rows_and_columns]
    if encoding == "signed":
        return places

    sides = ("X", "O") if encoding == STANDARD_ENCODING else ("mover", "opponent")
    names = [f"{side} on {place}" for side in sides for place in places]
    if encoding != "lines":
        return names

    counts = [
        "mover's lines completed at",
        "opponent's lines completed at",
        "mover's lines left one short at",
        "opponent's lines left one short at",
    ]
    names += [f"{count} {place}" for count in counts for place in places]
    if rules.gravity:
        free_cells = [
            f"free cell {height + 1} of column {column + 1}"
            for height, column in np.ndindex(FREE_CELLS_PER_COLUMN, rules.columns)
        ]
        names += [f"{count} {place}" for count in counts for place in free_cells]
        names += [f"odd number of free cells in column {n + 1}" for n in range(rules.columns)]
    return names


def position_codes(boards: Boards) -> NDArray[np.uint64]:
    """Return one number per board: its cells as digits in base 3, with O = 0, empty = 1 and X = 2.

    Past 40 cells the number wraps around, and is only a 64-bit hash.
    """
    digits = (boards + 1).view(np.uint8)
    powers = np.uint64(3) ** np.arange(boards.shape[1], dtype=np.uint64)
    return np.asarray(np.einsum("ij,j->i", digits, powers))  # digits @ powers, but faster


def boards_of_codes(codes: Integers, cells: int) -> Boards:
    """Return the boards of which `position_codes` made these codes."""
    boards = np.empty((len(codes), cells), dtype=np.int8)
    for cell in range(cells):
        digits = codes // 3**cell % 3
        boards[:, cell] = digits - 1
    return boards


def has_exact_codes(boards: Boards) -> bool:
    """Return whether boards of this size are so small that no two can share a position code."""
    return bool(3 ** boards.shape[1] <= 2**64)
