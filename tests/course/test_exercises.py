"""What each check says to a wrong answer, a forbidden one and a slip.

test_right_answers.py has the answers that must be accepted, and test_first_exercises.py the
other exercises of the first part.
"""

import inspect
import sys

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

import ttt_data as ttt
from ttt_data.course import data_exercises, formula_exercises, game_exercises
from ttt_data.course.exercises import EXERCISES


def squares_from_0(board, square):
    return [mark == side for side in "XO" for mark in board] + [n == square for n in range(9)]


def masks_first(chances, board, gamma):
    weights = (chances * [mark == "." for mark in board]) ** gamma
    return weights / weights.sum()


def multiplies(chances, board, gamma):
    weights = chances * gamma * [mark == "." for mark in board]
    return weights / weights.sum()


def most_wins(moves):
    total = moves.groupby(["board", "square"])["result"].transform("sum")
    return moves[total == total.groupby(moves["board"]).transform("max")]


def without_minus(value, reward, replies, rate, discount):
    return value + rate * (reward + discount * max(replies, default=0) - value)


def from_the_side_of_x(board):
    return {"X": 1, "O": -1, "draw": 0}[board.winner]


# Notebook 11 plants two bugs in each function. Each of these has only one of them left.
def takes_a_full_board_for_a_draw(board):
    if board.winner:
        return -1 if "." in str(board) else 0
    return max(-takes_a_full_board_for_a_draw(board.play(cell)) for cell in board.legal_moves)


def settles_for_a_draw(board):
    if board.winner:
        return 0 if board.winner == "draw" else -1
    values = (-settles_for_a_draw(board.play(cell)) for cell in board.legal_moves)
    return next((value for value in values if value > -1), -1)


def without_brackets(value, reward, replies, rate, discount):
    return (1 - rate) * value + rate * reward - discount * max(replies, default=0)


def never_below_zero(value, reward, replies, rate, discount):
    return value + rate * (reward - discount * max([0, *replies]) - value)


def past_the_end(board):
    cells = [4]
    return cells[1]


def misspelt(*arguments):
    return ttt_data  # noqa: F821


def only_changes_its_table(moves):
    moves["keep"] = moves["result"] == 1


def nearly_sharpens(chances, board, gamma):
    """The largest chance is right, and two others have changed places."""
    weights = chances**gamma * [mark == "." for mark in board]
    weights[[5, 6]] = weights[[6, 5]]
    return weights / weights.sum()


def puct_with(constant):
    def next_try(means, priors, visits):
        return (means + constant * priors * (1 + visits.sum()) ** 0.5 / (1 + visits)).argmax()

    return next_try


