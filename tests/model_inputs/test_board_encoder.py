import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.utils import estimator_checks

import ttt_data as ttt
from ttt_data.game.encoding import ENCODINGS, encode, one_hot
from ttt_data.game.rules import TIC_TAC_TOE

CHECKS = [
    check
    for _, check in estimator_checks.estimator_checks_generator(ttt.BoardEncoder())
    if "array_api" not in check.func.__name__  # it takes NumPy's arrays, and no other library's
]


@pytest.mark.parametrize("check", CHECKS, ids=lambda check: check.func.__name__)
def test_scikit_learns_own_checks(check, boards, monkeypatch):
    """They make random numbers, and adapt those to each estimator. Ours need to be boards."""

    def as_boards(estimator, X, X_test=None, kernel=None):
        def replaced(rows):
            return one_hot(boards[100 : 100 + len(rows)]).astype(rows.dtype)

        return replaced(X) if X_test is None else (replaced(X), replaced(X_test))

    monkeypatch.setattr(estimator_checks, "_enforce_estimator_tags_X", as_boards)
    check(ttt.BoardEncoder())


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_text_and_the_standard_inputs_give_the_encoding(encoding, boards, texts):
    encoder = ttt.BoardEncoder(encoding).fit(texts[:5])
    expected = encode(boards[:200], encoding, TIC_TAC_TOE)
    shuffled = pd.DataFrame(one_hot(boards[:200]), columns=[f"x{n}" for n in range(1, 19)])
    shuffled = shuffled[sorted(shuffled)]
    for rows in (
        texts[:200],
        pd.DataFrame({"board": texts[:200]}),
        one_hot(boards[:200]),
        shuffled,
    ):
        assert np.array_equal(encoder.transform(rows), expected)


def named_inputs(board, *settings):
    encoder = ttt.BoardEncoder(*settings).set_output(transform="pandas")
    row = encoder.fit_transform([board]).iloc[0]
    assert row.index.is_unique
    return row[row != 0].to_dict()


def test_each_name_says_what_its_input_means():
    assert named_inputs("O...X....") == {"X on square 5": 1, "O on square 1": 1}
    assert named_inputs("O...X....", "signed") == {"square 5": 1, "square 1": -1}
    assert named_inputs("....X....", "mover-opponent") == {"opponent on square 5": 1}
    completed = {name for name in named_inputs("XX.OO....", "lines") if "completed" in name}
    assert completed == {
        "mover's lines completed at square 3",
        "opponent's lines completed at square 6",
    }
    inputs = named_inputs("12121", "lines", "connect-four")
    assert {name for name in inputs if "completed" in name or "odd" in name} == {
        "opponent's lines completed at row 3, column 1",
        "opponent's lines completed at free cell 1 of column 1",
        "odd number of free cells in column 1",
    }


def test_it_says_what_is_wrong_with_rows_that_are_no_standard_inputs(moves):
    mover_first, _, _ = ttt.training_set(moves, encoding="mover-opponent")
    for rows, cause in [
        (np.full((1, 18), 0.5), "Row 0 of X is no board"),
        (np.ones((1, 18)), "Row 0 of X is no board"),
        (moves, "whole dataset"),
        ([[1, -1, 0, 0, 1, 0, 0, 0, 0]], r"np\.hstack\(\[X == 1, X == -1\]\)"),
        (mover_first, "encoded already"),
    ]:
        with pytest.raises(ValueError, match=cause):
            ttt.BoardEncoder().fit(rows)


def test_it_checks_column_names_as_scikit_learn_does(boards):
    names = [f"{side}{cell}" for side in "ab" for cell in range(9)]
    rows = pd.DataFrame(one_hot(boards[:50]), columns=names)
    encoder = ttt.BoardEncoder().fit(rows)
    assert np.array_equal(encoder.transform(rows), rows)
    with pytest.raises(ValueError, match="must be in the same order"):
        encoder.transform(rows[names[9:] + names[:9]])
    with pytest.raises(ValueError, match="unseen at fit time"):
        encoder.transform(rows.add_prefix("new "))
    with pytest.raises(ValueError, match="not equal to feature_names_in_"):
        encoder.get_feature_names_out(names[::-1])


def test_it_is_pickled_under_its_public_name():
    assert b"ttt_data\nBoardEncoder" in pickle.dumps(ttt.BoardEncoder(), protocol=0)
