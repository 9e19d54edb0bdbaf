"""What each check says to a wrong answer, a forbidden one and a slip.

test_notebooks.py gives each its solution.
"""

import pytest

import ttt_data as ttt

P = ttt.load("P")


def cheat(board):
    return P.move(board)


def imports(board):
    from ttt_data import search

    return search(board).move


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


def two_lines(board):
    cells = [4]
    return cells[1]


WRONG = [
    ("one-hot", squares_from_0, "and square", True),
    ("gamma", masks_first, "at gamma 0, square 1 is taken", True),
    ("gamma", multiplies, "square 9 gets too little", True),
    ("gamma", lambda p, board, gamma: p * [mark == "." for mark in board], "sum to 0.65", True),
    ("beat L", [5], "ends before the game", True),
    ("scrabble", 5, "if you take the 5", False),
    ("filter", most_wins, "the mean result of square", True),
    ("experiment", {"gamma": 100}, "+0.0 points", False),
    ("q-update", without_minus, "good reply, without_minus(0.2, 0, [-0.4, 0.8, 0.1]", False),
    ("minimax", from_the_side_of_x, "gives 1, but with best play O", True),
    ("unbeatable", lambda board: board.index("."), "still loses this game", True),
    ("opening", 1, "X still wins", True),
    ("feature", lambda inputs: inputs[:, :2], "92% is the aim", False),
    ("next try", lambda means, priors, visits: priors.argmax(), "not the best scored", False),
    ("next try", lambda means, priors, visits: means.argmax(), "not the best scored", False),
    ("prune", range(250), "M loses this game", True),
    ("prune", [], "only 0 of its units", False),
]
FORBIDDEN = [
    ("one-hot", lambda board, square: ttt.to_frame(board), "leaves the work to ttt", False),
    ("gamma", lambda p, board, gamma: [P.gamma for _ in p], "leaves the work to ttt", False),
    ("gamma", P, "your function itself", False),
    ("beat L", [5, 5], "move 2 is square 5, which you have taken", True),
    ("beat L", [5, 1], "move 2 is square 1, which L has taken", True),
    ("scrabble", 8, "the 8 is taken", False),
    ("filter", ttt.best_moves, "leaves the work to ttt", False),
    ("experiment", {"games": 5000}, "may not change games", False),
    ("experiment", {"generations": 2}, "may not change generations", False),
    ("q-update", lambda *given: ttt.load("Q").values(given), "leaves the work to ttt", False),
    ("minimax", imports, "leaves the work to ttt", False),
    ("unbeatable", lambda board: cheat(board), "leaves the work to ttt", False),
    ("opening", 13, "no square 13. Give a number from 1 to 12", False),
    ("feature", lambda inputs: ttt.training_set(inputs), "leaves the work to ttt", False),
    ("next try", lambda *lists: ttt.search(lists), "leaves the work to ttt", False),
    ("prune", [0] * 128, "only 1 of its units", False),
    ("prune", [-1], "no unit -1. Give a number from 0 to 255", False),
]
SLIPS = [
    ("one-hot", lambda board, square: [0] * 18, "gives 18 numbers", False),
    ("one-hot", lambda board: [], "raised TypeError", False),
    ("gamma", lambda p, board, gamma: None, "Is a return missing?", False),
    ("beat L", [0], "no square 0", False),
    ("beat L", "5 9", "as a list", False),
    ("scrabble", "4", "no card '4'", False),
    ("filter", lambda moves: moves["result"] > 0, "must give rows", False),
    ("experiment", {"symmetry": True}, "no setting 'symmetry'", False),
    ("experiment", "symmetries", "as a dict", False),
    ("q-update", lambda value, reward, replies, *_: max(replies), "raised ValueError", False),
    ("minimax", two_lines, f"IndexError in line {two_lines.__code__.co_firstlineno + 2}", False),
    ("minimax", lambda board: [0], "must give one number", False),
    ("unbeatable", lambda board: 4, "that cell is taken", False),
    ("opening", 2.5, "no square 2.5", False),
    ("feature", lambda inputs: inputs.sum(axis=1), "a row per board", False),
    ("feature", lambda inputs: inputs * float("nan"), "cannot use it", False),
    ("next try", lambda means, priors, visits: means + priors, "must give one number", False),
    ("prune", 128, "as a list", False),
    ("prune", [True, False], "no unit True", False),
]


@pytest.mark.parametrize(("exercise", "answer", "words", "has_board"), WRONG + FORBIDDEN + SLIPS)
def test_one_line_says_what_is_wrong(exercise, answer, words, has_board, capsys):
    picture = ttt.Course().check(exercise, answer)
    [line] = capsys.readouterr().out.splitlines()
    assert line.startswith("Not yet: ") and words in line
    assert (picture is not None) == has_board


def test_every_exercise_has_all_three_kinds_of_case():
    with pytest.raises(ValueError, match="Choose from") as error:
        ttt.Course().check("chess", None)
    for cases in (WRONG, FORBIDDEN, SLIPS):
        assert str(error.value).endswith(f"{[*dict.fromkeys(case[0] for case in cases)]}.")
