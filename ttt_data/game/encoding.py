"""How a board becomes a model's inputs. All are float32: scikit-learn trains others in float64."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import EMPTY, Boards, Integers, O, Rules, X, movers

Inputs = NDArray[np.float32]

STANDARD = "x-o"  # of datasets, and of every .joblib that we write
LEVELS = 3  # under gravity, the free cells of a column that `lines` looks at, from the lowest up


def one_hot(boards: Boards) -> Inputs:
    """One input per cell for X's marks, then one per cell for O's."""
    return np.concatenate([boards == X, boards == O], axis=1).astype(np.float32)


def mover_first(boards: Boards) -> Inputs:
    """As one_hot, from the side of whoever is to move, so that both seats share what is learned."""
    return one_hot(boards * movers(boards)[:, None])


def with_lines(boards: Boards, rules: Rules) -> Inputs:
    """The marks, then per cell and side: lines that a move there completes, and brings near."""
    counts = rules.open_lines(boards, 1, 2)
    by_column = _by_column(boards, counts, rules) if rules.gravity else []
    return np.concatenate([mover_first(boards), *counts, *by_column], axis=1, dtype=np.float32)


def _by_column(boards: Boards, counts: list[Inputs], rules: Rules) -> list[Inputs]:
    """The counts again where the next marks of each column would land; and if its room is odd."""
    room = (boards == EMPTY).reshape(-1, rules.rows, rules.columns).sum(axis=1, dtype=np.int8)
    rows = np.concatenate([room - 1 - level for level in range(LEVELS)], axis=1)
    cells = rows.clip(0) * rules.columns + np.tile(np.arange(rules.columns), LEVELS)
    places = cells + rules.cells * np.arange(len(boards))[:, None]
    return [*(count.take(places) * (rows >= 0) for count in counts), (room % 2).astype(np.float32)]


ENCODINGS: dict[str, Callable[[Boards, Rules], Inputs]] = {
    STANDARD: lambda boards, rules: one_hot(boards),
    "mover-opponent": lambda boards, rules: mover_first(boards),
    "signed": lambda boards, rules: boards.astype(np.float32),
    "lines": with_lines,
}


def encode(boards: Boards, encoding: str, rules: Rules) -> Inputs:
    """(boards, inputs)."""
    if not (isinstance(encoding, str) and encoding in ENCODINGS):
        raise ValueError(f"There is no encoding {encoding!r}. Choose from: {', '.join(ENCODINGS)}.")
    return ENCODINGS[encoding](boards, rules)


def count_inputs(encoding: str, rules: Rules) -> int:
    return int(encode(rules.empty(), encoding, rules).shape[1])


def from_one_hot(inputs: Integers | NDArray[np.float32]) -> Boards:
    x_marks, o_marks = np.split(inputs.astype(np.int8), 2, axis=1)
    return x_marks - o_marks


def position_codes(boards: Boards) -> NDArray[np.uint64]:
    """One number per board: its cells as digits in base 3, with O = 0, empty = 1 and X = 2.

    Past 40 cells the number wraps around and is a 64-bit hash.
    """
    powers = np.uint64(3) ** np.arange(boards.shape[1], dtype=np.uint64)
    return np.asarray(np.einsum("ij,j->i", (boards + 1).view(np.uint8), powers))


def has_exact_codes(boards: Boards) -> bool:
    return bool(3 ** boards.shape[1] <= 2**64)
