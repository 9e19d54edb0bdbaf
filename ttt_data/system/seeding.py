"""From a seed to random numbers: a generator to pass in, or else Python's global ones."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from ttt_data.system.checks import check_whole_number

Seed = int | np.random.Generator | None

MAX_SEED = 2**32 - 1  # the largest that np.random.seed takes


def make_rng(seed: Seed) -> np.random.Generator:
    """Return a random number generator for a seed. A generator is returned as it is."""
    if seed is not None and not isinstance(seed, np.random.Generator):
        check_whole_number("seed", seed, low=0)
    return np.random.default_rng(seed)


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed `random` and `np.random` for a `with` block, and then restore them."""
    check_whole_number("seed", seed, low=0, high=MAX_SEED)
    python_state = random.getstate()
    numpy_state = np.random.get_state()  # noqa: NPY002
    random.seed(int(seed))
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
