"""Run a file of code, and decide which of its functions plays."""

import warnings
from collections.abc import Callable, Mapping
from functools import partial
from types import FunctionType
from typing import Any, NamedTuple

from ttt_data.agents import kaggle
from ttt_data.agents.faults import is_user_code
from ttt_data.agents.job import Job, NotFound, Seen
from ttt_data.agents.scripts import Names, run_script


class Found(NamedTuple):
    """An agent, and the code that defines it."""

    run: Callable[[], Names]  # runs that code
    names: Names  # what it defined
    name: str  # the agent's


def find_agent(job: Job, seen: Seen) -> Found:
    """Run the job's file, and return its agent. If there are several, `seen` gets a doubt."""
    is_notebook = job.file.suffix.lower() == ".ipynb"
    run: Callable[[], Names] = partial(run_script, job.file, as_main=job.as_main)
    if is_notebook:
        from ttt_data.agents.notebooks import run_notebook  # IPython takes half a second

        run = partial(run_notebook, job.file, seen)
    names = run()

    agents = {name: Found(run, names, name) for name in _agent_names(names, job)}
    if is_notebook:
        # A ConnectX notebook writes its entry to a file. Any other agent of its own comes first.
        written = _agents_in_written_files(names, job, seen)
        is_entry = job.rules.gravity and job.usual_function not in agents
        agents = written | agents if is_entry else agents | written
    if not agents:
        raise NotFound(
            f"{job.file.name} defines no {job.function or job.usual_function}. Give the function "
            f"that name, or say which one plays, as in {job.file.name}:my_agent."
        )

    # A file's function is the notebook's own too if the notebook imported it, or saved it there.
    by_code = {}
    for label, agent in reversed(agents.items()):
        value = agent.names[agent.name]
        code = getattr(value, "__code__", None)
        by_code[(agent.name, code.co_code, code.co_consts) if code else id(value)] = label
    first = next(iter(agents))
    others = [label for label in by_code.values() if label != first]
    if others:
        seen.doubts["function"] = f"{first} played, but the code also defines {', '.join(others)}."
    return agents[first]


def _agents_in_written_files(given: Names, job: Job, seen: Seen) -> dict[str, Found]:
    """Run each .py file that a notebook has written, and return their agents."""
    imported = {function.__code__.co_filename for function in own_functions(given).values()}
    agents = {}
    files = [file for file in seen.written if file.suffix == ".py"]
    for file in reversed(files) if job.rules.gravity else files:  # on Kaggle, the last one counts
        if str(file) in imported and not job.rules.gravity:
            continue
        run = partial(run_script, file, given=given)
        try:
            names = run()
        except ValueError as error:
            seen.doubts[file.name] = str(error)
            continue
        new_names = {name: value for name, value in names.items() if value is not given.get(name)}
        for name in _agent_names(new_names, job):
            agents[f"{name} of {file.name}"] = Found(run, new_names, name)
    return agents


def _agent_names(names: Mapping[str, Any], job: Job) -> list[str]:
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
