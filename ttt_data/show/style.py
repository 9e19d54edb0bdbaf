"""One look for every chart."""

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
_COLOURS = (BLUE, ORANGE, GREEN, "#cc79a7", "#e69f00", "#56b4e9", INK)
RESULT_COLOURS = {"win": BLUE, "draw": "#d0d4d9", "loss": ORANGE}
GRID = "#e5e7eb"
LABELS = {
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
        buffer = io.BytesIO()
        self.savefig(buffer, format="png", dpi=dpi, metadata={"Software": None})
        return buffer.getvalue()

    def show(self, warn: bool = True) -> None:
        """In the notebook, or else in the system's viewer of pictures."""
        if in_notebook():
            sys.modules["IPython"].display.display(self)
        elif not ImageShow.show(Image.open(io.BytesIO(self.png()))) and warn:
            warnings.warn("There is no viewer to show the chart. Use savefig.", stacklevel=2)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": round(self.get_figwidth() * 90)}


def new_chart(panels: int, title: str, height: float = 3.8, **options: Any) -> tuple[Chart, Any]:
    chart = Chart(figsize=(9 if panels > 1 else 7.5, height), layout="constrained")
    if title:
        chart.suptitle(title, fontweight="bold", parse_math=False)
    axes = chart.subplots(1, panels, squeeze=False, **options)[0]
    for panel in axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_axisbelow(True)
    return chart, axes


def line_styles() -> "cycle[dict[str, Any]]":
    pairs = zip(_COLOURS, "os^Dv<P", strict=True)
    styles = [{"color": colour, "marker": marker, "markersize": 4} for colour, marker in pairs]
    return cycle([style | {"linestyle": dashes} for dashes in ("-", "--") for style in styles])


def add_legend(chart: Chart, panel: Axes, title: str | None = None) -> None:
    handles, labels = panel.get_legend_handles_labels()
    columns = max(1, min(len(labels), 80 // (6 + max(map(len, labels), default=0))))
    chart.legend(
        handles, labels, loc="outside lower center", ncols=columns, title=title, frameon=False
    )


def label(column: str) -> str:
    return LABELS.get(column, column.replace("_", " ").capitalize())


def as_text(name: object) -> str:
    """Users' names must not be read as matplotlib's mathematics."""
    return str(name).replace("$", r"\$")
