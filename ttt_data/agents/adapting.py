"""Make a player of a user's function, after trying how it takes a board and gives its move."""

import math
import warnings
from dataclasses import replace
from typing import Any

from ttt_data.agents import kaggle
from ttt_data.agents.convention_search import advice_for
from ttt_data.agents.faults import describe_faults
from ttt_data.agents.fresh_games import asking_in_games
from ttt_data.agents.function_agent import FunctionAgent
from ttt_data.agents.tabulating import table_player
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.players.conventions import Convention
from ttt_data.players.models import Function
from ttt_data.players.player import Player
from ttt_data.policy import check_gamma
from ttt_data.selfplay.games import random_positions
from ttt_data.system.seeding import seeded

# An agent that fails on a larger share of the positions gets an error, and no score.
MAX_FAILURE_SHARE = 0.9
FIRST_CHECK_BOARDS = 8  # on a large board, an agent that fails on all of so many is refused
OBS_CHECK_BOARDS = 6  # the first of a random game
CHANCE_FAILURES = 2  # so few might be mended by moving one column over, and mean nothing


def player_of_function(
    agent: Any,
    name: str,
    rules: Rules,
    convention: Convention,
    gamma: float | None,
    seed: int,
    allow_failures: bool,
) -> Player:
    """Make a player of a function in this process."""
    asked = FunctionAgent(agent, name, rules, convention, failures={} if allow_failures else None)
    try:
        recognise_kaggle(asked)
        check_first_column(asked)
        return function_player(asked, gamma, seed)
    finally:
        asked.output.report(name)


def function_player(agent: FunctionAgent, gamma: float | None, seed: int) -> Player:
    """Make a player from a table of the function's answers, or a live one if no table fits."""
    if gamma is None:  # play the best of scores, and leave probabilities as they are
        gamma = math.inf if agent.convention.answers == "scores" else 1
    check_gamma(gamma)
    if not fits_a_table(agent.rules):
        if agent.failures is not None:
            _check_first_moves(agent)
        return live_player(agent, gamma)

    player = table_player(agent, gamma, seed)
    _check_failures(agent)
    return player


def live_player(agent: FunctionAgent, gamma: float) -> Player:
    """Make a player that calls the function each time a position comes up in a game."""
    model = Function(asking_in_games(agent), agent.rules, deterministic=False, is_stateful=True)
    return Player(agent.name, model, agent.rules, gamma, failures=agent.failures)


def _check_first_moves(agent: FunctionAgent) -> None:
    """Raise a ValueError if the function never moves, or another convention fits it better."""
    trial = agent.trial_copy()
    boards = random_positions(agent.rules, n_games=1)[:FIRST_CHECK_BOARDS]
    if not trial.ask(boards).any() and trial.failures:
        raise agent.failure_error(*next(iter(trial.failures.items())))
    if best_changes := agent.better_conventions():
        raise ValueError(f"{agent.name} fails as it was read, but {advice_for(best_changes)}.")


def _check_failures(agent: FunctionAgent) -> None:
    """Raise a ValueError if another convention would mend the failures, or nearly all fail."""
    if not agent.failures:
        return
    if agent.better_conventions():
        raise agent.failure_error(*agent.failures.popitem())  # the latest failure

    n_positions = len(position_graph(agent.rules).unfinished())
    boards = list(agent.failures)
    n_failures = len(boards)
    if n_failures > MAX_FAILURE_SHARE * n_positions:
        faults = describe_faults(boards, agent.failures)
        share = "all" if n_failures == n_positions else f"{n_failures:,} of the"
        given = agent.describe_input(boards[0])
        raise ValueError(f"{agent.name} fails on {share} {n_positions:,} boards. {faults} {given}")


def recognise_kaggle(agent: FunctionAgent) -> None:
    """Take a function as a ConnectX agent if it needs two arguments, or moves better on an `obs`.

    The name `obs` only breaks a tie, since `choose(obs)` may well have been written for text.
    """
    as_kaggle = agent.trial_copy(inputs="kaggle")
    has_gravity = agent.rules.gravity
    is_declared = agent.convention.inputs is not None
    if (has_gravity or not is_declared) and kaggle.takes_two_arguments(agent.function):
        agent.convention = as_kaggle.convention
        return
    parameter = kaggle.first_parameter(agent.function)
    if not has_gravity or is_declared or parameter == "board":
        return

    boards = random_positions(agent.rules, n_games=1)[:OBS_CHECK_BOARDS]
    with seeded(0):
        moves_on_text = agent.trial_copy().ask(boards).any(axis=1).sum()
        moves_on_obs = as_kaggle.ask(boards).any(axis=1).sum()
    is_tie = moves_on_obs == moves_on_text
    if moves_on_obs > moves_on_text or (is_tie and parameter.startswith("obs")):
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
