"""Draw the players' wins, draws and losses as stacked bars, with their labels and ceilings."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ttt_data.charts.style import RESULT_COLOURS, escape_math
from ttt_data.game.rules import Floats
from ttt_data.show.drawing import INK

_MIN_LABELLED_SHARE = 0.04  # a thinner segment has no room for its text
_MAX_TICKS = 11
_TOP_WITH_LEGEND = 1.25  # leaves room for a legend above the bars


def draw_stacked_bars(panel: Axes, scores: pd.DataFrame, seat: str, has_labels: bool) -> None:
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


def draw_ceilings(panel: Axes, ceilings: pd.DataFrame, seat: str, behind_bars: bool) -> None:
    """Draw a horizontal line at the most wins possible, for each of the two rows of `ceilings`."""
    zorder = 0 if behind_bars else 2  # bars have 1
    for (name, row), linestyle in zip(ceilings.iterrows(), (":", "--"), strict=False):
        both_seats = " / ".join(f"{share:.1%}" for share in row)
        text = f"Most wins {name} ({both_seats})"
        panel.axhline(row[f"win_{seat}"], color=INK, linestyle=linestyle, label=text, zorder=zorder)


def name_bars(panel: Axes, scores: pd.DataFrame) -> None:
    """Put the players' names under the bars; or their generations, if the names repeat."""
    names_repeat = not scores["player"].is_unique
    column = "generation" if names_repeat and "generation" in scores else "player"
    names = scores[column].map(escape_math).to_numpy()

    places = np.arange(len(scores))
    step = math.ceil(len(scores) / _MAX_TICKS)
    panel.set_xticks(places[::step], names[::step])
    panel.set_xlabel(column.title())


def add_legends_above_bars(panels: list[Axes]) -> None:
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
