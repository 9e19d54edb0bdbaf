"""Schedules: how the learning rate falls, and when each batch of games is played.

A resumed run goes on with each schedule as if the old and the new part were one long run.
"""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from ttt_data.learners.generation import Start

Result = TypeVar("Result")


def exponential_rates(
    initial_rate: float, final_share: float, generations: int, start: Start
) -> list[float]:
    """Return a learning rate for each generation, falling by the same factor each time.

    The last one is `initial_rate * final_share`, unless the run has only one generation.
    """
    last = start.generations + generations - 1
    rates = []
    for generation in range(start.generations, last + 1):
        progress = generation / max(last, 1)
        rates.append(initial_rate * final_share**progress)
    return rates


def cosine_rate(initial_rate: float, final_share: float, progress: float) -> float:
    """Return the learning rate at `progress`, from 0 to 1, under cosine annealing.

    The rate stays high for a while, and then lands softly on `initial_rate * final_share`
    (Loshchilov and Hutter, 2017).
    """
    height = (1 + math.cos(math.pi * progress)) / 2  # falls from 1 to 0
    return initial_rate * (final_share + (1 - final_share) * height)


class Batch(NamedTuple):
    """Games that are played side by side, between two updates of the model."""

    games: int
    progress_before: float  # the share of all games that were played before this batch
    progress_after: float  # the same share once it is played
    ends_generation: bool

    @property
    def is_last(self) -> bool:
        """Whether training ends with this batch."""
        return self.progress_after == 1


def batches(games: int, max_size: int, generations: int, start: Start) -> Iterator[Batch]:
    """Cut the games into batches, and mark those that end one of the `generations` equal parts."""
    size = min(max_size, math.ceil(games / generations))
    total_games = start.games + games

    for played_before in range(0, games, size):
        played_after = min(played_before + size, games)
        generations_before = played_before * generations // games
        generations_after = played_after * generations // games
        yield Batch(
            games=played_after - played_before,
            progress_before=(start.games + played_before) / total_games,
            progress_after=(start.games + played_after) / total_games,
            ends_generation=generations_after > generations_before,
        )


def prefetch(
    schedule: Iterator[Batch], make_task: Callable[[Batch], Callable[[], Result]]
) -> Iterator[tuple[Batch, Result]]:
    """Yield each batch with the result of its task, while another thread runs the next task.

    `make_task` itself is called in the caller's thread, just before the previous batch is yielded.
    So what goes into a task never depends on which thread is faster.
    """
    with ThreadPoolExecutor(max_workers=1) as background:
        batch = next(schedule)
        running = background.submit(make_task(batch))
        for next_batch in schedule:
            result = running.result()
            running = background.submit(make_task(next_batch))
            yield batch, result
            batch = next_batch

        result = running.result()
        yield batch, result
