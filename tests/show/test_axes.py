"""Every plot can draw in a user's axes, and then leaves the rest of the figure alone."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import ttt_data as ttt

RESULTS = {"win": 0.6, "draw": 0.3, "loss": 0.1}
SCORES = pd.DataFrame(
    {"player": ["A", "B"], "generation": [0, 1], "exact": True}
    | {f"{result}_{seat}": share for result, share in RESULTS.items() for seat in "xo"}
)
CEILINGS = pd.DataFrame({"win_x": [0.99, 0.98], "win_o": [0.93, 0.91]}, index=["at all", "safely"])
RATINGS = pd.DataFrame({"name": ["A", "B"], "rating": [9, 0], "low": [8, 0], "high": [10, 0]})
SWEEP = pd.DataFrame({"games": [1, 2], "seed": 0, "win": 0.5, "optimal_share": 0.7, "error": ""})
PLOTS = {
    "generations": (2, lambda ax: ttt.plot_generations(SCORES, CEILINGS, ax=ax)),
    "ladder": (1, lambda ax: ttt.plot_generations(SCORES.assign(ladder=0.5), ax=ax)),
    "ratings": (1, lambda ax: ttt.plot_ratings(RATINGS, ax=ax)),
    "matrix": (1, lambda ax: ttt.plot_matrix(CEILINGS, r"$\nonsense$", ax=ax)),
    "lines": (1, lambda ax: ttt.plot_lines(SWEEP, "games", "win", "seed", title="T", ax=ax)),
    "units": (1, lambda ax: ttt.plot_units("S", range(3), ax=ax)),
    "sweep": (2, lambda ax: ttt.plot_sweep(SWEEP, ax=ax)),
}


@pytest.mark.parametrize("name", PLOTS)
def test_a_plot_draws_only_in_its_axes(name):
    n_panels, plot = PLOTS[name]
    figure = Figure()
    other, *panels = figure.subplots(ncols=n_panels + 1)
    children = figure.get_children()

    assert plot(panels[0] if n_panels == 1 else panels) is figure
    assert figure.get_children() == children
    assert figure.get_layout_engine() is None
    assert not other.has_data() and not other.get_title()
    assert all(panel.has_data() and panel.get_title() for panel in panels)
    assert (panels[0].get_legend() is not None) == (name in ("generations", "ladder", "lines"))
    figure.draw_without_rendering()


@pytest.mark.parametrize("name", PLOTS)
def test_wrong_axes_are_told_how_many_are_needed(name):
    n_panels, plot = PLOTS[name]
    figure = Figure()
    panels = figure.subplots(ncols=3)
    for wrong in (panels, [], figure, "left", [None] * n_panels):
        with pytest.raises(ValueError, match=f"{n_panels} matplotlib Axes"):
            plot(wrong)
    assert not any(panel.has_data() for panel in panels)


def test_two_panels_are_two_axes_of_one_figure():
    panel = Figure().subplots()
    for wrong in (panel, [panel, panel], [panel, Figure().subplots()]):
        with pytest.raises(ValueError, match="2 matplotlib Axes"):
            ttt.plot_generations(SCORES, ax=wrong)


def test_a_grid_in_a_subfigure_gives_the_whole_figure():
    figure = Figure()
    grid = figure.subfigures(ncols=2)[0].subplots(nrows=2, squeeze=False)
    assert ttt.plot_generations(SCORES, ax=grid) is figure
    assert "(exact)" in grid[1, 0].get_title()
    assert grid[1, 0].get_title().endswith("As O, moving second")


def test_no_title_keeps_the_users_title():
    panel = Figure().subplots()
    panel.set_title("Mine")
    ttt.plot_matrix(pd.DataFrame(np.eye(2)), ax=panel)
    assert panel.get_title() == "Mine"
