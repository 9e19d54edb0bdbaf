"""The ladder: a player's points against a few fixed, quick baselines.

On a large board every generation soon beats U in all its games. The ladder can still show progress.
"""

import numpy as np

from ttt_data.game.rules import Rules
from ttt_data.game.sizes import max_depth
from ttt_data.judge.sampled_games import default_openings
from ttt_data.judge.scores import match
from ttt_data.opponents.built_in import search_player
from ttt_data.opponents.names import named_player
from ttt_data.players.player import Player

# The sequences of moves that a baseline may search for one move. Few, so that the ladder is cheap.
MAX_SEARCHED_SEQUENCES = 700


def ladder_opponents(rules: Rules) -> list[Player]:
    """Return the baselines: `medium`, and `heuristic` at one or two depths."""
    deepest = max_depth(rules, MAX_SEARCHED_SEQUENCES)
    depths = [deepest - 1, deepest] if deepest >= 3 else [max(deepest, 1)]
    searches = [search_player("heuristic", depth, rules) for depth in depths]
    return [named_player("medium", rules), *searches]


def ladder_scores(player: Player, games: int) -> dict[str, float]:
    """Return the share of the points against each baseline as "vs NAME", and the mean as "ladder".

    Each match has `games` games per seat.
    """
    rules = player.rules
    points = {}
    for baseline in ladder_opponents(rules):
        result = match(player, baseline, games=games, openings=default_openings(rules))
        points[f"vs {baseline.name}"] = result.points or 0.0

    mean_points = float(np.mean(list(points.values())))
    return {"ladder": mean_points} | points
