import json
import pickle
from pathlib import Path

import joblib
import numpy as np
import plain
import pytest
from sklearn import config_context
from sklearn.model_selection import GridSearchCV
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import ttt_data as ttt
from ttt_data.game.encoding import ENCODINGS, encode, one_hot
from ttt_data.game.rules import TIC_TAC_TOE, Rules

TINY = {"games": 50, "generations": 1, "layers": 4}


def test_lines_agrees_with_plain_counting(boards, texts):
    def counts(board, side, marks):
        wanted = sorted(side * marks + "." * (3 - marks))
        lines = [line for line in plain.LINES if sorted(board[cell] for cell in line) == wanted]
        return [sum(cell in line for line in lines) * (board[cell] == ".") for cell in range(9)]

    for inputs, board in zip(encode(boards, "lines", TIC_TAC_TOE), texts, strict=True):
        sides = "XO" if plain.mover(board) == "X" else "OX"
        expected = [mark == side for side in sides for mark in board]
        expected += [n for marks in (2, 1) for side in sides for n in counts(board, side, marks)]
        assert inputs.tolist() == expected


def test_under_gravity_lines_also_looks_up_each_column():
    rules = Rules.parse("3x3x3-gravity")
    inputs = encode(np.asarray(ttt.Board("...OO.XX.", rules=rules))[None], "lines", rules)[0]
    mine, theirs = inputs[54:72].reshape(2, 3, 3)  # completing, by level and column
    assert np.argwhere(mine).tolist() == [[0, 2]] and np.argwhere(theirs).tolist() == [[1, 2]]
    assert inputs[-3:].tolist() == [1, 1, 1]


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize("recipe", ["classic", "monte-carlo", "rollout", "coached", "dqn"])
@pytest.mark.usefixtures("no_chart")
def test_every_network_recipe_takes_every_encoding(recipe, encoding):
    more = {"epochs": 1} if recipe not in ("coached", "dqn") else {}
    run = ttt.train(recipe, board="2x3x3", encoding=encoding, out="run", **TINY, **more)
    [saved] = Path("run/models").glob("*.json")
    document = json.loads(saved.read_text())
    assert document["encoding"] == encoding
    assert saved.with_suffix(".joblib").exists() == (encoding == "x-o" and recipe != "dqn")
    assert all(data.shape[1] - ("count" in data) == 4 + 3 * 6 for data in run.data.values())
    again = ttt.train(recipe, resume=saved, **TINY, **more).generations[-1]
    assert again.network.encoding == encoding


def test_the_joblib_of_another_encoding_takes_the_standard_inputs(boards):
    run = ttt.train("classic", classifier="logistic", encoding="lines", games=100, generations=1)
    player = run.players["S"]
    ttt.export(player, "S.joblib")
    expected = player.estimator[-1].predict_proba(encode(boards, "lines", player.rules))
    assert np.allclose(joblib.load("S.joblib").predict_proba(one_hot(boards)), expected)


@pytest.mark.parametrize(
    "wrap",
    [
        make_pipeline,
        lambda mlp: make_pipeline(FunctionTransformer(), make_pipeline(mlp)),
    ],
)
def test_a_wrapper_trains_exactly_as_the_bare_model(wrap, boards):
    mlp = MLPClassifier((8,), max_iter=5)
    bare, wrapped = (
        ttt.train("classic", classifier=model, games=300, generations=1).players["S"]
        for model in (mlp, wrap(mlp))
    )
    assert np.allclose(bare(boards), wrapped(boards), atol=1e-5)


@pytest.mark.parametrize("routing", [False, True])
def test_a_search_scores_a_pipeline_as_it_does_the_bare_model(routing, moves):
    mlp, rows = MLPClassifier((8,), max_iter=5, random_state=0), ttt.training_set(moves)
    grids = {"alpha": mlp, "mlpclassifier__alpha": make_pipeline(FunctionTransformer(), mlp)}
    with config_context(enable_metadata_routing=routing):
        bare, piped = (
            ttt.fit(GridSearchCV(model, {name: [0, 1]}, cv=2), *rows)
            for name, model in grids.items()
        )
    assert np.allclose(*(search.cv_results_["mean_test_score"] for search in (bare, piped)))
    assert b"ttt_data" not in pickle.dumps(piped) and piped.score(*rows[:2]) == bare.score(
        *rows[:2]
    )
