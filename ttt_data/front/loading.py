"""`load` and `play_games`: from a name or a path to a player, and to its games."""

import math
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.opponents.built_in import SEARCHES, search_player
from ttt_data.opponents.names import (
    ALL_NAMES,
    PlayerLike,
    fits_any_board,
    named_player,
    split_strength,
    standard_name,
)
from ttt_data.players.conventions import Convention, InputFormat
from ttt_data.players.json_format import MODEL_SUFFIXES, check_file_size, read_json
from ttt_data.players.lookahead import Lookahead
from ttt_data.players.player import Player, at_gamma
from ttt_data.players.source import is_estimator, own_board
from ttt_data.selfplay.finished_games import Games
from ttt_data.selfplay.games import play
from ttt_data.system.seeding import Seed, make_rng


def load(
    player: PlayerLike,
    *,
    gamma: float | None = None,
    randomness: float | None = None,
    board: Rules | str | None = None,
    inputs: InputFormat | None = None,
    count_from: int | None = None,
    answers: str | None = None,
    lookahead: int | None = None,
    allow_failures: bool = False,
    seed: Seed = None,
) -> Player:
    """Return a player by its name or from a file, or a copy of a player with other settings.

    Loading a .joblib or a .py runs its code, so load only those that you trust. A .json is
    only data. A .py or a notebook runs in a process of its own.

    Parameters
    ----------
    player : str, path, Player or estimator
        One of these:

        - a trained player: "S", "L", "M", "P", "Q", "DQN", "DDQN", "P-3x4x3", "P-4x4x4" or
          "P-connect-four";
        - an untrained one: "U" (uniformly random), "simple", "minimax", "easy", "medium" or "hard";
        - a search: "alphabeta", "heuristic" or "mcts". "alphabeta@4" and "heuristic@4" look 4
          moves ahead, and "mcts@100" runs 100 simulations;
        - a .json or .joblib file, or a function in a Python file, as "agent.py:choose";
        - a `Player`;
        - a fitted scikit-learn estimator or Pipeline, as `as_player` takes it.
    gamma : float, default=None
        The power to which its probabilities are raised: 0 is uniformly random, and ``math.inf``
        is greedy. By default it keeps its own.
    randomness : float, default=None
        The share of its moves that are uniformly random, from 0 to 1. By default it keeps its own.
    board : Rules or str, default=None
        The game, such as "4x4x4" or "connect-four", for a player that has none of its own. That
        is 3x3x3 by default. A player that was trained for another game is refused.
    inputs : str or callable, default=None
        How your own function or model takes a board, such as "text" or "grid". See `as_player`.
    count_from : {0, 1}, default=None
        The number that your own function gives to the first cell. See `as_player`.
    answers : {"probabilities", "scores", "outcome"}, default=None
        What the numbers of your own function or model mean. See `as_player`.
    lookahead : int, default=None
        Let the player guide AlphaZero's tree search, with this many simulations per move, up to
        10,000. It then plays the most visited move, unless `gamma` is given. 0 takes a search
        away, and gives the player its own gamma back. The name "L@600" is short for "L" with
        ``lookahead=600``.
    allow_failures : bool, default=False
        Whether to accept a function that raises an error or moves illegally on some boards. It
        then loses those games when it is scored.
    seed : int, numpy.random.Generator or None, default=None
        Seeds the random numbers of code in a file. A table of its answers is made with the seed 0
        by default.

    Returns
    -------
    Player
        The player, with the given settings.

    See Also
    --------
    as_player : Make a player of a function or a fitted model that is already in memory.
    export : Save a player to a file.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> ttt.load("P").move("XX.OO....")
    2
    >>> ttt.load("L", gamma=1.5).gamma
    1.5
    >>> ttt.load("L", lookahead=100).name
    'L@100'
    """
    if board is None:
        board = own_board(player)
    rules = TIC_TAC_TOE if board is None else Rules.parse(board)
    convention = Convention(inputs, count_from, answers)

    # The number after "@" is a built-in search's strength, and any other player's lookahead.
    player, strength = split_strength(player)
    if strength is not None and isinstance(player, str) and player.lower() in SEARCHES:
        loaded = search_player(player.lower(), strength, rules)
    else:
        if lookahead is None:
            lookahead = strength
        loaded = _find_player(
            player,
            rules,
            convention,
            must_fit_rules=board is not None,
            allow_failures=allow_failures,
            gamma=None if lookahead else gamma,
            seed=_seed_for_code(seed),
        )

    if lookahead is not None:
        loaded = _with_lookahead(loaded, lookahead)
    if board is not None and loaded.rules != rules:
        raise ValueError(
            f"{loaded.name} plays on {loaded.rules}, not on {rules}. "
            "Choose a player of the same board."
        )

    if randomness is None:
        randomness = loaded.randomness
    return replace(at_gamma(loaded, gamma), randomness=randomness)


def _seed_for_code(seed: Seed) -> int | None:
    """Return a seed that the global generators take. A generator that is given is left alone."""
    if seed is None:
        return None
    make_rng(seed)  # refuses what is no seed
    return int(seed) % 2**32 if isinstance(seed, Integral) else 0


