"""Run a recipe over a grid of settings and seeds."""

import json
import math
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import Any

import joblib
import pandas as pd
from threadpoolctl import threadpool_limits

from ttt_data.experiments.recipes import Plan, plan
from ttt_data.experiments.training import generation_row
from ttt_data.game.sizes import is_tiny
from ttt_data.learners.settings import plain_value
from ttt_data.players.json_format import to_json
from ttt_data.players.player import Player
from ttt_data.policy import check_gamma
from ttt_data.progress import progress
from ttt_data.storage import PathLike, write_whole
from ttt_data.version import library_versions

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

    The result has a row of scores per run and generation. A run that fails has one row, with its
    `error`. Finished runs are kept in the `cache` folder and not repeated. `judge_gamma` scores all
    players at one gamma. `jobs` is the number of processes (-1: one per core), and `scheduler` the
    address of a Dask cluster to use instead.
    """
    runs = _runs(grid, seeds, fixed)
    if judge_gamma is not None:
        check_gamma(judge_gamma)
    if not isinstance(jobs, int) or jobs == 0 or jobs > 256:
        raise ValueError(f"jobs must be from 1 to 256, or -1 for one per core, not {jobs!r}.")
    labels, files, code = [], [], _code_hash()
    for run in runs:
        checked = plan(recipe, **run)  # refuses a bad setting before any work
        shown = {name: getattr(checked.settings, name, run[name]) for name in [*grid, "seed"]}
        labels.append({name: _label(value) for name, value in shown.items()})
        key = joblib.hash([_identity(checked), judge_gamma, code])
        files.append(None if cache is None else Path(cache).expanduser() / f"{key}.json")
    if len({tuple(label.values()) for label in labels}) < len(labels):
        raise ValueError(
            "Two values in the grid read alike, so their runs could not be told apart. Give each "
            "value once and each player its own name. Two layers are written as 8x8."
        )

    results = [_read_kept(file) for file in files]
    waiting = [number for number, rows in enumerate(results) if rows is None]
    if waiting:
        tasks = (joblib.delayed(_run)(n, recipe, runs[n], judge_gamma) for n in waiting)
        with _backend(scheduler):
            parallel = joblib.Parallel(jobs, return_as="generator_unordered", batch_size=1)
            for number, rows in progress(parallel(tasks), "Runs", len(waiting)):
                results[number], file = rows, files[number]
                if file and not rows[-1]["error"]:
                    write_whole({file: json.dumps(rows).encode()})
    pairs = zip(labels, results, strict=True)
    return pd.DataFrame([label | row for label, rows in pairs for row in rows or []])


def _runs(
    grid: Mapping[str, Iterable[Any]], seeds: int | Iterable[int], fixed: dict[str, Any]
) -> Rows:
    if "seed" in grid or "seed" in fixed:
        raise ValueError("Give the seeds of a sweep with the seeds option.")
    axes: dict[str, Any] = {}
    for name, values in grid.items():
        if name in fixed:
            raise ValueError(f"{name} is both in the grid and fixed. Give it once.")
        axes[name] = list(values) if pd.api.types.is_list_like(values) else [values]
    axes["seed"] = range(seeds) if isinstance(seeds, int) else list(seeds)
    count = math.prod(map(len, axes.values()))
    if not 1 <= count <= MAX_RUNS:
        raise ValueError(f"A sweep needs from 1 to {MAX_RUNS:,} runs, and this has {count:,}.")
    return [fixed | dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def _run(number: int, recipe: str, run: dict[str, Any], gamma: float | None) -> tuple[int, Rows]:
    rows: Rows = []
    try:
        with threadpool_limits(1):
            for generation in plan(recipe, **run).generations():
                row = generation_row(generation, gamma)
                rows.append({_RENAMED.get(key, key): row[key] for key in row} | {"error": ""})
    except Exception as error:  # one run must not sink the rest
        rows.append({"error": f"{type(error).__name__}: {error}"})
    return number, rows


def _identity(checked: Plan) -> Any:
    """All that decides a run's result. Players count by what they hold, not by their file name."""
    inputs = dict(checked.inputs)
    for name, player in checked.inputs.items():
        if isinstance(player, Player):
            is_saved = player.network or is_tiny(player.rules)
            inputs[name] = to_json(player) if is_saved else (repr(player), player.estimator)
    return checked.settings, inputs


def _label(value: Any) -> Any:
    return value if isinstance(value, float) else plain_value(getattr(value, "name", value))


def _code_hash() -> str:
    """Kept runs are for one version of the code, so that editing a learner shows its effect."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return str(joblib.hash([library_versions(), [source.read_bytes() for source in sources]]))


def _read_kept(file: Path | None) -> Rows | None:
    try:
        return list(json.loads(file.read_bytes())) if file else None
    except (OSError, ValueError):
        return None


@contextmanager
def _backend(scheduler: str | None) -> Iterator[None]:
    if scheduler is None:
        yield
        return
    try:
        from distributed import Client
    except ImportError:
        raise ImportError('A scheduler needs Dask. In a clone: pip install ".[dask]"') from None
    with Client(scheduler, timeout=10), joblib.parallel_config(backend="dask"):
        yield
