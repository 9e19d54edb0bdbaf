"""The one-hot inputs of a model: one per cell for X's marks, then one per cell for O's."""

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import Boards, Integers, O, X


def one_hot(boards: Boards) -> NDArray[np.float32]:
    """(boards, 2 * cells). float32, because scikit-learn trains any integer type in float64."""
    return np.concatenate([boards == X, boards == O], axis=1).astype(np.float32)


def from_one_hot(inputs: Integers | NDArray[np.float32]) -> Boards:
    x_marks, o_marks = np.split(inputs.astype(np.int8), 2, axis=1)
    return x_marks - o_marks


def position_codes(boards: Boards) -> NDArray[np.uint64]:
    """One number per board: its cells as digits in base 3, with O = 0, empty = 1 and X = 2.

    Past 40 cells the number wraps around and is a 64-bit hash.
    """
    powers = np.uint64(3) ** np.arange(boards.shape[1], dtype=np.uint64)
    return np.asarray(np.einsum("ij,j->i", (boards + 1).view(np.uint8), powers))
