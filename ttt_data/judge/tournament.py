"""Everyone plays everyone: the round robin, and `tournament`, which gives each an Elo rating."""

import math

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from threadpoolctl import threadpool_limits

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Floats, X
from ttt_data.game.sizes import is_tiny
from ttt_data.judge.pairings import MatchResult, Pair, all_pairs, sampled_result
from ttt_data.judge.ratings import fit_ratings
from ttt_data.judge.results import Failures, example_of_failure, warn_of_failures
from ttt_data.judge.sampled_games import check_openings, default_openings, play_match, with_openings
from ttt_data.judge.scores import describe_exact_method, match, should_be_exact
from ttt_data.players.player import Player
from ttt_data.selfplay.games import check_game_count
from ttt_data.system.progress import progress
from ttt_data.system.seeding import Seed, make_rng

DEFAULT_GAMES = 100  # per pair of players and seat


def play_tournament(
    players: list[Player], names: list[str], games: int | None, openings: int | None, seed: Seed
) -> pd.DataFrame:
    """Return the table of `ttt.tournament`, for players of one board."""
    rules = players[0].rules
    check_openings(openings or 0, rules)

    if should_be_exact(players, exact=None, games=games):
        results = _exact_results(players, openings or 0)
        failures = [player.failures or {} for player in players]
        method = describe_exact_method(players, openings or 0)
    else:
        if games is not None:
            check_game_count(games, rules)
        if openings is None:
            openings = default_openings(rules)
        results, failures = _sampled_results(players, games, openings, seed)
        method = _describe_sampled_method(games, openings)

    table = fit_ratings(names, results)
    table.attrs["method"] = method
    table.attrs["failures"] = {}
    for name, own_failures in zip(names, failures, strict=True):
        if own_failures:
            table.attrs["failures"][name] = len(own_failures)
            warn_of_failures(name, len(own_failures), example_of_failure(own_failures))
    return table


def _exact_results(players: list[Player], openings: int) -> list[MatchResult]:
    """Return the result of every match, added up over all possible games."""
    shares = round_robin(players, openings)
    return [
        MatchResult(first, second, points=shares[first, second], games=math.inf)
        for first, second in all_pairs(range(len(players)))
    ]


def _sampled_results(
    players: list[Player], games: int | None, openings: int, seed: Seed
) -> tuple[list[MatchResult], list[Failures]]:
    """Play every match, in parallel on all cores. Return them, and each player's failures."""
    pairs = all_pairs(range(len(players)))
    # Each match has its own random numbers, so it does not matter which process plays it.
    rngs = make_rng(seed).spawn(len(pairs))

    tasks = []
    for (first, second), rng in zip(pairs, rngs, strict=True):
        sides = (players[first], players[second])
        task = delayed(_play_one_match)((first, second), sides, games, openings, rng)
        tasks.append(task)

    results = []
    failures: list[Failures] = [{} for _ in players]
    played = Parallel(n_jobs=-1, return_as="generator")(tasks)
    for result, failures_by_number in progress(played, "Matches", total=len(pairs)):
        results.append(result)
        for number, new_failures in failures_by_number.items():
            failures[number] = {**failures[number], **new_failures}
    return results, failures


def _play_one_match(
    pair: Pair,
    sides: tuple[Player, Player],
    games: int | None,
    openings: int,
    rng: np.random.Generator,
) -> tuple[MatchResult, dict[int, Failures]]:
    """Play the match of the two `sides`, whose numbers are `pair`, in a worker process."""
    player, opponent = sides
    with threadpool_limits(1):  # the other cores are busy with other matches
        batches = play_match(player, opponent, games, openings, rng, default_games=DEFAULT_GAMES)
        result = sampled_result(pair, batches, openings)
    return result, {result.first: player.failures or {}, result.second: opponent.failures or {}}


def _describe_sampled_method(games: int | None, openings: int) -> str:
    count = f"{games:,}" if games else f"up to {DEFAULT_GAMES}"
    start = f"openings of {openings} random moves" if openings else "the empty board"
    return f"estimated from {count} games per pair and seat, from {start}"


def round_robin(players: list[Player], openings: int = 0) -> Floats:
    """Return the share of the points that each row takes from each column, over both seats.

    The shape is (players, players), and the diagonal is NaN.
    """
    if is_tiny(players[0].rules):
        as_x = _points_as_x(players, openings)
        shares = (as_x + 1 - as_x.T) / 2
        np.fill_diagonal(shares, np.nan)
        return shares

    # A larger board has too many positions to hold every player's answers at once.
    shares = np.full((len(players), len(players)), np.nan)
    for first, second in progress(all_pairs(range(len(players))), "Matches"):
        shares[first, second] = match(players[first], players[second], openings=openings).points
        shares[second, first] = 1 - shares[first, second]
    return shares


def _points_as_x(players: list[Player], openings: int) -> Floats:
    """Return the expected points of each row as X against each column as O.

    One pass from the ends of the games to the empty board scores a player against all the others.
    """
    graph = position_graph(players[0].rules)
    policies = [with_openings(player, openings) for player in players]

    plies = []
    for mover, positions in graph.batches(backward=True):
        # List the legal moves of all these positions, one position after another.
        rows, cells = np.nonzero(graph.children[positions] >= 0)
        first_moves = np.flatnonzero(np.diff(rows, prepend=-1))
        children = graph.children[positions[rows], cells]
        boards = graph.boards[positions]
        chances = np.column_stack([policy(boards)[rows, cells] for policy in policies])
        plies.append((mover, positions, first_moves, children, chances))

    final_points = (graph.winners + 1) / 2  # X gets 1 for a win and a half for a draw
    points = np.repeat(final_points[:, None], len(players), axis=1)  # (positions, opponents)
    as_x = np.zeros((len(players), len(players)))
    for x in progress(range(len(players)), "Round robin"):
        for mover, positions, first_moves, children, chances in plies:
            # The mover adds up its own points, so that failing to move earns it none.
            if mover == X:
                expected = chances[:, [x]] * points[children]
                points[positions] = np.add.reduceat(expected, first_moves)
            else:
                expected = chances * (1 - points[children])
                points[positions] = 1 - np.add.reduceat(expected, first_moves)
        as_x[x] = points[0]  # position 0 is the empty board
    return as_x
