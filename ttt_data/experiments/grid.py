"""Turn a sweep's grid of settings and its seeds into a plan for each run."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import islice, product
from numbers import Integral
from typing import Any

import pandas as pd

from ttt_data.experiments.recipes import Plan, check_settings_have_effect, make_plan
from ttt_data.learners.settings import json_value
from ttt_data.system.plain_text import printable

MAX_RUNS = 10_000

# What tells a run from the others in the table: its value for each key of the grid, and its seed.
Labels = dict[str, Any]


@dataclass(frozen=True)
class Arm:
    """One of the choices under a key of the grid."""

    name: Any  # None unless the user named it
    settings: Mapping[str, Any]  # one setting, or under the key "arm", any number


def plan_runs(
    recipe: str, grid: Mapping[str, Any], seeds: Any, fixed: dict[str, Any]
) -> tuple[list[Labels], list[Plan]]:
    """Return the labels and the plan of each run: one for each combination of arms and each seed.

    A bad setting is refused here, before any training.
    """
    arms_by_key = _read_grid(grid, fixed)
    seed_list = _list_seeds(seeds)
    combinations = math.prod(len(arms) for arms in arms_by_key.values())
    _check_number_of_runs(combinations * len(seed_list))

    labels = []
    plans = []
    shared_plans = []
    for combination in product(*arms_by_key.values()):
        given = dict(fixed)
        for arm in combination:
            given.update(arm.settings)
        shared_plan = make_plan(recipe, **given)  # this loads the files once, for every worker
        shared_plans.append(shared_plan)

        shared_labels = {
            key: _label_of(arm, key, shared_plan, given)
            for key, arm in zip(arms_by_key, combination, strict=True)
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


def _label_of(arm: Arm, key: str, shared_plan: Plan, given: dict[str, Any]) -> Any:
    """Return what the table shows for an arm: its name, or else its value as a number or text."""
    if arm.name is not None:
        return printable(str(arm.name))

    # A setting is shown as it was understood, such as 3.0 for "3". An input is shown as given.
    value = getattr(shared_plan.settings, key, given[key])
    if isinstance(value, float):  # even infinity, which `json_value` would turn into text
        return value

    label = json_value(getattr(value, "name", value))  # a player or a file goes by its name
    return printable(label) if isinstance(label, str) else label


def _check_labels_differ(labels: list[Labels]) -> None:
    """Raise a ValueError if two runs have the same labels."""
    distinct = {tuple(run_labels.values()) for run_labels in labels}
    if len(distinct) < len(labels):
        raise ValueError(
            "Two values in the grid read alike, so their runs could not be told apart. Give each "
            "value once, or name them in a dict. Two layers are written as 8x8."
        )
