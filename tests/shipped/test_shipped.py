"""What the docs claim of the shipped players."""

import doctest
import runpy

import numpy as np
import pandas as pd
import pytest
from common import ROOT

import ttt_data as ttt
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.opponents.names import SHIPPED_FOLDER, SHIPPED_NAMES
from ttt_data.opponents.solver import solve


def test_the_tour_in_the_package_docstring_runs():
    tour = doctest.DocTestParser().get_doctest(ttt.__doc__, {}, "ttt_data", None, 0)
    result = doctest.DocTestRunner().run(tour)
    assert result.attempted and not result.failed


def test_the_3x3_players():
    players = [ttt.load(name) for name in ("S", "L", "M", "P", "Q", "DQN", "DDQN")]
    table = ttt.score_table(players).set_index("player")
    assert (table["win"][["S", "L", "DQN"]] >= [0.78, 0.91, 0.90]).all()
    assert (table["optimal_share"][["P", "Q"]] == 1).all()
    assert not table.filter(like="worst_case").loc[["M", "P", "Q", "DDQN"]].any(axis=None)
    assert table.loc["P", ["win_x", "win_o"]].tolist() == pytest.approx([191 / 192, 866 / 945])
    assert table.loc["M", "win"] >= 0.95 and table.loc["M", "optimal_share"] >= 0.99
    assert ttt.load("P").origin["games"] < 100_000
    assert ttt.load("P").network.hidden_layer_sizes == (24,)
    assert ttt.score("P").wins_passed_up == ttt.score("P").blocks_missed == 0


def test_the_3x4x3_player_wins_every_game_as_x():
    score = ttt.score(ttt.load("P-3x4x3"))
    assert (score.as_x.win, score.as_x.draw, score.as_x.loss) == (1, 0, 0)


@pytest.mark.parametrize(
    ("board", "positions", "unfinished", "value"),
    [
        ("3x4x3", 111_973, 79_563, 1),
        pytest.param("4x4x3", 6_036_001, 3_463_541, 1, marks=pytest.mark.verify),
        pytest.param("4x4x4", 9_722_011, 9_062_619, 0, marks=pytest.mark.verify),
    ],
)
def test_larger_boards_have_the_known_counts_and_values(board, positions, unfinished, value):
    graph = position_graph(Rules.parse(board))
    assert (len(graph), (~graph.finished).sum()) == (positions, unfinished)
    assert np.sign(solve(graph.rules)[0]) == value


@pytest.mark.slow
def test_the_4x4x4_player_is_unbeatable():
    assert ttt.weaknesses("P-4x4x4").unbeatable


@pytest.mark.verify
def test_the_4x4x4_player_is_nearly_always_optimal_as_the_saved_table_says():
    measured = runpy.run_path(ROOT / "benchmarks/generalisation.py")["measure"]()
    saved = pd.read_csv(ROOT / "data/4x4x4-optimal-share.csv")
    pd.testing.assert_frame_equal(measured, saved, atol=1e-6)
    table = measured[measured["player"] == "P-4x4x4"]
    assert table["positions"].sum() == 9_062_619
    for _, part in table.groupby("training"):
        assert part["positions"].sum() > 1_000_000
        assert np.average(part["optimal_share"], weights=part["positions"]) >= 0.999


def test_every_file_is_small():
    sizes = {name: (SHIPPED_FOLDER / f"{name}.json").stat().st_size for name in SHIPPED_NAMES}
    assert sizes.pop("P-connect-four") < 3_000_000 and max(sizes.values()) < 1_000_000
