"""Elo ratings from the results of matches, by the Bradley-Terry model (Bradley and Terry, 1952).

Each player has a *strength*. In a game between two players, the first is expected to take the share
sigmoid(its strength - the other's strength) of the points. Fitting the strengths is thus a logistic
regression with one coefficient per player. An Elo rating is a strength on another scale.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit  # the sigmoid, and its logarithm

from ttt_data.game.rules import Floats
from ttt_data.judge.intervals import Z_95
from ttt_data.judge.pairings import MatchResult
from ttt_data.show.tables import percent, text_table
from ttt_data.system.plain_text import printable

MEAN_RATING = 1500
ELO_PER_STRENGTH = 400 / math.log(10)  # so that a lead of 400 rating points is odds of ten to one

# The prior of each strength is a normal distribution, with a standard deviation of 600 rating
# points. Without a prior, a player that never loses would have an infinite rating.
PRIOR_VARIANCE = (600 / ELO_PER_STRENGTH) ** 2

GAMES_PER_EXACT_MATCH = 1000  # in the likelihood, an exact match weighs as much as so many games


def fit_ratings(names: list[str], results: Sequence[MatchResult]) -> pd.DataFrame:
    """Return the table of ratings, best first, as `tournament` describes it.

    The results in `results` know each player by its index in `names`.
    """
    strengths, variances = _fit_strengths(len(names), results)
    ratings = MEAN_RATING + ELO_PER_STRENGTH * strengths
    is_exact = all(math.isinf(result.games) for result in results)
    margins = 0.0 if is_exact else ELO_PER_STRENGTH * Z_95 * np.sqrt(variances)

    # The share of the points that each row took from each column, or NaN if they did not meet.
    first = [result.first for result in results]
    second = [result.second for result in results]
    points = np.array([result.points for result in results])
    shares = np.full((len(names), len(names)), np.nan)
    shares[first, second] = points
    shares[second, first] = 1 - points

    table = pd.DataFrame(
        {
            "name": names,
            "rating": ratings,
            "low": ratings - margins,
            "high": ratings + margins,
            "points": np.nanmean(shares, axis=1),
        }
    )
    table = table.sort_values("rating", ascending=False, kind="stable", ignore_index=True)

    best_first = table["name"].tolist()
    crosstable = pd.DataFrame(shares, index=names, columns=names)
    table.attrs["round_robin"] = crosstable.loc[best_first, best_first].to_dict()
    return table


def _fit_strengths(n_players: int, results: Sequence[MatchResult]) -> tuple[Floats, Floats]:
    """Return the maximum a posteriori (MAP) strengths, and the variance of each: (players,).

    A variance is that of the distance between a player's strength and the mean strength.
    """
    # The design matrix has a row per match: +1 for its first player, and -1 for its second.
    design = np.zeros((len(results), n_players))
    for row, result in enumerate(results):
        design[row, result.first] = 1
        design[row, result.second] = -1
    points = np.array([result.points for result in results])
    games = np.array([result.games for result in results])
    games = np.where(np.isinf(games), GAMES_PER_EXACT_MATCH, games)

    def negative_log_posterior(strengths: Floats) -> float:
        logits = design @ strengths
        log_likelihood = games @ (points * log_expit(logits) + (1 - points) * log_expit(-logits))
        log_prior = -(strengths @ strengths) / (2 * PRIOR_VARIANCE)
        return float(-(log_likelihood + log_prior))

    def gradient(strengths: Floats) -> Floats:
        expected_points = expit(design @ strengths)
        from_likelihood = (games * (expected_points - points)) @ design
        from_prior = strengths / PRIOR_VARIANCE
        return np.asarray(from_likelihood + from_prior)

    def hessian(strengths: Floats) -> Floats:
        expected_points = expit(design @ strengths)
        from_likelihood = (design.T * games * expected_points * (1 - expected_points)) @ design
        from_prior = np.eye(n_players) / PRIOR_VARIANCE
        return np.asarray(from_likelihood + from_prior)

    start = np.zeros(n_players)
    fit = minimize(negative_log_posterior, start, method="trust-exact", jac=gradient, hess=hessian)
    strengths = fit.x

    # The Laplace approximation: the posterior's covariance is the inverse of the Hessian.
    covariance = np.linalg.inv(hessian(strengths))
    # Games tell only differences, so the mean strength is as uncertain as in the prior.
    variance_of_mean = PRIOR_VARIANCE / n_players
    return strengths, np.diag(covariance) - variance_of_mean


def describe_ratings(table: pd.DataFrame) -> str:
    """Return a tournament's table as text, with the points that each player took from each."""
    is_exact = table["low"].equals(table["high"])
    shares = table.attrs["round_robin"]  # shares[opponent][player] is what the player took
    ranks = [str(rank) for rank in range(1, len(table) + 1)]

    headings = ["", "name", "rating"]
    if not is_exact:
        headings.append("95% interval")
    rows = [[*headings, "points", *ranks]]

    for rank, player in zip(ranks, table.to_dict("records"), strict=True):
        cells = [rank, player["name"], f"{player['rating']:.0f}"]
        if not is_exact:
            cells.append(f"{player['low']:.0f} to {player['high']:.0f}")
        cells.append(percent(player["points"]))
        for opponent in table["name"]:
            share = shares[opponent][player["name"]]
            cells.append("-" if math.isnan(share) else f"{share:.0%}")
        rows.append(cells)

    return (
        f"Elo ratings ({table.attrs['method']})\n{printable(text_table(rows))}\n"
        "The numbered columns have the share of the points that each row took from that player."
    )
