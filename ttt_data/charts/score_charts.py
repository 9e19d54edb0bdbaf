"""Chart tables of scores: results by generation, and Elo ratings."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ttt_data.charts.style import (
    GRID_COLOUR,
    RESULT_COLOURS,
    AxesLike,
    ChartOrFigure,
    add_legend,
    draw_intervals,
    escape_math,
    figure_and_panels,
    line_styles,
)
from ttt_data.game.rules import Floats
from ttt_data.show.drawing import INK
from ttt_data.show.tables import column_names

_MAX_LABELLED_BARS = 13
_MIN_LABELLED_SHARE = 0.04  # a thinner segment has no room for its text
_MAX_TICKS = 11
_TOP_WITH_LEGEND = 1.25  # leaves room for a legend above the bars
_MAX_NAME_CHARACTERS = 40  # of a longer name, such as a path, only the end is shown
_SHARE_AXIS_LIMITS = (0, 1.02)  # a little over 100%, so that a line at the top still shows
_SEAT_TITLES = {"x": "As X, moving first", "o": "As O, moving second"}


def plot_generations(
    scores: pd.DataFrame, ceilings: pd.DataFrame | None = None, *, ax: AxesLike | None = None
) -> ChartOrFigure:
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
        _draw_stacked_bars(panel, scores, seat, has_labels)
        if ceilings is not None:
            _draw_ceilings(panel, ceilings, seat, behind_bars=has_labels)  # to cross out no label
        _name_bars(panel, scores)
        panel.set_ylim(_SHARE_AXIS_LIMITS)
        panel.yaxis.set_major_formatter(PercentFormatter(xmax=1))

    panels[0].set_ylabel("Share of games")
    if ax is None:
        handles, labels = panels[0].get_legend_handles_labels()
        style = {"frameon": False, "fontsize": 9, "columnspacing": 1}
        chart.legend(handles, labels, loc="outside lower center", ncols=5, **style)
    else:
        _add_legends_above_bars(panels)
    return chart


def _draw_stacked_bars(panel: Axes, scores: pd.DataFrame, seat: str, has_labels: bool) -> None:
    """Draw a bar for each player: its wins in this seat, then its draws, then its losses."""
    places = np.arange(len(scores))
    width = 0.7 if has_labels else 1
    bottoms = np.zeros(len(scores))

    for result, colour in RESULT_COLOURS.items():
        shares = scores[f"{result}_{seat}"].to_numpy()
        panel.bar(places, shares, width=width, bottom=bottoms, color=colour, label=result.title())
        if has_labels:
            text_colour = INK if result == "draw" else "white"
            _label_segments(panel, bottoms, shares, text_colour)
        bottoms += shares


def _label_segments(panel: Axes, bottoms: Floats, shares: Floats, colour: str) -> None:
    """Write each share on its segment of a bar. The more bars there are, the smaller the text."""
    n_bars = len(shares)
    if n_bars <= 5:
        decimals = 1
        font_size = 9
    elif n_bars <= 8:
        decimals = 0
        font_size = 8
    else:
        decimals = 0
        font_size = 6

    font = {"fontsize": font_size, "weight": "bold", "ha": "center", "va": "center_baseline"}
    for place in np.flatnonzero(shares >= _MIN_LABELLED_SHARE):
        middle = bottoms[place] + shares[place] / 2
        text = f"{shares[place]:.{decimals}%}"
        panel.text(float(place), middle, text, fontdict=font, color=colour)


def _draw_ceilings(panel: Axes, ceilings: pd.DataFrame, seat: str, behind_bars: bool) -> None:
    """Draw a horizontal line at the most wins possible, for each of the two rows of `ceilings`."""
    zorder = 0 if behind_bars else 2  # bars have 1
    for (name, row), linestyle in zip(ceilings.iterrows(), (":", "--"), strict=False):
        both_seats = " / ".join(f"{share:.1%}" for share in row)
        text = f"Most wins {name} ({both_seats})"
        panel.axhline(row[f"win_{seat}"], color=INK, linestyle=linestyle, label=text, zorder=zorder)


def _name_bars(panel: Axes, scores: pd.DataFrame) -> None:
    """Put the players' names under the bars; or their generations, if the names repeat."""
    names_repeat = not scores["player"].is_unique
    column = "generation" if names_repeat and "generation" in scores else "player"
    names = scores[column].map(escape_math).to_numpy()

    step = math.ceil(len(scores) / _MAX_TICKS)
    places = np.arange(0, len(scores), step)
    panel.set_xticks(places, names[places])
    panel.set_xlabel(column.title())


def _add_legends_above_bars(panels: list[Axes]) -> None:
    """Explain the colours in the first panel, and any ceilings in the second, hiding no bar."""
    for panel in panels:
        panel.set_yticks(np.linspace(0, 1, num=6))  # no tick above 100%
        panel.set_ylim(top=_TOP_WITH_LEGEND)

    as_x, as_o = panels
    style: dict[str, Any] = {
        "loc": "upper center",
        "frameon": False,
        "borderaxespad": 0,
        "columnspacing": 1,
    }
    as_x.legend(handles=as_x.containers, ncols=len(RESULT_COLOURS), fontsize=8, **style)
    if as_o.lines:
        as_o.legend(handles=list(as_o.lines), fontsize=7, **style)


def _plot_ladder(scores: pd.DataFrame, ax: AxesLike | None) -> ChartOrFigure:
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


def plot_ratings(table: pd.DataFrame, *, ax: AxesLike | None = None) -> ChartOrFigure:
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
    is_exact = table["low"].equals(table["high"])
    title = "Elo ratings (from exact matches)" if is_exact else "Elo ratings, with 95% intervals"
    chart, [panel] = figure_and_panels(
        n_panels=1, title=title, height=1.3 + 0.3 * len(table), ax=ax
    )

    names = [escape_math(str(name)[-_MAX_NAME_CHARACTERS:]) for name in table["name"]]
    draw_intervals(panel, table, "rating", names)
    panel.set_xlabel("Rating")
    panel.grid(color=GRID_COLOUR)
    return chart