WRONG = [
    ("one-hot", squares_from_0, "and square", True),
    ("gamma", masks_first, "at gamma 0, square 1 is taken", True),
    ("gamma", multiplies, "square 9 gets 25.0%: too little", True),
    ("gamma", lambda p, board, gamma: p * [mark == "." for mark in board], "sum to 0.65", True),
    ("gamma", nearly_sharpens, "square 6 gets 7.7%: too little", True),
    ("beat L", [5], "needs more squares", True),
    ("scrabble", 5, "if you take the 5", False),
    ("filter", most_wins, "the mean result of square", True),
    ("experiment", {"symmetries": False}, "+0.0 percentage points", False),
    ("q-update", without_minus, "good reply (value=0.2, reward=0, replies=[-0.4, 0.8", False),
    ("q-update", without_brackets, "gives -0.62, which is too low", False),
    ("q-update", never_below_zero, "all the opponent's replies are bad", False),
    ("minimax", takes_a_full_board_for_a_draw, "gives 0, but O, whose turn it would be", True),
    ("minimax", settles_for_a_draw, "gives 0, but with best play", True),
    ("minimax", from_the_side_of_x, "gives 1, but O, whose turn it would be, has lost", True),
    ("unbeatable", lambda board: board.index("."), "still loses this game", True),
    ("opening", 1, "X still wins", True),
    ("feature", lambda inputs: inputs[:, :2], "92% is the aim", False),
    ("next try", lambda means, priors, visits: priors.argmax(), "has a higher score", False),
    ("next try", lambda means, priors, visits: means.argmax(), "has a higher score", False),
    ("next try", puct_with(1.4), "has a higher score", False),
    ("next try", puct_with(2), "has a higher score", False),
    ("prune", range(250), "M loses this game", True),
    ("prune", [], "only with 0 of its 256 units off", False),
]
FORBIDDEN = [
    ("beat L", [5, 5], "move 2 is square 5, which you have taken", True),
    ("beat L", [5, 1], "move 2 is square 1, which L has taken", True),
    ("scrabble", 8, "the 8 is taken", False),
    ("experiment", {"games": 5000}, "may not change games", False),
    ("experiment", {"generations": 2}, "may not change generations", False),
    ("opening", 13, "no square 13. Give a number from 1 to 12", False),
    ("prune", [0] * 128, "128 different units", False),
    ("prune", [-1], "no unit -1. Give a number from 0 to 255", False),
]
SLIPS = [
    ("one-hot", lambda board, square: [0] * 18, "gives 18 numbers", False),
    ("one-hot", lambda board, square: ["0"] * 27, "gives text", False),
    ("one-hot", lambda board, square: [[0] * 18, [0] * 9], "a list of 27 numbers", False),
    ("one-hot", lambda board: [], "raised TypeError", False),
    ("gamma", lambda p, board, gamma: p * np.nan, "gives nan, where a finite number", False),
    ("beat L", [0], "no square 0", False),
    ("beat L", np.array([10]), "no square 10.", False),
    ("beat L", "5 9", "as a list", False),
    ("scrabble", "4", "'4' is text. Give the card as a number, with no quotes", False),
    ("scrabble", [4], "[4] is not the number of one card", False),
    ("filter", lambda moves: moves["result"] > 0, "must give the rows to keep", False),
    ("filter", only_changes_its_table, "Is a return missing?", False),
    ("experiment", {"symmetry": True}, "no setting 'symmetry'", False),
    ("experiment", {"gamma": 100}, "only from the second generation on", False),
    ("experiment", {"classifier": KNeighborsClassifier(99_999)}, "training fails", False),
    ("experiment", "symmetries", "as a dict", False),
    ("q-update", lambda value, reward, replies, *_: max(replies), "raised ValueError", False),
    ("minimax", past_the_end, "raised IndexError at `return cells[1]`", False),
    ("minimax", lambda board: (0, 4), "gives 2 numbers. It must give one number", False),
    ("minimax", lambda board: -10, "must give 1, 0 or -1", False),
    ("minimax", lambda board: sys.exit(), "raised SystemExit", False),
    ("unbeatable", lambda board: 4, "returned 4. It must give the index of an empty", True),
    ("unbeatable", lambda board: board.rindex(".") + 1, "returned 9. It must give the index", True),
    ("opening", 2.5, "no square 2.5", False),
    ("feature", lambda inputs: inputs.sum(axis=1), "a row per board", False),
    ("feature", lambda inputs: [row[row > 0] for row in inputs], "rows differ in length", False),
    ("feature", lambda inputs: inputs * float("nan"), "cannot use it", False),
    ("next try", lambda means, priors, visits: means + priors, "must give one number", False),
    ("next try", lambda means, priors, visits: priors.max(), "the index of a move", False),
    ("prune", 128, "as a list", False),
    ("prune", "0, 1", "as a list", False),
    ("prune", [True, False], "True is not the number of one unit", False),
]
TAKE_A_FUNCTION = [
    "one-hot", "gamma", "filter", "q-update", "minimax", "unbeatable", "feature", "next try",
]  # fmt: skip
for name in TAKE_A_FUNCTION:
    SLIPS += [
        (name, misspelt, "misspelt raised NameError at `return ttt_data", False),
        (name, lambda *arguments: None, "your function gives None. Is a return missing?", False),
        (name, 0, "the check needs a function, and got 0", False),
    ]


@pytest.mark.slow
@pytest.mark.parametrize(("exercise", "answer", "words", "has_board"), WRONG + FORBIDDEN + SLIPS)
def test_one_line_says_what_is_wrong(exercise, answer, words, has_board, capsys):
    picture = ttt.Course().check(exercise, answer).picture
    [line] = capsys.readouterr().out.splitlines()
    assert line.startswith("Not yet: ") and words in line
    assert (picture is not None) == has_board


@pytest.mark.parametrize("change", [{"symmetry": True}, {"games": 5000}, {"gamma": 1}])
def test_the_settings_on_offer_are_those_that_may_be_changed(change, capsys):
    ttt.Course().check("experiment", change)
    offered = capsys.readouterr().out.partition("Choose from: ")[2]
    assert (
        offered == "layers, epochs, learning_rate, classifier, encoding, keep_draws, symmetries.\n"
    )


def test_every_exercise_of_these_modules_has_a_wrong_answer_and_a_slip():
    modules = [data_exercises, formula_exercises, game_exercises]
    names = {name for name, check in EXERCISES.items() if inspect.getmodule(check) in modules}
    for cases in (WRONG, SLIPS):
        assert {case[0] for case in cases} == names


def test_an_unknown_exercise_is_refused_with_the_known_ones():
    with pytest.raises(ValueError, match=r"no exercise 'chess'. Choose from: .*'minimax'"):
        ttt.Course().check("chess", None)
