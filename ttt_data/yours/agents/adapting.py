"""Make a player of a user's function or fitted model."""

import math
import sys
from dataclasses import replace
from functools import partial
from typing import Any

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.players.models import Function, Table
from ttt_data.players.player import Player
from ttt_data.players.sampled_table import Estimate
from ttt_data.players.source import own_board
from ttt_data.yours.agents.conventions import Convention, InputFormat
from ttt_data.yours.agents.faults import describe_faults
from ttt_data.yours.agents.fresh_games import asking_in_games
from ttt_data.yours.agents.function_agent import FunctionAgent
from ttt_data.yours.agents.kaggle_checks import check_first_column, recognise_obs
from ttt_data.yours.agents.predictors import predictor_model, predictor_player
from ttt_data.yours.agents.reloading import AgentFile
from ttt_data.yours.agents.scripts import Script
from ttt_data.yours.agents.tabulating import tabulate_answers

# An agent that fails on a larger share of the positions gets an error, and no score.
MAX_FAILURE_SHARE = 0.9


def as_player(
    agent: Any,
    name: str | None = None,
    *,
    gamma: float | None = None,
    board: Rules | str = TIC_TAC_TOE,
    seed: int = 0,
    inputs: InputFormat | None = None,
    count_from: int | None = None,
    answers: str | None = None,
    allow_failures: bool = False,
) -> Player:
    """Make a player of your own function or fitted model.

    A function is asked about every position now, and the player keeps its answers. If they vary,
    the player keeps their frequencies, and its scores are marked as estimates. On a board with too
    many positions for that, such as 4x4x4, the function is asked as each position comes up.

    Parameters
    ----------
    agent : callable or fitted model
        A function of one board, or a model whose `predict` takes a batch of boards. A function
        returns a cell, a (row, column) pair, a probability for each cell, or a dict from moves to
        probabilities. Under gravity, a column will do for a cell.
    name : str, default=None
        The player's name. None takes the name of the function, or of the model's class.
    gamma : float, default=None
        The sharpening exponent: moves are drawn in proportion to ``probability ** gamma``. None
        means 1 for a function, 3 for a classifier, and infinity (greedy) for a regressor or with
        ``answers="scores"``.
    board : str or Rules, default="3x3x3"
        The rules that the agent plays by, such as "4x4x4" or "connect-four". A Pipeline that
        begins with a `BoardEncoder` has that encoder's board by default.
    seed : int, default=0
        Seeds the `random` and `numpy.random` modules while a function is asked about every
        position. Their states are restored afterwards.
    inputs : str or callable, default=None
        The form in which the agent takes a board:

        - "text", such as "XX.OO....". This is the default for a function.
        - "grid": a list of rows of "X", "O" and None.
        - An encoding: "x-o", "mover-opponent", "signed" or "lines". "x-o" is the default for a
          model.
        - One number for each cell, in the agent's own code: "x=2,o=1,empty=0", or from the side
          that moves, "mover=1,opponent=-1,empty=0".
        - "kaggle": `obs` and `config`, as in Kaggle's ConnectX. This is the default for a function
          of two arguments, and under gravity for one that reads `obs.board`.
        - A function that takes an array of shape (n_boards, n_cells), with 1 for X, -1 for O and
          0 for empty, and returns one item for each board.
    count_from : {0, 1}, default=None
        The number of the agent's first cell, row or column. None means 0, unless a classifier's
        classes show that they count from 1.
    answers : {"probabilities", "scores"}, default=None
        What the agent's numbers for the cells are. Scores, such as logits or move values, may have
        any sign. None means scores for a scikit-learn regressor, and otherwise probabilities.
    allow_failures : bool, default=False
        Whether to accept a function that raises an error or moves illegally on some boards. It
        then loses those games when it is scored.

    Returns
    -------
    Player
        A player that you can score, match or export like any other.

    Raises
    ------
    ValueError
        If the agent raises an error, or its answer is not a legal move. Where another value of
        `inputs`, `count_from` or `answers` would help, the message names it.

    See Also
    --------
    load : Load a player by name or from a file, such as "agent.py:choose".
    score : Measure how well a player plays.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> def first_empty_cell(board):
    ...     return board.index(".")
    >>> player = ttt.as_player(first_empty_cell)
    >>> player.name
    'first_empty_cell'
    >>> player.move("XO.......")
    2
    """
    if board is TIC_TAC_TOE:  # the default
        board = own_board(agent) or board
    rules = Rules.parse(board)
    convention = Convention(inputs, count_from, answers)
    player = adapt(agent, name, rules, convention, seed, allow_failures=allow_failures)
    if gamma is None:
        return player
    return replace(player, gamma=gamma)


