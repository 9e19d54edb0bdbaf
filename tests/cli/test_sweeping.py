"""`ttt sweep` against an agent that needs options."""

from pathlib import Path

import pandas as pd
import pytest

import ttt_data as ttt

AGENT = "def choose(board):\n    return board.index('.') + 1\n"
OPTIONS = ("--inputs=text", "--count-from=1", "--seeds=1", "--jobs=1", "--out=s")
TINY = ("games=50", "generations=1")


@pytest.mark.slow
def test_an_opponent_is_loaded_for_each_board(run):
    Path("first.py").write_text(AGENT)
    run("sweep", "q-learning", *TINY, "opponent=first.py,self", "board=3x3x3,2x3x2", *OPTIONS)

    table = pd.read_csv("s/sweep.csv")
    assert table["opponent"].tolist() == ["first.py", "first.py", "self", "self"]
    assert table["board"].tolist() == ["3x3x3", "2x3x2"] * 2
    for row in table.itertuples():
        opponent = row.opponent
        if opponent != "self":
            opponent = ttt.load(opponent, board=row.board, inputs="text", count_from=1)
        alone = ttt.train("q-learning", games=50, generations=1, board=row.board, opponent=opponent)
        assert row.win == pytest.approx(alone.scores["win"].iloc[-1])


def test_an_opponent_is_loaded_for_the_board_of_a_resumed_player(run):
    Path("first.py").write_text(AGENT)
    trained = ttt.train("q-learning", games=50, generations=1, board="2x3x2")
    ttt.export(trained.players["Q"], "Q.json")
    run("sweep", "q-learning", *TINY, "opponent=first.py", "resume=Q.json", *OPTIONS)
    assert pd.read_csv("s/sweep.csv")["win"].notna().all()
