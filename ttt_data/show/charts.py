"""Chart tables of scores: results by generation, Elo ratings, and a matrix of shares."""

import math

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ttt_data.game.rules import Floats
from ttt_data.show.drawing import BLUE, INK
from ttt_data.show.style import (
    GRID_COLOUR,
    RESULT_COLOURS,
    Chart,
    add_legend,
    escape_math,
    line_styles,
    new_chart,
)
from ttt_data.show.tables import column_names

_MAX_LABELLED_BARS = 13
_MIN_LABELLED_SHARE = 0.04  # a thinner segment has no room for its text
_MAX_TICKS = 11
_MAX_NAME_CHARACTERS = 40  # of a longer name, such as a path, only the end is shown
_SHARE_AXIS_LIMITS = (0, 1.02)  # a little over 100%, so that a line at the top still shows
_SEAT_TITLES = {"x": "As X, moving first", "o": "As O, moving second"}


def plot_generations(scores: pd.DataFrame, ceilings: pd.DataFrame | None = None) -> Chart:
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

    Returns
    -------
    matplotlib.figure.Figure
        The chart. It shows itself in a notebook; elsewhere, call `show` or `savefig`.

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
    if "ladder" in scores:
        return _plot_ladder(scores)
    if ceilings is not None:
        column_names(ceilings, ["win_x", "win_o"])

    method = "exact" if scores["exact"].all() else "estimated from sampled games"
    title = f"Results against the random player U ({method})"
    chart, axes = new_chart(panels=2, title=title, height=4.2, sharey=True)

    has_labels = len(scores) <= _MAX_LABELLED_BARS
    for panel, seat in zip(axes, _SEAT_TITLES, strict=True):
        _draw_stacked_bars(panel, scores, seat, has_labels)
        if ceilings is not None:
            _draw_ceilings(panel, ceilings, seat, behind_bars=has_labels)  # to cross out no label
        _name_bars(panel, scores)
        panel.set(title=_SEAT_TITLES[seat], ylim=_SHARE_AXIS_LIMITS)

    left_panel = axes[0]
    left_panel.set_ylabel("Share of games")
    left_panel.yaxis.set_major_formatter(PercentFormatter(xmax=1))
    chart.legend(
        *left_panel.get_legend_handles_labels(),
        loc="outside lower center",
        ncols=5,
        frameon=False,
        fontsize=9,
        columnspacing=1,
    )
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

    places = np.arange(len(scores))
    step = math.ceil(len(scores) / _MAX_TICKS)
    panel.set_xticks(places[::step], names[::step])
    panel.set_xlabel(column.title())


def _plot_ladder(scores: pd.DataFrame) -> Chart:
    """Plot each generation's points against each baseline, and their mean as a thicker line."""
    title = "Points against fixed baselines (estimated from sampled games)"
    chart, [panel] = new_chart(panels=1, title=title)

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
    add_legend(chart, panel)
    return chart


def plot_ratings(table: pd.DataFrame) -> Chart:
    """Plot the Elo ratings of a tournament, each with its 95% interval.

    Parameters
    ----------
    table : DataFrame
        The result of `tournament`, or any table with the columns `name`, `rating`, `low` and
        `high`. Its first row is drawn at the top.

    Returns
    -------
    matplotlib.figure.Figure
        The chart. It shows itself in a notebook; elsewhere, call `show` or `savefig`.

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
    chart, [panel] = new_chart(panels=1, title=title, height=1.3 + 0.3 * n_players)

    # errorbar wants the distances from each rating to its two ends, of shape (2, players).
    distances = table[["low", "high"]].sub(table["rating"], axis=0).abs().T
    panel.errorbar(table["rating"], range(n_players), xerr=distances, fmt="o", color=BLUE)

    names = [escape_math(str(name)[-_MAX_NAME_CHARACTERS:]) for name in table["name"]]
    panel.set_yticks(range(n_players), names)
    panel.set(xlabel="Rating", ylim=(n_players - 0.5, -0.5))  # reversed: the first row on top
    panel.grid(color=GRID_COLOUR)
    return chart


def plot_matrix(shares: pd.DataFrame, title: str = "", *, colours: str = "RdBu") -> Chart:
    """Plot a table of shares as a heat map, with the percentage written in each box.

    Parameters
    ----------
    shares : DataFrame
        Numbers from 0 to 1, such as the points of a round robin or a normalised confusion matrix.
        Its index and its columns label the axes.
    title : str, default=""
        The title above the chart.
    colours : str, default="RdBu"
        The name of a matplotlib colormap. The default runs from red at 0 to blue at 1.

    Returns
    -------
    matplotlib.figure.Figure
        The chart. It shows itself in a notebook; elsewhere, call `show` or `savefig`.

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
    """
    column_names(shares, [])  # only checks that it is a DataFrame
    shares = shares.astype(float)
    n_rows, n_columns = shares.shape
    chart, [panel] = new_chart(panels=1, title=title, height=1.2 + 0.42 * n_rows)
    image = panel.imshow(shares, cmap=colours, vmin=0, vmax=1, aspect="auto")

    for (row, column), share in np.ndenumerate(shares.to_numpy()):
        rgb = image.cmap(float(share))[:3]
        is_dark = sum(rgb) < 1.5  # black sums to 0, and white to 3
        colour = "white" if is_dark else INK
        panel.text(column, row, f"{share:.0%}", ha="center", va="center", color=colour, fontsize=9)

    panel.set_xticks(range(n_columns), map(escape_math, shares.columns), fontsize=9)
    panel.set_yticks(range(n_rows), map(escape_math, shares.index), fontsize=9)
    panel.set(xlabel=shares.columns.name, ylabel=shares.index.name)
    panel.spines[:].set_visible(False)
    return chart
