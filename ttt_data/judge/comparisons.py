"""Statistics over the runs of a sweep: means and paired differences, with t intervals."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from ttt_data.show.tables import column_names

DEFAULT_MEASURES = ("win", "optimal_share")  # the columns that are compared and plotted by default
LADDER_MEASURES = ("ladder", "win")  # the same, on a board too large for exact scores in training


def compare(
    table: pd.DataFrame, arm: Any, baseline: Any, y: str | Sequence[str] = DEFAULT_MEASURES
) -> pd.DataFrame:
    """Measure by how much one arm of a sweep beats another, with a paired t interval.

    An arm is one of the settings, or combinations of settings, that the sweep tried. The last
    generations of the two arms are compared seed by seed. If the interval leaves out 0, a paired
    t-test finds the difference significant at the 5% level.

    Parameters
    ----------
    table : pandas.DataFrame
        What `sweep` returned, of which the runs that failed are left out. A table of your own needs
        a row for each run, with its settings first, then its `seed`, and then its scores.
    arm, baseline : object or dict
        The two arms, each as the value of the swept setting or as the name that the sweep gave it.
        Where several settings were swept, give a dict, such as ``{"gamma": 3, "games": 1000}``.
    y : str or list of str, default=("win", "optimal_share")
        The columns to compare. If the table has a `ladder` column, as it does on a large board, the
        default is ("ladder", "win").

    Returns
    -------
    pandas.DataFrame
        One row for each of `y`. The columns are the mean `difference` (arm minus baseline), its 95%
        confidence interval from `low` to `high`, and the number of `seeds` that both arms have.

    See Also
    --------
    sweep : Train with several settings and seeds.

    Examples
    --------
    This table is made up.

    >>> import ttt_data as ttt
    >>> import pandas as pd
    >>> table = pd.DataFrame(
    ...     {
    ...         "gamma": [1, 1, 1, 3, 3, 3],
    ...         "seed": [0, 1, 2, 0, 1, 2],
    ...         "win": [0.70, 0.74, 0.72, 0.80, 0.83, 0.83],
    ...     }
    ... )
    >>> ttt.compare(table, arm=3, baseline=1, y="win").round(3)
             difference    low   high  seeds
    measure
    win             0.1  0.075  0.125      3
    """
    columns = measure_columns(table, y)
    runs = last_generations(table, columns)
    arm_scores = _runs_of_arm(runs, arm)[columns]
    baseline_scores = _runs_of_arm(runs, baseline)[columns]

    # Both are indexed by seed, so pandas subtracts the runs that have the same seed.
    differences = (arm_scores - baseline_scores).astype(float)
    if differences.isna().all(axis=None):
        raise ValueError("These arms have no seed in common on which both were measured.")

    long_form = differences.melt(var_name="measure", value_name="value")
    summary = mean_with_interval(long_form, by=["measure"], column="value", clip=False)
    summary = summary.rename(columns={"mean": "difference", "count": "seeds"})
    return summary.set_index("measure")[["difference", "low", "high", "seeds"]]


def measure_columns(table: pd.DataFrame, y: str | Sequence[str]) -> list[str]:
    """Return the columns that `y` names. The default is the ladder, if the table has one."""
    if y is DEFAULT_MEASURES and isinstance(table, pd.DataFrame):
        usual = LADDER_MEASURES if "ladder" in table else DEFAULT_MEASURES
        y = [name for name in usual if name in table] or usual
    return column_names(table, y)


def mean_with_interval(
    table: pd.DataFrame, by: list[str], column: str, clip: bool = True
) -> pd.DataFrame:
    """Return the mean of `column` in each group of rows, with its 95% Student's t interval.

    The result has the columns in `by`, and `mean`, `count`, `low` and `high`. With `clip`, the
    interval of a column of shares is kept within 0 to 1.
    """
    from scipy.stats import t as student_t  # imported here, since it is slow to load

    groups = table.astype({column: float}).groupby(by, sort=False)[column]
    summary = groups.agg(["mean", "sem", "count"]).reset_index()
    standard_error = summary.pop("sem")

    degrees_of_freedom = summary["count"] - 1
    critical_value = student_t.ppf(0.975, degrees_of_freedom)  # leaves 2.5% in each tail
    margin = critical_value * standard_error
    bounds = pd.DataFrame({"low": summary["mean"] - margin, "high": summary["mean"] + margin})

    holds_shares = table[column].dropna().between(0, 1).all()
    if clip and holds_shares:
        bounds = bounds.clip(0, 1)
    return summary.join(bounds)


def swept_settings(table: pd.DataFrame) -> list[str]:
    """Return the names of the settings in a table of runs: the columns before `seed`."""
    columns = list(table.columns)
    return columns[: columns.index("seed")]


def last_generations(table: pd.DataFrame, measures: Sequence[str] = ()) -> pd.DataFrame:
    """Return the last row of each run, leaving out the runs that failed."""
    column_names(table, "seed")  # raises a ValueError if it is missing
    if "generation" not in table:
        table = _settings_first(table, measures)
    last_rows = table.drop_duplicates([*swept_settings(table), "seed"], keep="last")
    if "error" not in table or is_numeric_dtype(table["error"]):  # a number is one more score
        return last_rows

    has_finished = last_rows["error"].fillna("") == ""
    if not has_finished.any():
        raise ValueError(f"Every run failed. The first error was {last_rows['error'].iloc[0]}")
    return last_rows[has_finished]


def _settings_first(table: pd.DataFrame, measures: Sequence[str]) -> pd.DataFrame:
    """Return a table of one row per run, with all the settings that tell its runs apart first.

    Someone's own table may have the seed before some of them.
    """
    settings = swept_settings(table)
    later = [name for name in table.columns[len(settings) + 1 :] if name != "error"]
    while table.duplicated([*settings, "seed"]).any():
        if not later or later[0] in measures:
            raise ValueError(
                "Some rows have the same settings and seed. Give a row for each run, with its "
                "settings first, then its seed, and then its scores."
            )
        settings.append(later.pop(0))
    return table[list(dict.fromkeys([*settings, "seed", *table.columns]))]


def _runs_of_arm(runs: pd.DataFrame, arm: Any) -> pd.DataFrame:
    """Return the rows of one arm, indexed by seed. `runs` has one row for each run."""
    swept = swept_settings(runs)
    varied = [name for name in swept if runs[name].nunique() > 1]
    if not varied:
        varied = swept

    # An arm that is no dict is a value of the first setting that varies.
    arm_settings = arm if isinstance(arm, Mapping) else dict.fromkeys(varied[:1], arm)
    chosen = runs
    for name in column_names(runs, list(arm_settings)):
        # Unlike ==, isin takes a tuple, such as a network's layers, as one value.
        chosen = chosen[chosen[name].isin([arm_settings[name]])]

    if chosen.empty or not chosen["seed"].is_unique:
        arms = runs[varied].drop_duplicates().to_dict("records")
        raise ValueError(f"{arm!r} does not name one finished arm. Choose from: {arms}.")
    return chosen.set_index("seed")
