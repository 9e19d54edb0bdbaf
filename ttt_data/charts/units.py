"""`plot_units`: a network's hidden units, drawn as boards."""

from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from ttt_data.charts.matrix import DEFAULT_COLOURS, write_values
from ttt_data.charts.style import (
    FONT_SIZE,
    AxesLike,
    ChartOrFigure,
    figure_and_panels,
    font_size_that_fits,
    size_in_points,
)
from ttt_data.front.loading import load
from ttt_data.game.encoding import STANDARD_ENCODING
from ttt_data.game.rules import Floats
from ttt_data.opponents.names import PlayerLike
from ttt_data.players.network import Network
from ttt_data.players.player import Player
from ttt_data.show.heat_scale import heat_scale

Units = int | Iterable[int] | None

MAX_UNITS = 64  # in one chart

_MAX_BOARD_INCHES = 1.25
_ROW_OF_UNITS_INCHES = 6.4  # a chart's width, less its labels
_TITLE_INCHES = 0.5

# These lengths are in board widths.
_GAP_BETWEEN_BOARDS = 0.1
_GAP_BETWEEN_UNITS = 0.3
_HEADING_HEIGHT = 0.45

_UNITS_SHARE_OF_WIDTH = 0.88  # the rest of the panel is for the colour bars
_COLOUR_BAR_SHARE_OF_WIDTH = 0.015

_MAX_UNITS_PER_ROW = 8
_MAX_UNITS_WITH_NUMBERS = 4
_SMALLEST_FONT_SIZE = 5
_CHARACTERS_PER_NUMBER = 6  # "-0.81", and a gap
_CHARACTERS_PER_HEADING = 7  # "unit 23"
_SQUARE_OUTLINE = "#c4c8cd"

# What each board of inputs means, in the order of the encoding.
_INPUT_BOARDS = {
    STANDARD_ENCODING: ["X's marks", "O's marks"],
    "mover-opponent": ["mover's marks", "opponent's marks"],
    "signed": ["X is 1, O is -1"],
    "lines": [
        "mover's marks",
        "opponent's marks",
        "mover completes",
        "opponent completes",
        "mover one short",
        "opponent one short",
    ],
}


def plot_units(
    player: PlayerLike, units: Units = None, *, ax: AxesLike | None = None
) -> ChartOrFigure:
    """Plot what each hidden unit of a network looks at, and which moves it votes for.

    Each unit is a stack of boards. The upper ones are its weights from the inputs, and the lowest
    is its weights to the outputs. Blue is positive and red negative. The biases are not drawn.
    With up to four units, the weights are also written in the squares, where they fit.

    Parameters
    ----------
    player : Player, str, path or estimator
        A network with one hidden layer: a player, a name or file that `load` takes, or a fitted
        MLPClassifier.
    units : int or list of int, default=None
        The indices of up to 64 units, from 0, in the order in which to draw them. By default all.
    ax : matplotlib.axes.Axes, default=None
        The axes to draw in. By default a new figure is made.

    Returns
    -------
    matplotlib.figure.Figure
        The chart. It shows itself in a notebook; elsewhere, call `show` or `savefig`.
        With `ax`, it is the figure that holds those axes.

    See Also
    --------
    Player : Its `estimator` has the weights as numbers, in `coefs_` and `intercepts_`.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> chart = ttt.plot_units("S", units=range(8))
    >>> chart.get_suptitle()
    'S: 8 of 256 hidden units'
    """
    player = load(player)
    network = _drawable_network(player)
    [n_units] = network.hidden_layer_sizes
    chosen = _chosen_units(units, n_units)

    rules = network.rules
    (weights_in, _), (weights_out, _) = network.layers
    weights = np.hstack([weights_in.T, weights_out], dtype=float)  # (units, inputs + outputs)
    boards = weights[chosen].reshape(len(chosen), -1, rules.rows, rules.columns)
    board_names = [*_INPUT_BOARDS[network.encoding], "votes"]

    grid = _lay_out(len(chosen), len(board_names), board_height=rules.rows / rules.columns)
    board_inches = min(_MAX_BOARD_INCHES, _ROW_OF_UNITS_INCHES / grid.width)
    height = grid.height * board_inches + _TITLE_INCHES
    title = f"{player.name}: {len(chosen)} of {n_units} hidden units"
    chart, [panel] = figure_and_panels(n_panels=1, title=title, height=height, ax=ax)
    if ax is None:
        chart.set_layout_engine("compressed")  # the usual one would cut off long labels
    _draw_units(panel, grid, boards, chosen, board_names)
    return chart


def _drawable_network(player: Player) -> Network:
    """Return the player's network, if each hidden unit's weights in and out make whole boards."""
    network = player.base
    if not isinstance(network, Network):
        raise ValueError(
            f"{player.name} is not a plain neural network, so there are no units to draw. "
            'Give one such as "P", or an MLPClassifier with at most a BoardEncoder before it.'
        )

    n_layers = len(network.hidden_layer_sizes)
    if n_layers != 1:
        raise ValueError(
            f"{player.name} has {n_layers} hidden layers, so no unit both sees the board and "
            "votes for moves. Train a network with one, as with layers=24."
        )
    if network.encoding == "lines" and network.rules.gravity:
        raise ValueError(
            f"{player.name} has inputs for whole columns, which cannot be drawn as boards. "
            'Train a network with another encoding than "lines", such as "x-o".'
        )
    return network


