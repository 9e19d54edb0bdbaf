"""Chart tables of scores: results by generation, Elo ratings, and a matrix of numbers."""

from typing import overload

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ttt_data.charts.bar_drawing import (
    add_legends_above_bars,
    draw_ceilings,
    draw_stacked_bars,
    name_bars,
)
from ttt_data.charts.matrix_drawing import DEFAULT_COLOURS, draw_matrix
from ttt_data.charts.style import (
    GRID_COLOUR,
    AxesLike,
    Chart,
    add_legend,
    escape_math,
    figure_and_panels,
    line_styles,
)
from ttt_data.show.drawing import BLUE
from ttt_data.show.tables import column_names

_MAX_LABELLED_BARS = 13
_MAX_NAME_CHARACTERS = 40  # of a longer name, such as a path, only the end is shown
_SHARE_AXIS_LIMITS = (0, 1.02)  # a little over 100%, so that a line at the top still shows
_SEAT_TITLES = {"x": "As X, moving first", "o": "As O, moving second"}


@overload
def plot_generations(
    scores: pd.DataFrame, ceilings: pd.DataFrame | None = None, *, ax: None = None
) -> Chart: ...
@overload
def plot_generations(
    scores: pd.DataFrame, ceilings: pd.DataFrame | None = None, *, ax: AxesLike
) -> Figure: ...
def plot_generations(
    scores: pd.DataFrame, ceilings: pd.DataFrame | None = None, *, ax: AxesLike | None = None
) -> Figure:
    """Plot how often each player wins, draws and loses against the random player U.

    There is a panel for each seat, with a stacked bar for each player. On a large board every
    player soon beats U, so the scores have a `ladder` column of points against fixed baselines.
    The chart then shows those as lines instead.

    Parameters
    ----------
    scores : DataFrame
        One row per player, such as the `scores` of a run, or the result of `score_table`.
    ceilings : DataFrame, default=None
        The result of `ceilings`, to mark the most wins possible as lines across the bars.
    ax : list or array of matplotlib.axes.Axes, default=None
        Two axes to draw in, for X and for O; or a single one, if the scores have a `ladder`
        column. By default a new figure is made.

    Returns
    -------
    matplotlib.figure.Figure
        The chart. It shows itself in a notebook; elsewhere, call `show` or `savefig`.
        With `ax`, it is the figure that holds those axes.

    See Also
    --------
    score_table : Score several players.
    plot_lines : Plot any columns of a table as lines.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> scores = ttt.score_table(["U", "S", "L"])
    >>> chart = ttt.plot_generations(scores, ttt.ceilings())
    >>> [panel.get_title() for panel in chart.axes]
    ['As X, moving first', 'As O, moving second']
    """
    column_names(scores, ["player", "exact", "win_x", "win_o"])
    if scores.empty:
        raise ValueError("The table of scores has no rows. It needs one for each player to plot.")
    if "ladder" in scores:
        return _plot_ladder(scores, ax)
    if ceilings is not None:
        column_names(ceilings, ["win_x", "win_o"])

    method = "exact" if scores["exact"].all() else "estimated from sampled games"
    title = f"Results against the random player U ({method})"
    seat_titles = list(_SEAT_TITLES.values())
    chart, panels = figure_and_panels(
        n_panels=2, title=title, height=4.2, ax=ax, panel_titles=seat_titles, sharey=True
    )

    has_labels = len(scores) <= _MAX_LABELLED_BARS
    for panel, seat in zip(panels, _SEAT_TITLES, strict=True):
        draw_stacked_bars(panel, scores, seat, has_labels)
        if ceilings is not None:
            draw_ceilings(panel, ceilings, seat, behind_bars=has_labels)  # to cross out no label
        name_bars(panel, scores)
        panel.set_ylim(_SHARE_AXIS_LIMITS)
        panel.yaxis.set_major_formatter(PercentFormatter(xmax=1))

    panels[0].set_ylabel("Share of games")
    if ax is None:
        handles, labels = panels[0].get_legend_handles_labels()
        style = {"frameon": False, "fontsize": 9, "columnspacing": 1}
        chart.legend(handles, labels, loc="outside lower center", ncols=5, **style)
    else:
        add_legends_above_bars(panels)
    return chart


def _plot_ladder(scores: pd.DataFrame, ax: AxesLike | None) -> Figure:
    """Plot each generation's points against each baseline, and their mean as a thicker line."""
    title = "Points against fixed baselines (estimated from sampled games)"
    chart, [panel] = figure_and_panels(n_panels=1, title=title, ax=ax)

    generations = scores["generation"]
    styles = line_styles()
    panel.plot(generations, scores["ladder"], linewidth=3, label="ladder: the mean", **next(styles))
    for column in scores:
        if str(column).startswith("vs "):
            panel.plot(generations, scores[column], linewidth=1, label=column, **next(styles))

    panel.set(xlabel="Generation", ylabel="Share of the points", ylim=_SHARE_AXIS_LIMITS)
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.yaxis.set_major_formatter(PercentFormatter(xmax=1))
    panel.grid(axis="y", color=GRID_COLOUR)
    add_legend(panel, inside=ax is not None)
    return chart


