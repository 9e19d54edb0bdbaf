"""What a page says about an opponent: who it is, and how strong it is at each gamma."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ttt_data.front.scores import match
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import O, X
from ttt_data.game.sizes import fits_a_table
from ttt_data.judge.exact import worst_case_loss
from ttt_data.judge.mistakes import can_try_every_reply
from ttt_data.judge.sampled_games import default_openings
from ttt_data.judge.scores import ladder_opponents
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.opponents.built_in import BUILT_IN
from ttt_data.players.models import tabulate
from ttt_data.players.network import Network
from ttt_data.players.player import Player
from ttt_data.show.tables import percent

SLIDER_GAMMAS = (0, 0.25, 0.5, 1, 2, 3, 5, 10, 30, 100, math.inf)
GAMES_PER_SEAT = 200  # to estimate a player's strength, where the board is too large to be exact
LOSS_DECIMALS = 14  # rounding to these drops floating-point noise from a worst-case loss
SAVED_PRECISION = 1e-3  # a file's probabilities differ from the player's by less than this
DIFFICULTY_BY_KIND = {"easy": 0, "medium": 1, "hard": 2, "hard by search": 2}

# A tagline and a sentence for each kind of player. Most kinds are a built-in player's name, or a
# training recipe.
DESCRIPTIONS = {
    "easy": ("a beginner", "It takes a win, but often overlooks your threats."),
    "medium": ("careful", "It always blocks, but two threats at once beat it."),
    "hard": ("flawless", "It never makes a mistake."),
    "hard by search": ("strong", "A neural network guides its search, and it varies its moves."),
    "U": ("random", "It picks each of its moves at random."),
    "simple": ("nearly random", "Half its moves are random, and half follow a fixed order."),
    "minimax": ("perfect search", "It knows how every game can end."),
    "alphabeta": ("quicker search", "It searches as minimax does, and skips what cannot matter."),
    "guided": ("model and search", "A model tells its search which moves to try."),
    "classic": ("copies winners", "{model} that learned from the winners' moves."),
    "classic with draws": ("copies non-losers", "{model} that learned from won and drawn games."),
    "from data": ("learned from examples", "{model} that learned from a dataset of moves."),
    "monte-carlo": ("self-taught network", "It learned which moves end best in its own games."),
    "rollout": ("drilled network", "A neural network that learned by trying every move."),
    "coached": ("self-taught network", "A neural network that learned by playing itself."),
    "q-learning": ("learned table", "Q-learning: a table of what each move is worth."),
    "dqn": ("deep Q-network", "A neural network that learned what each move is worth."),
    "double-dqn": ("double deep Q-network", "A neural network that learned what moves are worth."),
    "as_player": ("trained model", "{model} that was trained on data of its maker's choice."),
}
UNKNOWN_DESCRIPTION = ("", "A player of someone's own making.")
# Where a line loses, easy and medium play alike.
MISERE_LEVEL_DESCRIPTION = ("a beginner", "It makes no line unless it must, and looks no further.")

StrengthRow = list[str]  # the name of a measure, its value as X, and its value as O


def introduce(player: Player, name: str, show: bool = False) -> dict[str, Any]:
    """Return what a page shows about a player, which it calls `name`.

    With `show`, its probabilities are shown at first even if it is a level.
    """
    kind = _kind_of(player)
    tabulated = _tabulate_if_quick(player)
    tagline, about = _describe(player, kind)

    gammas = sorted({*SLIDER_GAMMAS, player.gamma})
    slider_stops = []
    for gamma in gammas:
        at_gamma = replace(tabulated, gamma=gamma)
        is_own_gamma = gamma == player.gamma
        stop_name = name if is_own_gamma else name_at_gamma(name, gamma)
        has_tagline = tagline and _plays_as_described(at_gamma)
        rows, method = _measure_strength(at_gamma, is_own_gamma)
        stop = {
            "gamma": "inf" if gamma == math.inf else gamma,
            "name": stop_name,
            "label": f"{stop_name}: {tagline}" if has_tagline else stop_name,
            "about": _adjust_to_settings(about, kind, at_gamma),
            "rows": rows,
            "method": method,
        }
        slider_stops.append(stop)

    # A difficulty level starts with its probabilities hidden, since they give its move away.
    is_level = kind in DIFFICULTY_BY_KIND
    return {
        "name": name,
        "difficulty": DIFFICULTY_BY_KIND.get(kind) if _plays_as_described(player) else None,
        "thinks": show or not is_level,  # whether its probabilities are shown at first
        "levels": slider_stops,
        "level": gammas.index(player.gamma),  # the stop at which the slider starts
    }


def name_at_gamma(name: str, gamma: float) -> str:
    """Return what a player is called at a gamma that is not its own, such as "hard at gamma 0"."""
    plain_name = name.partition(" at gamma ")[0]
    return f"{plain_name} at gamma {gamma:g}"


def _plays_as_described(player: Player) -> bool:
    """Return whether its tagline holds, which it does not if its settings add random moves."""
    return player.gamma > 0 and not player.randomness


def _kind_of(player: Player) -> str:
    """Return the key under which to look a player up in DESCRIPTIONS."""
    if player.origin:
        return _kind_of_training(player.origin)
    if player.lookahead:  # only Connect Four's hard has a margin
        return "hard by search" if player.model.margin else "guided"
    if player.name in DESCRIPTIONS and _is_built_in(player):
        return player.name
    return "unknown"


def _kind_of_training(origin: Mapping[str, Any]) -> str:
    """Return a trained player's recipe, unless its settings make that recipe's words untrue."""
    recipe = str(origin.get("recipe"))
    settings = origin.get("settings")
    if not isinstance(settings, dict):
        return recipe

    # A dataset stands in for self-play in the first generation of a run. If the run was resumed,
    # the origin does not tell which generation that was.
    may_be_first = origin.get("generation") == 1 or "resume" in settings
    if "data" in settings and may_be_first:
        return "from data"
    if recipe == "classic" and settings.get("keep_draws"):
        return "classic with draws"
    if recipe in ("dqn", "double-dqn") and "double" in settings:
        return "double-dqn" if settings["double"] else "dqn"
    return recipe


def _is_built_in(player: Player) -> bool:
    """Return whether it plays as the built-in player of its name. Anyone can call theirs "hard"."""
    if player.name not in BUILT_IN:
        return False
    if not fits_a_table(player.rules):
        return player.name in ("U", "easy", "medium")  # no other can be put on a page there

    make_model = BUILT_IN[player.name]
    built_in = Player(player.name, make_model(player.rules), player.rules, gamma=1)
    unsharpened = replace(player, gamma=1, randomness=0)
    boards = position_graph(player.rules).unfinished()
    return np.allclose(unsharpened(boards), built_in(boards), atol=SAVED_PRECISION)


def _describe(player: Player, kind: str) -> tuple[str, str]:
    """Return a tagline for the player, and a few sentences on how it was made and how it plays."""
    if player.rules.misere and kind in ("easy", "medium"):
        tagline, about = MISERE_LEVEL_DESCRIPTION
    else:
        tagline, about = DESCRIPTIONS.get(kind, UNKNOWN_DESCRIPTION)
    is_neural = isinstance(player.base, Network) and bool(player.base.hidden_layer_sizes)
    model = "A neural network" if is_neural else "A model"
    about = about.format(model=model)

    games = player.origin.get("games")
    if games and kind != "from data":
        unit = "trials" if kind == "rollout" else "games"
        about += f" It trained on {games:,} {unit}."
    if player.lookahead:
        about += f" It looks ahead, by up to {player.lookahead:,} simulations a move."
    return tagline, about


def _tabulate_if_quick(player: Player) -> Player:
    """Return the player with its model as a table, so that it is asked once and not per gamma."""
    if player.model.searches or not fits_a_table(player.rules):
        return player
    unsharpened = replace(player, gamma=1, randomness=0)
    return replace(player, model=tabulate(unsharpened, player.rules))


def _adjust_to_settings(about: str, kind: str, player: Player) -> str:
    """Return a description, changed so that it is true at the player's gamma and randomness."""
    if player.gamma == 0 or player.randomness == 1:
        return "With these settings it moves at random."

    # These two descriptions say how often something happens, which gamma changes.
    if kind in ("easy", "simple") and player.gamma != 1:
        about = f"At gamma 1: {about}"
    if player.randomness:
        about = f"{percent(player.randomness)} of its moves are random. For the rest: {about}"
    return about


