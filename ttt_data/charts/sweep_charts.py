"""Draw the results of runs over several seeds. Their means and intervals come from the judge."""

import textwrap
from collections.abc import Sequence
from typing import Any, Literal

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from ttt_data.charts.style import (
    GRID_COLOUR,
    AxesLike,
    ChartOrFigure,
    add_legend,
    draw_intervals,
    escape_math,
    figure_and_panels,
    label,
    line_styles,
)
from ttt_data.judge.comparisons import (
    DEFAULT_MEASURES,
    last_generations,
    mean_with_interval,
    measure_columns,
    swept_settings,
)
from ttt_data.show.tables import column_names

# On a line with more points than this, the markers are spaced out, or they would hide the line.
MAX_MARKED_POINTS = 20
MARKER_SPACING = 0.07  # as a share of the panel's diagonal
AXIS_MARGIN = 0.03  # the room left below 0 and above 100%, as a share of the axis

# A sweep's chart grows with its number of rows.
BASE_HEIGHT_INCHES = 1.3
ROW_HEIGHT_INCHES = 0.34
MAX_FULL_HEIGHT_ROWS = 100
ROW_LABEL_CHARACTERS = 42  # on each of a label's two lines


def plot_lines(
    table: pd.DataFrame,
    x: str,
    y: str | Sequence[str],
    by: str | Sequence[str] = (),
    *,
    log_x: bool = False,
    title: str = "",
    ax: AxesLike | None = None,
) -> ChartOrFigure:
    """Draw columns of a table as lines, such as the learning curves of a sweep.

    Where several rows share an x, as the seeds of a sweep do, the line shows their mean, and a band
    shows its 95% interval.

    Parameters
    ----------
    table : DataFrame
        Any table, such as the result of `sweep` or the `scores` of a run.
    x : str
        The column along the horizontal axis.
    y : str or list of str
        The columns to draw, each in a panel of its own.
    by : str or list of str, default=()
        Draw one line for each value of these columns. By default there is a single line.
    log_x : bool, default=False
        Whether the horizontal axis is logarithmic. Rows whose x is 0 or less are then left out.
    title : str, default=""
        The heading of the figure, or with `ax`, of each panel.
    ax : matplotlib.axes.Axes, or list or array of them, default=None
        The axes to draw in, one for each column in `y`. By default a new figure is made.

    Returns
    -------
    matplotlib.figure.Figure
        The chart. A notebook displays it; elsewhere, call its `show` or `savefig`.
        With `ax`, it is the figure that holds those axes.

    See Also
    --------
    plot_sweep : Compare the last generations of a sweep.
    plot_generations : Draw the scores of one run.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> table = ttt.sweep("q-learning", {"games": [50, 100]}, seeds=2, generations=1, jobs=1)
    >>> chart = ttt.plot_lines(table, x="games", y="win")
    >>> chart.axes[0].get_ylabel()
    'Wins against U, mean of both seats'
    """
    y_columns = column_names(table, y)
    group_columns = column_names(table, by)
    [x] = column_names(table, [x])
    chart, panels = figure_and_panels(len(y_columns), title, ax=ax)

    if log_x:
        table = table[table[x] > 0]
    lines = _split_into_lines(table, group_columns)

    for panel, column in zip(panels, y_columns, strict=True):
        for (name, rows), style in zip(lines, line_styles(), strict=False):
            summary = mean_with_interval(rows, [x], column).sort_values(x)
            _draw_line_with_band(panel, summary, x, name, style)
        panel.set(xlabel=label(x), ylabel=label(column))
        _format_value_axis(panel, "y", table[column])
        _format_x_axis(panel, log_x=log_x)

    if group_columns:
        add_legend(panels[0], ", ".join(group_columns), inside=ax is not None)
    return chart


def _split_into_lines(table: pd.DataFrame, by: list[str]) -> list[tuple[str, pd.DataFrame]]:
    """Return each line's name for the legend, with its rows of the table."""
    if not by:
        return [("", table)]

    lines = []
    for values, rows in table.groupby(by, sort=False):
        words = [f"{value:g}" if isinstance(value, float) else value for value in values]
        name = ", ".join(escape_math(word) for word in words)
        lines.append((name, rows))
    return lines


def _draw_line_with_band(
    panel: Axes, summary: pd.DataFrame, x: str, name: str, style: dict[str, Any]
) -> None:
    """Draw a summary's means as a line, and their intervals as a band around it."""
    # To matplotlib, a float is a distance between markers, and 1 means a marker on every point.
    # It cannot measure distances along a line that is all NaN.
    is_crowded = len(summary) > MAX_MARKED_POINTS and summary["mean"].notna().any()
    mark_every = MARKER_SPACING if is_crowded else 1
    panel.plot(summary[x], summary["mean"], label=name, markevery=mark_every, **style)
    panel.fill_between(
        summary[x], summary["low"], summary["high"], color=style["color"], alpha=0.15, linewidth=0
    )


