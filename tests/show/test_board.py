"""A Board is a value: two that hold the same position are equal."""

from functools import cache

import numpy as np
import pytest

import ttt_data as ttt


@pytest.mark.parametrize(
    "same",
    [
        ttt.Board().play(1, 4, 0, 3),
        ttt.Board([[1, 1, 0], [-1, -1, 0], [0, 0, 0]]),
        ttt.Board("xx-/oo-/---", rules="3x3x3", to_move="x"),
        ttt.Board("XX.OO....", heat=np.arange(9), ring=2, caption="X wins"),
    ],
)
def test_one_position_is_one_key_however_it_was_made_or_is_drawn(same):
    board = ttt.Board("XX.OO....")
    assert board == same
    assert {board: "found"}[same] == "found"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (ttt.Board("XX.OO...."), ttt.Board("OO.XX....")),
        (ttt.Board("XX.OO...."), ttt.Board("XX.OO....", to_move="o")),
        (ttt.Board(), ttt.Board(rules="3x3x3-misere")),
        (ttt.Board(rules="3x4x3"), ttt.Board(rules="4x3x3")),
        (ttt.Board(), "........."),
    ],
)
def test_other_marks_turns_or_rules_make_another_position(one, other):
    assert one != other
    assert len({one, other}) == 2


def test_a_move_gives_a_plain_board_and_leaves_the_old_one():
    marked = ttt.Board("O........", heat=np.arange(9), ring=2, caption="O began")
    picture = marked.drawing().svg()
    after = marked.play(4)
    assert after == ttt.Board("O...X....", to_move="o")
    assert after.drawing().svg() == ttt.Board("O...X....").drawing().svg()
    assert marked.drawing().svg() == picture


@pytest.mark.slow
def test_a_cached_minimax_works_out_each_position_once():
    @cache
    def minimax(board):
        if board.winner:
            return 0 if board.winner == "draw" else -1
        return max(-minimax(board.play(cell)) for cell in board.legal_moves)

    assert minimax(ttt.Board()) == 0
    assert minimax.cache_info().misses == 5478
