"""Connect Four as people have it: Kaggle's ConnectX, and positions as lists of columns."""

import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ttt_data as ttt
from ttt_data.game.rules import Rules
from ttt_data.selfplay.games import random_positions

FOUR = "connect-four"


def test_an_agent_is_shown_what_kaggle_shows():
    seen = []

    def agent(obs, config):
        seen.append((obs.board, obs["mark"], config.rows, config["columns"], config.inarow))
        return 0

    assert ttt.as_player(agent, board=FOUR).move("445") == 35
    assert seen[-1] == ([0] * 31 + [2] + [0] * 6 + [1, 1, 0, 0], 2, 6, 7, 4)
    with pytest.raises(ValueError, match="no gravity"):
        ttt.as_player(agent)


def test_a_column_with_its_value_is_explained(run):
    Path("mine.py").write_text("def choose(board):\n    return 3, 100\n")
    assert "return the column alone" in run("score", "mine.py:choose", "--board", FOUR, status=2)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["P-connect-four", "P-connect-four@10"])
def test_an_entry_plays_as_the_player_does_and_needs_only_numpy(name):
    player, [entry] = ttt.load(name), ttt.export(name, "entry.py")
    boards = random_positions(Rules.parse(FOUR), 3)
    assert (ttt.load(entry, board=FOUR)(boards) == player(boards)).all()
    alone = "import runpy, sys; sys.modules['ttt_data'] = None; runpy.run_path('entry.py')"
    subprocess.run([sys.executable, "-c", alone], check=True)


def test_an_entry_of_hard_varies_as_hard_does():
    hard = ttt.load("hard", board=FOUR)
    [entry] = ttt.export(hard, "entry.py")
    model = runpy.run_path(entry)["MODEL"]
    assert (model.simulations, model.margin) == (hard.lookahead, hard.model.margin)


def test_an_entry_replaces_no_other_code():
    Path("agent.py").write_text("# my work")
    with pytest.raises(ValueError, match="would be lost"):
        ttt.export("P-connect-four", "agent.py")


def test_a_position_may_be_its_columns():
    board = ttt.Board("4453", rules=FOUR)
    assert np.array_equal(board, ttt.Board(rules=FOUR).play(38, 31, 39, 37))
    assert ttt.load("P-connect-four").move("4453") == ttt.load("P-connect-four").move(board)
    assert repr(ttt.replay("P-connect-four", "U", start="4453")).startswith(str(board))
    assert ttt.search(ttt.Board("121212", rules=FOUR), depth=1).move == 14
