"""What changes as training goes on. A resumed run picks each up as if it had never stopped."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from ttt_data.learners.generation import Start

Result = TypeVar("Result")


def geometric_rates(first: float, left: float, generations: int, start: Start) -> list[float]:
    """A learning rate per generation, falling by one factor each time to the share `left`."""
    last = start.generations + generations - 1
    return [first * left ** (n / max(last, 1)) for n in range(start.generations, last + 1)]


def cosine_rates(first: float, left: float, generations: int, start: Start) -> list[float]:
    total = start.generations + generations
    return [cosine_rate(first, left, n / total) for n in range(start.generations, total)]


def cosine_rate(first: float, left: float, done: float) -> float:
    """A fall along half a cosine, which stays high for longer and then lands softly."""
    return first * (left + (1 - left) * ((1 + math.cos(math.pi * done)) / 2))


class Batch(NamedTuple):
    games: int
    begun: float  # the share of all games that were played before it
    done: float  # and after it
    ends_generation: bool


def batches(games: int, size: int, generations: int, start: Start) -> Iterator[Batch]:
    """Cut the games into batches that are played side by side."""
    size, total = min(size, math.ceil(games / generations)), start.games + games
    for before in range(0, games, size):
        after = min(before + size, games)
        is_due = after * generations // games > before * generations // games
        yield Batch(
            after - before, (start.games + before) / total, (start.games + after) / total, is_due
        )


def one_ahead(
    schedule: Iterator[Batch], task: Callable[[Batch], Callable[[], Result]]
) -> Iterator[tuple[Batch, Result]]:
    """Each batch with the result of its task. Another core does the next one meanwhile."""
    with ThreadPoolExecutor(1) as other_core:
        batch: Batch | None = (first := next(schedule))
        running = other_core.submit(task(first))
        while batch:
            result, following = running.result(), next(schedule, None)
            if following:
                running = other_core.submit(task(following))
            yield batch, result
            batch = following
