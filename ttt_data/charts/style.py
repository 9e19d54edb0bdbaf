"""The look that every chart shares: its figure, colours, labels and legend."""

import io
import sys
import textwrap
import warnings
from collections.abc import Sequence
from itertools import cycle
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from PIL import Image, ImageShow

from ttt_data.show.drawing import BLUE, GREEN, INK, ORANGE
from ttt_data.system.progress import in_notebook

AxesLike = Axes | Sequence[Axes] | NDArray[Any]  # what a user may pass as `ax`

# Colour is never the only cue: lines also differ by marker, and stacked bars by order.
_LINE_COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9", INK)
_LINE_MARKERS = ("o", "s", "^", "D", "v", "<", "P")
RESULT_COLOURS = {"win": BLUE, "draw": "#d0d4d9", "loss": ORANGE}
GRID_COLOUR = "#e5e7eb"  # the colour of grid lines
FONT_SIZE = 9  # of small text, such as the numbers in a heat map

_CHARACTER_WIDTH_PER_FONT_SIZE = 0.6  # roughly, in matplotlib's default font
_ONE_PANEL_WIDTH_INCHES = 7.5
_MANY_PANELS_WIDTH_INCHES = 9
_NOTEBOOK_PIXELS_PER_INCH = 90
_POINTS_PER_INCH = 72
_PANEL_TITLE_FONT_SIZE = 10
_MIN_TITLE_WIDTH_CHARACTERS = 20
_LEGEND_WIDTH_CHARACTERS = 80
_LEGEND_SYMBOL_CHARACTERS = 6  # the room that an entry needs beside its text

_AXIS_LABELS = {
    "win": "Wins against U, mean of both seats",
    "win_x": "Wins against U as X",
    "win_o": "Wins against U as O",
    "worst_case_loss_x": "Worst-case loss as X",
    "worst_case_loss_o": "Worst-case loss as O",
    "ladder": "Points on the ladder",
    "games": "Games played",
    "games_played": "Games played",
    "positions": "Distinct positions in the data",
    "misses": "Favourite move is a taken square",
    "ply": "Marks on the board",
}


class Chart(Figure):
    """A matplotlib figure that shows itself in a notebook, without pyplot."""

    def png(self, dpi: int = 150) -> bytes:
        """Return the chart as the content of a PNG file, which names no version of matplotlib."""
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=dpi, metadata={"Software": None})
        return buffer.getvalue()

    def show(self, warn: bool = True) -> None:
        """Show the chart in the notebook, or else in the system's image viewer."""
        if in_notebook():
            sys.modules["IPython"].display.display(self)
            return

        image = Image.open(io.BytesIO(self.png()))
        was_shown = ImageShow.show(image)
        if warn and not was_shown:
            warnings.warn("There is no viewer to show the chart. Use savefig.", stacklevel=2)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": round(self.get_figwidth() * _NOTEBOOK_PIXELS_PER_INCH)}


# What a plot returns: a Chart, or with `ax` the user's own figure. Any spares callers a cast.
ChartOrFigure: TypeAlias = Chart | Any


def figure_and_panels(
    n_panels: int,
    title: str,
    height: float = 3.8,
    *,
    ax: AxesLike | None = None,
    panel_titles: Sequence[str] = (),
    sharey: bool = False,
) -> tuple[ChartOrFigure, list[Axes]]:
    """Return a figure and the panels to draw in: the user's `ax`, or else a new chart's.

    A new chart is `height` inches high, and has `title` above its row of panels. A user's figure
    is left alone, so there `title` goes above each panel.
    """
    if ax is None:
        figure, panels = _new_chart(n_panels, title, height, sharey)
    else:
        panels = _checked_panels(ax, n_panels)
        figure = _whole_figure(panels[0])

    for place, panel in enumerate(panels):
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_axisbelow(True)

        panel_title = panel_titles[place] if panel_titles else ""
        if ax is not None and title:
            _set_wrapped_title(panel, f"{title}\n{panel_title}")
        elif panel_title:
            panel.set_title(panel_title)
    return figure, panels


