"""Charts of tables of scores."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from ttt_data.game.rules import Floats
from ttt_data.show.drawing import BLUE, INK
from ttt_data.show.style import (
    GRID,
    RESULT_COLOURS,
    Chart,
    add_legend,
    as_text,
    line_styles,
    new_chart,
)
from ttt_data.show.tables import column_names

MAX_LABELLED_BARS = 13
MIN_LABELLED_SHARE = 0.04  # a thinner segment has no room for its text


def plot_generations(scores: pd.DataFrame, ceilings: pd.DataFrame | None = None) -> Chart:
    """Win, draw and loss against U for each row of `scores`, in each seat.

    On a large board, where all soon beat U, it shows their points on the ladder instead.
    """
    column_names(scores, ["player", "exact", "win_x", "win_o"])
    if "ladder" in scores:
        return _plot_ladder(scores)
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
    look = {"ncols": 5, "frameon": False, "fontsize": 9, "columnspacing": 1}
    chart.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", **look)
    return chart


def _plot_ladder(scores: pd.DataFrame) -> Chart:
    chart, [panel] = new_chart(1, "Points against fixed baselines (estimated from sampled games)")
    rungs = [name for name in scores if str(name).startswith("vs ")]
    for name, style in zip(["ladder", *rungs], line_styles(), strict=False):
        width, text = (3, "ladder: the mean") if name == "ladder" else (1, name)
        panel.plot(scores["generation"], scores[name], **style | {"lw": width, "label": text})
    panel.set(xlabel="Generation", ylabel="Share of the points", ylim=(0, 1.02))
    panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    panel.yaxis.set_major_formatter(PercentFormatter(1))
    panel.grid(axis="y", color=GRID)
    add_legend(chart, panel)
    return chart


def plot_ratings(table: pd.DataFrame) -> Chart:
    """The ratings of a tournament, with their intervals."""
    column_names(table, ["name", "rating", "low", "high"])
    is_exact = table["low"].equals(table["high"])
    title = "Elo ratings" + (" (from exact matches)" if is_exact else ", with 95% intervals")
    chart, [panel] = new_chart(1, title, 1.3 + 0.3 * len(table))
    margins = table[["low", "high"]].sub(table["rating"], axis=0).abs().T
    panel.errorbar(table["rating"], range(len(table)), xerr=margins, fmt="o", color=BLUE)
    panel.set_yticks(range(len(table)), [as_text(str(name)[-40:]) for name in table["name"]])
    panel.set(xlabel="Rating", ylim=(len(table) - 0.5, -0.5))
    panel.grid(color=GRID)
    return chart


def _label_segments(panel: Axes, bottom: Floats, shares: Floats, ink: str) -> None:
    digits, size = (1, 9) if len(shares) <= 5 else (0, 8 if len(shares) <= 8 else 6)
    style = {"fontsize": size, "weight": "bold", "ha": "center", "va": "center_baseline"}
    for place in np.flatnonzero(shares >= MIN_LABELLED_SHARE):
        middle = bottom[place] + shares[place] / 2
        panel.text(float(place), middle, f"{shares[place]:.{digits}%}", style, color=ink)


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
