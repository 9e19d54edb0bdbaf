"""Seed the random generators that users' agents draw from, since we cannot pass them an `rng`."""

import gc
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ttt_data.system.checks import check_whole_number

MAX_SEED = 2**32 - 1  # the largest that np.random.seed takes

_new_generators = 0  # how many `seed_new_generators` has given a seed to


def generator_states() -> tuple[Any, ...]:
    """Return a snapshot of the two global generators. Compare two to see if anything was drawn."""
    numpy_state: Any = np.random.get_state()  # noqa: NPY002
    _, keys, position, *_ = numpy_state
    return random.getstate(), keys.tobytes(), position


def live_generators() -> list[Any]:
    """Return every random generator that exists, such as an agent's own `rng = default_rng()`."""
    kinds = (random.Random, np.random.BitGenerator)
    return [each for each in gc.get_objects() if issubclass(type(each), kinds)]


def states_of(generators: list[Any]) -> list[str]:
    """Return a snapshot of these generators. One that has no state, as `secrets` uses, has none.

    In a grader's process it also counts new ones, since an agent may make one for each move.
    """
    states = [str(_new_generators)]
    for generator in generators:
        if isinstance(generator, np.random.BitGenerator):
            states.append(repr(generator.state))
        elif not isinstance(generator, random.SystemRandom):
            states.append(repr(random.Random.getstate(generator)))
    return states


@contextmanager
def seeded(seed: int | None) -> Iterator[None]:
    """Seed `random` and `np.random` for a `with` block, then restore them. None does nothing."""
    if seed is None:
        yield
        return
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


def seed_new_generators(seed: int) -> None:
    """Make `default_rng()` and `Random()` repeatable: with no seed, they get seed + 1, + 2, ...

    This patches both libraries for good, so it is only for a process that grades one submission.
    """
    original_default_rng = np.random.default_rng
    original_seed_method = random.Random.seed

    def next_seed() -> int:
        global _new_generators
        _new_generators += 1
        return seed + _new_generators

    # The parameters are named as in the originals, because an agent may pass them by keyword.
    def default_rng(seed: Any = None) -> np.random.Generator:
        if seed is None:
            seed = next_seed()
        return original_default_rng(seed)

    def seed_method(self: random.Random, a: Any = None, version: int = 2) -> None:
        if a is None:
            a = next_seed()
        original_seed_method(self, a, version)

    vars(np.random)["default_rng"] = default_rng
    random.Random.seed = seed_method  # type: ignore[method-assign]

    # random.seed is still the old method of the module's hidden generator, so bind it again.
    global_generator = vars(random)["_inst"]
    vars(random)["seed"] = global_generator.seed
