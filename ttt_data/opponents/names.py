"""The names of the players, and what a name or a path tells before anything is loaded."""

import os
import re
from dataclasses import replace
from pathlib import Path

from ttt_data.game.rules import CONNECT_FOUR, TIC_TAC_TOE, Rules
from ttt_data.opponents.built_in import BUILT_IN
from ttt_data.players.json_format import read_json
from ttt_data.players.lookahead import Lookahead
from ttt_data.players.player import Player
from ttt_data.players.source import Estimator, is_estimator, own_board
from ttt_data.system.storage import PathLike

PlayerLike = Player | PathLike | Estimator  # a player, its name, its file, or a fitted estimator

# The trained players that come with the package. Each is a .json in the folder SHIPPED_FOLDER.
SHIPPED_NAMES = ("S", "L", "M", "P", "Q", "DQN", "DDQN", "P-3x4x3", "P-4x4x4", "P-connect-four")
SHIPPED_FOLDER = Path(__file__).parents[1] / "shipped"

ALL_NAMES = (*BUILT_IN, *SHIPPED_NAMES)

_NAMES_BY_LOWER_CASE = {name.lower(): name for name in ALL_NAMES}
_NAMES_BY_LOWER_CASE["random"] = "U"

# Connect Four is too large for the solver, so there "hard" is a network that guides a search.
CONNECT_FOUR_HARD_NETWORK = "P-connect-four"
CONNECT_FOUR_HARD_SIMULATIONS = 600
CONNECT_FOUR_HARD_MARGIN = 0.1  # it varies among the moves whose values are this close to the best


def named_player(name: str, rules: Rules) -> Player:
    """Return a built-in player for these rules, or a shipped one. The name is one of ALL_NAMES."""
    if name == "hard" and rules == CONNECT_FOUR:
        network = named_player(CONNECT_FOUR_HARD_NETWORK, rules).model
        model = Lookahead(network, CONNECT_FOUR_HARD_SIMULATIONS, margin=CONNECT_FOUR_HARD_MARGIN)
        return Player(name, model, rules)

    if name in BUILT_IN:
        make_model = BUILT_IN[name]
        return Player(name, make_model(rules), rules)

    shipped_player = read_json(SHIPPED_FOLDER / f"{name}.json")
    return replace(shipped_player, name=name)


def standard_name(player: PlayerLike) -> str | None:
    """Return the name as ALL_NAMES spells it, such as "DQN" for "dqn", or None if it is not one."""
    if not isinstance(player, str):  # a Path means a file, even if it is called L
        return None
    return _NAMES_BY_LOWER_CASE.get(player.lower())


def split_strength(player: PlayerLike) -> tuple[PlayerLike, int | None]:
    """Split "mcts@100" into ("mcts", 100). With no such number, return (player, None)."""
    if isinstance(player, str | os.PathLike):
        match = re.fullmatch(r"(?P<name>.+)@(?P<strength>[0-9]{1,9})", str(player))
        if match:
            name = match["name"] if isinstance(player, str) else Path(match["name"])
            return name, int(match["strength"])
    return player, None


def is_named(player: PlayerLike) -> bool:
    """Return whether this names a built-in or a shipped player, and not a file."""
    if not isinstance(player, str):
        return False
    name, _ = split_strength(player)
    return standard_name(name) is not None


def fits_any_board(player: PlayerLike) -> bool:
    """Return whether the player has no board of its own: it is built in, code, or a bare model."""
    if is_estimator(player):
        return own_board(player) is None
    name, _ = split_strength(player)
    text = str(name)
    if text.endswith(".py") or ".py:" in text:
        return True
    return isinstance(player, str) and standard_name(text) in BUILT_IN


def shipped_for(rules: Rules) -> list[str]:
    """Return the names of the shipped players that were trained for these rules."""
    return [name for name in SHIPPED_NAMES if _rules_in_name(name) == rules]


def _rules_in_name(name: str) -> Rules:
    """Return the rules after the dash, as in "P-4x4x4". A name with no dash is for 3x3."""
    _, _, board = name.partition("-")
    return Rules.parse(board) if board else TIC_TAC_TOE
