"""Make a recipe of the user's own function, so that a sweep runs it like any other."""

import copy
import inspect
import threading
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from ttt_data.experiments.recipes import Plan, split_parameters, with_parameters
from ttt_data.front.loading import load
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.settings import Settings
from ttt_data.players.player import Player
from ttt_data.players.source import is_estimator
from ttt_data.system.seeding import seeded

# A Dask worker does several runs in threads, which would all draw from one global generator.
_ONE_CALL_AT_A_TIME = threading.RLock()


def learn(
    function: Callable[..., Any], arguments: dict[str, Any], settings: "OwnFunction", start: Start
) -> Iterator[Generation]:
    """Call the function, and yield its player as the only generation."""
    # Each run gets its own copy, since fitting changes an estimator in place.
    arguments = {
        name: copy.deepcopy(value) if is_estimator(value) else value
        for name, value in arguments.items()
    }
    # Seeded, so that even a model with no random_state repeats.
    with _ONE_CALL_AT_A_TIME, seeded(settings.seed):
        result = function(seed=settings.seed, **arguments)
    if not (isinstance(result, Player) or is_estimator(result)):
        raise ValueError(
            f"The function must return a player or a fitted estimator, not {result!r:.80}. "
            "ttt.as_player makes a player of a function of one board."
        )
    yield Generation(load(result, board=arguments.get("board")))


class OwnFunction(Settings):
    """The settings of such a recipe. Only the seed matters, as the function has its arguments."""

    recipe = "function"


def plan_call(function: Callable[..., Any], given: dict[str, Any]) -> Plan:
    """Return the plan to call a function with these settings, and refuse those that it lacks."""
    signature = inspect.signature(function)
    defaults = {name: parameter.default for name, parameter in signature.parameters.items()}

    arguments, parameters = split_parameters(given)
    for name, its_parameters in parameters.items():
        estimator = arguments.get(name, defaults.get(name))
        if is_estimator(estimator):
            arguments[name] = with_parameters(name, estimator, its_parameters)
        else:  # the function may hand them to `set_params` itself
            arguments |= {f"{name}__{key}": value for key, value in its_parameters.items()}

    try:
        signature.bind(seed=0, **arguments)
    except TypeError as error:
        names = ", ".join(["seed", *arguments])
        raise ValueError(f"The function must take the arguments {names}: {error}.") from None

    # The cache takes a `partial` for the user's code, so it never keeps these runs.
    learner = partial(learn, function, arguments)
    return Plan(learner, OwnFunction(), inputs={}, input_files=[], without_effect={})
