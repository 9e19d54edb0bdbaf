"""Check the exercises on data and training: one-hot rows, a filter, a setting and a feature."""

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.course.answers import Answer, Solved, WrongAnswer
from ttt_data.datasets.frames import boards_and_moves, to_frame
from ttt_data.datasets.selection import best_moves
from ttt_data.experiments.recipes import make_plan
from ttt_data.experiments.runs import run_plan
from ttt_data.experiments.sweeps import sweep
from ttt_data.front.loading import play_games
from ttt_data.game.text import board_texts
from ttt_data.judge.comparisons import compare
from ttt_data.learners.classic import Classic
from ttt_data.show.board import Board

# The settings that the student's experiment may not change.
FIXED_SETTINGS = ("games", "generations", "data", "resume", "board", "seed")
# These act only on the games of a second generation, so they cannot help in the first.
LATER_SETTINGS = ("gamma", "randomness", "keep_data")
TARGET_OPTIMAL_SHARE = 0.92  # that logistic regression must reach on the student's features


def check_one_hot(row_of: Answer) -> Solved:
    """Check `row_of(board, square)`, which gives a move's 18 inputs and 9 labels."""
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


def check_filter(keep_best: Answer) -> Solved:
    """Check `keep_best(moves)`, which must keep the same rows as `best_moves`."""
    moves = _random_moves(n_games=200)
    is_won = moves["winner"] == moves["player"]
    is_drawn = moves["winner"] == "draw"
    moves["result"] = np.select([is_won, is_drawn], [1, 0], default=-1)

    kept = keep_best.call("on a table of moves", moves[["board", "square", "result"]].copy())
    kept_counts = _count_moves(kept, keep_best.name)
    expected_counts = _count_moves(best_moves(moves), "best_moves")
    for (board, square), results in moves.groupby(["board", "square"], sort=False)["result"]:
        n_kept = kept_counts[board, square]
        n_expected = expected_counts[board, square]
        if n_kept != n_expected:
            evidence = f"the mean result of square {square} is {results.mean():.2f}"
            mistake = _describe_filter_mistake(n_kept, n_expected)
            picture = Board(board, ring=int(str(square)) - 1)
            raise WrongAnswer(f'on "{board}" {evidence}, and {mistake}.', picture)

    if kept_counts != expected_counts:
        raise WrongAnswer(f"{keep_best.name} gives rows that are not in the table that it got.")
    return Solved("your filter keeps the same rows as best_moves.")


def _count_moves(rows: Any, name: str) -> Counter[tuple[Any, ...]]:
    """Return how many rows each pair of a board and a square has. `name` gave these rows."""
    if isinstance(rows, pd.DataFrame):
        # After a groupby, a column may have moved into the index.
        moved = [key for key in ("board", "square") if key in rows.index.names and key not in rows]
        rows = rows.reset_index(level=moved)
        if "board" in rows and "square" in rows:
            return Counter(zip(rows["board"], rows["square"], strict=True))
    raise WrongAnswer(
        f"{name} must give the rows to keep, as a DataFrame with the columns board and square."
    )


def _describe_filter_mistake(n_kept: int, n_expected: int) -> str:
    """Say what is wrong with keeping `n_kept` of the rows of one move."""
    if n_expected == 0:
        return "you keep it, though another square ends better"
    if n_kept == 0:
        return "you drop it, though no square ends better"
    if n_kept > n_expected:
        return f"you give {n_kept} rows for it, though the table has only {n_expected}"
    return f"you keep only {n_kept} of its {n_expected} rows"


def check_experiment(answer: Answer) -> Solved:
    """Check a dict of settings, which must raise the wins by more than the seeds' noise."""
    change = answer.value
    if not (isinstance(change, Mapping) and change):
        raise WrongAnswer('give your change as a dict, such as {"keep_draws": True}.')
    _check_setting_names(change)

    arms = {"plain": {}, "yours": change}
    task: dict[str, Any] = {"games": 500, "generations": 1, "layers": 64}
    try:
        table = sweep("classic", {"arm": arms}, seeds=4, judge_gamma=3, cache=None, jobs=1, **task)
    except ValueError as error:
        raise WrongAnswer(str(error)) from None
    for failure in table["error"]:
        if failure:
            raise WrongAnswer(f"training fails with that change: {failure:.200}")

    difference = compare(table, "yours", "plain", "win").iloc[0]
    gain, low, high, _ = 100 * difference
    interval = f"an interval of {low:+.1f} to {high:+.1f}"
    finding = f"it changes the wins by {gain:+.1f} percentage points, with {interval}"
    if low > 0:
        return Solved(f"{finding}.")
    raise WrongAnswer(f"{finding}. The whole interval must be above 0.")


def _check_setting_names(change: Mapping[Any, Any]) -> None:
    """Raise WrongAnswer for a setting that is fixed or unknown, or if none can have an effect."""
    names = [setting.name for setting in fields(Classic)]
    useful = [name for name in names if name not in FIXED_SETTINGS + LATER_SETTINGS]
    advice = f"Choose from: {', '.join(useful)}."

    for name in change:
        if name in FIXED_SETTINGS:
            task = "The task is one generation, from 500 games."
            raise WrongAnswer(f"you may not change {name}. {task} {advice}")
        if name not in names:
            raise WrongAnswer(f"there is no setting {name!r}. {advice}")
    if all(name in LATER_SETTINGS for name in change):
        raise WrongAnswer(f"that matters only from the second generation on. {advice}")


def check_feature(make_features: Answer) -> Solved:
    """Check a function from the 18 inputs to features, by training logistic regression on them."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    _check_one_row_per_board(make_features)

    def features_of(inputs: Any) -> Any:
        return make_features.call("in training", inputs.copy())  # it may change what it gets

    model = make_pipeline(FunctionTransformer(features_of), LogisticRegression(max_iter=1000))
    try:
        plan = make_plan("classic", classifier=model, games=10_000, generations=1, gamma=math.inf)
        run = run_plan(plan)
    except ValueError as error:
        raise WrongAnswer(f"logistic regression cannot use it: {error!s:.150}") from None

    share = run.scores["optimal_share"].iloc[-1]
    if share < TARGET_OPTIMAL_SHARE:
        shown = math.floor(share * 1000) / 1000  # rounded down, so that it never reads as the aim
        raise WrongAnswer(
            f"the optimal share is {shown:.1%}, and {TARGET_OPTIMAL_SHARE:.0%} is the aim."
        )
    return Solved(f"the optimal share is {share:.1%}.")


def _check_one_row_per_board(make_features: Answer) -> None:
    """Try the function on a few boards, before any time is spent on training."""
    inputs = _random_moves(n_games=2).loc[:, "x1":"x18"].to_numpy(np.float32)
    n_boards = len(inputs)
    features = make_features.call(f"on {n_boards} boards", inputs.copy())

    wanted = f"{make_features.name} must give a table with a row per board and a column per feature"
    try:
        shape = np.shape(features)
    except ValueError:
        raise WrongAnswer(f"{wanted}. Its rows differ in length.") from None
    if len(shape) != 2 or shape[0] != n_boards:
        raise WrongAnswer(f"{wanted}. For {n_boards} boards, its result has the shape {shape}.")


def _random_moves(n_games: int) -> pd.DataFrame:
    """Return the dataset of some random games, with two more columns: `board` and `square`."""
    moves = to_frame(play_games("U", "U", n_games, seed=0))
    boards, cells = boards_and_moves(moves)
    return moves.assign(board=board_texts(boards), square=cells + 1)
