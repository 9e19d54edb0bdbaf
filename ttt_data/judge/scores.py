"""`score` and `match`: how well a player does, computed exactly if possible and else sampled."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import O, Rules, X
from ttt_data.game.sizes import fits_a_table, search_depth
from ttt_data.judge.exact import result_probabilities, worst_case_loss
from ttt_data.judge.exact_or_sampled import describe_exact_method, should_be_exact
from ttt_data.judge.failures import example_of_failure
from ttt_data.judge.intervals import Sample
from ttt_data.judge.move_quality import check_every_position, count_illegal_choices
from ttt_data.judge.results import Score, SeatScore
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
from ttt_data.judge.tactics import TACTIC_COUNTS, named_counts, tactics_of_moves
from ttt_data.opponents.built_in import search_player
from ttt_data.opponents.names import named_player
from ttt_data.players.player import Player
from ttt_data.system.seeding import Seed, make_rng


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

    result = Score(
        player.name,
        opponent.name,
        as_x,
        as_o,
        exact=player.estimate is None and opponent.estimate is None,
        method=describe_exact_method([player, opponent], openings),
        points=(points_as_x + points_as_o) / 2,
    )
    return _with_heading_and_failures(result, player, opponent)


def _sampled_score(player: Player, games: int | None, rng: np.random.Generator) -> Score:
    """Return a sampled match against U, and one against a search."""
    rules = player.rules
    random_player = named_player("U", rules)
    against_random = _match_with_tactics(player, random_player, games, 0, rng)

    search_games = None if games is None else min(games, DEFAULT_GAMES_IF_SEARCHING)
    search = baseline_search(rules)
    against_search = _match_with_tactics(player, search, search_games, default_openings(rules), rng)

    # The main score reports the failures of both matches, and a model's illegal choices once.
    against_random = _with_heading_and_failures(against_random, player, random_player)
    against_search = replace(against_search, failures=0, illegal_choices=None, boards_checked=None)
    return replace(against_random, against_search=against_search)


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
        illegal_choices=None if None in illegal_counts else int(np.sum(illegal_counts)),
        boards_checked=sum(board_counts),
        **named_counts(tactic_counts),
    )


def _score_of_sample(player: Player, opponent: Player, sample: Sample) -> Score:
    """Return the result of a sampled match, with its confidence intervals."""
    as_x, as_o = sample.seat_scores()
    points, points_interval = sample.points()
    result = Score(
        player.name,
        opponent.name,
        as_x,
        as_o,
        exact=False,
        method=sample.describe_method(),
        points=points,
        points_interval=points_interval,
        distinct_games=sample.distinct_games,
    )
    return _with_heading_and_failures(result, player, opponent)


def _with_heading_and_failures(result: Score, player: Player, opponent: Player) -> Score:
    """Add who played, and on which boards either side has so far failed to move."""
    return replace(
        result,
        heading=f"{_name_with_settings(player)} against {_name_with_settings(opponent)}",
        failures=len(player.failures or {}),
        example=example_of_failure(player.failures),
        opponent_failures=len(opponent.failures or {}),
        opponent_example=example_of_failure(opponent.failures),
    )


def _name_with_settings(player: Player) -> str:
    """Return text such as "L at gamma 3"."""
    text = player.name
    if player.gamma != 1:
        text += f" at gamma {player.gamma:g}"
    if player.randomness != 0:
        text += f" with randomness {player.randomness:g}"
    return text
