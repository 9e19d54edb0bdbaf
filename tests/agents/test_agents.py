import os
import pickle
import random
import subprocess
import sys
from collections import Counter
from functools import partial
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import plain
import pytest
from sklearn.linear_model import RidgeClassifier
from sklearn.multioutput import ClassifierChain
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import ttt_data as ttt
from ttt_data.game.encoding import one_hot

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


@pytest.mark.slow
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


@pytest.mark.slow
def test_a_random_function_is_an_estimate_that_says_so_and_repeats():
    def choose(board):
        return random.choice([cell for cell, mark in enumerate(board) if mark == "."])

    state = random.getstate()
    first, again = (ttt.as_player(choose, board="2x3x3") for _ in range(2))
    assert random.getstate() == state
    score = ttt.score(ttt.load(*ttt.export(first, "agent.json")))
    assert score == ttt.score(again)
    assert not score.exact and "5,000 games per seat" in str(score)
    assert score.as_x.win == pytest.approx(
        ttt.score(ttt.load("U", board="2x3x3")).as_x.win, abs=0.03
    )


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: 4, "returned 4: index 4, which is square 5, is taken"),
        (lambda: 9, "returned 9: indexes run from 0 to 8"),
        (lambda: None, "returned None"),
        (lambda: "top left", "returned 'top left'"),
        (lambda: [float("nan")] * 9, "numbers from 0 up"),
    ],
)
def test_a_faulty_agent_is_reported_with_the_board(answer, cause):
    with pytest.raises(ValueError, match=rf"On board O\.\.\.X\.\.\.\., .*{cause}"):
        ttt.as_player(lambda board: answer() if board == "O...X...." else board.index("."))


@pytest.mark.slow
def test_a_coin_tossed_only_in_the_opening_is_noticed():
    def choose(board):
        return 1 if board == "......" and random.random() < 0.1 else board.index(".")

    assert not any(ttt.score(ttt.as_player(choose, board="2x3x3", seed=n)).exact for n in range(3))


def test_what_an_agent_prints_stays_out_of_the_results(capsys):
    ttt.as_player(lambda board: print("thinking") or board.index("."))
    out, err = capsys.readouterr()
    assert out == "" and err.count("thinking") == 5 and "more lines" in err


@pytest.mark.slow
def test_a_function_in_a_file(run):
    Path("helper_of_agent.py").write_text("EMPTY = '.'")
    Path("agent.py").write_text(
        "from helper_of_agent import EMPTY\ndef choose(board): return board.index(EMPTY)"
    )
    assert "can be beaten" in run("score", "agent.py:choose")
    assert run("move", "agent.py:choose", "XO" + "." * 23, "--board", "5x5x4") == "3\n"
    assert "defines no pick" in run("score", "agent.py:pick", status=2)
    assert "choose can be beaten" in run("score", "agent.py")
    assert "helper_of_agent.py:my_agent" in run("score", "helper_of_agent.py", status=2)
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


def best_cell(text):
    return min(plain.free(text), key=lambda cell: plain.value(plain.after(text, cell)))


def text_of(marks):
    return "".join("O.X"[int(mark) + 1] for mark in marks)


