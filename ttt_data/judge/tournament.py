"""A round robin of any players."""

import math
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from ttt_data.game.rules import Rules
from ttt_data.judge import sampled_games
from ttt_data.judge.pairings import MatchResult, all_pairs, sampled_result
from ttt_data.judge.ratings import fit_ratings
from ttt_data.judge.round_robin import round_robin
from ttt_data.judge.scores import describe_exact_method, is_exact
from ttt_data.opponents.catalog import PlayerLike, fits_any_board, is_named, load
from ttt_data.players.player import Player
from ttt_data.selfplay.games import Seed, check_game_count, make_rng
from ttt_data.system.progress import progress

MAX_PLAYERS = 100
GAMES = 100  # per pair and seat


def tournament(
    players: Iterable[PlayerLike],
    *,
    games: int | None = None,
    openings: int | None = None,
    board: Rules | str | None = None,
    seed: Seed = 0,
    **reading: Any,
) -> pd.DataFrame:
    """Everyone plays everyone. Gives each `name`'s Elo `rating`, `low`, `high` and `points`.

    It is exact where all its matches can be. If not, each pair plays `games` per seat from varied
    `openings`, on all cores. `pd.DataFrame(table.attrs["round_robin"])` has the share that each row
    took from each column. `inputs`, `count_from` and `answers` are as in `load`.
    """
    given = [] if isinstance(players, str) or not isinstance(players, Iterable) else list(players)
    if not 2 <= len(given) <= MAX_PLAYERS:
        raise ValueError(f"A tournament takes a list of 2 to {MAX_PLAYERS} players.")
    reading = reading | {"allow_failures": True}
    loaded = _load_all(given, board, reading)
    rules, pairs = loaded[0].rules, all_pairs(range(len(loaded)))
    sampled_games.check_openings(openings or 0, rules)
    if is_exact(loaded, None, games):
        shares = round_robin(loaded, openings or 0)
        meetings = [MatchResult(*pair, shares[pair], games=math.inf) for pair in pairs]
        method = describe_exact_method(loaded, openings or 0)
    else:
        check_game_count(GAMES if games is None else games, rules)
        openings = sampled_games.default_openings(rules) if openings is None else openings
        terms = _Terms(games, openings, reading | {"board": rules})
        # Code is loaded anew in each process, with the modules that lie beside it.
        sent = [
            str(Path(each).absolute()) if player.is_stateful and isinstance(each, str) else player
            for each, player in zip(given, loaded, strict=True)
        ]
        tasks = (
            delayed(terms.meet)({a: sent[a], b: sent[b]}, rng)
            for (a, b), rng in zip(pairs, make_rng(seed).spawn(len(pairs)), strict=True)
        )
        meetings = [*progress(Parallel(-1, return_as="generator")(tasks), "Matches", len(pairs))]
        method = str(terms)
    table = fit_ratings(_distinct_names(given, loaded), meetings)
    table.attrs["method"] = method
    return table


@dataclass(frozen=True)
class _Terms:
    """How each sampled match is played."""

    games: int | None
    openings: int
    loading: dict[str, Any]

    def meet(self, sides: dict[int, PlayerLike], rng: np.random.Generator) -> MatchResult:
        one, other = (load(side, **self.loading) for side in sides.values())
        with threadpool_limits(1):
            played = sampled_games.play_match(
                one, other, self.games, self.openings, rng, usual=GAMES
            )
            first, second = sides
            return sampled_result((first, second), played, self.openings)

    def __str__(self) -> str:
        count = f"{self.games:,}" if self.games else f"up to {GAMES}"
        start = f"openings of {self.openings} random moves" if self.openings else "the empty board"
        return f"estimated from {count} games per pair and seat, from {start}"


def _load_all(given: list[PlayerLike], board: Rules | str | None, reading: Any) -> list[Player]:
    """Those that can play on any board take that of the others."""
    loaded: dict[int, Player] = {}
    for place in sorted(range(len(given)), key=lambda place: fits_any_board(given[place])):
        loaded[place] = player = load(given[place], board=board, **reading)
        board = player.rules
    return [loaded[place] for place in range(len(given))]


def _distinct_names(given: list[PlayerLike], loaded: list[Player]) -> list[str]:
    """Players of one name are told apart by their paths, or generations, or else their places."""
    names = [player.name for player in loaded]
    paths = [None if isinstance(each, Player) or is_named(each) else str(each) for each in given]
    ages = [player.origin.get("generation") for player in loaded]
    aged = [age and f"{name}, generation {age}" for name, age in zip(names, ages, strict=True)]
    placed = [f"{name} ({place})" for place, name in enumerate(names, start=1)]
    for longer in (paths, aged, placed):
        counts = Counter(names)
        names = [
            new if new and counts[old] > 1 else old for old, new in zip(names, longer, strict=True)
        ]
    return names
