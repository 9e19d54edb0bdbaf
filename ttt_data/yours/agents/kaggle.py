"""Support agents for Kaggle's ConnectX: `agent(obs, config)`, which returns a column from 0."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np

from ttt_data.game.rules import Boards, Rules

# The time limits on Kaggle. An agent may read them to plan its search.
SECONDS_PER_MOVE = 2
SPARE_SECONDS_PER_GAME = 60


class Struct(dict[str, Any]):
    """A dict whose items are attributes too, as on Kaggle: `obs.board` is `obs["board"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def observations(boards: Boards, rules: Rules) -> list[tuple[Struct, Struct]]:
    """Return the arguments `(obs, config)` for each board."""
    if not rules.gravity:
        raise ValueError(
            f"A function of two arguments is taken as a Kaggle ConnectX agent, and {rules} has no "
            "gravity. Give a board such as connect-four, or a function of one board."
        )

    config = {
        "rows": rules.rows,
        "columns": rules.columns,
        "inarow": rules.line,
        "actTimeout": SECONDS_PER_MOVE,
        "timeout": SECONDS_PER_MOVE,
        "episodeSteps": 1000,
    }
    kaggle_boards = (boards % 3).tolist()  # X stays 1, and O turns from -1 to 2
    steps = np.count_nonzero(boards, axis=1).tolist()

    arguments = []
    for board, step in zip(kaggle_boards, steps, strict=True):
        mark = 1 if step % 2 == 0 else 2
        obs = Struct(board=board, mark=mark, step=step, remainingOverageTime=SPARE_SECONDS_PER_GAME)
        arguments.append((obs, Struct(config)))
    return arguments


def takes_two_arguments(function: Any) -> bool:
    """Return whether the function has exactly two positional parameters with no default."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return False

    positional_kinds = (inspect.Parameter.POSITIONAL_ONLY, inspect.Parameter.POSITIONAL_OR_KEYWORD)
    positional = [parameter for parameter in parameters if parameter.kind in positional_kinds]
    required = [parameter for parameter in positional if parameter.default is parameter.empty]
    return len(required) == 2


def kaggle_function_name(names: Mapping[str, Any]) -> str | None:
    """Return the name of a file's last function if it takes two arguments: Kaggle would play it."""
    function_names = [name for name, value in names.items() if callable(value)]
    if not function_names:
        return None
    last_name = function_names[-1]
    return last_name if takes_two_arguments(names[last_name]) else None
