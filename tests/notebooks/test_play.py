"""Notebook 7 learns from the student's games if there are any, and says whose games it uses."""

import base64
import gzip

import pytest
from notebook_cells import Notebook

import ttt_data as ttt


@pytest.mark.slow
def test_it_uses_the_students_games_after_a_restart_until_the_file_is_deleted(capsys):
    notebook = Notebook("7-play")
    settings = notebook.cell("# Settings")
    board_cell = notebook.cell("record=MY_GAMES")
    board = notebook.run(notebook.code[0], settings, board_cell)
    board.games = {"one": ["human", "easy", "5 2 1 3 9", "X", "3x3x3"]}  # with no mistake

    restarted = Notebook("7-play")
    from_the_board = restarted.code[restarted.code.index(board_cell) :]
    restarted.run(restarted.code[0], settings, *from_the_board)
    printed = capsys.readouterr().out
    assert "Using YOUR games: 3 moves from 1 game" in printed
    assert "mistakes made by you: 0" in printed
    assert "stand-in" not in printed.lower()
    assert restarted.names["played"]["index"].tolist() == [4, 0, 8]

    against_the_copy = restarted.run(restarted.cell("ttt.widget(copy)"))
    words = gzip.decompress(base64.b64decode(against_the_copy.data)).decode()
    assert "copy of you" in words
    assert "winners" not in words

    agent_cells = [restarted.cell(text) for text in ("LINES =", "def common_sense", "agent =")]
    restarted.run("MY_GAMES.unlink()", *agent_cells, restarted.cell("MY_GAMES.exists()"))
    assert "Using STAND-IN games" in capsys.readouterr().out


@pytest.mark.slow
def test_the_stand_in_makes_mistakes_and_its_copy_makes_them_too():
    notebook = Notebook("7-play")
    notebook.run(*notebook.code[: notebook.code.index(notebook.cell("Different mistakes"))])
    names = notebook.names

    optimal_moves = ttt.positions().set_index("board")["optimal_moves"]
    played = names["played"].itertuples(index=False, name=None)
    mistakes = {board: index for board, index in played if index not in optimal_moves[board]}
    assert len(mistakes) >= 2
    assert names["first_choices"](names["copy"], [*mistakes]).tolist() == [*mistakes.values()]
