"""The dataset of endless games, against known values and a plain walk over every game."""

from collections import Counter

import numpy as np
import plain
import pytest
from sklearn.metrics import accuracy_score, log_loss
from sklearn.tree import DecisionTreeClassifier

import ttt_data as ttt
from ttt_data.datasets.frames import boards_and_moves
from ttt_data.game.text import board_texts


@pytest.fixture(scope="module")
def random_games():
    return ttt.expected_moves("U", "U")


def test_it_is_what_a_walk_over_every_game_gives():
    x = ttt.load("minimax")
    o = ttt.as_player(
        lambda board: None if board[8] == "X" else board.index("."), allow_failures=True
    )
    expected = Counter()

    def walk(board, chance, rows):
        winner = plain.winner(board)
        if not winner:
            [chances] = (x if plain.mover(board) == "X" else o).probabilities(board)
            for cell in np.flatnonzero(chances):
                walk(plain.after(board, cell), chance * chances[cell], [*rows, (board, cell)])
            winner = None if chances.any() else "X"  # O fails, and loses
        for row in rows if winner else []:
            expected[(*row, winner)] += chance

    walk(plain.EMPTY, 1, [])
    frame = ttt.expected_moves(x, o)
    boards, moves = boards_and_moves(frame)
    rows = zip(board_texts(boards), moves, frame["winner"], strict=True)
    assert dict(zip(rows, frame["count"], strict=True)) == pytest.approx(expected)
    assert list(frame) == [*list(ttt.to_frame(ttt.play_games(x, x, 1)))[1:], "count"]


def test_the_first_moves_add_up_to_the_results_of_random_games(random_games):
    results = random_games.query("ply == 0").groupby("winner", observed=True)["count"].sum()
    assert results.to_dict() == pytest.approx({"X": 737 / 1260, "draw": 8 / 63, "O": 121 / 420})


def test_scikit_learns_measures_give_the_known_limits(random_games):
    X, y, weights = ttt.training_set(ttt.winning_moves(random_games))
    assert (len(X), len(np.unique(X, axis=0))) == (13_207, 4008)
    assert weights.sum() == pytest.approx(3.534127)
    best = ttt.fit(DecisionTreeClassifier(), X, y, weights)
    assert log_loss(y, best.predict_proba(X), sample_weight=weights) == pytest.approx(1.486153)
    assert accuracy_score(y, best.predict(X), sample_weight=weights) == pytest.approx(
        0.345635, 1e-5
    )


def test_best_moves_keeps_ties_and_goes_by_the_true_means(random_games):
    boards, moves = boards_and_moves(ttt.best_moves(random_games))
    texts = np.array(board_texts(boards))
    assert set(moves[texts == "........."]) == {4}
    assert set(moves[texts == "....X...."]) == {0, 2, 6, 8}


def test_generations_that_copy_the_true_shares_win_as_is_known():
    player = ttt.load("U")
    for expected in [(0.8930, 0.7985), (0.9789, 0.9186), (0.9719, 0.8788), (0.9674, 0.7997)]:
        frame = ttt.winning_moves(ttt.expected_moves(player, player))
        boards, moves = boards_and_moves(frame)
        shares = {}
        for text, move, count in zip(board_texts(boards), moves, frame["count"], strict=True):
            shares.setdefault(text, np.zeros(9))[move] += count

        def copy(boards, shares=shares):
            return [shares.get(text, np.ones(9)) for text in board_texts(boards)]

        player = ttt.Player("copy", copy, gamma=3)
        result = ttt.match(player, "U")
        assert (result.as_x.win, result.as_o.win) == pytest.approx(expected, abs=6e-5)


def test_a_board_that_cannot_be_listed_is_refused():
    with pytest.raises(ValueError, match="too many positions"):
        ttt.expected_moves("U", "U", board="connect-four")
