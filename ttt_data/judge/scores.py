"""How well a player does, computed exactly if possible and else sampled: `score` and `match`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import O, Rules, X
from ttt_data.game.sizes import can_be_listed, fits_a_table, max_depth, search_depth
from ttt_data.judge.exact import result_probabilities, worst_case_loss
from ttt_data.judge.intervals import Sample
from ttt_data.judge.results import Score, SeatScore, example_of_failure
from ttt_data.judge.sampled_games import (
    DEFAULT_GAMES_IF_SEARCHING,
    MATCH_SECONDS,
    GamePairs,
    check_openings,
    default_openings,
    play_match,
    with_openings,
    would_repeat,
)
from ttt_data.judge.tactics import (
    TACTIC_COUNTS,
    check_every_position,
    count_illegal_choices,
    named_counts,
    tactics_of_moves,
)
from ttt_data.opponents.built_in import search_player
from ttt_data.opponents.names import named_player
from ttt_data.players.player import Player
from ttt_data.system.seeding import Seed, make_rng

# The sequences of moves that a baseline of the ladder may search for one move. Few, to be cheap.
MAX_SEARCHED_SEQUENCES = 700


def score(
    player: Player, *, exact: bool | None = None, games: int | None = None, seed: Seed = 0
) -> Score:
    """Measure a player against U and in the worst case. `ttt.score` describes the arguments."""
    if should_be_exact([player], exact, games):
        return _exact_score(player)
    return _sampled_score(player, games, make_rng(seed))


def match(
    player: Player,
    opponent: Player,
    *,
    exact: bool | None = None,
    games: int | None = None,
    seed: Seed = 0,
    openings: int | None = None,
) -> Score:
    """Measure one player against another. `ttt.match` describes the arguments."""
    if openings is not None:
        check_openings(openings, player.rules)
    if should_be_exact([player, opponent], exact, games):
        return _exact_match(player, opponent, openings or 0)

    rng = make_rng(seed)
    if openings is None:
        openings = default_openings(player.rules) if would_repeat(player, opponent, rng) else 0
    batches = play_match(player, opponent, games, openings, rng)
    return _score_of_sample(player, opponent, Sample.from_batches(batches, openings))


def baseline_search(rules: Rules) -> Player:
    """Return the strongest simple opponent that moves in a moment on this board."""
    if fits_a_table(rules):
        return named_player("minimax", rules)
    return search_player("heuristic", search_depth(rules), rules)


def _exact_score(player: Player) -> Score:
    """Return the exact match against U, with the figures that depend on no opponent."""
    rules = player.rules
    against_random = _exact_match(player, named_player("U", rules), openings=0)
    optimal_probabilities, tactic_counts = check_every_position(player, rules)
    boards = position_graph(rules).unfinished()
    return replace(
        against_random,
        as_x=replace(against_random.as_x, worst_case_loss=worst_case_loss(player, X, rules)),
        as_o=replace(against_random.as_o, worst_case_loss=worst_case_loss(player, O, rules)),
        optimal_share=float(optimal_probabilities.mean()),
        illegal_choices=count_illegal_choices(player, boards),
        boards_checked=len(boards),
        **named_counts(tactic_counts),
    )


def _exact_match(player: Player, opponent: Player, openings: int) -> Score:
    """Return the result of a match, added up over all possible games."""
    policy = with_openings(player, openings)
    opponent_policy = with_openings(opponent, openings)
    as_x = SeatScore(*result_probabilities(policy, opponent_policy, X, player.rules))
    as_o = SeatScore(*result_probabilities(policy, opponent_policy, O, player.rules))
    points_as_x = as_x.win + as_x.draw / 2
    points_as_o = as_o.win + as_o.draw / 2

    return Score(
        as_x=as_x,
        as_o=as_o,
        exact=player.estimate is None and opponent.estimate is None,
        method=describe_exact_method([player, opponent], openings),
        points=(points_as_x + points_as_o) / 2,
        **_names_and_failures(player, opponent),
    )


def _sampled_score(player: Player, games: int | None, rng: np.random.Generator) -> Score:
    """Return a sampled match against U, and one against a search."""
    rules = player.rules
    random_player = named_player("U", rules)
    against_random = _match_with_tactics(player, random_player, games, 0, rng)

    search_games = None if games is None else min(games, DEFAULT_GAMES_IF_SEARCHING)
    search = baseline_search(rules)
    against_search = _match_with_tactics(player, search, search_games, default_openings(rules), rng)

    # The main score reports the failures of both matches, and a model's illegal choices once.
    against_search = replace(against_search, failures=0, illegal_choices=None, boards_checked=None)
    failures = _names_and_failures(player, random_player)
    return replace(against_random, against_search=against_search, **failures)


def _match_with_tactics(
    player: Player, opponent: Player, games: int | None, openings: int, rng: np.random.Generator
) -> Score:
    """Play one of a score's two matches, and count the player's mistakes in it."""
    batches = play_match(player, opponent, games, openings, rng, seconds=MATCH_SECONDS / 2)
    tactic_counts = np.zeros(len(TACTIC_COUNTS))
    illegal_counts: list[Any] = []
    board_counts = []

    def counted_batches() -> Iterator[GamePairs]:
        """Count each batch on its way to the sample, so that no games need be kept."""
        for as_x, as_o in batches:
            for boards, moves in (as_x.turns(X, openings), as_o.turns(O, openings)):
                tactic_counts[:] += tactics_of_moves(boards, moves, player.rules).sum(axis=0)
                illegal_counts.append(count_illegal_choices(player, boards))
                board_counts.append(len(boards))
            yield as_x, as_o

    sample = Sample.from_batches(counted_batches(), openings)
    return replace(
        _score_of_sample(player, opponent, sample),
        illegal_choices=None if None in illegal_counts else sum(illegal_counts),
        boards_checked=sum(board_counts),
        **named_counts(tactic_counts),
    )


def _score_of_sample(player: Player, opponent: Player, sample: Sample) -> Score:
    """Return the result of a sampled match, with its confidence intervals."""
    as_x, as_o = sample.seat_scores()
    points, points_interval = sample.points()
    return Score(
        as_x=as_x,
        as_o=as_o,
        exact=False,
        method=sample.describe_method(),
        points=points,
        points_interval=points_interval,
        distinct_games=sample.distinct_games,
        **_names_and_failures(player, opponent),
    )


def _names_and_failures(player: Player, opponent: Player) -> dict[str, Any]:
    """Return the fields of a Score that say who played, and where either has so far failed."""
    return {
        "player": player.name,
        "opponent": opponent.name,
        "heading": f"{_name_with_settings(player)} against {_name_with_settings(opponent)}",
        "failures": len(player.failures or {}),
        "example": example_of_failure(player.failures),
        "opponent_failures": len(opponent.failures or {}),
        "opponent_example": example_of_failure(opponent.failures),
    }


def _name_with_settings(player: Player) -> str:
    """Return text such as "L at gamma 3"."""
    text = player.name
    if player.gamma != 1:
        text += f" at gamma {player.gamma:g}"
    if player.randomness != 0:
        text += f" with randomness {player.randomness:g}"
    return text


def should_be_exact(players: Iterable[Player], exact: bool | None, games: int | None) -> bool:
    """Return whether to add up all games, given what the user asked for and the players allow.

    Raise a ValueError if the user asked for an exact result that cannot be had.
    """
    if exact and games is not None:
        raise ValueError("An exact score plays no games. Ask for one or the other.")

    for player in players:
        obstacle = _why_not_exact(player, is_requested=bool(exact))
        if obstacle and exact:
            raise ValueError(
                f"{player.name} on {player.rules} {obstacle}, so it cannot be scored exactly. "
                "Leave out the exact option for a sampled score with intervals."
            )
        if obstacle:
            return False

    if exact is None:
        return games is None
    return exact


def _why_not_exact(player: Player, is_requested: bool) -> str | None:
    """Return why the player cannot be scored exactly, or None if it can."""
    if player.model.searches:
        # A search in every position is slow, so it is done only on request, and on a small board.
        is_affordable = is_requested and fits_a_table(player.rules)
    else:
        is_affordable = can_be_listed(player.rules)

    if not is_affordable:
        return "has too many positions"
    if not player.is_deterministic:
        return "may answer differently each time"
    return None


def describe_exact_method(players: Iterable[Player], openings: int) -> str:
    """Say what a result that adds up all games rests on.

    If the move probabilities of any player were themselves estimated, it is only an estimate.
    """
    estimates = [player.estimate for player in players if player.estimate]
    method = "exact"
    if estimates:
        method = max(estimates, key=lambda estimate: estimate.asks).describe()
    if openings:
        method += f", over all openings of {openings} random moves"
    return method


def ladder_opponents(rules: Rules) -> list[Player]:
    """Return the baselines: `medium`, and `heuristic` at one or two depths."""
    deepest = max_depth(rules, MAX_SEARCHED_SEQUENCES)
    depths = [deepest - 1, deepest] if deepest >= 3 else [max(deepest, 1)]
    searches = [search_player("heuristic", depth, rules) for depth in depths]
    return [named_player("medium", rules), *searches]


def ladder_scores(player: Player, games: int) -> dict[str, float]:
    """Return the share of the points against each baseline as "vs NAME", and the mean as "ladder".

    On a large board every generation soon beats U in all its games. These few fixed, quick
    baselines can still show progress. Each match has `games` games per seat.
    """
    rules = player.rules
    points = {}
    for baseline in ladder_opponents(rules):
        result = match(player, baseline, games=games, openings=default_openings(rules))
        points[f"vs {baseline.name}"] = result.points or 0.0

    mean_points = float(np.mean(list(points.values())))
    return {"ladder": mean_points} | points
