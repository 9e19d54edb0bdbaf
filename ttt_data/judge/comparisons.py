"""What the runs of a sweep come to: means and differences, with their intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ttt_data.show.tables import column_names

MEASURES = ("win", "optimal_share")


def compare(
    table: pd.DataFrame, arm: Any, baseline: Any, y: str | Sequence[str] = MEASURES
) -> pd.DataFrame:
    """By how much one arm of a sweep beats another at the last generation, paired by seed.

    An arm is its value or name, or where several settings were swept, a dict of them. There is a
    row for each of `y`: the mean `difference`, its 95% interval from `low` to `high`, and `seeds`.
    """
    columns, last = measures(table, y), last_generations(table)
    gains = (_runs_of(last, arm)[columns] - _runs_of(last, baseline)[columns]).astype(float)
    if gains.isna().all(axis=None):
        raise ValueError("These arms have no seed in common on which both were measured.")
    summary = summarise(gains.melt(var_name="measure"), ["measure"], "value", clip=False)
    summary = summary.rename(columns={"mean": "difference", "count": "seeds"})
    return summary.set_index("measure")[["difference", "low", "high", "seeds"]]


def measures(table: pd.DataFrame, y: str | Sequence[str]) -> list[str]:
    """The columns that `y` names. By default, the ladder stands in where nothing is exact."""
    has_ladder = isinstance(table, pd.DataFrame) and "ladder" in table
    return column_names(table, ("ladder", "win") if y is MEASURES and has_ladder else y)


def _runs_of(last: pd.DataFrame, arm: Any) -> pd.DataFrame:
    swept = swept_settings(last)
    varied = [name for name in swept if last[name].nunique() > 1] or swept
    wanted = arm if isinstance(arm, Mapping) else dict.fromkeys(varied[:1], arm)
    runs = last
    for name in column_names(last, list(wanted)):
        runs = runs[runs[name].isin([wanted[name]])]
    if runs.empty or not runs["seed"].is_unique:
        arms = last[varied].drop_duplicates().to_dict("records")
        raise ValueError(f"{arm!r} does not name one finished arm. Choose from: {arms}.")
    return runs.set_index("seed")


def summarise(table: pd.DataFrame, by: list[str], column: str, clip: bool = True) -> pd.DataFrame:
    """The mean of `column` in each group, with its 95% interval by Student's t."""
    from scipy.stats import t

    values = table.astype({column: float}).groupby(by, sort=False)[column]
    summary = values.agg(["mean", "sem", "count"]).reset_index()
    margin = t.ppf(0.975, summary["count"] - 1) * summary.pop("sem")
    bounds = pd.DataFrame({"low": summary["mean"] - margin, "high": summary["mean"] + margin})
    is_share = table[column].dropna().between(0, 1).all()
    return summary.join(bounds.clip(0, 1) if is_share and clip else bounds)


def swept_settings(table: pd.DataFrame) -> list[str]:
    """A sweep's table has the settings first, then the seed."""
    return list(table.columns[: list(table.columns).index("seed")])


def last_generations(table: pd.DataFrame) -> pd.DataFrame:
    """The last row of each run of a sweep that did not fail."""
    column_names(table, ["seed", "error"])
    last = table.drop_duplicates([*swept_settings(table), "seed"], keep="last")
    finished = last[last["error"].fillna("") == ""]
    if finished.empty:
        raise ValueError(f"Every run failed. The first error was {last['error'].iloc[0]}")
    return finished
