"""Try a function, to see whether it is a ConnectX agent and whether it counts as Kaggle does."""

import warnings
from dataclasses import replace
from typing import Any

from ttt_data.agents import kaggle
from ttt_data.agents.function_agent import FunctionAgent
from ttt_data.selfplay.games import random_positions
from ttt_data.system.seeding import seeded

TRIED_BOARDS = 6  # the first of a random game
CHANCE_FAILURES = 2  # so few might be mended by moving one column over, and mean nothing


def recognise_obs(agent: FunctionAgent) -> None:
    """Take a function of one argument as a ConnectX agent, if it moves better on an `obs`.

    The name `obs` only breaks a tie, since `choose(obs)` may well have been written for text.
    """
    names = [parameter.name for parameter in kaggle.positional_parameters(agent.function)]
    if not agent.rules.gravity or agent.convention.inputs is not None or names[:1] == ["board"]:
        return

    boards = random_positions(agent.rules, n_games=1)[:TRIED_BOARDS]
    as_kaggle = agent.trial_copy(inputs="kaggle")
    with seeded(0):
        moves_on_text = agent.trial_copy().ask(boards).any(axis=1).sum()
        moves_on_obs = as_kaggle.ask(boards).any(axis=1).sum()
    is_named_obs = "".join(names).startswith("obs")
    if moves_on_obs > moves_on_text or (moves_on_obs == moves_on_text and is_named_obs):
        agent.convention = as_kaggle.convention


def check_first_column(agent: FunctionAgent) -> None:
    """Note if a ConnectX agent counts from 1. Its moves are played as they are, as on Kaggle."""
    if not agent.is_kaggle:
        return
    n_arguments = kaggle.count_arguments(agent.function)

    def one_less(*arguments: Any) -> Any:
        return agent.function(*arguments[:n_arguments]) - 1

    if replace(agent, function=one_less).count_failures({}, limit=0) > 0:
        return
    if agent.count_failures({}, limit=CHANCE_FAILURES) > CHANCE_FAILURES:
        warnings.warn(
            f"{agent.name} seems to count columns from 1. In ConnectX they count from 0, so each "
            "of its moves lands one column further right than it means. Return one less.",
            stacklevel=2,
        )