def of_grid(grid):
    return divmod(best_cell("".join(grid[n // 3][n % 3] or "." for n in range(9))), 3)


def of_mover_first(inputs):
    marks = inputs[:9] - inputs[9:]
    return np.array([best_cell(text_of(-marks if marks.sum() else marks))])


def move_values(text):
    return {cell: -plain.value(plain.after(text, cell)) for cell in plain.free(text)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("agent", "options", "advice"),
    [
        (of_grid, {"inputs": "grid"}, "inputs='grid'"),
        (lambda text: best_cell(text) + 1, {"count_from": 1}, "squares from 1: pass count_from=1"),
        (
            lambda text: [n + 1 for n in divmod(best_cell(text), 3)],
            {"count_from": 1},
            "count_from=1",
        ),
        (lambda marks: float(best_cell(text_of(marks))), {"inputs": "signed"}, "x=A,o=B,empty=C"),
        (of_mover_first, {"inputs": "mover-opponent"}, "raised"),
        (move_values, {"answers": "scores"}, "answers='scores'"),
        (
            lambda pair: best_cell(pair[0]),
            {"inputs": lambda boards: [[text_of(b)] for b in boards]},
            "On",
        ),
    ],
)
def test_each_convention_takes_one_option_and_the_error_names_it(agent, options, advice):
    score = ttt.score(ttt.as_player(agent, **options))
    assert (score.exact, score.optimal_share, score.wins_passed_up) == (True, 1, 0)
    with pytest.raises(ValueError, match=advice):
        ttt.as_player(agent)


def test_a_search_of_nine_cells_is_not_tried_on_eighteen_which_would_take_minutes():
    lengths = set()

    def choose(marks):
        lengths.add(len(marks))
        return text_of(marks).index(".")

    with pytest.raises(ValueError, match="x=A,o=B,empty=C"):
        ttt.as_player(choose)
    assert 18 not in lengths


def test_wins_passed_up_agree_with_a_plain_count(texts):
    def wins(text, cell):
        return plain.winner(plain.after(text, cell)) == plain.mover(text)

    offered = [text for text in texts if any(wins(text, cell) for cell in plain.free(text))]
    passed = sum(not wins(text, text.index(".")) for text in offered)
    report = str(ttt.score(ttt.as_player(lambda text: text.index("."))))
    share = passed / len(offered)
    assert f"misses the win {share:.1%} of the time (over {len(offered):,} positions)" in report


class Keras:
    input_shape = (None, 18)

    def __init__(self):
        self.batches = 0

    def predict(self, inputs):
        self.batches += 1
        print("1/1 ====")
        return ttt.load("P").network.outputs((inputs[:, :9] - inputs[:, 9:]).astype(np.int8))


@pytest.mark.slow
@pytest.mark.filterwarnings("error::UserWarning")
def test_every_kind_of_model_is_read_as_the_perfect_player_that_it_is(boards, texts):
    inputs, cells = one_hot(boards), np.array([*map(best_cell, texts)])
    labels, squares = np.eye(9, dtype=int)[cells], pd.DataFrame([*map(list, texts)]).add_prefix("c")
    dummies = pd.get_dummies(squares)
    tree = partial(DecisionTreeClassifier, random_state=0)
    cases = {
        "squares": (tree().fit(inputs, cells + 1), {}),
        "names": (tree().fit(inputs, [f"y{cell + 1}" for cell in cells]), {}),
        "label columns": (tree().fit(inputs, labels), {}),
        "in a pipeline": (make_pipeline(tree()).fit(inputs, labels), {}),
        "values": (DecisionTreeRegressor().fit(inputs, labels - 5.0), {}),
        "signed": (tree().fit(boards, cells), {"inputs": "signed"}),
        "27 dummies": (tree().fit(dummies, cells), {}),
        "18 dummies": (tree().fit(dummies.filter(regex="[XO]").iloc[:, ::-1], cells), {}),
        "dummies, said to be standard": (tree().fit(dummies, cells), {"inputs": "x-o"}),
        "a chain": (ClassifierChain(tree()).fit(inputs, labels), {}),
        "passthrough": (
            make_pipeline("passthrough", DecisionTreeRegressor()).fit(inputs, labels),
            {},
        ),
        "keras": (Keras(), {"answers": "scores"}),
    }
    for name, (model, options) in cases.items():
        score = ttt.score(ttt.as_player(model, **options))
        assert score.exact and score.optimal_share == 1, name
    assert cases["keras"][0].batches < 100
    for name, cause in {
        "signed": "takes 9 inputs.*x=A,o=B,empty=C",
        "keras": "answers='scores'",
    }.items():
        with pytest.raises(ValueError, match=cause):
            ttt.as_player(cases[name][0])
    with pytest.warns(UserWarning, match="1 for X"):
        coded = pd.get_dummies(
            pd.DataFrame(boards % 3).add_prefix("c").astype(str), drop_first=True
        )
        assert ttt.score(ttt.as_player(tree().fit(coded, cells))).optimal_share == 1
    joblib.dump(tree().fit(inputs[:, ::-1][:, np.arange(18) * 5 % 18], cells + 1), "mixed.joblib")
    with pytest.warns(UserWarning, match="another order"):
        ttt.load("mixed.joblib")
    with pytest.warns(UserWarning, match="no chance to any legal move"):  # it mostly says no to all
        assert ttt.score(ttt.as_player(RidgeClassifier().fit(inputs, labels))).exact
    with pytest.warns(UserWarning, match="do not say their order"):
        ttt.as_player(tree().fit(pd.DataFrame(inputs, columns=list("abcdefghijklmnopqr")), cells))


@pytest.mark.programs
def test_a_model_with_its_own_transformer_opens_beside_its_script():
    Path("train.py").write_text("""
import joblib, numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier
SCALE = np.zeros(18)
for cell in range(18):
    SCALE[cell] += 1
def scaled(x): return x * SCALE
x = np.eye(18)[:9]
model = make_pipeline(FunctionTransformer(scaled), DecisionTreeClassifier())
model.fit(x, np.arange(1, 10) % 9)
joblib.dump(model, "model.joblib")
open("trained", "x")
""")
    subprocess.run([sys.executable, "train.py"], check=True)
    Path("agent.py").write_text(
        "import joblib\nscaled = lambda x: x\nchoose = joblib.load('model.joblib')"
    )
    for name in ("model.joblib", "agent.py:choose"):
        assert ttt.load(name).move("...X.....") == 4


@pytest.mark.slow
def test_a_function_is_asked_many_times_before_it_is_called_unbeatable():
    asked = Counter()

    def choose(board):  # it slips as if by the clock, with no generator that could be watched
        asked[board] += 1
        return 1 if board == "X........" and asked[board] % 100 == 0 else best_cell(board)

    player = ttt.as_player(choose)
    assert not ttt.weaknesses(player).unbeatable
    assert ttt.score(player).as_o.worst_case_loss == pytest.approx(0.01, abs=0.005)


def test_a_slow_function_that_varies_gets_fewer_games_and_says_so(monkeypatch):
    monkeypatch.setattr("ttt_data.agents.tabulating.ESTIMATE_SECONDS", 0)
    player = ttt.as_player(lambda board: random.choice(plain.free(board)))
    assert "from 5 games per seat" in ttt.score(player).method
    assert ttt.score(player).optimal_share == pytest.approx(0.57965, abs=0.02)


def sigmoid_values(board):
    values = move_values(board)
    return [0.5 + 0.4 * np.sign(values[cell]) if cell in values else 0 for cell in range(9)]


@pytest.mark.slow
def test_numbers_that_cannot_be_probabilities_are_not_sampled():
    class Sigmoid:
        def predict(self, inputs):
            return [sigmoid_values(text_of(row[:9] - row[9:])) for row in inputs]

    for agent in (sigmoid_values, Sigmoid()):
        with pytest.raises(ValueError, match=r"--answers scores.*--answers probabilities"):
            ttt.as_player(agent, allow_failures=True)
        assert ttt.weaknesses(ttt.as_player(agent, answers="scores")).unbeatable
        assert not ttt.weaknesses(ttt.as_player(agent, answers="probabilities")).unbeatable


def test_a_tensor_that_needs_detaching_gets_a_sentence():
    class Tensor:
        def __array__(self, *arguments, **options):
            raise RuntimeError("Use tensor.detach().numpy() instead.")

    with pytest.raises(ValueError, match=r"cannot be read as numbers.*detach"):
        ttt.as_player(lambda board: Tensor())


@pytest.mark.slow
def test_rare_slips_are_not_rounded_away():
    def choose(board):
        return random.choice(plain.free(board)) if random.random() < 0.05 else board.index(".")

    mixed = ttt.load("simple", gamma=np.inf, randomness=0.05, board="2x3x3")
    found = ttt.as_player(choose, board="2x3x3")
    boards = ttt.positions("2x3x3").query("not finished")["board"]
    usual_moves = [board.index(".") for board in boards]
    rows = np.arange(len(boards))
    slips = [1 - each.probabilities(boards)[rows, usual_moves].mean() for each in (found, mixed)]
    assert slips[0] == pytest.approx(slips[1], abs=0.02) and slips[0] > 0


@pytest.mark.slow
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


def test_ordinary_python_in_an_agents_file():
    Path("code.py").write_text("""from __future__ import annotations
import dataclasses, sys
sys.stdout.reconfigure(encoding="utf-8")
sys.stdout.buffer.write(b"hello")
@dataclasses.dataclass
class Agent:
    mark: str
    def predict(self, board): return board.index(self.mark)
    def __call__(self, board): return self.predict(board)
choose = Agent(".")
""")
    assert ttt.load("code.py:choose").move("X........") == 1


def test_code_in_a_file_never_runs_in_the_callers_process_and_a_live_player_can_be_copied():
    check = f"import os\nassert os.getpid() != {os.getpid()}\n"
    Path("agent.py").write_text(check + "def choose(board): return board.index('.')")
    player = ttt.load("agent.py", board="5x5x4")
    assert (
        pickle.loads(pickle.dumps(player)).move("X" + "." * 24) == player.move("X" + "." * 24) == 1
    )
