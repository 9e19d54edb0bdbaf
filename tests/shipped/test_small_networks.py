"""Each small network is what its name says, by a solver that shares nothing with the package."""

import runpy

import numpy as np
import plain
import pytest
from common import ROOT

import ttt_data as ttt

FILES = sorted((ROOT / "data" / "small-networks").glob("*.json"))


def unfinished_boards():
    boards = []
    ply = {plain.EMPTY}
    while ply:
        boards += sorted(ply)
        children = {plain.after(board, cell) for board in ply for cell in plain.free(board)}
        ply = {board for board in children if not plain.winner(board)}
    return boards


def check_the_claim(path):
    goal, units = path.stem.split("-")
    player = ttt.load(path)
    assert player.gamma == np.inf
    shapes = [weights.shape for weights, _ in player.network.layers]
    assert shapes == [(18, int(units)), (int(units), 9)]

    boards = unfinished_boards()
    assert len(boards) == 4520
    chances = dict(zip(boards, player.probabilities(boards), strict=True))
    assert plain.worst_case_loss(chances, "X") == 0
    assert plain.worst_case_loss(chances, "O") == 0

    mistakes = [
        (board, cell)
        for board in boards
        for cell in np.flatnonzero(chances[board])
        if np.sign(-plain.value(plain.after(board, cell))) != np.sign(plain.value(board))
    ]
    is_optimal = not mistakes
    assert is_optimal == (goal == "optimal")


@pytest.mark.slow
@pytest.mark.parametrize("path", FILES, ids=lambda path: path.name)
def test_each_file_is_what_its_name_says(path):
    check_the_claim(path)


@pytest.fixture
def smallest(monkeypatch, tmp_path):
    def smallest(*arguments):
        monkeypatch.setattr("sys.argv", ["smallest.py", *arguments, "--out", str(tmp_path)])
        runpy.run_path(str(ROOT / "benchmarks" / "smallest.py"), run_name="__main__")

    return smallest


@pytest.mark.slow
@pytest.mark.parametrize(("goal", "units"), [("unbeatable", "8"), ("optimal", "32")])
def test_the_script_makes_such_a_file(goal, units, smallest, tmp_path):
    smallest(goal, units)
    check_the_claim(tmp_path / f"{goal}-{units}.json")


@pytest.mark.slow
def test_the_script_saves_nothing_when_every_start_fails(smallest, tmp_path):
    with pytest.raises(SystemExit, match="No start reached the goal"):
        smallest("unbeatable", "1", "--starts", "1")
    assert not list(tmp_path.glob("*.json"))
