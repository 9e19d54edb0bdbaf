"""From a name or a path to a player."""

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ttt_data.game.rules import CONNECT_FOUR, TIC_TAC_TOE, Boards, Floats, Rules
from ttt_data.game.sizes import check_can_be_listed
from ttt_data.opponents import levels
from ttt_data.opponents.alphabeta import alphabeta_model
from ttt_data.opponents.heuristic import heuristic
from ttt_data.opponents.mcts import mcts
from ttt_data.opponents.solver import perfect_policy
from ttt_data.players.json_format import check_size, read_json
from ttt_data.players.models import Function
from ttt_data.players.player import Player, shared_rules, with_lookahead
from ttt_data.policy import normalise, uniform
from ttt_data.selfplay.games import Games, Seed, play
from ttt_data.system.storage import PathLike
from ttt_data.yours.agents.conventions import Convention, Inputs
from ttt_data.yours.agents.kaggle import kaggle_entry

PlayerLike = Player | PathLike

SHIPPED = Path(__file__).parents[1] / "shipped"
TRAINED = ("S", "L", "M", "P", "Q", "DQN", "DDQN", "P-3x4x3", "P-4x4x4", "P-connect-four")


def simple(rules: Rules) -> Function:
    """Half the time the first legal cell, otherwise a random one."""

    def weigh(boards: Boards) -> Floats:
        legal = rules.legal(boards)
        return np.asarray(np.eye(rules.cells)[legal.argmax(axis=1)] + normalise(legal))

    return Function(weigh, rules, deterministic=True)


def minimax(rules: Rules) -> Function:
    """The answers of the minimax search, looked up in the solver's table so as to be instant."""
    check_can_be_listed(rules, "is too large for minimax", "Use alphabeta, which limits its depth.")
    return Function(perfect_policy(rules), rules, deterministic=True)


# Those whose strength is chosen, as in heuristic@5: moves deep, or simulations.
SEARCHES: dict[str, Callable[..., Function]] = {
    "alphabeta": alphabeta_model,
    "heuristic": heuristic,
    "mcts": mcts,
}
# The players that need no training, and so play on any board.
BUILT_IN: dict[str, Callable[[Rules], Function]] = {
    "U": lambda rules: Function(uniform, rules, deterministic=True),
    "simple": simple,
    "minimax": minimax,
    **SEARCHES,
    "easy": levels.easy,
    "medium": levels.medium,
    "hard": levels.hard,
}
_NAMES = {name.lower(): name for name in (*BUILT_IN, *TRAINED)} | {"random": "U"}


def load(
    player: PlayerLike,
    *,
    gamma: float | None = None,
    randomness: float | None = None,
    board: Rules | str | None = None,
    inputs: Inputs | None = None,
    count_from: int | None = None,
    answers: str | None = None,
    lookahead: int | None = None,
    allow_failures: bool = False,
) -> Player:
    """A shipped player by name, a .json or .joblib file, or a function as "file.py:name".

    `gamma` and `randomness` override the saved ones. `board` sets the board of a player that can
    play on any, and is checked against that of any other. Loading a .joblib or .py runs its code.
    `inputs`, `count_from` and `answers` are as in `as_player`, for what we did not save.

    `lookahead=N`, or "PLAYER@N", puts a search of N simulations behind it, and 0 takes that away.
    It then plays the move that it visited most, unless a `gamma` is given.

    With `allow_failures`, a function may raise an error or move illegally on some boards. It then
    loses those games when it is scored.
    """
    rules = TIC_TAC_TOE if board is None else Rules.parse(board)
    convention = Convention(inputs, count_from, answers)
    player, strength = split_strength(player)
    if strength is not None and (name := str(player).lower()) in SEARCHES:
        found = Player(f"{name}@{strength}", SEARCHES[name](rules, strength), rules)
    else:
        found = (
            player
            if isinstance(player, Player)
            else _find(player, rules, convention, allow_failures)
        )
        lookahead = strength if lookahead is None else lookahead
    if lookahead is not None:
        found = with_lookahead(found, lookahead)
    if board is not None and found.rules != rules:
        raise ValueError(f"{found.name} plays on {found.rules}, not on {rules}.")
    return replace(
        found,
        gamma=found.gamma if gamma is None else gamma,
        randomness=found.randomness if randomness is None else randomness,
    )


