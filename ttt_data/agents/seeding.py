"""Seed and watch the random generators that agents draw from, as we cannot pass them an `rng`."""

import gc
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any
from unittest.mock import patch

import numpy as np

# `secrets`, and each of NumPy's generators that is given no seed, draw from this name in `random`.
ENTROPY_SOURCE = "_urandom"


@contextmanager
def watching_chance() -> Iterator[Callable[[], bool]]:
    """Give a function that says whether any random number has been drawn in this `with` block."""
    kinds = (random.Random, np.random.BitGenerator)
    generators = [each for each in gc.get_objects() if issubclass(type(each), kinds)]

    def states() -> list[str]:
        numpy_states = [repr(each.state) for each in generators if hasattr(each, "state")]
        others = [each for each in generators if isinstance(each, random.Random)]
        return numpy_states + [repr(super(random.Random, each).getstate()) for each in others]

    states_before = states()
    with patch.object(random, ENTROPY_SOURCE, wraps=getattr(random, ENTROPY_SOURCE)) as entropy:
        yield lambda: entropy.called or states() != states_before


def seed_everything(seed: int | None) -> None:
    """Make every generator repeatable, even a new one. This is only for an agent's own process."""
    if seed is None:
        return
    source = random.Random(f"entropy {seed}")
    original_seed_method = random.Random.seed

    # The parameters are named as in the original, because an agent may pass them by keyword.
    def seed_method(self: random.Random, a: Any = None, version: int = 2) -> None:
        original_seed_method(self, source.random() if a is None else a, version)

    setattr(random, ENTROPY_SOURCE, source.randbytes)
    random.Random.seed = seed_method  # type: ignore[method-assign]
    # random.seed is still the old method of the module's hidden generator, so bind it again.
    vars(random)["seed"] = vars(random)["_inst"].seed
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