def _format_x_axis(panel: Axes, *, log_x: bool) -> None:
    """Set the scale of the horizontal axis, and write its numbers in full, as in 10,000."""
    if log_x:
        panel.set_xscale("log")
    else:
        panel.xaxis.set_major_locator(MaxNLocator(nbins=6, integer=True))
    panel.xaxis.set_major_formatter(StrMethodFormatter("{x:,.12g}"))


def plot_sweep(
    table: pd.DataFrame, y: str | Sequence[str] = DEFAULT_MEASURES, *, ax: AxesLike | None = None
) -> ChartOrFigure:
    """Draw how well each combination of a sweep's settings did at its last generation.

    Each combination has a row, with a tick for each seed, a dot for their mean, and a bar for its
    95% interval. Runs that failed are left out.

    Parameters
    ----------
    table : DataFrame
        The result of `sweep`, or a table of your own as `compare` takes it.
    y : str or list of str, default=("win", "optimal_share")
        The columns to draw, each in a panel of its own. On a board whose scores are sampled, the
        default is "ladder" and "win".
    ax : matplotlib.axes.Axes, or list or array of them, default=None
        The axes to draw in, one for each column in `y`. By default a new figure is made.

    Returns
    -------
    matplotlib.figure.Figure
        The chart. A notebook displays it; elsewhere, call its `show` or `savefig`.
        With `ax`, it is the figure that holds those axes.

    See Also
    --------
    compare : Measure the difference between two combinations.
    plot_lines : Draw every generation of a sweep.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> table = ttt.sweep("q-learning", {"games": [50, 100]}, seeds=2, generations=1, jobs=1)
    >>> chart = ttt.plot_sweep(table, y="win")
    >>> [row.get_text() for row in chart.axes[0].get_yticklabels()]
    ['games = 50', 'games = 100']
    """
    columns = measure_columns(table, y)
    runs = last_generations(table, columns)
    settings = swept_settings(runs)
    combinations = [_describe_combination(run, settings) for run in runs.to_dict("records")]
    runs = runs.assign(combination=combinations)

    row_of_each_run, row_names = runs["combination"].factorize()  # each name once, in order
    row_labels = [
        textwrap.fill(name, width=ROW_LABEL_CHARACTERS, max_lines=2, placeholder="...")
        for name in row_names
    ]

    title = "Each seed, the mean and its 95% interval"
    if "generation" in table:
        title = f"Last generation: {title.lower()}"
    height = BASE_HEIGHT_INCHES + ROW_HEIGHT_INCHES * min(len(row_names), MAX_FULL_HEIGHT_ROWS)
    chart, panels = figure_and_panels(len(columns), title, height, ax=ax, sharey=True)

    for panel, column in zip(panels, columns, strict=True):
        panel.plot(runs[column], row_of_each_run, "|", color="grey")
        summary = mean_with_interval(runs, ["combination"], column)
        draw_intervals(panel, summary, "mean", row_labels)
        panel.set_xlabel(label(column))
        _format_value_axis(panel, "x", runs[column])
    return chart


def _describe_combination(run: dict[Any, Any], settings: list[str]) -> str:
    """Return a run's swept settings as text, such as "logistic, games = 500, symmetries".

    A switch that is off is not mentioned, unless there is nothing else to say.
    """
    parts = []
    for name in settings:
        value = run[name]
        if value is False:
            continue
        if value is True:
            parts.append(name)
        elif _is_a_word(value):
            parts.append(escape_math(value))
        else:
            parts.append(escape_math(f"{name} = {value}"))

    if not parts:
        parts = [f"no {name}" for name in settings]
    return ", ".join(parts) or "defaults"


def _is_a_word(value: Any) -> bool:
    """Return whether a value is clear without its setting's name: "logistic" is, "8x8" is not."""
    return isinstance(value, str) and not value[:1].isdigit()


def _format_value_axis(panel: Axes, side: Literal["x", "y"], values: "pd.Series[float]") -> None:
    """Set the grid, ticks and limits of the axis that shows `values`. Shares read as percent."""
    is_share = values.dropna().between(0, 1).all() and values.name != "training_loss"

    def format_tick(value: float, _position: float) -> str:
        return f"{100 * value:.7g}%" if is_share else f"{value:,.10g}"

    axis = panel.yaxis if side == "y" else panel.xaxis
    max_intervals = 6 if side == "y" else 4  # labels need more room side by side
    axis.grid(color=GRID_COLOUR)
    axis.set_major_formatter(format_tick)
    axis.set_major_locator(MaxNLocator(nbins=max_intervals, steps=[1, 2, 5, 10]))

    # An interval can reach past what is possible: below 0, or above 100%.
    low, high = axis.get_view_interval()
    margin = AXIS_MARGIN * (high - low)
    has_negative_values = values.min() < 0
    if not has_negative_values:
        low = max(low, -margin)
    if is_share:
        high = min(high, 1 + margin)

    set_limits = panel.set_ylim if side == "y" else panel.set_xlim
    set_limits(low, high)
