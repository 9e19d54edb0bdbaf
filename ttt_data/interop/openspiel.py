"""Play as an OpenSpiel bot, and bring an OpenSpiel policy here."""

from dataclasses import replace
from itertools import zip_longest
from typing import Any

import numpy as np

from ttt_data.catalog import PlayerLike, load
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Rules, place
from ttt_data.players.agents import as_player
from ttt_data.players.player import Player
from ttt_data.selfplay.games import Seed, make_rng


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
            return loaded.rules.number_of(loaded.move(board, seed=rng)) - 1

        def restart_at(self, state: Any) -> None:
            """It remembers nothing."""

    return Bot()


def from_openspiel(policy: Any, name: str | None = None) -> Player:
    """An OpenSpiel policy (with `game` and `action_probabilities`) as a player."""
    rules = _rules_of(policy.game)
    if rules.gravity:
        raise ValueError("Policies of connect_four cannot be brought here. Use openspiel_bot.")

    def choose(board: str) -> Any:
        state = policy.game.new_initial_state()
        # The game is unfinished, so any order of the marks leads to this board.
        x, o = ([cell for cell, mark in enumerate(board) if mark == side] for side in "XO")
        for pair in zip_longest(x, o):
            for cell in pair:
                if cell is not None:
                    state.apply_action(cell)
        return policy.action_probabilities(state)

    return as_player(choose, name or type(policy).__name__, board=rules)


def _board_after(actions: list[int], rules: Rules) -> Boards:
    board = rules.empty()
    for action in actions:
        board = place(board, rules.cells_of(board, np.array([action + 1])))
    return board


def _rules_of(game: Any) -> Rules:
    name, parameters = game.get_type().short_name, game.get_parameters()
    if name == "misere":
        return replace(
            _rules_of(_pyspiel().load_game(str(game)[len("misere(game=") : -1])), misere=True
        )
    if name == "connect_four":
        return Rules(
            parameters["rows"], parameters["columns"], parameters["x_in_row"], gravity=True
        )
    if name not in ("tic_tac_toe", "mnk"):
        raise ValueError(
            f"The OpenSpiel game must be tic_tac_toe, mnk or connect_four, not {name}."
        )
    return (
        Rules(parameters["n"], parameters["m"], parameters["k"]) if name == "mnk" else TIC_TAC_TOE
    )


def _check_game(game: Any, rules: Rules) -> None:
    if _rules_of(game) != rules:
        raise ValueError(f"This player plays on {rules}, and the game is {_rules_of(game)}.")


def _pyspiel() -> Any:
    try:
        import pyspiel
    except ImportError:
        raise ImportError('This needs OpenSpiel. In a clone: pip install ".[openspiel]"') from None
    return pyspiel
