"""`plot_units`: a network's hidden units, drawn as boards."""

from collections.abc import Iterable
from numbers import Integral
from typing import overload

import numpy as np
from matplotlib.figure import Figure

from ttt_data.charts.style import AxesLike, Chart, figure_and_panels
from ttt_data.charts.unit_drawing import UnitGrid, draw_units
from ttt_data.front.loading import load
from ttt_data.game.encoding import STANDARD_ENCODING
from ttt_data.opponents.names import PlayerLike
from ttt_data.players.network import Network
from ttt_data.players.player import Player

Units = int | Iterable[int] | None

MAX_UNITS = 64  # in one chart

_MAX_BOARD_INCHES = 1.25
_ROW_OF_UNITS_INCHES = 6.4  # a chart's width, less its labels
_TITLE_INCHES = 0.5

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


@overload
def plot_units(player: PlayerLike, units: Units = None, *, ax: None = None) -> Chart: ...
@overload
def plot_units(player: PlayerLike, units: Units = None, *, ax: AxesLike) -> Figure: ...
def plot_units(player: PlayerLike, units: Units = None, *, ax: AxesLike | None = None) -> Figure:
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

    grid = UnitGrid(len(chosen), len(board_names), board_height=rules.rows / rules.columns)
    board_inches = min(_MAX_BOARD_INCHES, _ROW_OF_UNITS_INCHES / grid.width)
    height = grid.height * board_inches + _TITLE_INCHES
    title = f"{player.name}: {len(chosen)} of {n_units} hidden units"
    chart, [panel] = figure_and_panels(n_panels=1, title=title, height=height, ax=ax)
    if ax is None:
        chart.set_layout_engine("compressed")  # the usual one would cut off long labels
    draw_units(panel, grid, boards, chosen, board_names)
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
