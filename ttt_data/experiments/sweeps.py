"""Train once for each combination of settings and each seed, and collect the scores."""

import pickle
import traceback
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from typing import Any

import cloudpickle
import joblib
import pandas as pd
from threadpoolctl import threadpool_limits

from ttt_data.experiments import workers
from ttt_data.experiments.cache import (
    IMPORTED_CODE_HASH,
    Rows,
    cache_files,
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
GENERATION_COLUMNS = ("generation", "games_played")  # which say nothing of the user's own function


def sweep(
    recipe: str | Callable[..., Any],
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
    recipe : str or callable
        The way to train: a recipe such as "classic", or your own function. ``help(ttt.train)``
        lists the recipes and their settings. A function is called as
        ``function(seed=..., **settings)``, and returns a player or a fitted estimator.
    grid : dict
        The values to try for each setting, in one of three forms:

        - a list: ``{"gamma": [1, 3]}``
        - named values: ``{"gamma": {"soft": 1, "sharp": 10}}``
        - named groups of settings, under the key "arm", as the groups of an experiment are called:
          ``{"arm": {"plain": {}, "mine": {"symmetries": True, "gamma": 5}}}``

        If a setting holds an estimator, scikit-learn's names reach into it:
        ``{"classifier__alpha": [0.0001, 0.1]}``.
    seeds : int or list of int, default=5
        The seeds to train each combination with. A number n stands for 0 to n - 1.
    judge_gamma : float, default=None
        Score every player at this gamma. By default, each plays at its own.
    cache : str, Path or None, default="runs/cache"
        The folder that keeps finished runs, so that they are not repeated. None keeps nothing. A
        run that uses your own code, such as your own function, is never kept.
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
        and the DQNs, `exploration_now` is the share of random moves in that generation. Your own
        function has one row for each run, with no `generation` or `games_played`.

    Raises
    ------
    Exception
        The error of the first run, if every run failed.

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

    Any idea of your own fits in a function:

    >>> from sklearn.tree import DecisionTreeClassifier
    >>> def tree(seed, depth):
    ...     games = ttt.play_games("U", "U", 2000, seed=seed)
    ...     X, y, _ = ttt.training_set(ttt.winning_moves(ttt.to_frame(games)))
    ...     return DecisionTreeClassifier(max_depth=depth, random_state=seed).fit(X, y)
    >>> table = ttt.sweep(tree, {"depth": [1, 6]}, seeds=3, jobs=1)
    >>> print(ttt.compare(table, 6, 1).loc["win", "low"] > 0)
    True
    """
    labels, plans = plan_runs(recipe, grid, seeds, fixed)
    table = run_plans(labels, plans, judge_gamma, cache, jobs, scheduler)
    if callable(recipe):
        return table.drop(columns=[name for name in GENERATION_COLUMNS if name not in grid])
    return table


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
    for index, run_labels in enumerate(labels):
        # The labels come first, and a score of the same name never hides one.
        table += [run_labels | row | run_labels for row in scores[index]]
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
) -> dict[int, Rows]:
    """Return the scores by each plan's index: from the cache, or else by training."""
    code_hash = hash_code_on_disk()
    files = {} if cache is None else cache_files(as_path(cache), plans, judge_gamma, code_hash)
    scores = read_cached(files)
    tasks = {
        index: partial(_train_and_score, plan, judge_gamma)
        for index, plan in enumerate(plans)
        if index not in scores
    }
    if not tasks:
        return scores

    if scheduler:
        results = workers.run_on_cluster(tasks, scheduler)
    else:
        results = workers.run_locally(tasks, joblib.effective_n_jobs(jobs))

    errors: dict[int, Exception] = {}
    # Closing the generator ends its workers, also after Ctrl-C.
    with orderly_termination(), closing(results):
        for index, result in progress(results, "Runs", len(tasks)):
            if isinstance(result, workers.LostTask):
                scores[index] = [{"error": result.reason}]
                errors[index] = ValueError(result.reason)
                continue

            scores[index], error, worker_code_hash = result
            if error:
                errors[index] = error
            elif index in files and worker_code_hash == code_hash:
                write_cached(files[index], scores[index])

    if len(errors) == len(plans):
        raise errors[0]
    return scores


def _train_and_score(plan: Plan, judge_gamma: float | None) -> tuple[Rows, Exception | None, str]:
    """Do one run in a worker. Return its scores, any error, and the hash of the worker's code."""
    rows: Rows = []
    try:
        with threadpool_limits(1):
            for generation in plan.generations():
                scores = score_generation(generation, judge_gamma)
                row = {RENAMED_COLUMNS.get(name, name): value for name, value in scores.items()}
                rows.append(row | {"error": ""})
    except (Exception, SystemExit) as error:  # one failed run must not stop the others
        rows.append({"error": printable(f"{type(error).__name__}: {error}")})
        return rows, _fit_to_travel(error, rows[-1]["error"]), IMPORTED_CODE_HASH
    return rows, None, IMPORTED_CODE_HASH


def _fit_to_travel(error: BaseException, text: str) -> Exception:
    """Return a copy of an error that can be sent to another process, with its traceback as text."""
    copy: Exception | None
    try:
        copy = pickle.loads(cloudpickle.dumps(error))
    except Exception:
        copy = None
    if not isinstance(copy, Exception):  # a SystemExit must not end the caller's program either
        copy = ValueError(text)
    lines = "".join(traceback.format_tb(error.__traceback__))
    copy.add_note(f"Every run of the sweep failed. The first one did so here:\n{lines}")
    return copy
