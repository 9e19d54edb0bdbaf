"""What changes as training goes on. A resumed run picks each up as if it had never stopped."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from ttt_data.learners.generation import Start


def geometric_rates(first: float, left: float, generations: int, start: Start) -> list[float]:
    """A learning rate per generation, falling by one factor each time to the share `left`."""
    last = start.generations + generations - 1
    return [first * left ** (n / max(last, 1)) for n in range(start.generations, last + 1)]


def cosine_rates(first: float, left: float, generations: int, start: Start) -> list[float]:
    """The same along half a cosine, which stays high for longer and then lands softly."""
    total = start.generations + generations
    falls = ((1 + math.cos(math.pi * (n / total))) / 2 for n in range(start.generations, total))
    return [first * (left + (1 - left) * fall) for fall in falls]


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
