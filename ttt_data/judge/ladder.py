"""Strength that can still rise once U is always beaten: points against fixed, quick baselines."""

import numpy as np

from ttt_data.game.rules import Rules
from ttt_data.game.sizes import max_depth
from ttt_data.judge.sampled_games import default_openings
from ttt_data.judge.scores import match
from ttt_data.opponents.catalog import load
from ttt_data.players.player import Player

MAX_SEQUENCES = 700  # that a rung may search for a move, so that the ladder costs little


def ladder_opponents(rules: Rules) -> list[str]:
    depths = range(2, max_depth(rules, MAX_SEQUENCES) + 1)
    return ["medium", *(f"heuristic@{depth}" for depth in depths[-2:] or [1])]


def ladder_scores(player: Player, games: int) -> dict[str, float]:
    """The share of the points against each rung, as `vs NAME`; and their mean, as `ladder`."""
    rules, shares = player.rules, dict[str, float]()
    for name in ladder_opponents(rules):
        rung = load(name, board=rules)
        result = match(player, rung, games=games, openings=default_openings(rules))
        shares[f"vs {name}"] = result.points or 0.0
    return {"ladder": float(np.mean([*shares.values()])), **shares}
