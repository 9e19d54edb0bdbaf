"""Train a recipe once for each combination of settings and each seed, and collect the scores."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from functools import partial
from typing import Any

import joblib
import pandas as pd
from threadpoolctl import threadpool_limits

from ttt_data.experiments import workers
from ttt_data.experiments.cache import (
    IMPORTED_CODE_HASH,
    Rows,
    cache_file,
    cache_key,
    hash_code_on_disk,
    read_cached,
    write_cached,
)
from ttt_data.experiments.grid import Labels, plan_runs
from ttt_data.experiments.recipes import Plan
from ttt_data.experiments.runs import score_generation
from ttt_data.policy import check_gamma
from ttt_data.system.plain_text import printable
from ttt_data.system.progress import progress
from ttt_data.system.signals import orderly_termination
from ttt_data.system.storage import PathLike, as_path

MAX_JOBS = 256
# These columns of a generation's scores get new names, because settings have the same ones.
RENAMED_COLUMNS = {"games": "games_played", "exploration": "exploration_now"}


def sweep(
    recipe: str,
    grid: Mapping[str, Iterable[Any]],
    *,
    seeds: int | Iterable[int] = 5,
    judge_gamma: float | None = None,
    cache: PathLike | None = "runs/cache",
    jobs: int = -1,
    scheduler: str | None = None,
    **fixed: Any,
) -> pd.DataFrame:
    """Train once for each combination of settings and each seed: a grid search.

    Parameters
    ----------
    recipe : str
        The way to train, such as "classic". ``help(ttt.train)`` lists the recipes and their
        settings.
    grid : dict
        The values to try for each setting, in one of three forms:

        - a list: ``{"gamma": [1, 3]}``
        - named values: ``{"gamma": {"soft": 1, "sharp": 10}}``
        - named groups of settings, under the key "arm", as the groups of an experiment are called:
          ``{"arm": {"plain": {}, "mine": {"symmetries": True, "gamma": 5}}}``
    seeds : int or list of int, default=5
        The seeds to train each combination with. A number n stands for 0 to n - 1.
    judge_gamma : float, default=None
        Score every player at this gamma. By default, each plays at its own.
    cache : str, Path or None, default="runs/cache"
        The folder that keeps finished runs, so that they are not repeated. None keeps nothing. A
        run that uses your own code, such as a function in a pipeline, is never kept.
    jobs : int, default=-1
        The number of processes, up to 256. -1 is one per core. The results do not depend on it.
    scheduler : str, default=None
        The address of a Dask scheduler, to train on its cluster and not on this machine.
    **fixed : dict
        The settings and inputs that all runs share: any that `train` takes for this recipe, except
        `seed`. A group under "arm" may override them.

    Returns
    -------
    DataFrame
        A row for each run and generation. The columns are the keys of `grid`, `seed`,
        `generation`, `games_played`, those of `score_table`, such as `win`, and `error`. That is ""
        unless the run failed; its last row then holds the message, and no scores. For Q-learning
        and the DQNs, `exploration_now` is the share of random moves in that generation.

    See Also
    --------
    train : Train once.
    compare : Measure the difference between two combinations.
    plot_sweep : Draw the last generation of each combination.
    plot_lines : Draw every generation.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> table = ttt.sweep("q-learning", {"games": [50, 100]}, seeds=2, generations=1, jobs=1)
    >>> table[["games", "seed", "generation", "player"]]
       games  seed  generation player
    0     50     0           1      Q
    1     50     1           1      Q
    2    100     0           1      Q
    3    100     1           1      Q
    """
    labels, plans = plan_runs(recipe, grid, seeds, fixed)
    return run_plans(labels, plans, judge_gamma, cache, jobs, scheduler)


def run_plans(
    labels: list[Labels],
    plans: list[Plan],
    judge_gamma: float | None,
    cache: PathLike | None,
    jobs: int,
    scheduler: str | None,
) -> pd.DataFrame:
    """Do the runs that `plan_runs` returned, and return the table that `sweep` describes."""
    _check_options(judge_gamma, jobs, scheduler)
    scores = _scores_of_all_runs(plans, judge_gamma, cache, jobs, scheduler)

    table = []
    for run_labels, rows in zip(labels, scores, strict=True):
        table += [run_labels | row for row in rows]
    return pd.DataFrame(table)


def _check_options(judge_gamma: float | None, jobs: int, scheduler: str | None) -> None:
    """Raise a ValueError if one of these arguments of `sweep` is wrong."""
    if judge_gamma is not None:
        check_gamma(judge_gamma)
    if not isinstance(jobs, int) or jobs == 0 or jobs > MAX_JOBS:
        raise ValueError(
            f"jobs must be from 1 to {MAX_JOBS}, or -1 for one per core, not {jobs!r}."
        )
    if not isinstance(scheduler, str | None):
        raise ValueError(f"scheduler is an address such as tcp://host:8786, not {scheduler!r:.80}.")


def _scores_of_all_runs(
    plans: list[Plan],
    judge_gamma: float | None,
    cache: PathLike | None,
    jobs: int,
    scheduler: str | None,
) -> list[Rows]:
    """Return each plan's scores: from the cache if they are there, and otherwise by training."""
    keys = [cache_key(plan, judge_gamma) for plan in plans]
    code_hash = hash_code_on_disk()
    files = [cache_file(cache, key, code_hash) for key in keys]
    if cache is not None and any(files):
        as_path(cache).mkdir(parents=True, exist_ok=True)  # fail now, not after the first run

    scores: list[Rows] = []
    tasks = {}
    for index, plan in enumerate(plans):
        cached_rows = read_cached(files[index])
        scores.append(cached_rows or [])
        if cached_rows is None:
            tasks[index] = partial(_train_and_score, plan, judge_gamma)
    if not tasks:
        return scores

    if scheduler:
        results = workers.run_on_cluster(tasks, scheduler)
    else:
        # Workers left from an earlier sweep may hold an old version of our code, or of the user's.
        uses_users_code = None in keys
        restart = uses_users_code or code_hash != IMPORTED_CODE_HASH
        results = workers.run_locally(tasks, joblib.effective_n_jobs(jobs), restart=restart)

    # Closing the generator ends its workers, also after Ctrl-C.
    with orderly_termination(), closing(results):
        for index, result in progress(results, "Runs", len(tasks)):
            if isinstance(result, workers.LostTask):
                scores[index] = [{"error": result.reason}]
                continue

            rows, worker_code_hash = result
            scores[index] = rows
            file = files[index]
            if file and worker_code_hash == code_hash and not rows[-1]["error"]:
                write_cached(file, rows)
    return scores


def _train_and_score(plan: Plan, judge_gamma: float | None) -> tuple[Rows, str]:
    """Do one run in a worker. Return its scores, and the hash of the code that the worker has."""
    rows: Rows = []
    try:
        with threadpool_limits(1):
            for generation in plan.generations():
                scores = score_generation(generation, judge_gamma)
                row = {RENAMED_COLUMNS.get(name, name): value for name, value in scores.items()}
                rows.append(row | {"error": ""})
    except (Exception, SystemExit) as error:  # one failed run must not stop the others
        rows.append({"error": printable(f"{type(error).__name__}: {error}")})
    return rows, IMPORTED_CODE_HASH
