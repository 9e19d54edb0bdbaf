"""Elo ratings from the results of matches, by the Bradley-Terry model (Bradley and Terry, 1952).

Each player has a *strength*. In a game between two players, the first is expected to take the share
sigmoid(its strength - the other's strength) of the points. Fitting the strengths is thus a logistic
regression with one coefficient per player. An Elo rating is a strength on another scale.

Real players do not follow the model exactly, so the ratings depend on how much each match weighs.
All matches therefore weigh the same. A sampled tournament then aims at the exact one's ratings.
"""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import expit  # the sigmoid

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

# Against the prior, an exact match weighs as much as so many games, and no match weighs more.
GAMES_PER_EXACT_MATCH = 1000

# A result that a sample never showed may still happen. So the variances allow for this many
# imagined pairs of games per player that were both won, and as many that were both lost.
PSEUDO_PAIRS_PER_PLAYER = 0.5


def fit_ratings(names: list[str], results: Sequence[MatchResult]) -> pd.DataFrame:
    """Return the table of ratings, best first, as `tournament` describes it.

    The results in `results` know each player by its index in `names`.
    """
    matches = pd.DataFrame(results)
    first = matches["first"]
    second = matches["second"]
    points = matches["points"].to_numpy()
    games = matches["games"].to_numpy()

    # The design matrix has a row per match: +1 for its first player, and -1 for its second.
    identity = np.eye(len(names))
    design = identity[first] - identity[second]
    weight = float(np.minimum(games, GAMES_PER_EXACT_MATCH).mean())  # of every match, in games

    strengths = _fit_strengths(design, points, weight)
    ratings = MEAN_RATING + ELO_PER_STRENGTH * strengths
    margins = np.zeros(len(names))
    if not np.isinf(games).all():
        margins = ELO_PER_STRENGTH * Z_95 * _standard_errors(design, results, strengths, weight)

    # The share of the points that each row took from each column, or NaN if they did not meet.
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


def _fit_strengths(design: Floats, points: Floats, weight: float) -> Floats:
    """Return the maximum a posteriori (MAP) strengths, whose mean is 0: (players,)."""
    from sklearn.linear_model import LogisticRegression  # slow to load

    # Each match is two rows. In one the first player wins, and in the other it loses. They are
    # weighted by the share of the points that it took, and by the share that it did not.
    inputs = np.concatenate([design, design])
    first_wins = np.repeat([True, False], len(design))
    sample_weights = weight * np.concatenate([points, 1 - points])

    # scikit-learn's L2 penalty is a normal prior, whose variance is C.
    model = LogisticRegression(
        C=PRIOR_VARIANCE, fit_intercept=False, solver="newton-cholesky", tol=1e-10
    )
    model.fit(inputs, first_wins, sample_weight=sample_weights)
    return np.asarray(model.coef_[0])


def _hessian(design: Floats, strengths: Floats, weight: float) -> Floats:
    """Return the second derivatives of the negative log posterior: (players, players)."""
    expected_points = expit(design @ strengths)
    from_likelihood = weight * (design.T * expected_points * (1 - expected_points)) @ design
    from_prior = np.eye(len(strengths)) / PRIOR_VARIANCE
    return np.asarray(from_likelihood + from_prior)


def _standard_errors(
    design: Floats, results: Sequence[MatchResult], strengths: Floats, weight: float
) -> Floats:
    """Return how far each strength is likely to lie from that of an exact tournament: (players,).

    This is the sandwich estimator. Luck moves the gradient, and the inverse of the Hessian turns
    that into a move of the strengths. It takes the luck from the games, where draws make it small.
    """
    n_players = len(strengths)
    matches_per_player = 2 * len(results) / n_players
    pseudo_pairs = PSEUDO_PAIRS_PER_PLAYER / matches_per_player
    expected_points = expit(design @ strengths)
    variances = [
        _variance_of_points(result, expected, pseudo_pairs)
        for result, expected in zip(results, expected_points, strict=True)
    ]
    from_luck = weight**2 * (design.T * variances) @ design

    # With few games, the prior pulls the strengths together more than in an exact tournament.
    extra_pull = 1 - weight / GAMES_PER_EXACT_MATCH
    centring = np.eye(n_players) - 1 / n_players  # since the mean strength is always 0
    from_prior = extra_pull**2 * centring / PRIOR_VARIANCE

    inverse_hessian = np.linalg.inv(_hessian(design, strengths, weight))
    covariance = inverse_hessian @ (from_luck + from_prior) @ inverse_hessian
    return np.asarray(np.sqrt(np.diag(covariance)))


def _variance_of_points(result: MatchResult, expected_points: float, pseudo_pairs: float) -> float:
    """Return the variance of a match's share of the points, if the match were played again."""
    # What the Bradley-Terry model itself expects, since it knows no draws.
    model_variance = expected_points * (1 - expected_points) / result.games
    if result.pair_variance is None:
        return model_variance

    n_pairs = result.games / 2
    seen_variance = result.pair_variance / n_pairs
    squared_distances = (1 - result.points) ** 2 + result.points**2  # to two wins, and two losses
    unseen_variance = pseudo_pairs * squared_distances / n_pairs**2
    return seen_variance + min(unseen_variance, model_variance)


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
