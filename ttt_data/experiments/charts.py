"""Charts of runs over several seeds. The judge gives their means and intervals."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from ttt_data.judge.comparisons import (
    MEASURES,
    last_generations,
    measures,
    summarise,
    swept_settings,
)
from ttt_data.show.style import GRID, Chart, add_legend, as_text, label, line_styles, new_chart
from ttt_data.show.tables import column_names

_TWO_LINES: dict[str, Any] = {"width": 42, "max_lines": 2, "placeholder": "..."}


def plot_lines(
    table: pd.DataFrame,
    x: str,
    y: str | Sequence[str],
    by: str | Sequence[str] = (),
    *,
    log_x: bool = False,
    title: str = "",
) -> Chart:
    """A panel per column in `y`, and a line per value of `by`.

    Where rows share an x, the line is their mean and the band its 95% interval.
    """
    columns, groups = column_names(table, y), column_names(table, by)
    [x] = column_names(table, [x])
    chart, axes = new_chart(len(columns), title)
    table = table[table[x] > 0] if log_x else table
    lines = list(table.groupby(groups, sort=False)) if groups else [((), table)]
    for panel, column in zip(axes, columns, strict=True):
        for (names, rows), style in zip(lines, line_styles(), strict=False):
            summary = summarise(rows, [x], column).sort_values(x)
            name = ", ".join(as_text(f"{n:g}" if isinstance(n, float) else n) for n in names)
            every = 0.07 if len(summary) > 20 else 1  # spaced out, or they hide the line
            panel.plot(summary[x], summary["mean"], label=name, markevery=every, **style)
            band = summary["low"], summary["high"]
            panel.fill_between(summary[x], *band, color=style["color"], alpha=0.15, lw=0)
        panel.set(xlabel=label(x), ylabel=label(column))
        _format_values(panel, "y", table[column])
        if log_x:
            panel.set_xscale("log")
        else:
            panel.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        panel.xaxis.set_major_formatter(StrMethodFormatter("{x:,.12g}"))
    if groups:
        add_legend(chart, axes[0], ", ".join(groups))
    return chart


def plot_sweep(table: pd.DataFrame, y: str | Sequence[str] = MEASURES) -> Chart:
    """Each combination of a sweep at its last generation: the seeds, their mean, its interval."""
    columns, last = measures(table, y), last_generations(table)
    settings = swept_settings(table)
    names = [_combination(row) for row in last[[*settings, "seed"]].to_dict("records")]
    last = last.assign(combination=names)
    order = list(dict.fromkeys(names))
    title = "Last generation: each seed, the mean and its 95% interval"
    chart, axes = new_chart(len(columns), title, 1.3 + 0.34 * min(len(order), 100), sharey=True)
    colour = next(line_styles())["color"]
    for panel, column in zip(axes, columns, strict=True):
        summary = summarise(last, ["combination"], column)
        panel.plot(last[column], [order.index(name) for name in names], "|", color="grey")
        margins = summary[["low", "high"]].sub(summary["mean"], axis=0).abs().fillna(0).T
        panel.errorbar(summary["mean"], range(len(order)), xerr=margins, fmt="o", color=colour)
        panel.set(xlabel=label(column), ylim=(len(order) - 0.5, -0.5))
        panel.set_yticks(range(len(order)), [fill(name, **_TWO_LINES) for name in order])
        _format_values(panel, "x", last[column])
    return chart


def _combination(run: dict[Any, Any]) -> str:
    """A run's swept settings in words. Of the switches, those that are on, if any are."""
    swept = {name: value for name, value in run.items() if name != "seed"}
    parts = [
        name if value is True else as_text(value if _is_a_word(value) else f"{name} = {value}")
        for name, value in swept.items()
        if value is not False
    ]
    return ", ".join(parts or [f"no {name}" for name in swept]) or "defaults"


def _is_a_word(value: Any) -> bool:
    """Such as "logistic", which needs no introduction, unlike "8x8"."""
    return isinstance(value, str) and not value[:1].isdigit()


def _format_values(panel: Axes, side: str, values: "pd.Series[float]") -> None:
    axis = getattr(panel, f"{side}axis")
    axis.grid(color=GRID)
    is_share = values.dropna().between(0, 1).all() and values.name != "training_loss"
    axis.set_major_formatter(lambda x, _: f"{100 * x:.7g}%" if is_share else f"{x:,.10g}")
    axis.set_major_locator(MaxNLocator(6 if side == "y" else 4, steps=[1, 2, 5, 10]))
    low, high = axis.get_view_interval()  # an interval can reach past what is possible
    room = 0.03 * (high - low)
    low = low if values.min() < 0 else max(low, -room)
    panel.set(**{f"{side}lim": (low, min(high, 1 + room) if is_share else high)})
