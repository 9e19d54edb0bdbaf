"""Heat maps show shares as percentages, and any other values as numbers."""

import numpy as np
import pandas as pd
import pytest
from matplotlib import get_data_path
from matplotlib.colors import to_rgb
from PIL import ImageFont

import ttt_data as ttt
from ttt_data.show.drawing import INK
from ttt_data.show.heat_scale import heat_scale


def board_shapes(values, kind):
    heat = values + [np.nan] * (9 - len(values))
    return [shape for shape in ttt.Board(heat=heat).drawing().shapes if shape.kind == kind]


def contrast(*colours):
    """The contrast ratio of the Web Content Accessibility Guidelines, which ask for 4.5."""
    rgb = np.array([to_rgb(colour) for colour in colours])
    linear = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    luminances = linear @ [0.2126, 0.7152, 0.0722] + 0.05
    return luminances.max() / luminances.min()


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([0.25, np.nan, 1], ["25%", "100%"]),
        ([-1e-9, 1 + 1e-7], ["0%", "100%"]),
        ([-0.81, -0.001, 12.34], ["-0.81", "0.00", "12.3"]),
        ([0, 1, 4520, 255168, 1.2e6], ["0", "1", "4520", "255k", "1.2M"]),
        ([-3e-8, 0, 1e-8], ["-3e-8", "0", "1e-8"]),
        ([-np.inf, -1, 2], ["-inf", "-1", "2"]),
        ([np.nan], []),
    ],
)
def test_boards_and_matrices_write_the_same_texts(values, texts):
    assert [shape.text for shape in board_shapes(values, "text") if shape.text] == texts
    panel = ttt.plot_matrix(pd.DataFrame([values])).axes[0]
    assert [text.get_text() for text in panel.texts] == texts


def test_a_number_of_any_size_fits_a_square():
    font = ImageFont.truetype(f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", 12)
    for value in np.outer([-1, -4.444, -9.9999], 10.0 ** np.arange(-11, 30)).flat:
        assert font.getlength(heat_scale(np.array([value])).text(value)) <= 42


def test_a_signed_board_is_symmetric_and_readable():
    colours = [box.colour for box in board_shapes([-2, -1, 0, 1, 2], "box")]
    assert len(set(colours[:5])) == 5
    assert colours[2] == colours[8]  # 0 and NaN
    assert board_shapes([-2, 1], "box")[1].colour == colours[3]
    assert min(contrast(colour, INK) for colour in colours) > 4.5


@pytest.mark.parametrize("colours", ["RdBu", "viridis", "Greens"])
def test_a_signed_matrix_is_symmetric_and_readable(colours):
    values = np.linspace(-3, 2.9, 60)
    panel = ttt.plot_matrix(pd.DataFrame(values.reshape(6, 10)), colours=colours).axes[0]
    [image] = panel.images
    assert image.get_clim() == (-3, 3) and image.cmap.name == colours
    for value, text in zip(values, panel.texts, strict=True):
        assert contrast(image.to_rgba(value), text.get_color()) > 4.4


def test_counts_are_never_red_and_use_all_of_another_colormap():
    counts = pd.DataFrame([[0, 40]])
    assert ttt.plot_matrix(counts).axes[0].images[0].norm(0) == 0.5
    assert ttt.plot_matrix(counts, colours="Greens").axes[0].images[0].get_clim() == (0, 40)


def test_heat_must_be_numbers():
    with pytest.raises(ValueError, match="a number for each of the 9 cells"):
        ttt.Board(heat=["hot"] * 9)
