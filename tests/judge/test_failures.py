"""An agent that fails to move loses those games, and every result that rests on them says so."""

import json
from pathlib import Path

import pytest

import ttt_data as ttt

# It fails as O on the nine boards with one mark, and nowhere else.
LATE_STARTER = """
def choose(board):
    if board.count(".") == len(board) - 1:
        raise KeyError("no reply")
    return board.index(".")
"""
AGENT = "late.py:choose"


@pytest.fixture(autouse=True)
def agent_file(in_a_scratch_folder):
    Path("late.py").write_text(LATE_STARTER)


@pytest.mark.slow
@pytest.mark.parametrize("games", [None, 20])
def test_a_match_tells_of_the_failures_of_either_side(games):
    first = ttt.match(AGENT, "U", games=games)
    second = ttt.match("U", AGENT, games=games)
    assert (first.failures, first.opponent_failures) == (9, 0)
    assert (second.failures, second.opponent_failures) == (0, 9)
    assert second.as_x.win == 1
    for shown in (str(second), second._repr_html_()):
        assert "its opponent, choose, fails and so loses: 9" in shown and "KeyError" in shown


@pytest.mark.slow
def test_the_commands_tell_of_them(run):
    assert json.loads(run("match", "U", AGENT, "--json"))["opponent_failures"] == 9
    assert "choose fails on 9 boards" in run("tournament", "U", AGENT)
    assert "fails" not in run("tournament", "U", "S") + run("match", "U", "S")


@pytest.mark.slow
def test_tables_warn_of_them():
    with pytest.warns(UserWarning, match="choose fails on 9 boards.*KeyError"):
        assert ttt.tournament(["U", AGENT, "S"]).attrs["failures"] == {"choose": 9}
    with pytest.warns(UserWarning, match="choose fails on 9 boards"):
        ttt.score_table(["U", AGENT])


@pytest.mark.programs
def test_failures_in_other_processes_are_gathered():
    with pytest.warns(UserWarning, match="choose fails on 16 boards"):
        ttt.tournament(["U", AGENT, "U"], board="4x4x3", games=150, openings=0)


def test_at_gamma_0_an_agent_moves_at_random_and_still_fails_where_it_did():
    result = ttt.score(ttt.load(AGENT, gamma=0, allow_failures=True))
    assert result.as_x.win == pytest.approx(737 / 1260)
    assert result.as_o.loss == 1 and result.failures == 9


def test_at_gamma_0_a_sound_agent_that_is_asked_in_play_is_as_good_as_random():
    player = ttt.as_player(lambda board: board.index("."), board="4x4x3", allow_failures=True)
    random_player = ttt.load(player, gamma=0)
    assert random_player.probabilities("X" + "." * 15)[0] == pytest.approx([0] + [1 / 15] * 15)
    assert ttt.match(random_player, "U", games=200).points == pytest.approx(0.5, abs=0.1)