def _measure_strength(player: Player, is_own_gamma: bool) -> tuple[list[StrengthRow], str]:
    """Return the table of a player's strength, and a sentence that says how it was measured."""
    if player.model.searches:
        return [], "Its strength is not measured here, since its search makes that slow."

    if fits_a_table(player.rules):
        method = "Estimated from its answers." if player.estimate else "Exact, at this gamma."
        return _exact_strength(player), method

    if is_own_gamma:
        method = f"Estimated from {GAMES_PER_SEAT:,} games per seat, with random openings."
        return _sampled_strength(player), method
    return [], "Its strength was not measured at this gamma."


def _exact_strength(player: Player) -> list[StrengthRow]:
    """Return how often the player beats a random one, and how often it loses to the best play."""
    score = match(player, "U")
    wins = ["Beats a random player", percent(score.as_x.win), percent(score.as_o.win)]

    losses = ["Loses to your best play"]
    for seat in (X, O):
        loss = worst_case_loss(player, seat, player.rules)
        losses.append(percent(round(loss, LOSS_DECIMALS)))
    return [wins, losses]


def _sampled_strength(player: Player) -> list[StrengthRow]:
    """Return how often the player beats three opponents and, if known, whether it can be beaten."""
    strongest_search = ladder_opponents(player.rules)[-1]
    openings = default_openings(player.rules)

    rows = []
    for opponent in ("easy", "medium", strongest_search):
        score = match(player, opponent, games=GAMES_PER_SEAT, openings=openings)
        label = score.opponent.replace("heuristic@", "a search of depth ")
        rows.append([f"Beats {label}", f"{score.as_x.win:.0%}", f"{score.as_o.win:.0%}"])

    if can_try_every_reply(player):
        beaten_seats = weaknesses(player, count=1).beaten_seats
        as_x = "yes" if "X" in beaten_seats else "no"
        as_o = "yes" if "O" in beaten_seats else "no"
        rows.append(["Can be beaten", as_x, as_o])
    return rows
