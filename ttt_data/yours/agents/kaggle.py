"""Agents for Kaggle's ConnectX: `agent(obs, config)`, which returns a column from 0."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np

from ttt_data.game.rules import Boards, Rules

SECONDS, SPARE_SECONDS = 2, 60  # that Kaggle allows for a move, and in reserve for a game


class Struct(dict[str, Any]):
    """Read as attributes or as keys."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(name)
        return self[name]


def observations(boards: Boards, rules: Rules) -> list[tuple[Struct, Struct]]:
    """The two arguments for each board. Its marks are 1 for X and 2 for O."""
    if not rules.gravity:
        raise ValueError(
            f"A function of two arguments is taken as a Kaggle ConnectX agent, and {rules} has no "
            "gravity. Give a board such as connect-four, or a function of one board."
        )
    config = {"rows": rules.rows, "columns": rules.columns, "inarow": rules.line}
    config |= {"actTimeout": SECONDS, "timeout": SECONDS, "episodeSteps": 1000}
    steps = np.count_nonzero(boards, axis=1).tolist()
    clock = {"remainingOverageTime": SPARE_SECONDS}
    return [
        (Struct(board=board, mark=1 + step % 2, step=step, **clock), Struct(config))
        for board, step in zip((boards % 3).tolist(), steps, strict=True)
    ]


def takes_two(function: Any) -> bool:
    """Whether it needs exactly two arguments."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        return False
    by_place = [each for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]
    return sum(each.default is each.empty for each in by_place) == 2


def kaggle_entry(names: Mapping[str, Any]) -> str | None:
    """Kaggle plays the last function of a file. Its name, if it has that form."""
    last = next((name for name in reversed([*names]) if callable(names[name])), None)
    return last if last and takes_two(names[last]) else None
