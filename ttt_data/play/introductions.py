"""What a page tells a stranger about an opponent: who it is, and how strong at each gamma."""

import math
from dataclasses import replace
from typing import Any

from ttt_data.game.rules import O, X
from ttt_data.game.sizes import fits_a_table
from ttt_data.judge.exact import worst_case_loss
from ttt_data.judge.ladder import ladder_opponents
from ttt_data.judge.mistakes import can_try_every_reply
from ttt_data.judge.sampled_games import default_openings
from ttt_data.judge.scores import match
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.players.models import tabulate
from ttt_data.players.player import Player
from ttt_data.show.tables import percent

GAMMAS = (0, 0.25, 0.5, 1, 2, 3, 5, 10, 30, 100, math.inf)  # the stops of the slider
SAMPLED_GAMES = 200
# A few words and a sentence, by the name of a built-in player or by the recipe of a trained one.
ABOUT = {
    "easy": ("a beginner", "It takes a win, but often overlooks your threats."),
    "medium": ("careful", "It always blocks, but two threats at once beat it."),
    "hard": ("flawless", "It never makes a mistake."),
    "U": ("random", "It picks any free {noun}."),
    "simple": ("nearly random", "Half the time it takes the first free {noun}."),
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
_WARY = ("a beginner", "It makes no line unless it must, and looks no further.")
IN_MISERE = {"easy": _WARY, "medium": _WARY}


def introduction(player: Player, name: str) -> dict[str, Any]:
    """For the page, on which it goes by `name`."""
    kind = str(player.origin.get("recipe")) if player.origin else player.name
    if player.lookahead and not player.origin:  # such as hard, on Connect Four
        kind = "guided"
    words = ABOUT | (IN_MISERE if player.rules.misere else {})
    short, about = words.get(kind, ("", "A player of someone's own making."))
    about = about.format(noun=player.rules.noun)
    if games := player.origin.get("games"):
        about += f" It trained on {games:,} {'trials' if kind == 'rollout' else 'games'}."
    if player.lookahead:
        about += f" It looks ahead, by up to {player.lookahead:,} simulations a move."
    is_plain, gammas = player.gamma > 0 and not player.randomness, sorted({*GAMMAS, player.gamma})
    is_level = not player.origin and player.name in ("easy", "medium", "hard")
    if fits_a_table(player.rules) and not player.searches:  # ask its model once, not per gamma
        plain = replace(player, gamma=1, randomness=0)
        player = replace(player, model=tabulate(plain, player.rules))
    levels = [_level(player, g) | {"about": _as_played(about, kind, player, g)} for g in gammas]
    return {
        "name": name,
        "label": f"{name}: {short}" if short and is_plain else name,
        "thinks": not is_level,  # aloud, which gives its move away
        "levels": levels,
        "level": gammas.index(player.gamma),
    }


def _as_played(about: str, kind: str, player: Player, gamma: float) -> str:
    if gamma == 0 or player.randomness == 1:
        return "With these settings it moves at random."
    if kind in ("easy", "simple") and gamma != 1:  # their habits are a matter of degree
        about = f"At gamma 1: {about}"
    slips = f"{percent(player.randomness)} of its moves are random. For the rest: "
    return slips * bool(player.randomness) + about


def _level(player: Player, gamma: float) -> dict[str, Any]:
    """Rows of a measure, its value as X and its value as O; and how they were measured."""
    rules, rows, method = player.rules, [], "Its strength was not measured at this gamma."
    player, is_own_gamma = replace(player, gamma=gamma), gamma == player.gamma
    if player.searches:
        method = "Its strength is not measured here, since its search makes that slow."
    elif fits_a_table(rules):
        result = match(player, "U")
        rows.append(["Beats a random player", percent(result.as_x.win), percent(result.as_o.win)])
        losses = (round(worst_case_loss(player, seat, rules), 14) for seat in (X, O))
        rows.append(["Loses to your best play", *map(percent, losses)])
        method = "Estimated from its answers." if player.estimate else "Exact, at this gamma."
    elif is_own_gamma:
        for rival in ("easy", "medium", ladder_opponents(rules)[-1]):
            result = match(player, rival, games=SAMPLED_GAMES, openings=default_openings(rules))
            label = rival.replace("heuristic@", "a search of depth ")
            rows.append([f"Beats {label}", *(f"{s.win:.0%}" for s in (result.as_x, result.as_o))])
        method = f"Estimated from {SAMPLED_GAMES:,} games per seat, with random openings."
        if can_try_every_reply(player):
            beaten = weaknesses(player, 1).beaten_seats
            rows.append(["Can be beaten", *("yes" if seat in beaten else "no" for seat in "XO")])
    return {"gamma": "inf" if gamma == math.inf else gamma, "rows": rows, "method": method}
