"""How a player does: against another, and against every reply. Begin here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from ttt_data.game.rules import O, Rules, X
from ttt_data.game.sizes import can_be_listed, fits_a_table, search_depth
from ttt_data.judge import sampled_games
from ttt_data.judge.exact import outcomes, survey, worst_case_loss
from ttt_data.judge.intervals import Sample
from ttt_data.judge.results import Score, SeatScore
from ttt_data.judge.tactics import named_counts, tactics_of_moves
from ttt_data.opponents.catalog import PlayerLike, load, load_pair
from ttt_data.players.player import Player
from ttt_data.selfplay.games import Seed, make_rng


def match(
    player: PlayerLike,
    opponent: PlayerLike,
    *,
    exact: bool | None = None,
    games: int | None = None,
    seed: Seed = 0,
    openings: int | None = None,
) -> Score:
    """`player` against `opponent` in each seat: exactly if possible, unless `games` are given.

    `openings` is the number of random moves with which each pair of games begins. By default there
    are none, unless sampled games would repeat.
    """
    player, opponent = players = load_pair(player, opponent, allow_failures=True)
    if openings is not None:
        sampled_games.check_openings(openings, player.rules)
    if is_exact(players, exact, games):
        return _exact_match(player, opponent, openings or 0)
    rng = make_rng(seed)
    if openings is None:
        openings = sampled_games.default_openings(player.rules) * sampled_games.would_repeat(
            *players, rng
        )
    return _sampled_match(
        *players, Sample.of(sampled_games.play_match(*players, games, openings, rng), openings)
    )


def score(
    player: PlayerLike, *, exact: bool | None = None, games: int | None = None, seed: Seed = 0
) -> Score:
    """Results against U, wins passed up, blocks missed, worst-case loss and optimal share.

    A sampled score has a match against a search in place of the last two.
    """
    player = load(player, allow_failures=True)
    rules = player.rules
    if not is_exact([player], exact, games):
        return _sampled_score(player, games, make_rng(seed))
    result, (optimal, counts) = _exact_match(player, load("U", board=rules)), survey(player, rules)
    return replace(
        result,
        as_x=replace(result.as_x, worst_case_loss=worst_case_loss(player, X, rules)),
        as_o=replace(result.as_o, worst_case_loss=worst_case_loss(player, O, rules)),
        optimal_share=float(optimal.mean()),
        **named_counts(counts),
    )


def is_exact(players: Iterable[Player], exact: bool | None, games: int | None) -> bool:
    """Whether to add up all games, given what was asked for and what the players allow."""
    if exact and games is not None:
        raise ValueError("An exact score plays no games. Ask for one or the other.")
    for player in players:
        is_affordable = not player.searches or (exact and fits_a_table(player.rules))
        is_too_large = not (can_be_listed(player.rules) and is_affordable)
        if is_too_large or not player.is_deterministic:
            cause = "has too many positions" if is_too_large else "may answer differently each time"
            if exact:
                raise ValueError(
                    f"{player.name} on {player.rules} {cause}, so it cannot be scored exactly. "
                    "Leave out the exact option for a sampled score with intervals."
                )
            return False
    return games is None if exact is None else exact


def baseline_search(rules: Rules) -> Player:
    """The strongest simple opponent that moves in a moment."""
    return load(
        "minimax" if fits_a_table(rules) else f"heuristic@{search_depth(rules)}", board=rules
    )


def _exact_match(player: Player, opponent: Player, openings: int = 0) -> Score:
    one, other = (sampled_games.with_openings(side, openings) for side in (player, opponent))
    as_x, as_o = (SeatScore(*outcomes(one, other, seat, player.rules)) for seat in (X, O))
    method = describe_exact_method([player, opponent], openings)
    exact = player.estimate is None and opponent.estimate is None
    result = Score(player.name, opponent.name, as_x, as_o, exact, method)
    points = sum(seat.win + seat.draw / 2 for seat in (as_x, as_o)) / 2
    return _signed(replace(result, points=points), player, opponent)


def _sampled_match(player: Player, opponent: Player, sample: Sample) -> Score:
    result = Score(player.name, opponent.name, *sample.seats(), False, sample.method())
    points, interval = sample.points()
    result = replace(result, points=points, points_interval=interval)
    return _signed(replace(result, distinct_games=sample.distinct_games), player, opponent)


def _sampled_score(player: Player, games: int | None, rng: np.random.Generator) -> Score:
    """Two matches, which share the minute. The tactics are counted in the moves of both."""
    rules, counts = player.rules, np.zeros(4)

    def watched(
        opponent: Player, games: int | None, openings: int
    ) -> Iterator[sampled_games.GamePairs]:
        for pairs in sampled_games.play_match(
            player, opponent, games, openings, rng, sampled_games.MINUTE / 2
        ):
            for seat, played in zip((X, O), pairs, strict=True):
                counts[:] += tactics_of_moves(*played.turns(seat, openings), rules).sum(axis=0)
            yield pairs

    random, search = load("U", board=rules), baseline_search(rules)
    first = Sample.of(watched(random, games, 0), 0)
    openings, fewer = (
        sampled_games.default_openings(rules),
        games and min(games, sampled_games.SEARCHED_GAMES),
    )
    second = Sample.of(watched(search, fewer, openings), openings)
    against_search = replace(_sampled_match(player, search, second), failures=0)
    return replace(
        _sampled_match(player, random, first), against_search=against_search, **named_counts(counts)
    )


def _signed(result: Score, player: Player, opponent: Player) -> Score:
    """With who played, and what went wrong."""
    heading, failures = " against ".join(map(_as_played, (player, opponent))), player.failures or {}
    example = "".join(f"On {board} it {fault}." for board, fault in [*failures.items()][-1:])
    return replace(result, heading=heading, failures=len(failures), example=example)


def describe_exact_method(players: Iterable[Player], openings: int) -> str:
    """Say what a score that adds up all games rests on. One estimated player makes it inexact."""
    estimates = [player.estimate for player in players if player.estimate]
    method = "exact"
    if estimates:
        method = max(estimates, key=lambda estimate: estimate.asks).describe()
    if openings:
        method += f", over all openings of {openings} random moves"
    return method


def _as_played(player: Player) -> str:
    gamma = f" at gamma {player.gamma:g}" * (player.gamma != 1)
    randomness = f" with randomness {player.randomness:g}" * (player.randomness != 0)
    return player.name + gamma + randomness
