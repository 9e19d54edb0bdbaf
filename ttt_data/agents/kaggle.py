"""Support agents for Kaggle's ConnectX: `agent(obs, config)`, which returns a column from 0."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ttt_data.game.rules import Boards, Rules

MOVES_OF_TIME_PER_GAME = 600  # Kaggle's limit for a game is this many times that for a move


@dataclass(frozen=True)
class Clock:
    """What an agent is told beside the game, above all its time. The defaults are Kaggle's."""

    move_seconds: float = 2
    spare_seconds: float = 60  # for a whole game, to be spent on moves that take longer
    path: str | None = None  # of the agent's file, which Kaggle adds to the config


KAGGLE_CLOCK = Clock()


class Struct(dict[str, Any]):
    """A dict whose items are attributes too, as on Kaggle: `obs.board` is `obs["board"]`."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def __setattr__(self, name: str, value: Any) -> None:
        self[name] = value


def observations(
    boards: Boards, rules: Rules, clock: Clock = KAGGLE_CLOCK
) -> list[tuple[Struct, Struct]]:
    """Return the arguments `(obs, config)` for each board."""
    if not rules.gravity:
        raise ValueError(
            f"On {rules}, a function must take the board as its only argument. It is X's turn if "
            "both sides have as many marks. (The two arguments obs and config are for a board such "
            "as connect-four, and this one has no gravity.)"
        )

    move_seconds = clock.move_seconds
    if move_seconds % 1 == 0:
        move_seconds = int(move_seconds)  # as on Kaggle, where range(config.timeout) works
    config: dict[str, Any] = {
        "rows": rules.rows,
        "columns": rules.columns,
        "inarow": rules.line,
        "actTimeout": move_seconds,
        "timeout": move_seconds,
        "agentTimeout": clock.spare_seconds,
        "runTimeout": MOVES_OF_TIME_PER_GAME * move_seconds,
        "episodeSteps": 1000,
    }
    if clock.path:
        config["__raw_path__"] = clock.path
    kaggle_boards = (boards % 3).tolist()  # X stays 1, and O turns from -1 to 2
    steps = np.count_nonzero(boards, axis=1).tolist()

    arguments = []
    for board, step in zip(kaggle_boards, steps, strict=True):
        mark = 1 if step % 2 == 0 else 2
        obs = Struct(board=board, mark=mark, step=step, remainingOverageTime=clock.spare_seconds)
        arguments.append((obs, Struct(config)))
    return arguments


def positional_parameters(function: Any) -> list[inspect.Parameter]:
    """Return the parameters that can be passed by position, `*args` among them."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return []
    return [each for each in parameters if each.kind not in (each.KEYWORD_ONLY, each.VAR_KEYWORD)]


def first_parameter(function: Any) -> str:
    """Return the name under which a function takes its board, or "" if it has none."""
    parameters = positional_parameters(function)
    return parameters[0].name if parameters else ""


def count_arguments(function: Callable[..., Any]) -> int:
    """Return how many of `obs` and `config` a function is given: as many as it has room for."""
    parameters = positional_parameters(function)
    if any(parameter.kind == parameter.VAR_POSITIONAL for parameter in parameters):
        return 2
    return min(len(parameters), 2)


def takes_two_arguments(function: Any) -> bool:
    """Return whether the function has exactly two positional parameters with no default."""
    required = [
        each
        for each in positional_parameters(function)
        if each.kind != each.VAR_POSITIONAL and each.default is each.empty
    ]
    return len(required) == 2
