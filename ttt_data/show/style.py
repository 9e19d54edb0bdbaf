"""The look that every chart shares: its figure, colours, labels and legend."""

import io
import sys
import warnings
from itertools import cycle
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image, ImageShow

from ttt_data.show.drawing import BLUE, GREEN, INK, ORANGE
from ttt_data.system.progress import in_notebook

# Colour is never the only cue: lines also differ by marker, and stacked bars by order.
_LINE_COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9", INK)
_LINE_MARKERS = ("o", "s", "^", "D", "v", "<", "P")
RESULT_COLOURS = {"win": BLUE, "draw": "#d0d4d9", "loss": ORANGE}
GRID_COLOUR = "#e5e7eb"  # the colour of grid lines

_ONE_PANEL_WIDTH_INCHES = 7.5
_MANY_PANELS_WIDTH_INCHES = 9
_NOTEBOOK_PIXELS_PER_INCH = 90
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


def new_chart(panels: int, title: str, height: float = 3.8, **options: Any) -> tuple[Chart, Any]:
    """Return a chart, `height` inches high, and its row of axes. The `options` go to `subplots`."""
    width = _MANY_PANELS_WIDTH_INCHES if panels > 1 else _ONE_PANEL_WIDTH_INCHES
    chart = Chart(figsize=(width, height), layout="constrained")
    if title:
        chart.suptitle(title, fontweight="bold", parse_math=False)

    [axes] = chart.subplots(nrows=1, ncols=panels, squeeze=False, **options)
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_axisbelow(True)
    return chart, axes


def line_styles() -> "cycle[dict[str, Any]]":
    """Return keywords for `plot`, line after line without end: each colour solid, then dashed."""
    styles = [
        {"color": colour, "marker": marker, "markersize": 4, "linestyle": linestyle}
        for linestyle in ("-", "--")
        for colour, marker in zip(_LINE_COLOURS, _LINE_MARKERS, strict=True)
    ]
    return cycle(styles)


def add_legend(chart: Chart, panel: Axes, title: str | None = None) -> None:
    """Put a legend of the panel's lines under the chart, in as many columns as fit."""
    handles, labels = panel.get_legend_handles_labels()
    longest_label = max(map(len, labels), default=0)
    n_that_fit = _LEGEND_WIDTH_CHARACTERS // (_LEGEND_SYMBOL_CHARACTERS + longest_label)
    n_columns = max(1, min(len(labels), n_that_fit))
    chart.legend(
        handles, labels, loc="outside lower center", ncols=n_columns, title=title, frameon=False
    )


def label(column: str) -> str:
    """Return the axis label for a column of a table of scores."""
    return _AXIS_LABELS.get(column, column.replace("_", " ").capitalize())


def escape_math(name: object) -> str:
    """Escape the dollar signs in a user's name, which matplotlib would read as mathematics."""
    return str(name).replace("$", r"\$")