def run_script(script: Script, allow_failures: bool) -> dict[str, Any]:
    """Run a user's file, and return the names that it defines.

    The file may wrap its own function, as in `choose = ttt.as_player(...)`. We cannot add an
    argument to that call, so while the file runs, `allow_failures` is made its default.
    """
    package = vars(sys.modules["ttt_data"])
    package["as_player"] = partial(as_player, allow_failures=allow_failures)
    try:
        return script.run()
    finally:
        package["as_player"] = as_player


def adapt(
    agent: Any,
    name: str | None,
    rules: Rules,
    convention: Convention,
    seed: int = 0,
    *,
    allow_failures: bool = False,
    file: AgentFile | None = None,
) -> Player:
    """Make a player of a function or a fitted model.

    With `allow_failures`, a function that fails on a board loses the games that reach it. Without,
    its first failure raises a ValueError. With `file`, a ConnectX agent loads anew for each game.
    """
    if isinstance(agent, Player):
        raise ValueError(f"{agent.name} is a player already.")
    if not is_function(agent, rules, convention):
        return predictor_player(agent, name, rules, convention)
    if name is None:
        name = getattr(agent, "__name__", type(agent).__name__)

    failures: dict[str, str] | None = {} if allow_failures else None
    function_agent = FunctionAgent(agent, name, rules, convention, failures=failures, file=file)
    try:
        recognise_obs(function_agent)
        return function_player(function_agent, seed)
    finally:
        function_agent.output.report(name)


def is_function(agent: Any, rules: Rules, convention: Convention) -> bool:
    """Return whether the agent is to be called with one board, and not used as a fitted model."""
    if hasattr(agent, "fit") or not callable(agent):
        return False

    # To have a predict method is not enough: that of a student's class may not take a batch.
    try:
        predictor_model(agent, rules, convention)
    except ValueError:
        return True
    return False


def function_player(agent: FunctionAgent, seed: int) -> Player:
    """Make a player from a table of the function's answers, or a live one if no table fits."""
    if not fits_a_table(agent.rules):
        if agent.failures is not None:
            check_first_column(agent)
            agent.check_convention()
        return live_player(agent)

    table = tabulate_answers(agent, seed)
    _check_failures(agent)

    estimate = Estimate(table.most_asks, table.total_asks, table.games_per_seat)
    is_exact = table.most_asks == 0
    return Player(
        agent.name,
        Table(table.mean_answers, agent.rules),
        agent.rules,
        gamma=_function_gamma(agent),
        origin={"settings": estimate.to_settings()},
        failures=agent.failures or None,
        estimate=None if is_exact else estimate,
    )


def live_player(agent: FunctionAgent) -> Player:
    """Make a player that calls the function each time a position comes up in a game."""
    model = Function(asking_in_games(agent), agent.rules, deterministic=False, is_stateful=True)
    gamma = _function_gamma(agent)
    return Player(agent.name, model, agent.rules, gamma, failures=agent.failures)


def _check_failures(agent: FunctionAgent) -> None:
    """Raise a ValueError if another convention would mend the failures, or nearly all fail."""
    if not agent.failures:
        return

    board, fault = next(reversed(agent.failures.items()))  # the latest failure
    if agent.better_conventions():
        raise agent.failure_error(board, fault)

    n_positions = len(position_graph(agent.rules).unfinished())
    if len(agent.failures) > MAX_FAILURE_SHARE * n_positions:
        faults = describe_faults(list(agent.failures), agent.failures)
        share = "all" if len(agent.failures) == n_positions else f"{len(agent.failures):,} of the"
        given = agent.describe_input(next(iter(agent.failures)))
        raise ValueError(f"{agent.name} fails on {share} {n_positions:,} boards. {faults} {given}")


def _function_gamma(agent: FunctionAgent) -> float:
    """Return the gamma that plays the best of scores, and leaves probabilities as they are."""
    return math.inf if agent.convention.answers == "scores" else 1
