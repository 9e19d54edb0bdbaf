"""Run a file of code and find its agent, and run it again for each game of ConnectX."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ttt_data.agents.job import Job, NotFound, Seen
from ttt_data.agents.printed_output import OutputCapture
from ttt_data.agents.scripts import Names, run_script
from ttt_data.agents.which_function import agent_names, own_functions

MAX_RELOAD_SECONDS = 2  # of processor time, to run a ConnectX agent's file for one more game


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

    agents = {name: Found(run, names, name) for name in agent_names(names, job)}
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
        for name in agent_names(new_names, job):
            agents[f"{name} of {file.name}"] = Found(run, new_names, name)
    return agents


def run_again(run: Callable[[], Names], seen: Seen) -> Names:
    """Run the code anew, and with it the modules of its own that it imports."""
    own_files = {str(file) for file in [*seen.read, *seen.written]}
    for name, module in list(sys.modules.items()):
        if getattr(module, "__dict__", {}).get("__file__") in own_files:
            del sys.modules[name]
    with OutputCapture().capturing():  # what it prints as it loads has been kept once
        return run()


def check_quick_to_load(run: Callable[[], Names], file: Path) -> None:
    """Refuse code that takes too long to run a second time, when its libraries are imported."""
    began = time.process_time()
    run()
    if time.process_time() - began > MAX_RELOAD_SECONDS:
        raise ValueError(
            f"{file.name} is too slow to load. As on Kaggle, it is run anew for each game, and "
            f"here that may take {MAX_RELOAD_SECONDS} s. Train in another file, and let this one "
            "only read the result."
        )
