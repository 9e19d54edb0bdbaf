"""Make a player of a user's function."""

import math
from typing import Any

from ttt_data.agents.convention_search import advice_for
from ttt_data.agents.faults import describe_faults
from ttt_data.agents.fresh_games import asking_in_games
from ttt_data.agents.function_agent import FunctionAgent
from ttt_data.agents.kaggle_checks import check_first_column, recognise_obs
from ttt_data.agents.tabulating import table_player
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.players.conventions import Convention
from ttt_data.players.models import Function
from ttt_data.players.player import Player
from ttt_data.policy import check_gamma
from ttt_data.selfplay.games import random_positions

# An agent that fails on a larger share of the positions gets an error, and no score.
MAX_FAILURE_SHARE = 0.9
FIRST_CHECK_BOARDS = 8  # on a large board, an agent that fails on all of so many is refused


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
        recognise_obs(asked)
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
        raise agent.failure_error(*next(reversed(agent.failures.items())))  # the latest failure

    n_positions = len(position_graph(agent.rules).unfinished())
    if len(agent.failures) > MAX_FAILURE_SHARE * n_positions:
        faults = describe_faults(list(agent.failures), agent.failures)
        share = "all" if len(agent.failures) == n_positions else f"{len(agent.failures):,} of the"
        given = agent.describe_input(next(iter(agent.failures)))
        raise ValueError(f"{agent.name} fails on {share} {n_positions:,} boards. {faults} {given}")
