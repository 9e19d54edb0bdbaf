"""Charts of tables of scores."""

from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from ttt_data.charts.drawing import INK
from ttt_data.charts.style import (
    RESULT_COLOURS,
    Chart,
    add_legend,
    as_text,
    label,
    line_styles,
    new_chart,
)
from ttt_data.charts.summaries import column_names, last_generations, summarise, swept_settings
from ttt_data.game.rules import Floats

_TWO_LINES: dict[str, Any] = {"width": 42, "max_lines": 2, "placeholder": "..."}
MAX_LABELLED_BARS = 13
MIN_LABELLED_SHARE = 0.04  # a thinner segment has no room for its text


def plot_generations(scores: pd.DataFrame, ceilings: pd.DataFrame | None = None) -> Chart:
    """Win, draw and loss against U for each row of `scores`, in each seat."""
    column_names(scores, ["player", "exact", "win_x", "win_o"])
    if ceilings is not None:
        column_names(ceilings, ["win_x", "win_o"])
    how = "exact" if scores["exact"].all() else "estimated from sampled games"
    chart, axes = new_chart(2, f"Results against the random player U ({how})", 4.2, sharey=True)
    places, is_few = np.arange(len(scores)), len(scores) <= MAX_LABELLED_BARS
    by_name = scores["player"].is_unique or "generation" not in scores
    names = scores["player" if by_name else "generation"].map(as_text).to_numpy()
    for panel, seat, title in zip(
        axes, "xo", ("As X, moving first", "As O, moving second"), strict=True
    ):
        bottom = np.zeros(len(scores))
        for result, colour in RESULT_COLOURS.items():
            shares = scores[f"{result}_{seat}"].to_numpy()
            width = 0.7 if is_few else 1
            panel.bar(places, shares, width, bottom, color=colour, label=result.title())
            if is_few:
                _label_segments(panel, bottom, shares, INK if result == "draw" else "white")
            bottom += shares
        if ceilings is not None:
            for (name, row), dashes in zip(ceilings.iterrows(), (":", "--"), strict=False):
                values = " / ".join(f"{share:.1%}" for share in row)
                text = f"Most wins {name} ({values})"
                depth = 0 if is_few else 2  # behind bars with labels, so as to cross none out
                panel.axhline(row[f"win_{seat}"], c=INK, ls=dashes, label=text, zorder=depth)
        step = -(-len(scores) // 11)
        panel.set_xticks(places[::step], names[::step])
        panel.set(title=title, xlabel="Player" if by_name else "Generation", ylim=(0, 1.02))
    axes[0].set_ylabel("Share of games")
    axes[0].yaxis.set_major_formatter(PercentFormatter(1))
    handles, labels = axes[0].get_legend_handles_labels()
    chart.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=5,
        frameon=False,
        fontsize=9,
        columnspacing=1,
    )
    return chart


def _label_segments(panel: Axes, bottom: Floats, shares: Floats, ink: str) -> None:
    digits, size = (1, 9) if len(shares) <= 5 else (0, 8 if len(shares) <= 8 else 6)
    style = {
        "color": ink,
        "fontsize": size,
        "weight": "bold",
        "ha": "center",
        "va": "center_baseline",
    }
    for place in np.flatnonzero(shares >= MIN_LABELLED_SHARE):
        middle = bottom[place] + shares[place] / 2
        panel.text(float(place), middle, f"{shares[place]:.{digits}%}", style)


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


def plot_sweep(table: pd.DataFrame, y: str | Sequence[str] = ("win", "optimal_share")) -> Chart:
    """Each combination of a sweep at its last generation: the seeds, their mean, its interval."""
    columns, last = column_names(table, y), last_generations(table)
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


def plot_matrix(shares: pd.DataFrame, title: str = "", *, colours: str = "RdBu") -> Chart:
    """A table of shares from 0 to 1 as a heat map, such as the points of a round robin."""
    column_names(shares, [])
    shares = shares.astype(float)
    chart, [panel] = new_chart(1, title, 1.2 + 0.42 * len(shares))
    image = panel.imshow(shares, cmap=colours, vmin=0, vmax=1, aspect="auto")
    for (row, column), share in np.ndenumerate(shares.to_numpy()):
        ink = "white" if sum(image.cmap(float(share))[:3]) < 1.5 else INK
        panel.text(column, row, f"{share:.0%}", ha="center", va="center", color=ink, fontsize=9)
    panel.set_xticks(range(shares.shape[1]), map(as_text, shares.columns), fontsize=9)
    panel.set_yticks(range(len(shares)), map(as_text, shares.index), fontsize=9)
    panel.set(xlabel=shares.columns.name, ylabel=shares.index.name)
    panel.spines[:].set_visible(False)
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
    axis.grid(color="#e5e7eb")
    is_share = values.dropna().between(0, 1).all() and values.name != "training_loss"
    axis.set_major_formatter(lambda x, _: f"{100 * x:.7g}%" if is_share else f"{x:,.10g}")
    axis.set_major_locator(MaxNLocator(6 if side == "y" else 4, steps=[1, 2, 5, 10]))
    low, high = axis.get_view_interval()  # an interval can reach past what is possible
    room = 0.03 * (high - low)
    low = low if values.min() < 0 else max(low, -room)
    panel.set(**{f"{side}lim": (low, min(high, 1 + room) if is_share else high)})
