"""`plot_matrix`: a table of numbers as coloured boxes, each with its value written in it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable

from ttt_data.charts.style import (
    FONT_SIZE,
    AxesLike,
    ChartOrFigure,
    escape_math,
    figure_and_panels,
    font_size_that_fits,
    size_in_points,
)
from ttt_data.game.rules import Floats
from ttt_data.show.heat_scale import HeatScale, heat_scale
from ttt_data.show.tables import column_names

DEFAULT_COLOURS = "RdBu"  # red, white, blue: colour-blind people can tell its two ends apart

_SRGB_GAMMA = 2.2
_LUMINANCE_OF_RGB = np.array([0.2126, 0.7152, 0.0722])
_DARK_LUMINANCE = 0.18  # below this, white text has more contrast than black text


def plot_matrix(
    shares: pd.DataFrame,
    title: str = "",
    *,
    colours: str = DEFAULT_COLOURS,
    ax: AxesLike | None = None,
) -> ChartOrFigure:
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
    _draw_boxes(panel, shares.to_numpy(), colours)

    panel.set_xticks(range(n_columns), map(escape_math, shares.columns), fontsize=FONT_SIZE)
    panel.set_yticks(range(n_rows), map(escape_math, shares.index), fontsize=FONT_SIZE)
    panel.set(xlabel=shares.columns.name, ylabel=shares.index.name)
    panel.spines[:].set_visible(False)
    return chart


def _draw_boxes(panel: Axes, values: Floats, colours: str) -> None:
    """Draw a box for each of the values, of shape (rows, columns). A NaN leaves its box blank."""
    scale = heat_scale(values)
    low = scale.low
    if scale.kind == "amounts" and colours == DEFAULT_COLOURS:
        low = -scale.high  # use only the blue half, since red would read as negative

    clipped = np.clip(values, low, scale.high)  # or imshow would leave an infinity blank
    image = panel.imshow(clipped, cmap=colours, vmin=low, vmax=scale.high, aspect="auto")
    font_size = _font_size_for_boxes(panel, values, scale)
    write_values(panel, values, image, scale, font_size)


def _font_size_for_boxes(panel: Axes, values: Floats, scale: HeatScale) -> float:
    """Return the usual font size, or a smaller one if the longest text would overflow its box."""
    n_rows, n_columns = np.maximum(values.shape, 1)
    width, height = size_in_points(panel)
    n_characters = max((len(scale.text(value)) for value in values.flat), default=0)
    n_characters += 1  # for a gap between neighbours

    size_by_width = font_size_that_fits(width / n_columns, n_characters)
    return float(min(size_by_width, height / n_rows))


def write_values(
    panel: Axes,
    values: Floats,
    colours: ScalarMappable,
    scale: HeatScale,
    font_size: float,
    corner: tuple[float, float] = (-0.5, -0.5),
    box_size: float = 1,
) -> None:
    """Write each value but NaN in its box. By default the boxes are where `imshow` puts them."""
    left, top = corner
    rgb = colours.to_rgba(values)[:, :, :3]  # (rows, columns, 3)
    luminance = rgb**_SRGB_GAMMA @ _LUMINANCE_OF_RGB
    text_colours = np.where(luminance < _DARK_LUMINANCE, "white", "black")

    for row, column in np.argwhere(~np.isnan(values)):
        x = left + (column + 0.5) * box_size
        y = top + (row + 0.5) * box_size
        text = scale.text(values[row, column])
        colour = text_colours[row, column]
        panel.text(x, y, text, size=font_size, color=colour, ha="center", va="center")
