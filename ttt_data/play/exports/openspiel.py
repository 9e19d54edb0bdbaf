"""Our rules and players in OpenSpiel, and OpenSpiel's policies as players here."""

from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from ttt_data.front.adapting import as_player
from ttt_data.front.loading import load
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, Floats, Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.opponents.names import PlayerLike
from ttt_data.players.models import Estimate, Table
from ttt_data.players.player import Player
from ttt_data.system.packages import import_extra
from ttt_data.system.seeding import Seed, make_rng


def openspiel_game(board: Rules | str = TIC_TAC_TOE) -> Any:
    """Return OpenSpiel's game for a set of rules.

    This needs the `openspiel` extra.

    Parameters
    ----------
    board : str or Rules, default="3x3x3"
        The rules, such as "4x4x4", "3x3x3-misere" or "connect-four".

    Returns
    -------
    pyspiel.Game
        The game. Its actions are our cells, or under gravity the columns, both counted from 0.

    See Also
    --------
    openspiel_bot : Let one of our players play that game.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> ttt.openspiel_game("3x3x3")
    tic_tac_toe()
    >>> ttt.openspiel_game("connect-four").num_distinct_actions()
    7
    """
    rules = Rules.parse(board)
    if rules.gravity:
        name = f"connect_four(rows={rules.rows},columns={rules.columns},x_in_row={rules.line})"
    elif replace(rules, misere=False) == TIC_TAC_TOE:
        name = "tic_tac_toe()"
    else:
        name = f"mnk(m={rules.columns},n={rules.rows},k={rules.line})"

    if rules.misere:
        name = f"misere(game={name})"
    return _import_pyspiel().load_game(name)


def openspiel_bot(player: PlayerLike, seed: Seed = None) -> Any:
    """Turn a player into an OpenSpiel bot.

    This needs the `openspiel` extra.

    Parameters
    ----------
    player : Player, str, path or estimator
        A player, its name or its file.
    seed : int, numpy.random.Generator or None, default=None
        Decides which moves are drawn. With None, they differ from run to run.

    Returns
    -------
    pyspiel.Bot
        A bot for either seat. It raises a ValueError in a game whose rules are not the player's.

    See Also
    --------
    openspiel_game : The game for the bot to play.
    from_openspiel : The other direction: an OpenSpiel policy as a player.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> state = ttt.openspiel_game().new_initial_state()
    >>> for action in [0, 3, 1, 4]:
    ...     state.apply_action(action)
    >>> ttt.openspiel_bot("P").step(state)  # completes the top row
    2
    """
    pyspiel = _import_pyspiel()
    rng = make_rng(seed)
    loaded = load(player)
    rules = loaded.rules

    # The class is defined here because its base class exists only where OpenSpiel is installed.
    class Bot(pyspiel.Bot):  # type: ignore[misc, name-defined]
        """An OpenSpiel bot that asks the player for each move."""

        def step(self, state: Any) -> int:
            """Return the player's action in this state."""
            _check_game(state.get_game(), rules)
            cell = loaded.move(str(state), seed=rng)  # OpenSpiel also writes a board row by row
            return rules.choice_of(cell)

        def restart_at(self, state: Any) -> None:
            """Do nothing, since the bot remembers nothing between moves."""

        def __repr__(self) -> str:
            return f"<OpenSpiel bot: {loaded.name} on {rules}>"

    return Bot()


def from_openspiel(
    policy: Any, name: str | None = None, *, board: Rules | str | None = None
) -> Player:
    """Turn an OpenSpiel policy into a player, so that it can be scored and played here.

    An OpenSpiel policy sees the order of the moves, but a player sees only the board. On a board as
    small as 3x3, the policy is asked about every order. If its answers differ, the player is their
    mean, and its scores are estimates. On a larger board it is asked about one order, and the
    scores are always estimates. A larger board with gravity is refused.

    This needs the `openspiel` extra.

    Parameters
    ----------
    policy : open_spiel.python.policy.Policy or pyspiel.Policy
        A policy for tic_tac_toe, mnk or connect_four, or for the misere form of one of those.
    name : str, default=None
        The player's name. By default it is the name of the policy's class.
    board : str or Rules, default=None
        The rules, for a policy that does not know its game, as one from C++ does not. By default
        they are "3x3x3". A policy's own game takes precedence.

    Returns
    -------
    Player
        A player that moves with the policy's probabilities.

    See Also
    --------
    openspiel_bot : The other direction: a player as an OpenSpiel bot.
    as_player : Turn a function or a fitted model into a player.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> from open_spiel.python.policy import UniformRandomPolicy
    >>> policy = UniformRandomPolicy(ttt.openspiel_game("2x2x2"))
    >>> player = ttt.from_openspiel(policy, name="Uniform")
    >>> player.probabilities("....")
    array([[0.25, 0.25, 0.25, 0.25]])
    """
    if not hasattr(policy, "action_probabilities"):
        raise ValueError(f"{policy!r:.80} is not an OpenSpiel policy.")
    game = getattr(policy, "game", None) or openspiel_game(board or TIC_TAC_TOE)
    rules = _rules_of(game)
    name = name or type(policy).__name__

    if is_tiny(rules):
        rows, orders_asked = _mean_over_orders(policy, game, rules)
        player = Player(name, Table(rows, rules), rules)
        return _with_estimate(player, orders_asked)
    if rules.gravity:
        raise ValueError(f"{rules} has too many orders of moves to ask about. Use openspiel_bot.")

    def choose(text: str) -> Any:
        """Return the policy's probabilities, by action, for a board such as "XX.OO...."."""
        return policy.action_probabilities(_state_of(text, game))

    player = as_player(choose, name, board=rules)
    return _with_estimate(player, orders_asked=1)


