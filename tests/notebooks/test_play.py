"""Notebook 4 learns from the student's games if there are any, and says whose games it uses."""

import base64
import gzip

from notebook_cells import Notebook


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

    restarted.run("MY_GAMES.unlink()", restarted.cell("MY_GAMES.exists()"))
    assert "Using STAND-IN games" in capsys.readouterr().out


def test_the_replays_are_different_games():
    replays = [cell for cell in Notebook("7-play").cells if cell.source.startswith("ttt.replay")]
    last_lines = [cell.outputs[0].data["text/plain"].splitlines()[-1] for cell in replays]
    final_boards = {line.split()[0] for line in last_lines}
    assert len(final_boards) == 3
