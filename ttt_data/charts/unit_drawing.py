"""Draw hidden units side by side, each as a stack of boards that are coloured by its weights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize

from ttt_data.charts.matrix_drawing import DEFAULT_COLOURS, text_colour
from ttt_data.charts.style import CHARACTER_WIDTH_PER_FONT_SIZE, size_in_points
from ttt_data.game.rules import Floats
from ttt_data.show.heat_scale import heat_scale

# These lengths are in board widths.
_GAP_BETWEEN_BOARDS = 0.1
_GAP_BETWEEN_UNITS = 0.3
_HEADING_HEIGHT = 0.45

_UNITS_SHARE_OF_WIDTH = 0.88  # the rest of the panel is for the colour bars
_COLOUR_BAR_SHARE_OF_WIDTH = 0.015

_MAX_UNITS_PER_ROW = 8
_MAX_UNITS_WITH_NUMBERS = 4
_FONT_SIZE = 9
_SMALLEST_FONT_SIZE = 5
_CHARACTERS_PER_NUMBER = 6  # "-0.81", and a gap
_CHARACTERS_PER_HEADING = 7  # "unit 23"
_SQUARE_OUTLINE = "#c4c8cd"


@dataclass(frozen=True)
class UnitGrid:
    """Where each board goes. Lengths are in board widths, and y grows downward."""

    n_units: int
    boards_per_unit: int
    board_height: float

    @property
    def units_per_row(self) -> int:
        """How many units stand side by side."""
        return min(self.n_units, _MAX_UNITS_PER_ROW)

    @property
    def n_rows(self) -> int:
        """How many rows of units there are."""
        return math.ceil(self.n_units / self.units_per_row)

    @property
    def width(self) -> float:
        """The width of a row of units, with room for the colour bars."""
        return self.units_per_row * (1 + _GAP_BETWEEN_UNITS) / _UNITS_SHARE_OF_WIDTH

    @property
    def row_height(self) -> float:
        """The height of a unit, with its heading."""
        return _HEADING_HEIGHT + self.boards_per_unit * (self.board_height + _GAP_BETWEEN_BOARDS)

    @property
    def height(self) -> float:
        """The height of all the rows."""
        return self.n_rows * self.row_height

    def corner(self, place: int, board: int) -> tuple[float, float]:
        """Return the top left corner of one board of the unit that is drawn in this place."""
        row, column = divmod(place, self.units_per_row)
        left = column * (1 + _GAP_BETWEEN_UNITS) + _GAP_BETWEEN_UNITS / 2
        top_of_unit = row * self.row_height + _HEADING_HEIGHT
        return left, top_of_unit + board * (self.board_height + _GAP_BETWEEN_BOARDS)


def draw_units(
    panel: Axes, grid: UnitGrid, weights: Floats, units: Sequence[int], board_names: Sequence[str]
) -> None:
    """Draw weights of shape (units, boards, rows, columns). Each unit's last board leads out."""
    # The weights in and out can differ greatly in size, so each kind has a scale of its own.
    colours_in = _diverging_colours(weights[:, :-1])
    colours_out = _diverging_colours(weights[:, -1])
    colours_by_board = [colours_in] * (grid.boards_per_unit - 1) + [colours_out]

    panel_width, panel_height = size_in_points(panel)
    board_points = min(panel_width / grid.width, panel_height / grid.height)
    heading_size = _font_size(board_points, _CHARACTERS_PER_HEADING)
    number_size = _font_size(board_points / weights.shape[-1], _CHARACTERS_PER_NUMBER)
    has_numbers = len(units) <= _MAX_UNITS_WITH_NUMBERS and number_size >= _SMALLEST_FONT_SIZE

    for place, unit in enumerate(units):
        left, top = grid.corner(place, board=0)
        heading_bottom = top - _GAP_BETWEEN_BOARDS / 2
        heading = f"unit {unit}"
        panel.text(left + 0.5, heading_bottom, heading, size=heading_size, ha="center", va="bottom")

        for board, colours in enumerate(colours_by_board):
            corner = grid.corner(place, board)
            _draw_board(panel, weights[place, board], corner, colours)
            if has_numbers:
                _write_numbers(panel, weights[place, board], corner, colours, number_size)

    _name_boards(panel, grid, board_names, heading_size)
    _add_colour_bar(panel, colours_in, "in", bottom=0.54)
    _add_colour_bar(panel, colours_out, "out", bottom=0.04)
    panel.set(xlim=(0, grid.width), ylim=(grid.height, 0), xticks=[], aspect="equal")
    panel.spines[:].set_visible(False)


def _diverging_colours(weights: Floats) -> ScalarMappable:
    """Return a colour scale that covers the weights, and has white at 0."""
    largest = float(np.abs(weights).max()) or 1  # weights that are all 0 still need a range
    return ScalarMappable(Normalize(-largest, largest), DEFAULT_COLOURS)


def _font_size(width_in_points: float, n_characters: int) -> float:
    """Return the usual font size, or a smaller one if so many characters would not fit."""
    return min(_FONT_SIZE, width_in_points / (n_characters * CHARACTER_WIDTH_PER_FONT_SIZE))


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


def _write_numbers(
    panel: Axes, weights: Floats, corner: tuple[float, float], colours: ScalarMappable, size: float
) -> None:
    """Write each of a board's weights in its square."""
    left, top = corner
    n_columns = weights.shape[1]
    scale = heat_scale(np.append(weights, colours.get_clim()))
    square_colours = colours.to_rgba(weights)  # (rows, columns, 4)

    for (row, column), weight in np.ndenumerate(weights):
        x = left + (column + 0.5) / n_columns
        y = top + (row + 0.5) / n_columns
        colour = text_colour(square_colours[row, column, :3], scale)
        panel.text(x, y, scale.text(weight), size=size, color=colour, ha="center", va="center")


def _name_boards(panel: Axes, grid: UnitGrid, board_names: Sequence[str], size: float) -> None:
    """Write what each row of boards shows, to its left."""
    middles = []
    for first_in_row in range(0, grid.n_units, grid.units_per_row):
        for board in range(grid.boards_per_unit):
            _left, top = grid.corner(first_in_row, board)
            middles.append(top + grid.board_height / 2)
    panel.set_yticks(middles, list(board_names) * grid.n_rows, size=size)
    panel.tick_params(length=0)


def _add_colour_bar(panel: Axes, colours: ScalarMappable, label: str, bottom: float) -> None:
    """Put a colour bar to the right of the units. `bottom` is a share of the panel's height."""
    bar = panel.inset_axes((_UNITS_SHARE_OF_WIDTH, bottom, _COLOUR_BAR_SHARE_OF_WIDTH, 0.4))
    panel.figure.colorbar(colours, cax=bar)
    bar.set_ylabel(label, size=_FONT_SIZE)
    bar.tick_params(labelsize=_FONT_SIZE)
