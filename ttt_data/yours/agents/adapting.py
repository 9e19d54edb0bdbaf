"""A user's function or model as a player."""

import copy
import math
from contextlib import suppress
from dataclasses import replace
from typing import Any

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.players.estimate import Estimate
from ttt_data.players.models import Function, Table
from ttt_data.players.player import DEFAULT_GAMMA, Player
from ttt_data.system.version import library_versions
from ttt_data.yours.agents.conventions import Convention, Inputs
from ttt_data.yours.agents.function_agent import FunctionAgent
from ttt_data.yours.agents.predictors import gives_scores, predictor_model
from ttt_data.yours.agents.tabulating import tabulate_answers

HOPELESS = 0.9  # an agent that fails on this share of the boards gets an error, and no score


def as_player(
    agent: Any,
    name: str | None = None,
    *,
    gamma: float | None = None,
    board: Rules | str = TIC_TAC_TOE,
    seed: int = 0,
    inputs: Inputs | None = None,
    count_from: int | None = None,
    answers: str | None = None,
) -> Player:
    """Make a player of a function of one board, or of a fitted model with `predict`.

    `inputs` is how it takes a board: "text" such as "XX.OO...." (a function's default), "grid"
    (rows of "X", "O" and None), an encoding ("x-o" is a model's default), or a function of a batch
    of boards. A function of two arguments is a "kaggle" agent.

    It answers with a cell, (row, column), a probability per cell or a dict of them.
    `count_from=1` is for squares, and `answers="scores"` for numbers of any sign.

    A function is asked about every position now. If its answers vary, their frequencies are kept,
    and `seed` seeds the `random` and `numpy.random` modules meanwhile. Unless given, gamma is 1
    for a function, 3 for a classifier, and infinite for scores.
    """
    player = adapt(agent, name, Rules.parse(board), Convention(inputs, count_from, answers), seed)
    return player if gamma is None else replace(player, gamma=gamma)


def adapt(
    agent: Any,
    name: str | None,
    rules: Rules,
    convention: Convention,
    seed: int = 0,
    *,
    allow_failures: bool = False,
) -> Player:
    name = getattr(agent, "__name__", type(agent).__name__) if name is None else name
    if isinstance(agent, Player):
        raise ValueError(f"{agent.name} is a player already.")
    if is_function(agent, rules, convention):
        failures: dict[str, str] | None = {} if allow_failures else None
        interview = FunctionAgent(agent, name, rules, convention, failures=failures)
        try:
            return function_player(interview, seed)
        finally:
            interview.output.report(name)
    if hasattr(agent, "get_params"):
        agent = copy.deepcopy(agent)  # or fitting it again would change the player
    model, is_standard = predictor_model(agent, rules, convention)
    gamma = math.inf if gives_scores(agent, convention) else DEFAULT_GAMMA
    fitted_with = getattr(agent, "random_state", None)
    origin = {
        "recipe": "as_player",
        "settings": {"classifier": " ".join(repr(agent).split())},
        "seed": fitted_with if isinstance(fitted_with, int) else None,
        "versions": library_versions(),
    }
    return Player(
        name, model, rules, gamma, origin=origin, estimator=agent if is_standard else None
    )


def is_function(agent: Any, rules: Rules, convention: Convention) -> bool:
    if hasattr(agent, "fit") or not callable(agent):
        return False
    with suppress(ValueError):  # a student's class may have a predict that takes no batch
        predictor_model(agent, rules, convention)
        return False
    return True


def function_player(interview: FunctionAgent, seed: int) -> Player:
    name, rules = interview.name, interview.rules
    if not fits_a_table(rules):
        if interview.failures is not None:
            interview.check_convention()
        return live_player(interview)
    found = tabulate_answers(interview, seed)
    if failures := interview.failures or None:
        board, fault = next(reversed(failures.items()))
        if interview.better_conventions():
            raise interview.error(board, fault)
        if len(failures) > HOPELESS * len(position_graph(rules).unfinished()):
            raise ValueError(f"{name} fails on nearly every board: it {fault}.")
    evidence = Estimate(found.most_asks, found.calls, found.games)
    return Player(
        name,
        Table(found.rows, rules),
        rules,
        _gamma(interview),
        origin={"settings": evidence.to_settings()},
        failures=failures,
        estimate=evidence if found.most_asks else None,
    )


def live_player(interview: FunctionAgent) -> Player:
    """Where there are too many positions: it is asked once, as each comes up in a game."""
    name, rules = interview.name, interview.rules
    model = Function(interview.ask_quietly, rules, deterministic=False, is_stateful=True)
    return Player(name, model, rules, _gamma(interview), failures=interview.failures)


def _gamma(interview: FunctionAgent) -> float:
    return math.inf if interview.convention.answers == "scores" else 1
