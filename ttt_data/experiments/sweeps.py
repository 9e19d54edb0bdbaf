"""Run a recipe over a grid of settings and seeds."""

import json
import math
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import islice, product
from numbers import Integral
from typing import Any, cast

import joblib
import pandas as pd
from threadpoolctl import threadpool_limits

from ttt_data.experiments import workers
from ttt_data.experiments.cache import CODE_IN_USE, code_on_disk, key_of, read_kept
from ttt_data.experiments.recipes import Plan, plan
from ttt_data.experiments.training import generation_row
from ttt_data.learners.settings import plain_value
from ttt_data.policy import check_gamma
from ttt_data.system.plain_text import printable
from ttt_data.system.progress import progress
from ttt_data.system.signals import orderly_termination
from ttt_data.system.storage import PathLike, as_path, write_atomically

MAX_RUNS = 10_000
# Columns of a generation's scores that a setting in the grid could also be called.
_RENAMED = {"games": "games_played", "exploration": "exploration_now"}
Rows = list[dict[str, Any]]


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
    """Train once per seed and combination in `grid`, such as {"gamma": [1, 3]}.

    To name the values, give a dict: {"gamma": {"soft": 1, "sharp": 10}}. Under the key "arm", each
    name stands for a dict of settings.

    The result has a row of scores per run and generation. A run that fails has one row, with its
    `error`. Finished runs are kept in the `cache` folder and not repeated. `judge_gamma` scores all
    players at one gamma. `jobs` is the number of processes (-1: one per core), and `scheduler` the
    address of a Dask cluster to use instead.
    """
    if judge_gamma is not None:
        check_gamma(judge_gamma)
    if not isinstance(jobs, int) or jobs == 0 or jobs > 256:
        raise ValueError(f"jobs must be from 1 to 256, or -1 for one per core, not {jobs!r}.")
    if not isinstance(scheduler, str | None):
        raise ValueError(f"scheduler is an address such as tcp://host:8786, not {scheduler!r:.80}.")
    labels, plans = _plans(recipe, _axes(grid, fixed), _seeds(seeds), fixed)
    keys, code = [key_of(each, judge_gamma) for each in plans], code_on_disk()
    files = [
        None if cache is None or not key else as_path(cache) / f"{key}-{code[:16]}.json"
        for key in keys
    ]
    if cache is not None and any(files):
        as_path(cache).mkdir(parents=True, exist_ok=True)  # fails now, not after the first run
    results = [read_kept(file) for file in files]
    tasks = {
        n: partial(_run, plans[n], judge_gamma) for n, rows in enumerate(results) if rows is None
    }
    if scheduler:
        finishing = workers.on_a_cluster(tasks, scheduler)
    else:
        is_stale = None in keys or code != CODE_IN_USE
        finishing = workers.on_this_machine(tasks, joblib.effective_n_jobs(jobs), fresh=is_stale)
    with orderly_termination(), closing(cast(Any, finishing)):
        for number, result in progress(finishing if tasks else [], "Runs", len(tasks)):
            is_lost = isinstance(result, workers.Lost)
            rows, its_code = ([{"error": result.reason}], None) if is_lost else result
            results[number], file = rows, files[number]
            if file and its_code == code and not rows[-1]["error"]:
                write_atomically({file: json.dumps(rows).encode()})
    pairs = zip(labels, results, strict=True)
    return pd.DataFrame([label | row for label, rows in pairs for row in rows or []])


def _axes(
    grid: Mapping[str, Any], fixed: dict[str, Any]
) -> dict[str, list[tuple[Any, dict[str, Any]]]]:
    """For each key of the grid, its arms: a name (or None), and the settings that it stands for."""
    if not isinstance(grid, Mapping):
        raise ValueError(f"The grid is a dict such as {{'gamma': [1, 3]}}, not {grid!r:.80}.")
    axes, taken = {}, set(fixed)
    for key, values in grid.items():
        listed = islice(values, MAX_RUNS + 1) if pd.api.types.is_list_like(values) else [values]
        named = values.items() if isinstance(values, Mapping) else [(None, each) for each in listed]
        axes[key] = [(name, value if key == "arm" else {key: value}) for name, value in named]
        if key == "arm" and not all(name and isinstance(arm, Mapping) for name, arm in axes[key]):
            raise ValueError("Give arms as {'arm': {'plain': {}, 'mine': {'symmetries': True}}}.")
        names = {name for _, arm in axes[key] for name in arm}
        for name in names & (taken - set(fixed) if key == "arm" else taken):
            raise ValueError(f"{name} is both in the grid and fixed, or twice in it. Give it once.")
        taken |= names
    if "seed" in taken:
        raise ValueError("Give the seeds of a sweep with the seeds option.")
    return axes


def _seeds(seeds: Any) -> list[Any]:
    if not isinstance(seeds, Integral | Iterable) or isinstance(seeds, str):
        raise ValueError(f"seeds is a number of seeds, or a list of them, not {seeds!r:.80}.")
    return list(islice(range(seeds) if isinstance(seeds, Integral) else seeds, MAX_RUNS + 1))


def _plans(
    recipe: str, axes: dict[str, Any], seeds: list[Any], fixed: dict[str, Any]
) -> tuple[Rows, list[Plan]]:
    """Each run's labels and plan. Refuses a bad setting before any work."""
    count = math.prod(map(len, [*axes.values(), seeds]))
    if not 1 <= count <= MAX_RUNS:
        raise ValueError(
            f"A sweep needs from 1 to {MAX_RUNS:,} runs, and this has {'more' if count else 0}."
        )
    labels, plans = [], []
    for arms in product(*axes.values()):
        given = fixed | {name: value for _, arm in arms for name, value in arm.items()}
        checked = plan(recipe, **given)  # which loads its files here, once, for every worker
        label = {
            key: _label(getattr(checked.settings, key, given[key]) if name is None else str(name))
            for key, (name, _) in zip(axes, arms, strict=True)
        }
        for seed in seeds:
            plans.append(replace(checked, settings=replace(checked.settings, seed=seed)))
            labels.append(label | {"seed": plans[-1].settings.seed})
    if len({tuple(label.values()) for label in labels}) < len(labels):
        raise ValueError(
            "Two values in the grid read alike, so their runs could not be told apart. Give each "
            "value once, or name them in a dict. Two layers are written as 8x8."
        )
    return labels, plans


def _run(checked: Plan, gamma: float | None) -> tuple[Rows, str]:
    """Its scores, and the version of the code that this worker has."""
    rows: Rows = []
    try:
        with threadpool_limits(1):
            for generation in checked.generations():
                row = generation_row(generation, gamma)
                rows.append({_RENAMED.get(key, key): row[key] for key in row} | {"error": ""})
    except (Exception, SystemExit) as error:  # one run must not sink the rest
        rows.append({"error": printable(f"{type(error).__name__}: {error}")})
    return rows, CODE_IN_USE


def _label(value: Any) -> Any:
    label = value if isinstance(value, float) else plain_value(getattr(value, "name", value))
    return printable(label) if isinstance(label, str) else label
