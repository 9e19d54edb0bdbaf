"""Run one recipe: score each generation, keep checkpoints, and save the result."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from ttt_data.datasets.frames import boards_and_moves
from ttt_data.experiments.recipes import Plan, plan
from ttt_data.experiments.run_folder import RunFolder
from ttt_data.game.rules import Boards
from ttt_data.game.sizes import can_be_listed, fits_a_table
from ttt_data.game.symmetry import unique_positions
from ttt_data.judge.ladder import ladder_scores
from ttt_data.judge.scores import match, score
from ttt_data.learners.generation import Generation
from ttt_data.players.player import Player
from ttt_data.policy import uniform
from ttt_data.system.progress import progress
from ttt_data.system.storage import PathLike, as_path, locked_folder

Report = Callable[[dict[str, Any]], None]

# The fewest and the most per rung and seat, where an exact score takes too long. U gets more.
LADDER_GAMES = 40, 250


@dataclass(frozen=True, eq=False)
class Run:
    """What training produced."""

    players: dict[str, Player]  # by name: S and L, or P, or ...
    scores: pd.DataFrame = field(repr=False)  # a row per generation, after that of U
    generations: list[Player] = field(repr=False)  # the player of each row of `scores`
    data: dict[str, pd.DataFrame] = field(repr=False)  # the moves that each player last learned
    seen: Boards = field(repr=False)  # the positions in any generation's data, on up to 16 cells
    seconds: float  # of training, without scoring and saving


def train(
    recipe: str,
    *,
    out: PathLike | None = None,
    force: bool = False,
    report: Report | None = None,
    **settings: Any,
) -> Run:
    """Train by a recipe. `ttt train RECIPE --help` lists its settings.

    Beside those it takes `resume` (a player), and where the recipe can, `data` (a DataFrame or file
    of moves) or `opponent` (a player). Files are written only if `out` names a folder. `report` is
    called with each generation's row of scores.
    """
    checked = plan(recipe, **settings)
    if report is not None and not callable(report):
        raise ValueError(f"report must be a function of a row of scores, not {report!r:.80}.")
    if out is None:
        return _run(checked, None, report)
    return train_into(as_path(out), checked, force, report, keep_all=True)


def train_into(out: Path, checked: Plan, force: bool, report: Report | None, keep_all: bool) -> Run:
    """Without `keep_all`, earlier generations are only in the checkpoints, and not in memory."""
    with locked_folder(out):
        return _run(checked, RunFolder(out, checked, force=force), report, keep_all)


def _run(
    checked: Plan, folder: RunFolder | None, report: Report | None, keep_all: bool = True
) -> Run:
    rules, recipe = checked.settings.rules, checked.settings.recipe
    generations = [Player("U", uniform, rules)]
    rows = [generation_row(Generation(generations[0]))]
    latest: dict[str, Generation] = {}
    seen, seconds = rules.empty(0), 0.0
    steps = _timed(checked.generations())
    # One thread is as fast on networks this small, and gives the same sums on any number of cores.
    with threadpool_limits(1):
        for generation, took in steps if report else progress(steps, f"Training {recipe}"):
            seconds += took
            latest[generation.player.name] = generation
            generations += [generation.player] * keep_all
            if folder:
                folder.save_checkpoint(generation.player)
            if generation.data is not None and can_be_listed(rules):
                seen = unique_positions([seen, boards_and_moves(generation.data)[0]], rules)
            rows.append(generation_row(generation))
            if report:
                report(rows[-1])
    players = {name: last.player for name, last in latest.items()}
    data = {name: last.data for name, last in latest.items() if last.data is not None}
    scores = pd.DataFrame(rows)
    if folder:
        folder.save_run(players, data, seen, scores)
    return Run(players, scores, generations, data, seen, seconds)


def generation_row(generation: Generation, gamma: float | None = None) -> dict[str, Any]:
    """The score of a generation, at its own gamma or at this one."""
    player = generation.player if gamma is None else replace(generation.player, gamma=gamma)
    counts = {key: player.origin.get(key, 0) for key in ("generation", "games")}
    if fits_a_table(player.rules):
        return counts | score(player).row() | generation.statistics
    # The longer a generation trained, the more games its score may take.
    work = min(generation.games, generation.statistics.get("positions", math.inf))
    games = int(np.clip(work // 300, *LADDER_GAMES))
    row = match(player, "U", games=8 * games).row() | ladder_scores(player, games)
    measured = {key: value for key, value in row.items() if value is not None}
    return counts | measured | generation.statistics


def _timed(generations: Iterator[Generation]) -> Iterator[tuple[Generation, float]]:
    start = time.perf_counter()
    for generation in generations:
        yield generation, time.perf_counter() - start
        start = time.perf_counter()