def load_pair(
    first: PlayerLike, second: PlayerLike, board: Rules | str | None = None, **reading: Any
) -> tuple[Player, Player]:
    """Two players for one game. One that can play on any board takes the other's."""
    if fits_any_board(first) and not fits_any_board(second):
        return load_pair(second, first, board, **reading)[::-1]
    one = load(first, board=board, **reading)
    other = load(second, board=one.rules if fits_any_board(second) else board, **reading)
    shared_rules(one, other)
    return one, other


def play_games(
    x: PlayerLike,
    o: PlayerLike,
    n_games: int = 10_000,
    seed: Seed = 0,
    *,
    board: Rules | str | None = None,
) -> Games:
    """Play games between two players. X begins."""
    x, o = load_pair(x, o, board)
    return play(x, o, n_games, seed, x.rules)


def split_strength(player: PlayerLike) -> tuple[PlayerLike, int | None]:
    """mcts@100 as its name and its number."""
    is_text = isinstance(player, str | os.PathLike)
    found = re.fullmatch(r"(.+)@([0-9]{1,9})", str(player)) if is_text else None
    return (found[1], int(found[2])) if found else (player, None)


def shipped_for(rules: Rules) -> list[str]:
    """The names of the trained players of a board."""
    boards = {name: name.partition("-")[2] or TIC_TAC_TOE for name in TRAINED}
    return [name for name, board in boards.items() if Rules.parse(board) == rules]


def is_named(player: PlayerLike) -> bool:
    """Whether it is built in or shipped, and not a file."""
    return isinstance(player, str) and str(split_strength(player)[0]).lower() in _NAMES


def fits_any_board(player: PlayerLike) -> bool:
    name = str(split_strength(player)[0])
    is_code = name.endswith(".py") or ".py:" in name
    return is_code or (isinstance(player, str) and _NAMES.get(name.lower()) in BUILT_IN)


def _find(player: PathLike, rules: Rules, convention: Convention, allow_failures: bool) -> Player:
    if not isinstance(player, str | os.PathLike):
        raise ValueError(f"{player!r:.80} is no player, name or path. as_player can make it one.")
    name = _NAMES.get(player.lower()) if isinstance(player, str) else None
    if name == "hard" and rules == CONNECT_FOUR:  # which no table can hold
        return replace(load("P-connect-four@600"), name=name, gamma=levels.HARD_GAMMA, origin={})
    if name in BUILT_IN:
        return Player(name, BUILT_IN[name](rules), rules)
    if name:
        return replace(read_json(SHIPPED / f"{name}.json"), name=name)
    file, _, attribute = str(player).rpartition(":")
    is_code = file.endswith(".py")
    path = Path(file if is_code else player).expanduser()
    if not path.is_file():
        names = ", ".join((*BUILT_IN, *TRAINED))
        raise FileNotFoundError(
            f"There is no player file {str(path)!r}. Give a .json or .joblib, or one of: {names}."
        )
    if path.suffix == ".py":
        return _from_code(path, attribute if is_code else "", rules, convention, allow_failures)
    if path.suffix.lower() == ".json":
        return read_json(path)
    if path.suffix.lower() not in (".joblib", ".pkl"):
        raise ValueError(f"{path} is not a player: give a .json or .joblib file.")
    check_size(path)
    from ttt_data.yours.agents.joblib_files import read_joblib  # scikit-learn is slow to load

    return read_joblib(path, rules, convention)


def _from_code(
    path: Path, attribute: str, rules: Rules, convention: Convention, allow_failures: bool
) -> Player:
    # Imported here, so that asking a saved player for a move stays quick.
    from ttt_data.yours.agents.adapting import adapt
    from ttt_data.yours.agents.printed_output import OutputCapture
    from ttt_data.yours.agents.scripts import Script

    script, output = Script(path), OutputCapture()
    with script.own_modules():
        with output.capturing():
            names = script.run()
        output.report(path.name)
        attribute = attribute or kaggle_entry(names) or ""
        if not attribute:
            raise ValueError(f"Say which function of {path} plays, as in {path}:choose.")
        if attribute not in names:
            raise ValueError(f"{path} defines no {attribute}.")
        agent = names[attribute]
        player = (
            agent
            if isinstance(agent, Player)
            else adapt(agent, attribute, rules, convention, allow_failures=allow_failures)
        )
    if not isinstance(player.model, Function):
        return player
    weigh = script.own_modules()(player.model.weigh)  # it is asked later, and may import then
    return replace(player, model=replace(player.model, weigh=weigh))
