"""One run of a sweep over the user's own function, which stands where a recipe's plan would."""

import copy
import inspect
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ttt_data.experiments.parameters import split_parameters, with_parameters
from ttt_data.front.loading import load
from ttt_data.learners.generation import Generation
from ttt_data.players.player import Player
from ttt_data.players.source import is_estimator
from ttt_data.system.checks import check_whole_number
from ttt_data.system.seeding import MAX_SEED, seeded

# A Dask worker does several runs in threads, which would all draw from one global generator.
_ONE_CALL_AT_A_TIME = threading.RLock()


@dataclass(frozen=True)
class Call:
    """A call of a function that returns a player or a fitted estimator."""

    function: Callable[..., Any]
    settings: dict[str, Any]
    seed: int

    def generations(self) -> Iterator[Generation]:
        """Call the function, and yield its player as the only generation."""
        # Each run gets its own copy, since fitting changes an estimator in place.
        settings = {
            name: copy.deepcopy(value) if is_estimator(value) else value
            for name, value in self.settings.items()
        }
        # Seeded, so that even a model with no random_state repeats.
        with _ONE_CALL_AT_A_TIME, seeded(self.seed):
            result = self.function(seed=self.seed, **settings)
        if not (isinstance(result, Player) or is_estimator(result)):
            raise ValueError(
                f"The function must return a player or a fitted estimator, not {result!r:.80}. "
                "ttt.as_player makes a player of a function of one board."
            )
        yield Generation(load(result, board=settings.get("board")))


def make_call(function: Callable[..., Any], given: dict[str, Any], seed: int) -> Call:
    """Return the call with these settings, or raise a ValueError if the function takes others."""
    check_whole_number("seed", seed, low=0, high=MAX_SEED)
    signature = inspect.signature(function)
    defaults = {name: parameter.default for name, parameter in signature.parameters.items()}

    settings, parameters = split_parameters(given)
    for name, its_parameters in parameters.items():
        estimator = settings.get(name, defaults.get(name))
        if is_estimator(estimator):
            settings[name] = with_parameters(name, estimator, its_parameters)
        else:  # the function may hand them to `set_params` itself
            settings |= {f"{name}__{key}": value for key, value in its_parameters.items()}

    try:
        signature.bind(seed=seed, **settings)
    except TypeError as error:
        names = ", ".join(["seed", *settings])
        raise ValueError(f"The function must take the arguments {names}: {error}.") from None
    return Call(function, settings, seed)
