"""A better move is really better, and a game that is called saveable really was."""

import numpy as np
import plain
import pytest

import ttt_data as ttt
from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.judge.mistakes import LostGame, losing_move, review_move


@pytest.mark.slow
def test_a_review_agrees_with_a_plain_solver():
    for marks in ttt.play_games("U", "U", n_games=20, seed=0).positions():
        board = str(ttt.Board(marks))
        values = {cell: -plain.value(plain.after(board, cell)) for cell in plain.free(board)}
        for cell, value in values.items():
            review = review_move(marks, cell, TIC_TAC_TOE)
            assert review.is_complete and review.value == value
            assert values[review.best_move] == review.best_value == max(values.values())
            assert (review.best_move == cell) == (value == review.best_value)


@pytest.mark.parametrize("openings", [0, 2, 4])
def test_the_losing_move_is_the_last_that_had_a_way_out(openings):
    games = ttt.play_games("U", "U", n_games=60, seed=0)
    found = []
    for padded in games.moves[games.winners == 1]:
        moves = tuple(padded[padded >= 0].tolist())
        own_plies = range(openings + 1, len(moves), 2)
        not_lost = [n for n in own_plies if plain.value(plain.after(plain.EMPTY, *moves[:n])) >= 0]
        result = losing_move(LostGame("O", moves, None, TIC_TAC_TOE), openings)
        assert (result and result[0]) == max(not_lost, default=None)
        found.append(result is not None)
    assert any(found) and all(found) == (openings == 0)


def test_a_connect_four_game_that_the_opening_lost_has_no_losing_move():
    rules = Rules.parse("connect-four")

    def game(columns):
        boards = [np.asarray(ttt.Board(columns[:n], rules=rules)) for n in range(1, 8)]
        cells = np.abs(np.diff(boards, axis=0, prepend=0)).argmax(axis=1)
        return LostGame("O", tuple(cells.tolist()), None, rules)

    # X has two on the bottom row, and its third leaves both ends open.
    assert losing_move(game("3344526"), openings=4) is None
    # X has three in column 1, and O plays elsewhere.
    ply, review = losing_move(game("1717161"), openings=4)
    assert (ply, rules.number_of(review.best_move), review.is_complete) == (5, 1, False)
