"""Play as an OpenSpiel bot, and bring an OpenSpiel policy here."""

import re
from itertools import zip_longest
from typing import Any

from ttt_data.catalog import PlayerLike, load
from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.players.agents import as_player
from ttt_data.players.player import Player
from ttt_data.selfplay.games import Seed, make_rng


def openspiel_game(board: Rules | str = TIC_TAC_TOE) -> Any:
    """OpenSpiel's game for this board. Its actions are our cells."""
    rules = Rules.parse(board)
    if rules == TIC_TAC_TOE:
        return _pyspiel().load_game("tic_tac_toe")
    return _pyspiel().load_game("mnk", {"m": rules.columns, "n": rules.rows, "k": rules.line})


def openspiel_bot(player: PlayerLike, seed: Seed = None) -> Any:
    """A `pyspiel.Bot` for either seat."""
    pyspiel, rng, loaded = _pyspiel(), make_rng(seed), load(player)

    class Bot(pyspiel.Bot):  # type: ignore[misc, name-defined]
        def step(self, state: Any) -> int:
            _check_game(state.get_game(), loaded.rules)
            return loaded.move(re.sub(r"[^xo.\n]", "", str(state)), seed=rng)

        def restart_at(self, state: Any) -> None:
            """It remembers nothing."""

    return Bot()


def from_openspiel(policy: Any, name: str | None = None) -> Player:
    """An OpenSpiel policy (with `game` and `action_probabilities`) as a player."""
    rules = _rules_of(policy.game)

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


def _rules_of(game: Any) -> Rules:
    name, parameters = game.get_type().short_name, game.get_parameters()
    if name not in ("tic_tac_toe", "mnk"):
        raise ValueError(f"The OpenSpiel game must be tic_tac_toe or mnk, not {name}.")
    return Rules(*(parameters[key] for key in "nmk")) if name == "mnk" else TIC_TAC_TOE


def _check_game(game: Any, rules: Rules) -> None:
    if _rules_of(game) != rules:
        raise ValueError(f"This player plays on {rules}, and the game is {_rules_of(game)}.")


def _pyspiel() -> Any:
    try:
        import pyspiel
    except ImportError:
        raise ImportError('This needs OpenSpiel. In a clone: pip install ".[openspiel]"') from None
    return pyspiel
