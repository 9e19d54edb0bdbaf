"""Elo ratings from the results of matches, by the Bradley-Terry model."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from ttt_data.game.rules import Floats
from ttt_data.judge.intervals import Z
from ttt_data.judge.pairings import MatchResult
from ttt_data.show.tables import percent, text_table
from ttt_data.system.plain_text import printable

MEAN, ELO = 1500, 400 / math.log(10)  # a lead of 400 means odds of ten to one
# Before any game, ratings are taken to spread so far. That keeps one that never loses finite.
SPREAD = 600 / ELO
EXACT_WEIGHT = 1000  # the games that an exact match stands for


def fit_ratings(names: list[str], meetings: Sequence[MatchResult]) -> pd.DataFrame:
    """The likeliest ratings, best first. An interval is for the distance from the mean."""
    first, second, points, games = map(np.array, zip(*meetings, strict=True))
    leads = np.eye(len(names))[first] - np.eye(len(names))[second]  # (meetings, players)
    weights = np.where(np.isinf(games), EXACT_WEIGHT, games)

    def cost(strengths: Floats) -> tuple[float, Floats]:
        gaps = leads @ strengths
        fit = weights @ (points * log_expit(gaps) + (1 - points) * log_expit(-gaps))
        slope = (weights * (expit(gaps) - points)) @ leads + strengths / SPREAD**2
        return strengths @ strengths / (2 * SPREAD**2) - fit, slope

    def curvature(strengths: Floats) -> Floats:
        chances = expit(leads @ strengths)
        told = (leads.T * weights * chances * (1 - chances)) @ leads
        return np.asarray(told + np.eye(len(names)) / SPREAD**2)

    found = minimize(cost, np.zeros(len(names)), method="trust-exact", jac=True, hess=curvature).x
    variances = np.diag(np.linalg.inv(curvature(found))) - SPREAD**2 / len(names)  # less the mean's
    rating, margin = MEAN + ELO * found, ELO * Z * np.sqrt(variances) * np.isfinite(games).any()
    shares = np.full((len(names), len(names)), np.nan)
    shares[first, second], shares[second, first] = points, 1 - points
    table = pd.DataFrame({"name": names, "rating": rating, "low": rating - margin})
    table = table.assign(high=rating + margin, points=np.nanmean(shares, axis=1))
    table = table.sort_values("rating", ascending=False, kind="stable", ignore_index=True)
    order = table["name"].tolist()
    table.attrs["round_robin"] = pd.DataFrame(shares, names, names).loc[order, order].to_dict()
    return table


def describe_ratings(table: pd.DataFrame) -> str:
    """The ratings, and behind each the points that it took from the others, by their places."""
    shares, is_exact = table.attrs["round_robin"], table["low"].equals(table["high"])
    places = [str(place + 1) for place in range(len(table))]
    rows = [["", "name", "rating", *["95% interval"] * (not is_exact), "points", *places]]
    for place, row in zip(places, table.to_dict("records"), strict=True):
        span = [] if is_exact else [f"{row['low']:.0f} to {row['high']:.0f}"]
        took = [shares[other][row["name"]] for other in table["name"]]
        cells = ["-" if math.isnan(share) else f"{share:.0%}" for share in took]
        rows.append(
            [place, row["name"], f"{row['rating']:.0f}", *span, percent(row["points"]), *cells]
        )
    return (
        f"Elo ratings ({table.attrs['method']})\n{printable(text_table(rows))}\n"
        "The numbered columns have the share of the points that each row took from that player."
    )
