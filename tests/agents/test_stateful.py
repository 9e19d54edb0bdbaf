"""Agents that keep notes between their moves, and agents that fit more than one reading."""

import random
from pathlib import Path

import pytest

import ttt_data as ttt

ORDERS = {"X": (4, 0, 2, 6, 8, 1, 3, 5, 7), "O": (7, 5, 3, 1, 8, 6, 2, 0, 4)}


def side_of(board):
    return "X" if board.count(".") % 2 else "O"


def pick(board, side, turn, is_random):
    free = [cell for cell in ORDERS[side] if board[cell] == "."]
    if is_random and turn == 1:
        return random.choice(free[:2])
    return free[-1] if turn % 2 else free[0]


def remembering(is_random):
    notes = {"side": "X", "turn": 0}

    def choose(board):
        notes["turn"] += 1
        if board.count(".") >= 8:
            notes.update(side=side_of(board), turn=0)
        return pick(board, notes["side"], notes["turn"], is_random)

    return choose


@pytest.mark.slow
@pytest.mark.parametrize(("is_random", "margin"), [(False, 1e-12), (True, 0.03)])
def test_an_agent_that_remembers_is_scored_as_it_plays(is_random, margin):
    def plain(board):
        return pick(board, side_of(board), board.count(side_of(board)), is_random)

    found, truth = (ttt.score(ttt.as_player(agent)) for agent in (remembering(is_random), plain))
    assert not found.exact and "remembers" in found.method and truth.exact != is_random
    for key in ("win_x", "win_o", "optimal_share"):
        assert found.row()[key] == pytest.approx(truth.row()[key], abs=margin)


def test_one_small_bug_does_not_hide_the_right_reading():
    def choose(board):
        return board.index(".") + 1 if board.count(".") > 1 else None

    with pytest.raises(ValueError, match="count_from=1"):
        ttt.as_player(choose, allow_failures=True)


def test_counting_columns_from_1_is_seen_on_a_large_board():
    def choose(board):
        return next(column for column in (4, 3, 5, 2, 6, 1, 7) if board[column - 1] == ".")

    with pytest.raises(ValueError, match="count_from=1"):
        ttt.as_player(choose, board="connect-four", allow_failures=True)


def test_two_readings_that_fit_are_both_named_with_the_line_that_failed():
    def choose(planes):
        return int(planes.reshape(2, 9).sum(axis=0).argmin())

    with pytest.raises(ValueError, match=r"line \d+ of test_stateful.py.*x-o.*or .*mover-opponent"):
        ttt.as_player(choose)


def test_a_file_may_fail_only_where_that_is_allowed():
    Path("agent.py").write_text("choose = lambda board: board.index('.') if 'X' in board else None")
    assert ttt.score("agent.py:choose").failures == 1
    with pytest.raises(ValueError, match="returned None"):
        ttt.load("agent.py:choose")
