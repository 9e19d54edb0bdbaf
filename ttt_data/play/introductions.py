"""What a page tells a stranger about an opponent: who it is, and how strong at each gamma."""

import math
from dataclasses import replace
from typing import Any

from ttt_data.game.rules import O, X
from ttt_data.game.sizes import fits_a_table
from ttt_data.judge.exact import worst_case_loss
from ttt_data.judge.mistakes import can_walk
from ttt_data.judge.scores import match
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.players.models import tabulate
from ttt_data.players.player import Player
from ttt_data.show.tables import percent

GAMMAS = (0, 0.25, 0.5, 1, 2, 3, 5, 10, 30, 100, math.inf)  # the stops of the slider
SAMPLED_GAMES = 2000
# A few words and a sentence, by the name of a built-in player or by the recipe of a trained one.
ABOUT = {
    "easy": ("a beginner", "It takes a win, but often overlooks your threats."),
    "medium": ("careful", "It always blocks, but two threats at once beat it."),
    "hard": ("flawless", "It never makes a mistake."),
    "U": ("random", "It picks any free square."),
    "simple": ("nearly random", "Half the time it takes the first free square."),
    "minimax": ("perfect search", "It knows how every game can end."),
    "alphabeta": ("quicker search", "It searches as minimax does, and skips what cannot matter."),
    "guided": ("model and search", "A model tells its search which moves to try."),
    "classic": ("copies winners", "A neural network that learned from the winners' moves."),
    "monte-carlo": ("self-taught network", "It learned which moves end best in its own games."),
    "rollout": ("drilled network", "A neural network that learned by trying every move."),
    "coached": ("self-taught network", "A neural network that learned by playing itself."),
    "q-learning": ("learned table", "Q-learning: a table of what each move is worth."),
    "dqn": ("deep Q-network", "A small neural network that learned what each move is worth."),
    "double-dqn": ("double deep Q-network", "A neural network that learned what moves are worth."),
    "as_player": ("trained model", "A model that was fitted on example moves."),
}


def introduction(player: Player) -> dict[str, Any]:
    kind = str(player.origin.get("recipe")) if player.origin else player.name
    if player.lookahead and not player.origin:  # such as hard, on Connect Four
        kind = "guided"
    short, about = ABOUT.get(kind, ("", "A player of someone's own making."))
    if games := player.origin.get("games"):
        about += f" It trained on {games:,} {'trials' if kind == 'rollout' else 'games'}."
    if player.lookahead:
        about += f" It looks ahead, by up to {player.lookahead:,} simulations a move."
    gammas = sorted({*GAMMAS, player.gamma})
    if (
        fits_a_table(player.rules) and not player.searches
    ):  # ask its model once, and not for every gamma
        plain = replace(player, gamma=1, randomness=0)
        player = replace(player, model=tabulate(plain, player.rules))
    return {
        "label": f"{player.name}: {short}" if short else player.name,
        "about": about,
        "levels": [_level(player, gamma) for gamma in gammas],
        "level": gammas.index(player.gamma),
    }


def _level(player: Player, gamma: float) -> dict[str, Any]:
    """Rows of a measure, its value as X and its value as O; and how they were measured."""
    rules, rows, method = player.rules, [], "Its strength was not measured at this gamma."
    player, is_own_gamma = replace(player, gamma=gamma), gamma == player.gamma
    if player.searches:
        method = "Its strength is not measured here, since that takes minutes."
    elif fits_a_table(rules) or is_own_gamma:
        result = match(player, "U", games=None if fits_a_table(rules) else SAMPLED_GAMES)
        rows.append(["Beats a random player", percent(result.as_x.win), percent(result.as_o.win)])
        method = f"Wins are estimated from {SAMPLED_GAMES:,} games per seat."
    if fits_a_table(rules) and not player.searches:
        losses = (round(worst_case_loss(player, seat, rules), 14) for seat in (X, O))
        rows.append(["Loses to your best play", *map(percent, losses)])
        method = "Estimated from its answers." if player.asks else "Exact, at this gamma."
    elif is_own_gamma and can_walk(player):
        beaten = {game.seat for game in weaknesses(player, 1).games}
        rows.append(["Can be beaten", *("yes" if seat in beaten else "no" for seat in "XO")])
    return {"gamma": "inf" if gamma == math.inf else gamma, "rows": rows, "method": method}
