"""`same_as` in a final, where only some positions can be compared."""

from pathlib import Path

import pytest

import ttt_data as ttt
from ttt_data.game.rules import CONNECT_FOUR
from ttt_data.game.text import board_texts
from ttt_data.grading import look_alikes, swiss_tournament
from ttt_data.selfplay.games import long_random_games

pytestmark = pytest.mark.programs
ORDERLY = """def choose(board):
    order = [3, 2, 4, 1, 5, 0, 6]
    {}
    return next(column for column in order if board[column] == ".")
"""


def test_only_agents_that_agree_late_and_in_all_their_games_are_the_same(monkeypatch):
    monkeypatch.setattr(swiss_tournament, "ROUNDS", 1)
    monkeypatch.setattr(swiss_tournament, "GAMES", 3)
    monkeypatch.setattr(
        swiss_tournament, "baseline_search", lambda rules: ttt.load("heuristic@1", board=rules)
    )
    fixed = set(board_texts(swiss_tournament.test_boards(CONNECT_FOUR)))
    long = set(board_texts(long_random_games(CONNECT_FOUR, look_alikes.LONG_GAMES).positions()))
    assert any(text[:7].count(".") <= 2 for text in long)  # five full columns
    lines = {
        "original": "pass",
        "copy": "print('mine')",
        "late": f"if board.count('.') < 8 and board not in {fixed}: order.reverse()",
        "in_games": f"if board not in {fixed | long}: order.reverse()",
        "in_games_copy": f"if board not in {fixed | long}: order = order[::-1]",
        "gives_up": f"if board not in {fixed | long}: return None",
        "one_column": f"if board not in {fixed}: return 3",
    }
    Path("class").mkdir()
    for name, line in lines.items():
        Path(f"class/{name}.py").write_text(ORDERLY.format(line))

    grades = ttt.grade("class", board="connect-four").set_index("name")
    assert grades["same_as"][grades["same_as"] != ""].to_dict() == {
        "copy": "original",
        "original": "copy",
        "in_games": "in_games_copy",
        "in_games_copy": "in_games",
    }
    assert grades.loc["late", "failures"] == 0 and grades.loc["gives_up", "failures"] == 6
