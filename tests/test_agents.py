import random
from pathlib import Path

import numpy as np
import plain
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.tree import DecisionTreeClassifier

import ttt_data as ttt
from ttt_data.game.encoding import one_hot

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def test_a_perfect_function_scores_as_perfect():
    def choose(board):
        return min(plain.free(board), key=lambda cell: plain.value(plain.after(board, cell)))

    score = ttt.score(ttt.as_player(choose))
    assert (score.player, score.exact, score.optimal_share) == ("choose", True, 1)


@pytest.mark.parametrize(
    "agent",
    [lambda board: np.ones((3, 3)), lambda board: dict.fromkeys(plain.free(board), 0.25)],
)
def test_probabilities_are_masked_and_scaled(agent):
    assert ttt.score(ttt.as_player(agent)).as_x.win == pytest.approx(737 / 1260)


def test_a_random_function_is_an_estimate_that_says_so_and_repeats():
    def choose(board):
        return random.choice([cell for cell, mark in enumerate(board) if mark == "."])

    state = random.getstate()
    first, again = (ttt.as_player(choose, board="2x3x3") for _ in range(2))
    assert random.getstate() == state
    score = ttt.score(ttt.load(*ttt.export(first, "agent.json")))
    assert score == ttt.score(again)
    assert not score.exact and "100 answers per position" in str(score)
    assert score.as_x.win == pytest.approx(
        ttt.score(ttt.load("U", board="2x3x3")).as_x.win, abs=0.03
    )


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: 4, "returned 4: that cell is taken"),
        (lambda: 9, "returned 9: cells run from 0 to 8"),
        (lambda: None, "returned None"),
        (lambda: "top left", "returned 'top left'"),
        (lambda: [float("nan")] * 9, "numbers from 0 up"),
    ],
)
def test_a_faulty_agent_is_reported_with_the_board(answer, cause):
    with pytest.raises(ValueError, match=rf"On board O\.\.\.X\.\.\.\., .*{cause}"):
        ttt.as_player(lambda board: answer() if board == "O...X...." else board.index("."))


def test_a_coin_tossed_only_in_the_opening_is_noticed():
    def choose(board):
        return 1 if board == "......" and random.random() < 0.1 else board.index(".")

    assert not any(ttt.score(ttt.as_player(choose, board="2x3x3", seed=n)).exact for n in range(3))


def test_what_an_agent_prints_stays_out_of_the_results(capsys):
    ttt.as_player(lambda board: print("thinking") or board.index("."))
    assert capsys.readouterr().out == ""


def test_a_function_in_a_file(run):
    Path("helper_of_agent.py").write_text("EMPTY = '.'")
    Path("agent.py").write_text(
        "from helper_of_agent import EMPTY\ndef choose(board): return board.index(EMPTY)"
    )
    assert "can be beaten" in run("score", "agent.py:choose")
    assert run("move", "agent.py:choose", "XO" + "." * 23, "--board", "5x5x4") == "3\n"
    assert "defines no pick" in run("score", "agent.py:pick", status=2)
    assert "agent.py:choose" in run("score", "agent.py", status=2)
    Path("broken.py").write_text("def choose(:")
    assert "SyntaxError" in run("score", "broken.py:choose", status=2)


@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic", "identity"])
def test_a_network_agrees_with_scikit_learn_despite_missing_moves(activation, moves, boards):
    inputs, cells, _ = ttt.training_set(moves)
    mlp = MLPClassifier((6, 5), activation, max_iter=5, random_state=0)
    mlp.fit(inputs[cells != 3], cells[cells != 3])
    boards = boards[(boards == 0).sum(axis=1) > 1]
    expected = np.insert(mlp.predict_proba(one_hot(boards)), 3, 0, axis=1) * (boards == 0)
    expected /= expected.sum(axis=1, keepdims=True)
    assert np.allclose(ttt.as_player(mlp, gamma=1)(boards), expected, atol=1e-5)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("kind", [DecisionTreeClassifier, RidgeClassifier])
def test_any_classifier_fitted_on_named_columns_in_any_order(kind, moves):
    inputs = moves.filter(regex=r"^x\d").iloc[:, ::-1]
    classifier = kind().fit(inputs, moves.filter(regex=r"^y\d").to_numpy().argmax(axis=1))
    row = inputs.iloc[[1]]
    board = "".join("X" if row[f"x{n}"].item() else "." for n in range(1, 10))
    assert ttt.as_player(classifier, gamma=np.inf).move(board) == classifier.predict(row)[0]


def test_a_classifier_fitted_the_wrong_way_is_explained(moves):
    inputs, labels = moves.filter(regex=r"^x\d").to_numpy(), moves.filter(regex=r"^y\d").to_numpy()
    for classifier, cause in [
        (MLPClassifier(max_iter=1).fit(inputs, labels), "one-hot label"),
        (DecisionTreeClassifier().fit(inputs, labels), "one-hot label"),
        (DecisionTreeClassifier().fit(inputs, labels.argmax(axis=1) + 1), "cells from 0 to 8"),
        (DecisionTreeClassifier().fit(inputs[:, :9], labels.argmax(axis=1)), "takes 9 inputs"),
    ]:
        with pytest.raises(ValueError, match=cause):
            ttt.as_player(classifier)


@pytest.mark.parametrize("board", ["2x2x2", "4x4x4"])
def test_each_file_gets_its_own_helpers(board):
    for folder, method in (("a", "index"), ("b", "rindex")):
        Path(folder).mkdir()
        Path(folder, "helpers.py").write_text(f"pick = str.{method}")
        Path(folder, "agent.py").write_text(
            "def choose(board):\n import helpers\n return helpers.pick(board, '.')"
        )
    a, b = (ttt.load(f"{folder}/agent.py:choose", board=board) for folder in "ab")
    empty = ttt.Board(rules=board)
    assert [a.move(empty), b.move(empty), a.move(empty)] == [0, empty.legal_moves[-1], 0]
