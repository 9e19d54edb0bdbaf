"""Carry out a plan: train, score each generation, and collect the results in a Run."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from ttt_data.datasets.frames import boards_and_moves
from ttt_data.experiments.recipes import Plan
from ttt_data.experiments.run_folder import RunFolder
from ttt_data.front.scores import match, score
from ttt_data.game.rules import Boards, Rules
from ttt_data.game.sizes import can_be_listed, fits_a_table
from ttt_data.game.symmetry import unique_positions
from ttt_data.judge.scores import ladder_scores
from ttt_data.learners.generation import Generation
from ttt_data.players.player import Player, at_gamma
from ttt_data.policy import uniform
from ttt_data.show.tables import percent
from ttt_data.system.progress import progress
from ttt_data.system.storage import locked_folder

# A function that is called with each generation's row of scores.
Report = Callable[[dict[str, Any]], None]

# Where an exact score takes too long, games are sampled: so many per opponent and seat.
MIN_LADDER_GAMES = 40
MAX_LADDER_GAMES = 250
TRAINING_GAMES_PER_LADDER_GAME = 300
GAMES_AGAINST_U_PER_LADDER_GAME = 8

MAX_PLAYERS_IN_REPR = 4


@dataclass(frozen=True, eq=False)
class Run:
    """The result of `train`: the trained players, and the score of each generation.

    Attributes
    ----------
    players : dict of str to Player
        The trained players by name, such as "S" and "L". Where generations share a name, this is
        the last of them.
    scores : DataFrame
        A row for the random player U, and then one for each generation. The columns are
        `generation`, `games` (played so far), those of `score_table`, and the recipe's own
        statistics, such as `training_loss`. Past 12 cells, or 16 under gravity, the scores are
        sampled, and `ladder` is the share of points against some fixed opponents.
    generations : list of Player
        The player of each row of `scores`, so the first is U.
    data : dict of str to DataFrame
        The moves that each player last learned from, by its name. It is empty for a recipe that
        keeps no dataset, such as "q-learning".
    seen : ndarray of shape (n_positions, n_cells)
        The positions in any generation's data. It is empty on boards of more than 16 cells.
    seconds : float
        The time spent on training, without scoring and saving.

    See Also
    --------
    train : Make a run.
    plot_generations : Draw its scores.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> run = ttt.train("q-learning", games=200, generations=2)
    >>> run
    <Run: trained Q; after generation 2 and 200 games, Q wins 45.7% against U>
    >>> [player.name for player in run.generations]
    ['U', 'Q', 'Q']
    """

    players: dict[str, Player]
    scores: pd.DataFrame
    generations: list[Player]
    data: dict[str, pd.DataFrame]
    seen: Boards
    seconds: float

    def __repr__(self) -> str:
        names = list(self.players)
        if len(names) > MAX_PLAYERS_IN_REPR:
            names = [names[0], names[1], "...", names[-1]]

        last = self.scores.iloc[-1]
        effort = f"after generation {last['generation']} and {last['games']:,} games"
        result = f"{last['player']} wins {percent(last['win'])} against U"
        if not last["exact"]:
            result += " (sampled)"
        return f"<Run: trained {', '.join(names)}; {effort}, {result}>"


def run_in_folder(
    plan: Plan, path: Path, *, force: bool, report: Report | None, keep_generations: bool
) -> Run:
    """Carry out a plan and save it in a folder, which no other run may use meanwhile."""
    with locked_folder(path):
        folder = RunFolder(path, plan, force=force)
        return run_plan(plan, folder=folder, report=report, keep_generations=keep_generations)


def run_plan(
    plan: Plan,
    *,
    folder: RunFolder | None = None,
    report: Report | None = None,
    keep_generations: bool = True,
) -> Run:
    """Train and score each generation of a plan, and save them if there is a folder.

    Without `keep_generations`, the run's list of generations holds only U. That saves memory, and
    the earlier generations are still in the checkpoints.
    """
    rules = plan.settings.rules
    random_player = Player("U", uniform, rules)
    generations = [random_player]
    rows = [score_generation(Generation(random_player))]
    latest_by_name: dict[str, Generation] = {}
    seen = rules.empty(0)
    total_seconds = 0.0

    timed_generations = _with_seconds(plan.generations())
    if not report:  # a report shows the progress already
        timed_generations = progress(timed_generations, f"Training {plan.settings.recipe}")

    # One thread is as fast on networks this small, and gives the same sums on any number of cores.
    with threadpool_limits(1):
        for generation, seconds in timed_generations:
            total_seconds += seconds
            latest_by_name[generation.player.name] = generation
            if keep_generations:
                generations.append(generation.player)
            if folder:
                folder.save_checkpoint(generation.player)
            seen = _add_seen_positions(seen, generation.data, rules)

            rows.append(score_generation(generation))
            if report:
                report(rows[-1])

    players = {name: last.player for name, last in latest_by_name.items()}
    data = {name: last.data for name, last in latest_by_name.items() if last.data is not None}
    scores = pd.DataFrame(rows)
    if folder:
        folder.save_run(players, data, seen, scores)
    return Run(players, scores, generations, data, seen, total_seconds)


def score_generation(generation: Generation, gamma: float | None = None) -> dict[str, Any]:
    """Return a generation's row of scores, played at `gamma` if given, or else at its own."""
    player = at_gamma(generation.player, gamma)
    counts = {
        "generation": player.origin.get("generation", 0),
        "games": player.origin.get("games", 0),
    }
    if fits_a_table(player.rules):
        results = score(player).row()
    else:
        results = _sampled_scores(player, _count_ladder_games(generation))
    return counts | results | generation.statistics


def _count_ladder_games(generation: Generation) -> int:
    """Return how many games to sample. The longer a generation trained, the more it may take."""
    positions = generation.statistics.get("positions", math.inf)
    training_size = min(generation.games, positions)
    games = training_size // TRAINING_GAMES_PER_LADDER_GAME
    return int(np.clip(games, MIN_LADDER_GAMES, MAX_LADDER_GAMES))


def _sampled_scores(player: Player, ladder_games: int) -> dict[str, Any]:
    """Return a player's results against U and the ladder, leaving out what was not measured."""
    against_random = match(player, "U", games=GAMES_AGAINST_U_PER_LADDER_GAME * ladder_games)
    row = against_random.row() | ladder_scores(player, ladder_games)
    return {column: value for column, value in row.items() if value is not None}


def _add_seen_positions(seen: Boards, data: pd.DataFrame | None, rules: Rules) -> Boards:
    """Return `seen` with the positions in `data` added, if the board is small enough to list."""
    if data is None or not can_be_listed(rules):
        return seen
    boards, _ = boards_and_moves(data)
    return unique_positions([seen, boards], rules)


def _with_seconds(generations: Iterator[Generation]) -> Iterable[tuple[Generation, float]]:
    """Yield each generation with the time it took to train, not counting the caller's time."""
    started = time.perf_counter()
    for generation in generations:
        yield generation, time.perf_counter() - started
        started = time.perf_counter()