def _find_player(
    player: PlayerLike, rules: Rules, convention: Convention, **for_code: Any
) -> Player:
    """Return the player that a name or a path stands for. A name comes before a file."""
    if isinstance(player, Player):
        return player
    if is_estimator(player):
        from ttt_data.players.predictors import predictor_player  # late, so that a .json is quick

        return predictor_player(player, None, rules, convention)
    if not isinstance(player, str | os.PathLike):
        raise ValueError(f"{player!r:.80} is no player, name or path. as_player can make it one.")

    name = standard_name(player)
    if name is None:
        return _load_file(os.fspath(player), rules=rules, convention=convention, **for_code)
    return named_player(name, rules)


def _load_file(location: str, **for_code: Any) -> Player:
    """Return the player in a file or folder, which may name a function, as "agent.py:best" does."""
    path = Path(location).expanduser()
    if path.is_file() and path.suffix.lower() == ".json":
        return read_json(path)

    if path.is_file() and path.suffix.lower() in MODEL_SUFFIXES:
        from ttt_data.players.joblib_reading import needs_own_code, read_joblib  # slow to load

        check_file_size(path)
        if not needs_own_code(path):
            return read_joblib(path, for_code["rules"], for_code["convention"])

    # Imported here, so that asking a saved player for a move needs NumPy alone.
    from ttt_data.agents.candidates import split_function_name

    file, function = split_function_name(location)
    path = Path(file).expanduser()
    if not file or not path.exists():
        raise FileNotFoundError(
            f"There is no player file {str(path)!r}. Give a .json or .joblib, or one of: "
            f"{', '.join(ALL_NAMES)}."
        )
    from ttt_data.agents.job import Job
    from ttt_data.agents.loading import load_file

    return load_file(Job(file=path, function=function, **for_code))


def _with_lookahead(player: Player, simulations: int) -> Player:
    """Return the player with this lookahead in place of any that it had. 0 means none."""
    base_player = _without_lookahead(player)
    base_name = base_player.name
    if simulations == 0:
        return base_player

    if not base_player.model.is_deterministic or base_player.model.searches or base_player.failures:
        raise ValueError(
            f"{base_name} cannot guide a search. That takes a player that answers every board at "
            "once, and the same way each time, as a trained one does."
        )
    return replace(
        base_player,
        model=Lookahead(base_player.model, simulations, base_player.gamma),
        name=f"{base_name}@{simulations}",
        gamma=math.inf,  # play the most visited move
    )


def _without_lookahead(player: Player) -> Player:
    """Return the player as it was before it got a lookahead, with its own name and gamma."""
    if not player.lookahead:
        return player
    name = player.name.removesuffix(f"@{player.lookahead}")
    gamma = player.model.base_gamma
    if gamma is None:  # its file does not say
        gamma = player.gamma
    return replace(player, name=name, model=player.base, gamma=gamma)


def list_of_players(players: Iterable[PlayerLike]) -> list[PlayerLike]:
    """Return the players as a list, or raise a ValueError if they are only one."""
    # A forest can be looped over too, and would be scored tree by tree.
    if isinstance(players, str) or is_estimator(players) or not isinstance(players, Iterable):
        raise ValueError(f"Give a list of players, such as ['S', 'L'], not {players!r:.80}.")
    return list(players)


def load_together(
    players: Sequence[PlayerLike], board: Rules | str | None = None, **load_options: Any
) -> list[Player]:
    """Load players for one game. Those that can play on any board take the board of the others."""
    numbers = range(len(players))
    # Those that have a board of their own decide it, so they are loaded first.
    loading_order = sorted(numbers, key=lambda number: fits_any_board(players[number]))

    loaded = {}
    for number in loading_order:
        loaded[number] = load(players[number], board=board, **load_options)
        board = loaded[number].rules
    return [loaded[number] for number in numbers]


def load_pair(
    first: PlayerLike, second: PlayerLike, board: Rules | str | None = None, **load_options: Any
) -> list[Player]:
    """Load two players for one game."""
    return load_together([first, second], board, **load_options)


def play_games(
    x: PlayerLike,
    o: PlayerLike,
    n_games: int = 10_000,
    seed: Seed = 0,
    *,
    board: Rules | str | None = None,
) -> Games:
    """Play games between two players, and return every move and result.

    Parameters
    ----------
    x : Player, str, path or estimator
        The player that moves first in every game: anything that `load` takes.
    o : Player, str, path or estimator
        The player that moves second.
    n_games : int, default=10_000
        How many games to play.
    seed : int, numpy.random.Generator or None, default=0
        The same seed gives the same games. With None, they differ each time.
    board : Rules or str, default=None
        The game, such as "4x4x4". By default it is the players' own, or 3x3x3 if they have none.

    Returns
    -------
    Games
        Its `moves`, of shape (n_games, n_cells), are the cells in the order played, padded with
        -1. Its `winners`, of shape (n_games,), are +1 for X, -1 for O and 0 for a draw.

    See Also
    --------
    to_frame : Turn games into a DataFrame with a row for each move.
    match : Score one player against another, from both seats.

    Examples
    --------
    Two perfect players always draw:

    >>> import ttt_data as ttt
    >>> games = ttt.play_games("minimax", "minimax", n_games=5)
    >>> games.winners.tolist()
    [0, 0, 0, 0, 0]
    >>> games.moves.shape
    (5, 9)
    """
    x_player, o_player = load_pair(x, o, board, seed=seed)
    return play(x_player, o_player, n_games, seed, x_player.rules)
