"""Users' agents draw from generators that we cannot pass in. This is where those are seeded."""

import random
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

import numpy as np

from ttt_data.system.checks import check_whole_number


def generator_states() -> tuple[Any, ...]:
    state: Any = np.random.get_state()  # noqa: NPY002
    return random.getstate(), state[1].tobytes(), state[2]


@contextmanager
def seeded(seed: int | None) -> Iterator[None]:
    """Seed the global generators, and restore them afterwards."""
    if seed is None:
        yield
        return
    check_whole_number("seed", seed, low=0, high=2**32 - 1)
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(int(seed))
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002


def seed_new_generators(seed: int) -> None:
    """Make `default_rng()` and `Random()` repeatable too, for the rest of an exam's process."""
    new_rng, reseed, seeds = np.random.default_rng, random.Random.seed, count(seed + 1)

    def seed_numpy(seed: Any = None) -> np.random.Generator:
        return new_rng(next(seeds) if seed is None else seed)

    def seed_python(self: random.Random, a: Any = None, version: int = 2) -> None:
        reseed(self, next(seeds) if a is None else a, version)

    vars(np.random)["default_rng"] = seed_numpy
    random.Random.seed = seed_python  # type: ignore[method-assign]
    vars(random)["seed"] = vars(random)["_inst"].seed
