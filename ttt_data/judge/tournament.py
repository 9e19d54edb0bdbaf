"""`tournament`: everyone plays everyone, and gets an Elo rating."""

import math
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from ttt_data.game.rules import Rules
from ttt_data.judge.exact_or_sampled import describe_exact_method, should_be_exact
from ttt_data.judge.failures import Failures, example_of_failure, warn_of_failures
from ttt_data.judge.pairings import MatchResult, Pair, all_pairs, sampled_result
from ttt_data.judge.ratings import fit_ratings
from ttt_data.judge.round_robin import round_robin
from ttt_data.judge.sampled_games import check_openings, default_openings, play_match
from ttt_data.opponents.catalog import load
from ttt_data.opponents.names import PlayerLike, fits_any_board, is_named
from ttt_data.players.player import Player
from ttt_data.players.source import is_estimator
from ttt_data.selfplay.games import Seed, check_game_count, make_rng
from ttt_data.system.progress import progress

MAX_PLAYERS = 100
DEFAULT_GAMES = 100  # per pair of players and seat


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
    is_list = isinstance(players, Iterable) and not isinstance(players, str)
    is_list = is_list and not is_estimator(players)  # a forest can be looped over too
    given = list(players) if is_list else []
    if not 2 <= len(given) <= MAX_PLAYERS:
        raise ValueError(f"A tournament takes a list of 2 to {MAX_PLAYERS} players.")

    load_options = reading | {"allow_failures": True, "seed": seed}
    loaded = _load_on_one_board(given, board, load_options)
    rules = loaded[0].rules
    check_openings(openings or 0, rules)

    if should_be_exact(loaded, exact=None, games=games):
        results = _exact_results(loaded, openings or 0)
        failures = [player.failures or {} for player in loaded]
        method = describe_exact_method(loaded, openings or 0)
    else:
        if games is not None:
            check_game_count(games, rules)
        if openings is None:
            openings = default_openings(rules)
        sources = list(map(_for_worker, given, loaded))
        worker_options = load_options | {"board": rules}
        results, failures = _sampled_results(sources, worker_options, games, openings, seed)
        method = _describe_sampled_method(games, openings)

    names = _distinct_names(given, loaded)
    table = fit_ratings(names, results)
    table.attrs["method"] = method
    table.attrs["failures"] = {}
    for name, own_failures in zip(names, failures, strict=True):
        if own_failures:
            table.attrs["failures"][name] = len(own_failures)
            warn_of_failures(name, len(own_failures), example_of_failure(own_failures))
    return table


def _load_on_one_board(
    given: list[PlayerLike], board: Rules | str | None, load_options: dict[str, Any]
) -> list[Player]:
    """Load the players. Those that can play on any board take the board of the others."""
    numbers = range(len(given))
    tied_to_a_board = [number for number in numbers if not fits_any_board(given[number])]
    for_any_board = [number for number in numbers if fits_any_board(given[number])]

    loaded = {}
    for number in tied_to_a_board + for_any_board:
        loaded[number] = load(given[number], board=board, **load_options)
        board = loaded[number].rules
    return [loaded[number] for number in numbers]


def _exact_results(players: list[Player], openings: int) -> list[MatchResult]:
    """Return the result of every match, added up over all possible games."""
    shares = round_robin(players, openings)
    return [
        MatchResult(first, second, points=shares[first, second], games=math.inf)
        for first, second in all_pairs(range(len(players)))
    ]


def _for_worker(source: PlayerLike, player: Player) -> PlayerLike:
    """Return what a worker process is sent: the loaded player, or the path of someone's code.

    Code is loaded anew in each process, with the modules that lie beside it.
    """
    if player.is_stateful and isinstance(source, str):
        return str(Path(source).expanduser().absolute())
    return player


def _sampled_results(
    sources: list[PlayerLike],
    load_options: dict[str, Any],
    games: int | None,
    openings: int,
    seed: Seed,
) -> tuple[list[MatchResult], list[Failures]]:
    """Play every match, in parallel on all cores. Return them, and each player's failures."""
    pairs = all_pairs(range(len(sources)))
    # Each match has its own random numbers, so it does not matter which process plays it.
    rngs = make_rng(seed).spawn(len(pairs))

    tasks = []
    for (first, second), rng in zip(pairs, rngs, strict=True):
        sides = (sources[first], sources[second])
        task = delayed(_play_one_match)((first, second), sides, load_options, games, openings, rng)
        tasks.append(task)

    results = []
    failures: list[Failures] = [{} for _ in sources]
    played = Parallel(n_jobs=-1, return_as="generator")(tasks)
    for result, failures_by_number in progress(played, "Matches", total=len(pairs)):
        results.append(result)
        for number, new_failures in failures_by_number.items():
            failures[number] = {**failures[number], **new_failures}
    return results, failures


def _play_one_match(
    pair: Pair,
    sides: tuple[PlayerLike, PlayerLike],
    load_options: dict[str, Any],
    games: int | None,
    openings: int,
    rng: np.random.Generator,
) -> tuple[MatchResult, dict[int, Failures]]:
    """Load the two `sides`, whose numbers are `pair`, and play their match in this process.

    Return each side's failures too, since no other process has seen them.
    """
    player = load(sides[0], **load_options)
    opponent = load(sides[1], **load_options)
    with threadpool_limits(1):  # the other cores are busy with other matches
        batches = play_match(player, opponent, games, openings, rng, default_games=DEFAULT_GAMES)
        result = sampled_result(pair, batches, openings)
    return result, {result.first: player.failures or {}, result.second: opponent.failures or {}}


def _describe_sampled_method(games: int | None, openings: int) -> str:
    count = f"{games:,}" if games else f"up to {DEFAULT_GAMES}"
    start = f"openings of {openings} random moves" if openings else "the empty board"
    return f"estimated from {count} games per pair and seat, from {start}"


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
