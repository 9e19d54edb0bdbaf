"""Check the exercises on data and training: one-hot rows, a filter, a setting and a feature."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.course.answers import Solved, StudentFunction, WrongAnswer
from ttt_data.datasets.frames import boards_and_moves, to_frame
from ttt_data.datasets.selection import best_moves
from ttt_data.experiments.recipes import make_plan
from ttt_data.experiments.runs import run_plan
from ttt_data.experiments.sweeps import sweep
from ttt_data.game.text import board_texts
from ttt_data.judge.comparisons import compare
from ttt_data.opponents.catalog import play_games
from ttt_data.show.board import Board

# The settings that the student's experiment may not change.
FIXED_SETTINGS = ("games", "generations", "data", "resume", "board", "seed")
TARGET_OPTIMAL_SHARE = 0.92  # that logistic regression must reach on the student's features


def check_one_hot(answer: Any) -> Solved:
    """Check `row_of(board, square)`, which gives a move's 18 inputs and 9 labels."""
    row_of = StudentFunction(answer)
    moves = _random_moves(n_games=20)
    table = moves.loc[:, "x1":"y9"]

    boards = moves["board"].tolist()
    squares = moves["square"].tolist()
    for board, square, expected in zip(boards, squares, table.to_numpy(), strict=True):
        case = f'for "{board}" and square {square}'
        row = row_of.call_for_list(case, board, square, length=len(expected))
        for column, value, expected_value in zip(table.columns, row, expected, strict=True):
            if value != expected_value:
                message = f"{case}, your {column} is {value:g}, which is wrong."
                raise WrongAnswer(message, Board(board, ring=square - 1))
    return Solved(f"all {len(moves)} of your rows are those of the dataset.")


def check_filter(answer: Any) -> Solved:
    """Check `keep_best(moves)`, which must keep the same rows as `best_moves`."""
    keep_best = StudentFunction(answer)
    moves = _random_moves(n_games=200)
    is_won = moves["winner"] == moves["player"]
    is_drawn = moves["winner"] == "draw"
    moves["result"] = np.select([is_won, is_drawn], [1, 0], default=-1)

    kept = keep_best.call("on a table of moves", moves[["board", "square", "result"]].copy())
    if not (isinstance(kept, pd.DataFrame) and {"board", "square"} <= set(kept.columns)):
        raise WrongAnswer(
            f"{keep_best.name} must give rows of its table, with their board and square."
        )

    kept_counts = kept.value_counts(["board", "square"])
    expected_counts = best_moves(moves).value_counts(["board", "square"])
    for (board, square), results in moves.groupby(["board", "square"], sort=False)["result"]:
        n_kept = kept_counts.get((board, square), 0)
        n_expected = expected_counts.get((board, square), 0)
        if n_kept != n_expected:
            evidence = f"the mean result of square {square} is {results.mean():.2f}"
            mistake = _describe_filter_mistake(n_kept, n_expected)
            picture = Board(board, ring=int(str(square)) - 1)
            raise WrongAnswer(f'on "{board}" {evidence}, and {mistake}.', picture)
    return Solved("your filter keeps the same rows as best_moves.")


def _describe_filter_mistake(n_kept: int, n_expected: int) -> str:
    """Say what is wrong with keeping `n_kept` of the rows of one move."""
    if n_expected == 0:
        return "you keep it, though another square ends better"
    if n_kept == 0:
        return "you drop it, though no square ends better"
    return f"you keep {n_kept} of its {n_expected} rows, where all of them belong"


def check_experiment(answer: Any) -> Solved:
    """Check a dict of settings, which must raise the wins by more than the seeds' noise."""
    if not (isinstance(answer, Mapping) and answer):
        raise WrongAnswer('give your change as a dict, such as {"keep_draws": True}.')
    for name in FIXED_SETTINGS:
        if name in answer:
            raise WrongAnswer(
                f"you may not change {name}. The task is one generation, from 500 games."
            )

    arms = {"plain": {}, "yours": answer}
    task: dict[str, Any] = {"games": 500, "generations": 1, "layers": 64}
    try:
        table = sweep("classic", {"arm": arms}, seeds=4, judge_gamma=3, cache=None, jobs=1, **task)
        difference = compare(table, "yours", "plain", "win").iloc[0]
        gain, low, high, _ = 100 * difference  # in percentage points
    except ValueError as error:
        raise WrongAnswer(str(error)) from None

    finding = (
        f"it changes the wins by {gain:+.1f} points, with an interval of {low:+.1f} to {high:+.1f}"
    )
    if low > 0:
        return Solved(f"{finding}.")
    raise WrongAnswer(f"{finding}. All of that must be above 0.")


def check_feature(answer: Any) -> Solved:
    """Check a function from the 18 inputs to features, by training logistic regression on them."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    make_features = StudentFunction(answer)
    _check_one_row_per_board(make_features)

    transformer = FunctionTransformer(lambda inputs: make_features.call("in training", inputs))
    model = make_pipeline(transformer, LogisticRegression(max_iter=1000))
    try:
        plan = make_plan("classic", classifier=model, games=10_000, generations=1, gamma=math.inf)
        run = run_plan(plan)
    except ValueError as error:
        raise WrongAnswer(f"logistic regression cannot use it: {error!s:.150}") from None

    share = run.scores["optimal_share"].iloc[-1]
    if share < TARGET_OPTIMAL_SHARE:
        raise WrongAnswer(
            f"the optimal share is {share:.1%}, and {TARGET_OPTIMAL_SHARE:.0%} is the aim."
        )
    return Solved(f"the optimal share is {share:.1%}.")


def _check_one_row_per_board(make_features: StudentFunction) -> None:
    """Try the function on a few boards, before any time is spent on training."""
    inputs = _random_moves(n_games=2).loc[:, "x1":"x18"].to_numpy(np.float32)
    n_boards = len(inputs)
    features = make_features.call(f"on {n_boards} boards", inputs)

    shape = np.asarray(features, dtype=object).shape
    if len(shape) != 2 or shape[0] != n_boards:
        raise WrongAnswer(
            f"{make_features.name} must give a row per board. For {n_boards} it gives {shape}."
        )


def _random_moves(n_games: int) -> pd.DataFrame:
    """Return the dataset of some random games, with two more columns: `board` and `square`."""
    moves = to_frame(play_games("U", "U", n_games, seed=0))
    boards, cells = boards_and_moves(moves)
    return moves.assign(board=board_texts(boards), square=cells + 1)