def _with_estimate(player: Player, orders_asked: int) -> Player:
    """Record how many orders of moves were asked about per board. With 0, the player is exact."""
    estimate = Estimate(orders_asked)
    origin = {"settings": estimate.to_settings()}
    return replace(player, origin=origin, estimate=estimate if orders_asked else None)


def _mean_over_orders(policy: Any, game: Any, rules: Rules) -> tuple[Floats, int]:
    """Return the policy's mean probabilities in each position, with shape (positions, cells).

    Also return the most orders of moves that lead to one position, or 0 if the order never matters.
    """
    rows = np.zeros(position_graph(rules).boards.shape)
    order_matters = False
    most_orders = 0

    for position, answers in _ask_in_every_order(policy, game, rules).items():
        table = np.array(answers)  # shape (orders, 1 + cells)
        reach = table[:, 0]
        probabilities = table[:, 1:]

        # An order counts as much as the policy is likely to play it. If it plays none, all count.
        weights = reach if reach.any() else None
        rows[position] = np.average(probabilities, axis=0, weights=weights)

        most_orders = max(most_orders, len(answers))
        if not np.allclose(probabilities, probabilities[0]):
            order_matters = True

    return rows, most_orders if order_matters else 0


def _ask_in_every_order(policy: Any, game: Any, rules: Rules) -> dict[int, list[tuple[float, ...]]]:
    """Walk the whole game tree, and return the policy's answers by position.

    An answer is the mover's reach probability, followed by the probability of each cell. The reach
    probability is the chance that the policy would have made that side's moves so far.
    """
    graph = position_graph(rules)
    answers = defaultdict(list)

    def visit(state: Any, position: int, mover_reach: float, opponent_reach: float) -> None:
        """Ask about this state, and about every unfinished state that can follow it."""
        by_action = policy.action_probabilities(state)
        by_cell = [0.0] * rules.cells
        for cell, child in enumerate(graph.children[position].tolist()):
            if child < 0:  # an illegal move
                continue
            action = rules.choice_of(cell)
            by_cell[cell] = by_action.get(action, 0.0)
            if not graph.finished[child]:
                # After the move, the two sides swap roles.
                visit(state.child(action), child, opponent_reach, mover_reach * by_cell[cell])
        answers[position].append((mover_reach, *by_cell))

    visit(game.new_initial_state(), position=0, mover_reach=1.0, opponent_reach=1.0)
    return answers


def _state_of(text: str, game: Any) -> Any:
    """Return an OpenSpiel state for an unfinished board without gravity."""
    x_cells = [cell for cell, mark in enumerate(text) if mark == "X"]
    o_cells = [cell for cell, mark in enumerate(text) if mark == "O"]

    # No line is full, so the marks can be placed in any order without ending the game.
    state = game.new_initial_state()
    for x_cell, o_cell in zip_longest(x_cells, o_cells):
        state.apply_action(x_cell)
        if o_cell is not None:
            state.apply_action(o_cell)
    return state


def _rules_of(game: Any) -> Rules:
    """Return the rules of an OpenSpiel game."""
    name = game.get_type().short_name
    parameters = game.get_parameters()

    if name == "tic_tac_toe":
        return TIC_TAC_TOE
    if name == "mnk":
        return Rules(rows=parameters["n"], columns=parameters["m"], line=parameters["k"])
    if name == "connect_four":
        line = parameters["x_in_row"]
        return Rules(parameters["rows"], parameters["columns"], line, gravity=True)
    if name == "misere":
        inner_name = str(game).removeprefix("misere(game=").removesuffix(")")
        inner_game = _import_pyspiel().load_game(inner_name)
        return replace(_rules_of(inner_game), misere=True)
    raise ValueError(f"OpenSpiel's game must be tic_tac_toe, mnk or connect_four, not {name}.")


def _check_game(game: Any, rules: Rules) -> None:
    """Refuse an OpenSpiel game that does not have these rules."""
    game_rules = _rules_of(game)
    if game_rules != rules:
        raise ValueError(f"This player plays on {rules}, and the game is {game_rules}.")


def _import_pyspiel() -> Any:
    """Return OpenSpiel's module, or raise an error that says how to install it."""
    return import_extra("pyspiel", "openspiel")