def _chosen_units(units: Units, n_units: int) -> list[int]:
    """Check the user's choice of units, and return it as a list of indices."""
    if units is None:
        units = range(n_units)
    chosen = list(units) if isinstance(units, Iterable) else [units]

    if not 1 <= len(chosen) <= MAX_UNITS:
        raise ValueError(
            f"A chart holds from 1 to {MAX_UNITS} units, not {len(chosen)}. "
            f"Choose some, as in units=range({min(n_units, 24)})."
        )
    for unit in chosen:
        is_whole = isinstance(unit, Integral) and not isinstance(unit, bool)
        if not (is_whole and 0 <= unit < n_units):
            raise ValueError(
                f"There is no unit {unit!r:.40}. Give indices from 0 to {n_units - 1}."
            )
    return chosen


class _Grid(NamedTuple):
    """Where each board goes. Lengths are in board widths, and y grows downward."""

    width: float  # with room for the colour bars
    height: float
    lefts: Floats  # (units,)
    tops: Floats  # (units, boards)
    middles: Floats  # (rows of units, boards): where the name of each row of boards goes


def _lay_out(n_units: int, n_boards: int, board_height: float) -> _Grid:
    """Place the units in rows, each as a stack of boards under a heading."""
    units_per_row = min(n_units, _MAX_UNITS_PER_ROW)
    rows, columns = np.divmod(np.arange(n_units), units_per_row)
    unit_width = 1 + _GAP_BETWEEN_UNITS
    board_step = board_height + _GAP_BETWEEN_BOARDS
    unit_height = _HEADING_HEIGHT + n_boards * board_step

    first_tops = rows * unit_height + _HEADING_HEIGHT
    tops = first_tops[:, None] + np.arange(n_boards) * board_step
    return _Grid(
        width=units_per_row * unit_width / _UNITS_SHARE_OF_WIDTH,
        height=(rows[-1] + 1) * unit_height,
        lefts=columns * unit_width + _GAP_BETWEEN_UNITS / 2,
        tops=tops,
        middles=tops[::units_per_row] + board_height / 2,
    )


def _draw_units(
    panel: Axes, grid: _Grid, weights: Floats, units: Sequence[int], board_names: list[str]
) -> None:
    """Draw weights of shape (units, boards, rows, columns). Each unit's last board leads out."""
    n_units, n_boards, _n_rows, n_columns = weights.shape
    # The weights in and out can differ greatly in size, so each kind has a scale of its own.
    colours_in = _diverging_colours(weights[:, :-1])
    colours_out = _diverging_colours(weights[:, -1])
    colours_by_board = [colours_in] * (n_boards - 1) + [colours_out]

    panel_width, panel_height = size_in_points(panel)
    board_points = min(panel_width / grid.width, panel_height / grid.height)
    heading_size = font_size_that_fits(board_points, _CHARACTERS_PER_HEADING)
    number_size = font_size_that_fits(board_points / n_columns, _CHARACTERS_PER_NUMBER)
    has_numbers = n_units <= _MAX_UNITS_WITH_NUMBERS and number_size >= _SMALLEST_FONT_SIZE

    for unit, boards, left, tops in zip(units, weights, grid.lefts, grid.tops, strict=True):
        heading_bottom = tops[0] - _GAP_BETWEEN_BOARDS / 2
        heading = f"unit {unit}"
        panel.text(left + 0.5, heading_bottom, heading, size=heading_size, ha="center", va="bottom")

        for board, top, colours in zip(boards, tops, colours_by_board, strict=True):
            corner = (left, top)
            _draw_board(panel, board, corner, colours)
            if has_numbers:
                scale = heat_scale(np.append(board, colours.get_clim()))
                write_values(panel, board, colours, scale, number_size, corner, 1 / n_columns)

    panel.set_yticks(grid.middles.ravel(), board_names * len(grid.middles), size=heading_size)
    panel.tick_params(length=0)
    _add_colour_bar(panel, colours_in, "in", bottom=0.54)
    _add_colour_bar(panel, colours_out, "out", bottom=0.04)
    panel.set(xlim=(0, grid.width), ylim=(grid.height, 0), xticks=[], aspect="equal")
    panel.spines[:].set_visible(False)


def _diverging_colours(weights: Floats) -> ScalarMappable:
    """Return a colour scale that covers the weights, and has white at 0."""
    largest = float(np.abs(weights).max()) or 1  # weights that are all 0 still need a range
    return ScalarMappable(Normalize(-largest, largest), DEFAULT_COLOURS)


def _draw_board(
    panel: Axes, weights: Floats, corner: tuple[float, float], colours: ScalarMappable
) -> None:
    """Draw a coloured square for each of the weights, of shape (rows, columns)."""
    left, top = corner
    n_rows, n_columns = weights.shape
    x_edges = left + np.arange(n_columns + 1) / n_columns
    y_edges = top + np.arange(n_rows + 1) / n_columns
    lowest, highest = colours.get_clim()
    panel.pcolormesh(
        x_edges,
        y_edges,
        weights,
        cmap=colours.cmap,
        vmin=lowest,
        vmax=highest,
        edgecolors=_SQUARE_OUTLINE,
        linewidth=0.4,
    )


def _add_colour_bar(panel: Axes, colours: ScalarMappable, label: str, bottom: float) -> None:
    """Put a colour bar to the right of the units. `bottom` is a share of the panel's height."""
    bar = panel.inset_axes((_UNITS_SHARE_OF_WIDTH, bottom, _COLOUR_BAR_SHARE_OF_WIDTH, 0.4))
    panel.figure.colorbar(colours, cax=bar)
    bar.set_ylabel(label, size=FONT_SIZE)
    bar.tick_params(labelsize=FONT_SIZE)
