"""Draw a table of numbers as coloured boxes, each with its value written in it."""

import numpy as np
from matplotlib.axes import Axes

from ttt_data.charts.style import CHARACTER_WIDTH_PER_FONT_SIZE, size_in_points
from ttt_data.game.rules import Floats
from ttt_data.show.drawing import INK
from ttt_data.show.heat_scale import HeatScale, heat_scale

DEFAULT_COLOURS = "RdBu"  # red, white, blue: colour-blind people can tell its two ends apart

_FONT_SIZE = 9
_SRGB_GAMMA = 2.2
_LUMINANCE_OF_RGB = np.array([0.2126, 0.7152, 0.0722])
_DARK_LUMINANCE = 0.18  # below this, white text has more contrast than black text


def draw_matrix(panel: Axes, values: Floats, colours: str, *, is_users_panel: bool) -> None:
    """Draw a box for each of the values, of shape (rows, columns). A NaN leaves its box blank."""
    scale = heat_scale(values)
    low = scale.low
    if scale.kind == "amounts" and colours == DEFAULT_COLOURS:
        low = -scale.high  # use only the blue half, since red would read as negative

    clipped = np.clip(values, low, scale.high)  # or imshow would leave an infinity blank
    image = panel.imshow(clipped, cmap=colours, vmin=low, vmax=scale.high, aspect="auto")
    box_colours = image.to_rgba(clipped)  # (rows, columns, 4)

    font_size: float = _FONT_SIZE
    if is_users_panel or scale.kind != "shares":
        font_size = _font_size_that_fits(panel, values, scale)
    font = {"fontsize": font_size, "ha": "center", "va": "center"}

    for row, column in np.argwhere(~np.isnan(values)):
        text = scale.text(values[row, column])
        colour = text_colour(box_colours[row, column, :3], scale)
        panel.text(column, row, text, fontdict=font, color=colour)


def _font_size_that_fits(panel: Axes, values: Floats, scale: HeatScale) -> float:
    """Return the usual font size, or a smaller one if the longest text would overflow its box."""
    n_rows, n_columns = np.maximum(values.shape, 1)
    width, height = size_in_points(panel)
    n_characters = max((len(scale.text(value)) for value in values.flat), default=0)
    n_characters += 1  # for a gap between neighbours

    size_by_width = width / n_columns / (n_characters * CHARACTER_WIDTH_PER_FONT_SIZE)
    size_by_height = height / n_rows
    return float(min(_FONT_SIZE, size_by_width, size_by_height))


def text_colour(box_rgb: Floats, scale: HeatScale) -> str:
    """Return a colour for text that is readable on a box of this colour."""
    if scale.kind == "shares":
        is_dark = box_rgb.sum() < 1.5  # black sums to 0, and white to 3
        return "white" if is_dark else INK

    luminance = box_rgb**_SRGB_GAMMA @ _LUMINANCE_OF_RGB
    return "white" if luminance < _DARK_LUMINANCE else "black"
