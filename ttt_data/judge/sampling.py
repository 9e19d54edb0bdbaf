"""Scores from sampled games, with intervals, for where they cannot be exact."""

from collections.abc import Iterable

import numpy as np

from ttt_data.game.rules import X
from ttt_data.game.sizes import can_be_listed
from ttt_data.judge.results import RESULTS, SeatScore
from ttt_data.players.player import Player
from ttt_data.selfplay.games import check_game_count, play
from ttt_data.system.progress import progress

SAMPLED_GAMES = 10_000  # per seat
SEARCHED_GAMES = 50  # per seat, where one side searches at every move


def is_exact(players: Iterable[Player], exact: bool | None, games: int | None) -> bool:
    """Whether to add up all games, given what was asked for and what the players allow."""
    if exact and games is not None:
        raise ValueError("An exact score plays no games. Ask for one or the other.")
    for player in players:
        is_too_large = not can_be_listed(player.rules) or player.searches
        if is_too_large or not player.is_steady:
            cause = "has too many positions" if is_too_large else "may answer differently each time"
            if exact:
                raise ValueError(
                    f"{player.name} on {player.rules} {cause}, so it cannot be scored exactly. "
                    "Leave out the exact option for a sampled score with intervals."
                )
            return False
    return games is None if exact is None else exact


def sampled(
    player: Player, opponent: Player, seat: int, games: int, rng: np.random.Generator
) -> SeatScore:
    from scipy.stats import binomtest

    check_game_count(games, player.rules)
    x, o = (player, opponent) if seat == X else (opponent, player)
    step = 5 if x.searches or o.searches else 100_000
    counts = np.zeros(3, dtype=int)
    for first in progress(range(0, games, step), f"{x.name} against {o.name}"):
        winners = play(x, o, min(step, games - first), rng, player.rules).winners
        counts += np.bincount(1 - seat * winners, minlength=3)
    intervals = {}
    for result, count in zip(RESULTS, counts.tolist(), strict=True):
        low, high = binomtest(count, games).proportion_ci(method="wilson")
        intervals[result] = float(low), float(high)
    win, draw, loss = (counts / games).tolist()
    return SeatScore(win, draw, loss, intervals=intervals)
