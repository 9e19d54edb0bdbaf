"""Turn a sweep's grid of settings and its seeds into a plan for each run."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import islice, product
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from ttt_data.experiments.own_function import plan_call
from ttt_data.experiments.recipes import Plan, check_settings_have_effect, make_plan
from ttt_data.learners.settings import json_value
from ttt_data.system.plain_text import printable

MAX_RUNS = 10_000

# What tells a run from the others in the table: its value for each key of the grid, and its seed.
Labels = dict[str, Any]


class Arm(NamedTuple):
    """One of the choices under a key of the grid."""

    name: Any  # None unless the user named it
    settings: Mapping[str, Any]  # one setting, or under the key "arm", any number


def plan_runs(
    recipe: str | Callable[..., Any], grid: Mapping[str, Any], seeds: Any, fixed: dict[str, Any]
) -> tuple[list[Labels], list[Plan]]:
    """Return the labels and the plan of each run: one for each combination of arms and each seed.

    A bad setting is refused here, before any training.
    """
    arms_by_key = _read_grid(grid, fixed)
    seed_list = _list_seeds(seeds)
    _check_number_of_runs(math.prod(map(len, arms_by_key.values())) * len(seed_list))

    labels = []
    plans = []
    shared_plans = []
    for arms in product(*arms_by_key.values()):
        given = dict(fixed)
        for arm in arms:
            given |= arm.settings

        if callable(recipe):
            shared_plan = plan_call(recipe, given)
            shown = given
        else:
            shared_plan = make_plan(recipe, **given)  # this loads the files once, for every worker
            # A setting is shown as it was understood, such as 3.0 for "3", and an input as given.
            shown = given | vars(shared_plan.settings) | {"classifier": given.get("classifier")}
        shared_plans.append(shared_plan)
        shared_labels = {
            key: _label(shown[key] if arm.name is None else str(arm.name))
            for key, arm in zip(arms_by_key, arms, strict=True)
        }

        for seed in seed_list:
            settings = replace(shared_plan.settings, seed=seed)
            plans.append(replace(shared_plan, settings=settings))
            labels.append(shared_labels | {"seed": settings.seed})

    check_settings_have_effect(shared_plans)
    _check_labels_differ(labels)
    return labels, plans


def _read_grid(grid: Mapping[str, Any], fixed: dict[str, Any]) -> dict[str, list[Arm]]:
    """Return the arms under each key of the grid, and refuse a setting that is given twice."""
    if not isinstance(grid, Mapping):
        raise ValueError(f"The grid is a dict such as {{'gamma': [1, 3]}}, not {grid!r:.80}.")

    arms_by_key = {}
    already_set = set(fixed)
    for key, values in grid.items():
        arms = _read_arms(key, values)
        setting_names = {name for arm in arms for name in arm.settings}

        repeated = setting_names & already_set
        if key == "arm":  # such an arm may override a fixed setting
            repeated -= set(fixed)
        if repeated:
            name = repeated.pop()
            raise ValueError(f"{name} is both in the grid and fixed, or twice in it. Give it once.")

        arms_by_key[key] = arms
        already_set |= setting_names

    if "seed" in already_set:
        raise ValueError("Give the seeds of a sweep with the seeds option.")
    return arms_by_key


def _read_arms(key: str, values: Any) -> list[Arm]:
    """Return the arms under one key, given as a dict of named values, a list, or a single value."""
    if isinstance(values, Mapping):
        named_values = list(values.items())
    elif pd.api.types.is_list_like(values):
        named_values = [(None, value) for value in _bounded_list(values)]
    else:
        named_values = [(None, values)]

    if key != "arm":
        return [Arm(name, {key: value}) for name, value in named_values]

    if not all(name and isinstance(settings, Mapping) for name, settings in named_values):
        raise ValueError("Give arms as {'arm': {'plain': {}, 'mine': {'symmetries': True}}}.")
    return [Arm(name, settings) for name, settings in named_values]


def _list_seeds(seeds: Any) -> list[Any]:
    """Return the seeds as a list. A number n stands for 0 to n - 1."""
    if isinstance(seeds, Integral):
        return _bounded_list(range(seeds))
    if isinstance(seeds, Iterable) and not isinstance(seeds, str):
        return _bounded_list(seeds)
    raise ValueError(f"seeds is a number of seeds, or a list of them, not {seeds!r:.80}.")


def _bounded_list(values: Iterable[Any]) -> list[Any]:
    """Return the values as a list, stopping once there are too many, since they may be endless."""
    return list(islice(values, MAX_RUNS + 1))


def _check_number_of_runs(count: int) -> None:
    """Raise a ValueError if a sweep has no runs, or too many."""
    if not 1 <= count <= MAX_RUNS:
        found = "0" if count == 0 else "more"
        raise ValueError(f"A sweep needs from 1 to {MAX_RUNS:,} runs, and this has {found}.")


def _label(value: Any) -> Any:
    """Return what the table shows for a value in the grid: a number or a text."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):  # `json_value` would turn infinity into text
        return value
    # A player, a file and a function go by their names.
    label = json_value(getattr(value, "name", getattr(value, "__name__", value)))
    return printable(label) if isinstance(label, str) else label


def _check_labels_differ(labels: list[Labels]) -> None:
    """Raise a ValueError if two runs have the same labels."""
    distinct = {tuple(run_labels.values()) for run_labels in labels}
    if len(distinct) < len(labels):
        raise ValueError(
            "Two values in the grid read alike, so their runs could not be told apart. Give each "
            "value once, or name them in a dict. Two layers are written as 8x8."
        )
