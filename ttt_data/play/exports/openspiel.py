"""Play as an OpenSpiel bot, and bring an OpenSpiel policy here."""

from collections import defaultdict
from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Floats, Rules, place
from ttt_data.game.sizes import is_tiny
from ttt_data.opponents.catalog import PlayerLike, load
from ttt_data.players.estimate import Estimate
from ttt_data.players.models import Table
from ttt_data.players.player import Player
from ttt_data.selfplay.games import Seed, make_rng
from ttt_data.system.extras import import_extra
from ttt_data.yours.agents.adapting import as_player


def openspiel_game(board: Rules | str = TIC_TAC_TOE) -> Any:
    """OpenSpiel's game for these rules. Its actions are our cells, or under gravity columns."""
    rules = Rules.parse(board)
    game = f"mnk(m={rules.columns},n={rules.rows},k={rules.line})"
    if rules.gravity:
        game = f"connect_four(rows={rules.rows},columns={rules.columns},x_in_row={rules.line})"
    elif replace(rules, misere=False) == TIC_TAC_TOE:
        game = "tic_tac_toe()"
    return _pyspiel().load_game(f"misere(game={game})" if rules.misere else game)


def openspiel_bot(player: PlayerLike, seed: Seed = None) -> Any:
    """A `pyspiel.Bot` for either seat."""
    pyspiel, rng, loaded = _pyspiel(), make_rng(seed), load(player)

    class Bot(pyspiel.Bot):  # type: ignore[misc, name-defined]
        def step(self, state: Any) -> int:
            _check_game(state.get_game(), loaded.rules)
            board = _board_after(state.history(), loaded.rules)[0]
            return loaded.rules.choice_of(loaded.move(board, seed=rng))

        def restart_at(self, state: Any) -> None:
            """It remembers nothing."""

    return Bot()


def from_openspiel(
    policy: Any, name: str | None = None, *, board: Rules | str | None = None
) -> Player:
    """An OpenSpiel policy as a player. One from C++ does not know its `board`: 3x3x3 is assumed.

    Such a policy sees the order of the moves, and a player only the board. Where the order
    matters, the player is the policy's mean over the orders, and its scores are estimates.
    """
    if not hasattr(policy, "action_probabilities"):
        raise ValueError(f"{policy!r:.80} is not an OpenSpiel policy.")
    game = getattr(policy, "game", None) or openspiel_game(board or TIC_TAC_TOE)
    rules, name = _rules_of(game), name or type(policy).__name__
    if is_tiny(rules):
        rows, orders = _mean_over_orders(policy, game, rules)
        return _with_estimate(Player(name, Table(rows, rules), rules), asks=orders)
    if rules.gravity:
        raise ValueError(f"{rules} has too many orders of moves to ask about. Use openspiel_bot.")

    def choose(text: str) -> Any:
        # The game is unfinished, so any order of the marks leads to this board.
        x, o = ([cell for cell, mark in enumerate(text) if mark == side] for side in "XO")
        state = game.new_initial_state()
        for cell in [cell for pair in zip_longest(x, o) for cell in pair if cell is not None]:
            state.apply_action(cell)
        return policy.action_probabilities(state)

    return _with_estimate(as_player(choose, name, board=rules), asks=1)


def _with_estimate(player: Player, asks: int) -> Player:
    """Record how many orders of moves were asked about per board. With 0, the player is exact."""
    estimate = Estimate(asks)
    origin = {"settings": estimate.to_settings()}
    return replace(player, origin=origin, estimate=estimate if asks else None)


def _mean_over_orders(policy: Any, game: Any, rules: Rules) -> tuple[Floats, int]:
    """Also the most orders that lead to one board, or 0 if the order never matters."""
    graph, answers = position_graph(rules), defaultdict[int, list[Any]](list)

    def visit(state: Any, position: int, own: float, other: float) -> None:
        """`own` is the chance that the one to move has made its moves so far."""
        chances = policy.action_probabilities(state)
        row = [0.0] * rules.cells
        for cell, child in enumerate(graph.children[position].tolist()):
            if child >= 0:
                action = rules.choice_of(cell)
                row[cell] = chances.get(action, 0.0)
                if not graph.finished[child]:
                    visit(state.child(action), child, other, own * row[cell])
        answers[position].append((own, *row))

    visit(game.new_initial_state(), 0, 1.0, 1.0)
    rows, order_matters = np.zeros(graph.boards.shape), False
    for position, found in answers.items():
        weights, chances = np.array(found)[:, 0], np.array(found)[:, 1:]
        rows[position] = np.average(chances, axis=0, weights=weights if weights.any() else None)
        order_matters |= not np.allclose(chances, chances[0])
    return rows, max(map(len, answers.values())) if order_matters else 0


def _board_after(actions: list[int], rules: Rules) -> Boards:
    board = rules.empty()
    for action in actions:
        board = place(board, rules.landing(rules.legal(board), np.array([action])))
    return board


def _rules_of(game: Any) -> Rules:
    name, given = game.get_type().short_name, game.get_parameters()
    if name == "misere":
        inner = _pyspiel().load_game(str(game)[len("misere(game=") : -1])
        return replace(_rules_of(inner), misere=True)
    if name == "connect_four":
        return Rules(given["rows"], given["columns"], given["x_in_row"], gravity=True)
    if name not in ("tic_tac_toe", "mnk"):
        raise ValueError(f"OpenSpiel's game must be tic_tac_toe, mnk or connect_four, not {name}.")
    return Rules(given["n"], given["m"], given["k"]) if name == "mnk" else TIC_TAC_TOE


def _check_game(game: Any, rules: Rules) -> None:
    if _rules_of(game) != rules:
        raise ValueError(f"This player plays on {rules}, and the game is {_rules_of(game)}.")


def _pyspiel() -> Any:
    return import_extra("pyspiel", "openspiel")
