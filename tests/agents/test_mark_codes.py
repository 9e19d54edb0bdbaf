"""Agents that take boards in their own way: we ask how, or show what they were given."""

import ast
import json
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import plain
import pytest
from sklearn.tree import DecisionTreeClassifier

import ttt_data as ttt

WANTS_SPACES = """
def choose(rows):
    for row, marks in enumerate(rows):
        if " " in marks:
            return row, marks.index(" ")
"""


def best_cell(text):
    return min(plain.free(text), key=lambda cell: plain.value(plain.after(text, cell)))


def fit_perfect_tree(texts, code, columns=None):
    rows = [[code(mark, plain.mover(text)) for mark in text] for text in texts]
    inputs = pd.DataFrame(rows, columns=columns) if columns else rows
    return DecisionTreeClassifier(random_state=0).fit(inputs, [*map(best_cell, texts)])


CODES = {
    "x=2,o=1,empty=0": lambda mark, mover: ".OX".index(mark),
    "Empty=0.5, O=0, X=1": lambda mark, mover: "O.X".index(mark) / 2,
    "mover=1,opponent=-1,empty=0": lambda mark, mover: (mark != ".") * (1 if mark == mover else -1),
}


@pytest.mark.parametrize("inputs", CODES)
def test_nine_inputs_need_their_code_and_then_a_perfect_model_is_perfect(inputs, texts, run):
    joblib.dump(fit_perfect_tree(texts, CODES[inputs]), "tree.joblib")
    message = run("score", "tree.joblib", status=2)
    assert "how it codes the marks" in message and "signed" not in message

    report = json.loads(run("score", "tree.joblib", "--inputs", inputs, "--json"))
    assert report["exact"] and report["optimal_share"] == 1
    assert run("move", "tree.joblib", "XX.OO....", "--inputs", inputs).strip() == "3"


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("file", ["saved.json", "saved.joblib"])
def test_the_code_works_with_named_columns_and_is_saved(file, texts):
    inputs = "x=2,o=1,empty=0"
    tree = fit_perfect_tree(texts, CODES[inputs], columns=[f"c{cell}" for cell in range(9)])
    ttt.export(ttt.as_player(tree, inputs=inputs), file)
    assert ttt.score(file).optimal_share == 1


@pytest.mark.slow
def test_a_function_of_numbers_is_asked_for_its_code_too():
    def choose(marks):
        return best_cell("".join(".XO"[mark] for mark in marks))

    assert ttt.score(ttt.as_player(choose, inputs="x=1,o=2,empty=0")).optimal_share == 1
    with pytest.raises(ValueError, match="x=A,o=B,empty=C"):
        ttt.as_player(lambda marks: list(marks).index(0))


@pytest.mark.parametrize(
    "inputs",
    [
        "x=A,o=B,empty=C",
        "x=1,o=1,empty=0",
        "x=1,o=2",
        "x=1,opponent=2,empty=0",
        "x=nan,o=1,empty=0",
    ],
)
def test_a_wrong_code_is_refused(inputs):
    with pytest.raises(ValueError, match="three different numbers"):
        ttt.as_player(lambda marks: 0, inputs=inputs)


@pytest.mark.parametrize("results", [["X", "O", "draw"], [1, -1, 0], [True, False, False]])
def test_a_model_of_results_is_refused_at_once(results):
    model = DecisionTreeClassifier().fit(np.eye(9)[:3], results)
    with pytest.raises(ValueError, match="are results, and not moves"):
        ttt.as_player(model)


@pytest.mark.parametrize("board", ["3x3x3", "4x4x4"])
def test_an_agent_that_nearly_always_fails_is_shown_a_board_as_it_got_it(board, run):
    Path("spaces.py").write_text(WANTS_SPACES)
    message = run("score", "spaces.py:choose", "--inputs", "grid", "--board", board, status=2)
    text, given = message.split("It was given the board ")[1].rstrip(".\n").split(" as ")
    marks = [mark or "." for row in ast.literal_eval(given) for mark in row]
    assert "".join(marks) == text and "None" in given


@pytest.mark.programs
@pytest.mark.parametrize("board", ["3x3x3", "connect-four"])
def test_a_grade_shows_that_board_too(board):
    Path("class").mkdir()
    Path("class/spaces.py").write_text(WANTS_SPACES)
    [error] = ttt.grade("class", inputs="grid", board=board)["error"]
    assert "It was given the board" in error and "None" in error.split(" as [[")[1]
