"""Decide which function plays, among those that some code has defined."""

import warnings
from collections.abc import Mapping
from types import FunctionType
from typing import Any

from ttt_data.agents import kaggle
from ttt_data.agents.faults import is_user_code
from ttt_data.agents.job import Job


def agent_names(names: Mapping[str, Any], job: Job) -> list[str]:
    """Return the names that could play, the one that does first. There may be none."""
    if job.function:
        return [job.function] if job.function in names else []
    usual = [job.usual_function] if job.usual_function in names else []
    if not job.rules.gravity:
        return usual

    # A ConnectX agent may have any name. It takes `obs` first, and is no other function's helper.
    functions = own_functions(names)
    helpers = {
        used for name, each in functions.items() for used in each.__code__.co_names if used != name
    }
    agents = [name for name in reversed(functions) if name not in helpers]
    takes_obs = [name for name in agents if kaggle.first_parameter(names[name]).startswith("obs")]
    if usual and not (takes_obs and job.usual_function in helpers):
        return usual
    last = _last_callable(names)
    if takes_obs or not (last and kaggle.takes_two_arguments(names[last])):
        return takes_obs + usual
    others = [name for name in agents if kaggle.takes_two_arguments(names[name])]
    return list(dict.fromkeys([last, *others]))


def own_functions(names: Mapping[str, Any]) -> dict[str, FunctionType]:
    """Return the functions among these names that are the user's own, and not a library's."""
    return {
        name: function
        for name, function in names.items()
        if isinstance(function, FunctionType) and is_user_code(function.__code__.co_filename)
    }


def warn_if_kaggle_differs(names: Mapping[str, Any], name: str) -> None:
    """Warn unless the agent is the last thing in its file that can be called."""
    last = _last_callable(names)
    if last and names[last] is not names[name]:
        warnings.warn(
            f"{name} plays here, but Kaggle would call {last}, since it takes the last function or "
            f"class of a file. Move {name} to the end.",
            stacklevel=2,
        )


def _last_callable(names: Mapping[str, Any]) -> str | None:
    return next((name for name in reversed(list(names)) if callable(names[name])), None)