@overload
def plot_ratings(table: pd.DataFrame, *, ax: None = None) -> Chart: ...
@overload
def plot_ratings(table: pd.DataFrame, *, ax: AxesLike) -> Figure: ...
def plot_ratings(table: pd.DataFrame, *, ax: AxesLike | None = None) -> Figure:
    """Plot the Elo ratings of a tournament, each with its 95% interval.

    Parameters
    ----------
    table : DataFrame
        The result of `tournament`, or any table with the columns `name`, `rating`, `low` and
        `high`. Its first row is drawn at the top.
    ax : matplotlib.axes.Axes, default=None
        The axes to draw in. By default a new figure is made.

    Returns
    -------
    matplotlib.figure.Figure
        The chart. It shows itself in a notebook; elsewhere, call `show` or `savefig`.
        With `ax`, it is the figure that holds those axes.

    See Also
    --------
    tournament : Rate players by a round robin.
    plot_matrix : Plot who took how many points from whom.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> chart = ttt.plot_ratings(ttt.tournament(["U", "S", "L"]))
    >>> chart.get_suptitle()
    'Elo ratings (from exact matches)'
    """
    column_names(table, ["name", "rating", "low", "high"])
    n_players = len(table)
    is_exact = table["low"].equals(table["high"])
    title = "Elo ratings (from exact matches)" if is_exact else "Elo ratings, with 95% intervals"
    chart, [panel] = figure_and_panels(n_panels=1, title=title, height=1.3 + 0.3 * n_players, ax=ax)

    # errorbar wants the distances from each rating to its two ends, of shape (2, players).
    distances = table[["low", "high"]].sub(table["rating"], axis=0).abs().T
    panel.errorbar(table["rating"], range(n_players), xerr=distances, fmt="o", color=BLUE)

    names = [escape_math(str(name)[-_MAX_NAME_CHARACTERS:]) for name in table["name"]]
    panel.set_yticks(range(n_players), names)
    panel.set(xlabel="Rating", ylim=(n_players - 0.5, -0.5))  # reversed: the first row on top
    panel.grid(color=GRID_COLOUR)
    return chart


@overload
def plot_matrix(
    shares: pd.DataFrame,
    title: str = "",
    *,
    colours: str = DEFAULT_COLOURS,
    ax: None = None,
) -> Chart: ...
@overload
def plot_matrix(
    shares: pd.DataFrame,
    title: str = "",
    *,
    colours: str = DEFAULT_COLOURS,
    ax: AxesLike,
) -> Figure: ...
def plot_matrix(
    shares: pd.DataFrame,
    title: str = "",
    *,
    colours: str = DEFAULT_COLOURS,
    ax: AxesLike | None = None,
) -> Figure:
    """Plot a table of numbers as a heat map, with the value written in each box.

    If all the values are from 0 to 1, they show as percentages, and otherwise as numbers. If any
    is negative, the colour scale is symmetric about 0. A NaN leaves its box blank.

    Parameters
    ----------
    shares : DataFrame
        The values, such as the points of a round robin, a confusion matrix or a layer's weights.
        Its index and its columns label the axes.
    title : str, default=""
        The title above the chart.
    colours : str, default="RdBu"
        The name of a matplotlib colormap. The default runs from red at 0% to blue at 100%. For
        other numbers it is red below 0, white at 0 and blue above.
    ax : matplotlib.axes.Axes, default=None
        The axes to draw in. By default a new figure is made.

    Returns
    -------
    matplotlib.figure.Figure
        The chart. It shows itself in a notebook; elsewhere, call `show` or `savefig`.
        With `ax`, it is the figure that holds those axes.

    See Also
    --------
    plot_ratings : Plot the ratings of a tournament.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> import pandas as pd
    >>> points = pd.DataFrame([[0.5, 0.2], [0.8, 0.5]], index=["A", "B"], columns=["A", "B"])
    >>> chart = ttt.plot_matrix(points, "Points of the row against the column")
    >>> [text.get_text() for text in chart.axes[0].texts]
    ['50%', '20%', '80%', '50%']
    >>> chart = ttt.plot_matrix(points - 0.5, "Points above an even match")
    >>> [text.get_text() for text in chart.axes[0].texts]
    ['0.00', '-0.30', '0.30', '0.00']
    """
    column_names(shares, [])  # only checks that it is a DataFrame
    shares = shares.astype(float)
    n_rows, n_columns = shares.shape
    chart, [panel] = figure_and_panels(n_panels=1, title=title, height=1.2 + 0.42 * n_rows, ax=ax)
    draw_matrix(panel, shares.to_numpy(), colours, is_users_panel=ax is not None)

    panel.set_xticks(range(n_columns), map(escape_math, shares.columns), fontsize=9)
    panel.set_yticks(range(n_rows), map(escape_math, shares.index), fontsize=9)
    panel.set(xlabel=shares.columns.name, ylabel=shares.index.name)
    panel.spines[:].set_visible(False)
    return chart