def _new_chart(n_panels: int, title: str, height: float, sharey: bool) -> tuple[Figure, list[Axes]]:
    """Return a new chart and its row of panels."""
    width = _MANY_PANELS_WIDTH_INCHES if n_panels > 1 else _ONE_PANEL_WIDTH_INCHES
    chart = Chart(figsize=(width, height), layout="constrained")
    if title:
        chart.suptitle(title, fontweight="bold", parse_math=False)

    [panels] = chart.subplots(nrows=1, ncols=n_panels, squeeze=False, sharey=sharey)
    return chart, list(panels)


def _checked_panels(ax: AxesLike, n_panels: int) -> list[Axes]:
    """Check that `ax` is so many Axes of one figure, and return them as a list, row by row."""
    panels = list(np.asarray(ax, dtype=object).flat)
    different = {panel for panel in panels if isinstance(panel, Axes)}
    figures = {_whole_figure(panel) for panel in different}
    if len(panels) == len(different) == n_panels and len(figures) == 1:
        return panels
    raise ValueError(
        f"ax needs {n_panels} matplotlib Axes, a different one for each panel and all in one "
        f"figure, but got {ax!r:.200}."
    )


def _whole_figure(panel: Axes) -> Figure:
    """Return the figure that holds a panel, even if the panel is in a subfigure."""
    return panel.figure.figure


def _set_wrapped_title(panel: Axes, title: str) -> None:
    """Put a title above a panel, in lines that are no wider than the panel."""
    width, _height = size_in_points(panel)
    n_that_fit = int(width / (_PANEL_TITLE_FONT_SIZE * _CHARACTER_WIDTH_PER_FONT_SIZE))
    n_characters = max(n_that_fit, _MIN_TITLE_WIDTH_CHARACTERS)
    lines = [textwrap.fill(line, width=n_characters) for line in title.splitlines()]
    panel.set_title("\n".join(lines), fontsize=_PANEL_TITLE_FONT_SIZE, parse_math=False)


def size_in_points(panel: Axes) -> tuple[float, float]:
    """Return a panel's width and height in points, the unit of font sizes."""
    points_per_pixel = _POINTS_PER_INCH / panel.figure.dpi
    return panel.bbox.width * points_per_pixel, panel.bbox.height * points_per_pixel


def font_size_that_fits(width_in_points: float, n_characters: int) -> float:
    """Return the usual font size, or a smaller one if so many characters would not fit."""
    return min(FONT_SIZE, width_in_points / (n_characters * _CHARACTER_WIDTH_PER_FONT_SIZE))


def draw_intervals(panel: Axes, table: pd.DataFrame, column: str, names: Sequence[str]) -> None:
    """Draw each row of a table, from the top: a dot at `column`, and a bar from low to high."""
    rows = range(len(table))
    # errorbar wants the distances from each dot to its two ends, of shape (2, rows).
    distances = table[["low", "high"]].sub(table[column], axis="index").abs().T
    panel.errorbar(table[column], rows, xerr=distances, fmt="o", color=BLUE)
    panel.set_yticks(rows, names)
    panel.set_ylim(bottom=rows.stop - 0.5, top=-0.5)


def line_styles() -> "cycle[dict[str, Any]]":
    """Return keywords for `plot`, line after line without end: each colour solid, then dashed."""
    styles = [
        {"color": colour, "marker": marker, "markersize": 4, "linestyle": linestyle}
        for linestyle in ("-", "--")
        for colour, marker in zip(_LINE_COLOURS, _LINE_MARKERS, strict=True)
    ]
    return cycle(styles)


def add_legend(panel: Axes, title: str | None = None, *, inside: bool) -> None:
    """Put a legend of the panel's lines inside it, or else under the chart, in columns."""
    if inside:
        panel.legend(title=title, fontsize="small", title_fontsize="small")
        return

    handles, labels = panel.get_legend_handles_labels()
    longest_label = max(map(len, labels), default=0)
    n_that_fit = _LEGEND_WIDTH_CHARACTERS // (_LEGEND_SYMBOL_CHARACTERS + longest_label)
    n_columns = max(1, min(len(labels), n_that_fit))
    panel.figure.legend(
        handles, labels, loc="outside lower center", ncols=n_columns, title=title, frameon=False
    )


def label(column: str) -> str:
    """Return the axis label for a column of a table of scores."""
    return _AXIS_LABELS.get(column, column.replace("_", " ").capitalize())


def escape_math(name: object) -> str:
    """Escape the dollar signs in a user's name, which matplotlib would read as mathematics."""
    return str(name).replace("$", r"\$")
