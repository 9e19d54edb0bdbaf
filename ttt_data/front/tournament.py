"""`tournament`: load many players for one board, and give each a name of its own."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from ttt_data.front.loading import list_of_players, load_together
from ttt_data.game.rules import Rules
from ttt_data.judge.tournament import play_tournament
from ttt_data.opponents.names import PlayerLike, is_named
from ttt_data.players.player import Player
from ttt_data.system.seeding import Seed

MAX_PLAYERS = 100


def tournament(
    players: Iterable[PlayerLike],
    *,
    games: int | None = None,
    openings: int | None = None,
    board: Rules | str | None = None,
    seed: Seed = 0,
    **reading: Any,
) -> pd.DataFrame:
    """Play a round robin, in which everyone meets everyone, and give each player an Elo rating.

    The tournament is exact if all its matches can be. If not, they are sampled, on all cores. The
    ratings are fitted by the Bradley-Terry model. Their mean is 1,500, and a lead of 400 means odds
    of ten to one.

    Parameters
    ----------
    players : list of Player, str, path or estimator
        From 2 to 100 players, or names or files that `load` takes.
    games : int, default=None
        Sample this many games per pair of players and seat. By default a sampled match has 100, or
        as many as fit in about a minute.
    openings : int, default=None
        The number of random moves with which each game begins. By default an exact tournament has
        none, and a sampled one has 2, or 4 on a board like Connect Four's.
    board : str or Rules, default=None
        The board, such as "4x4x4". By default it is that of the trained players, or else 3x3x3.
    seed : int, numpy.random.Generator or None, default=0
        The seed of the sampled games.
    **reading : dict
        Keywords with which `load` reads every player. For someone's own function or model, `inputs`
        says in what form it takes a board, `count_from` whether its moves count from 0 or 1, and
        `answers="scores"` that it returns numbers of any sign. `gamma`, `randomness` and
        `lookahead` change how all the players play.

    Returns
    -------
    pandas.DataFrame
        One row per player, best first. The columns are its `name`, its `rating`, the 95% interval
        from `low` to `high`, and its mean share of the `points`. The interval is for the rating
        that endless games would give, and has no width in an exact tournament.
        ``pd.DataFrame(table.attrs["round_robin"])`` has the share of the points that each row took
        from each column, and ``table.attrs["method"]`` says what the figures rest on.
        ``table.attrs["failures"]`` has the number of boards on which an agent made no legal move,
        by its name. Such an agent loses those games, and you get a warning.

    See Also
    --------
    match : One player against another.
    plot_ratings : A chart of this table.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> table = ttt.tournament(["U", "S", "L"])
    >>> table.round({"rating": 0, "low": 0, "high": 0, "points": 2})
      name  rating     low    high  points
    0    L  1741.0  1741.0  1741.0    0.86
    1    S  1518.0  1518.0  1518.0    0.52
    2    U  1241.0  1241.0  1241.0    0.11
    """
    given = list_of_players(players)
    if not 2 <= len(given) <= MAX_PLAYERS:
        raise ValueError(f"A tournament takes a list of 2 to {MAX_PLAYERS} players.")

    load_options = reading | {"allow_failures": True, "seed": seed}
    loaded = load_together(given, board, **load_options)
    names = _distinct_names(given, loaded)
    return play_tournament(loaded, names, games, openings, seed)


def _distinct_names(given: list[PlayerLike], players: list[Player]) -> list[str]:
    """Return the players' names. Where they clash, use paths, then generations, then numbers."""
    names = [player.name for player in players]

    for index in _indices_of_duplicates(names):
        source = given[index]
        is_file = isinstance(source, str | Path) and not is_named(source)
        if is_file:
            names[index] = str(source)

    for index in _indices_of_duplicates(names):
        generation = players[index].origin.get("generation")
        if generation:
            names[index] = f"{players[index].name}, generation {generation}"

    for index in _indices_of_duplicates(names):
        names[index] = f"{players[index].name} ({index + 1})"
    return names


def _indices_of_duplicates(names: list[str]) -> list[int]:
    counts = Counter(names)
    return [index for index, name in enumerate(names) if counts[name] > 1]
