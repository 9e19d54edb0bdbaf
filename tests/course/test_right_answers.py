"""A right answer is accepted, however it is written.

test_notebooks.py gives each exercise its printed solution.
"""

import math
import random
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from IPython import InteractiveShell
from IPython.utils.capture import capture_output
from scipy import sparse

import ttt_data as ttt

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


def three_rows(board, square):
    marks = np.array(list(board))
    return np.array([marks == "X", marks == "O", np.arange(1, 10) == square])


def row_as_table(board, square):
    return pd.DataFrame([three_rows(board, square).ravel().astype(int)])


def sharpens_in_place(chances, board, gamma):
    chances **= gamma
    chances[[mark != "." for mark in board]] = 0
    chances /= chances.sum()
    return chances


def rounds(chances, board, gamma, decimals):
    return [round(chance, decimals) for chance in sharpens_in_place(chances, board, gamma)]


def softmax_of_logs(chances, board, gamma):
    weights = np.exp(gamma * np.log(chances) - [30 * (mark != ".") for mark in board])
    return pd.Series(weights / weights.sum())


def best_of_one_board(rows):
    means = rows.groupby("square")["result"].mean()
    return rows[rows["square"].isin(means.index[means == means.max()])]


def board_in_the_index(moves):
    return moves.groupby("board")[["square", "result"]].apply(best_of_one_board)


def adds_columns(moves):
    moves["mean"] = moves.groupby(["board", "square"])["result"].transform("mean")
    moves["best"] = moves.groupby("board")["mean"].transform("max")
    return moves.query("mean == best").sort_values("square")


def board_twice(moves):
    return adds_columns(moves).set_index("board", drop=False)


def pops_the_best(value, reward, replies, rate, discount):
    replies.sort()
    target = -discount * replies.pop() if replies else reward
    return round((1 - rate) * value + rate * target, 3)


@cache
def cached_minimax(board):
    if board.winner:
        return 0 if board.winner == "draw" else -1
    return max(-cached_minimax(board.play(cell)) for cell in board.legal_moves)


@cache
def best_by_minimax(text):
    board = ttt.Board(text)
    return min(board.legal_moves, key=lambda cell: cached_minimax(board.play(cell)))


def alpha_beta(board, alpha=-1, beta=1):
    if board.winner:
        return 0 if board.winner == "draw" else -1
    for cell in board.legal_moves:
        alpha = max(alpha, -alpha_beta(board.play(cell), -beta, -alpha))
        if alpha >= beta:
            break
    return alpha


@cache
def move_values(text):
    """A search of the student's own, which asks ttt.Board for the rules."""
    board = ttt.Board(text)
    values = {}
    for cell in board.legal_moves:
        after = board.play(cell)
        if after.winner:
            values[cell] = 0 if after.winner == "draw" else 1
        else:
            values[cell] = -max(move_values(str(after)).values())
    return values


def first_best(text):
    return max(move_values(text), key=move_values(text).get)


def any_best(text):
    values = move_values(text)
    return random.choice([cell for cell in values if values[cell] == max(values.values())])


class Book:
    """It knows only the boards that its own games reach, and raises KeyError on all others."""

    def __call__(self, text):
        return self.moves[text]

    def learn(self):
        self.moves = {}
        boards = [ttt.Board(), *(ttt.Board().play(cell) for cell in range(9))]
        for board in boards:
            if not board.winner and str(board) not in self.moves:
                self.moves[str(board)] = first_best(str(board))
                after = board.play(self.moves[str(board)])
                boards += [after.play(cell) for cell in after.legal_moves]
        return self


def threats(inputs):
    marks = inputs[:, :9]
    marks -= inputs[:, 9:]  # which changes its input
    marks *= 1 - 2 * marks.sum(axis=1, keepdims=True)
    sums = marks[:, LINES].sum(axis=2)
    cells_of_line = np.eye(9)[LINES, :].sum(axis=1)
    return np.hstack([(sums == total) @ cells_of_line * (marks == 0) for total in (2, -2, 1, -1)])


def scores_in_a_loop(means, priors, visits):
    total = math.sqrt(1 + sum(visits))
    for move in range(len(means)):
        means[move] += 1.5 * priors[move] * total / (1 + visits[move])
    return np.flatnonzero(means == means.max())


RIGHT = [
    ("one-hot", three_rows),
    ("one-hot", row_as_table),
    ("gamma", sharpens_in_place),
    ("gamma", softmax_of_logs),
    ("gamma", partial(rounds, decimals=2)),
    ("gamma", partial(rounds, decimals=4)),
    ("scrabble", 4.0),
    ("scrabble", np.int8(4)),
    ("filter", board_in_the_index),
    ("filter", adds_columns),
    ("filter", board_twice),
    ("experiment", {"symmetries": True, "gamma": 1}),
    ("q-update", pops_the_best),
    ("minimax", cached_minimax),
    ("minimax", alpha_beta),
    ("unbeatable", first_best),
    ("unbeatable", any_best),
    ("unbeatable", best_by_minimax),
    ("unbeatable", lambda text: divmod(first_best(text), 3)),
    ("opening", np.float64(8)),
    ("feature", threats),
    ("feature", lambda inputs: pd.DataFrame(threats(inputs))),
    ("feature", lambda inputs: sparse.csr_matrix(threats(inputs))),
    ("feature", lambda inputs: threats(inputs).tolist()),
    ("next try", scores_in_a_loop),
]


def verdict(exercise, answer, capsys):
    ttt.Course().check(exercise, answer)
    return capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize(("exercise", "answer"), RIGHT)
def test_it_is_solved(exercise, answer, capsys):
    assert verdict(exercise, answer, capsys).startswith("Solved")


@pytest.mark.slow
def test_an_agent_need_not_know_the_boards_that_it_never_reaches(capsys):
    assert verdict("unbeatable", Book().learn(), capsys).startswith("Solved")


@pytest.mark.slow
def test_an_agent_may_have_been_made_a_player(capsys):
    assert verdict("unbeatable", ttt.as_player(first_best), capsys).startswith("Solved")


def test_squares_may_come_in_an_array(capsys):
    game = ttt.weaknesses(ttt.load("L", gamma=math.inf)).games[0]
    assert verdict("beat L", np.array(game.moves[::2]) + 1, capsys).startswith("Solved")


def test_the_verdict_is_true_or_false_and_a_notebook_shows_only_message_and_picture():
    shell = InteractiveShell.instance()
    shell.push({"course": ttt.Course()})
    for square, is_solved in [(5, True), (6, False), (99, False)]:
        with capture_output() as shown:
            verdict = shell.run_cell(f"course.check('opening', {square})").result
        assert (
            bool(verdict) == is_solved and shown.stdout.count(":") == 2
        )  # its line, and "Out[0]:"
        assert len(shown.outputs) == (verdict.picture is not None)
    InteractiveShell.clear_instance()
