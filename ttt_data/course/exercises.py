"""The checks of the notebooks' exercises. Each says what is wrong, and not what is right."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.course.answers import NotYet, OwnFunction, choice
from ttt_data.datasets.frames import best_moves, boards_and_moves, to_frame
from ttt_data.experiments.sweeps import sweep
from ttt_data.experiments.training import train
from ttt_data.game.scrabble import CARDS
from ttt_data.game.text import board_texts
from ttt_data.judge.comparisons import compare
from ttt_data.judge.tables import positions
from ttt_data.judge.weaknesses import weaknesses
from ttt_data.opponents.alphabeta import search
from ttt_data.opponents.catalog import load, play_games
from ttt_data.policy import mask, normalise, sharpen
from ttt_data.selfplay.tree_search import puct
from ttt_data.show.board import Board
from ttt_data.show.drawing import Picture
from ttt_data.yours.agents.adapting import as_player

Praise = tuple[str, Picture | None]


def one_hot(answer: Any) -> Praise:
    row_of, moves = OwnFunction(answer), _random_moves(20)
    for board, square, (_, row) in zip(
        moves["board"], moves["square"].tolist(), moves.loc[:, "x1":"y9"].iterrows(), strict=True
    ):
        case = f'for "{board}" and square {square}'
        yours = row_of.numbers(case, board, square, count=len(row))
        for column in np.flatnonzero(yours != row.to_numpy()).tolist():
            words = f"{case}, your {row.index[column]} is {yours[column]:g}, which is wrong."
            raise NotYet(words, Board(board, ring=square - 1))
    return f"all {len(moves)} of your rows are those of the dataset.", None


def gamma(answer: Any) -> Praise:
    function, chances = OwnFunction(answer), normalise(np.array([[2, 1, 4, 1, 3, 2, 1, 1, 5]]))
    for board, power in [("XX.OO....", 1), (".........", 3), ("X...O...X", 2), ("XX.OO....", 0)]:
        case, legal = f'on "{board}" at gamma {power}', np.array(Board(board)) == 0
        yours = function.numbers(case, chances[0].copy(), board, power, count=9)
        picture = Board(board, heat=yours, caption=f"yours, gamma {power}")
        for cell in np.flatnonzero((yours != 0) & ~legal):
            raise NotYet(f"{case}, square {cell + 1} is taken, but has a chance.", picture)
        if not np.isclose(yours.sum(), 1):
            raise NotYet(f"{case}, your chances sum to {yours.sum():.3g}, and not to 1.", picture)
        allowed = mask(chances, legal[None])
        right = (sharpen(allowed, power) if power else normalise(legal[None]))[0]
        if not np.allclose(yours, right):
            cell = right.argmax()
            side = "little" if yours[cell] < right[cell] else "much"
            raise NotYet(f"{case}, square {cell + 1} gets too {side}: {yours[cell]:.1%}.", picture)
    return "that is how S and L choose their moves.", None


def beat_l(answer: Any) -> Praise:
    if not isinstance(answer, list | tuple):
        raise NotYet("give your squares as a list, such as [1, 2, 3].")
    greedy, board = load("L", gamma=math.inf), Board()
    for turn, square in enumerate(answer, start=1):
        if board.winner:
            break
        cell = choice(square, "square", 9) - 1
        if cell not in board.legal_moves:
            owner = "you have" if str(board)[cell] == "X" else "L has"
            words = f"your move {turn} is square {square}, which {owner} taken already."
            raise NotYet(words, Board(board, ring=cell))
        board = board.play(cell)
        board = board if board.winner else board.play(greedy.move(board, seed=0))
    if board.winner == "X":
        return "you win, and you will every time.", board
    endings = {"O": "L wins.", "draw": "it is a draw.", None: "your list ends before the game."}
    raise NotYet(endings[board.winner], board)


def scrabble(answer: Any) -> Praise:
    card = choice(answer, "card", 9)
    if card in (2, 8):
        raise NotYet(f"the {card} is taken already.")
    board = Board().play(*map(CARDS.index, [2, 8, card]))
    reply = search(board)
    if reply.value >= 0:
        raise NotYet(f"if you take the {card}, they take the {CARDS[reply.move]} and do not lose.")
    return f"after the {card} they are lost. Here is that game on the magic square.", board


def best_filter(answer: Any) -> Praise:
    keep, moves = OwnFunction(answer), _random_moves(200)
    won, drawn = moves["winner"] == moves["player"], moves["winner"] == "draw"
    moves["result"] = np.select([won, drawn], [1, 0], -1)
    columns = ["board", "square", "result"]
    kept = keep("on a table of moves", moves[columns].copy())
    if not (isinstance(kept, pd.DataFrame) and {"board", "square"} <= set(kept.columns)):
        raise NotYet(f"{keep.name} must give rows of its table, with their board and square.")
    yours, right = (rows.value_counts(["board", "square"]) for rows in (kept, best_moves(moves)))
    for (board, square), results in moves.groupby(["board", "square"], sort=False)["result"]:
        count, wanted = yours.get((board, square), 0), right.get((board, square), 0)
        if count != wanted:
            if not wanted:
                fault = "you keep it, though another square ends better"
            elif not count:
                fault = "you drop it, though no square ends better"
            else:
                fault = f"you keep {count} of its {wanted} rows, where all of them belong"
            mean = f"the mean result of square {square} is {results.mean():.2f}"
            picture = Board(board, ring=int(str(square)) - 1)
            raise NotYet(f'on "{board}" {mean}, and {fault}.', picture)
    return "your filter keeps the same rows as best_moves.", None


def experiment(answer: Any) -> Praise:
    if not (isinstance(answer, Mapping) and answer):
        raise NotYet('give your change as a dict, such as {"keep_draws": True}.')
    for name in answer.keys() & {"games", "generations", "data", "resume", "board", "seed"}:
        raise NotYet(f"you may not change {name}. The task is one generation, from 500 games.")
    arms = {"plain": {}, "yours": answer}
    fixed: dict[str, Any] = {"games": 500, "generations": 1, "layers": 64}
    try:
        table = sweep("classic", {"arm": arms}, seeds=4, judge_gamma=3, cache=None, jobs=1, **fixed)
        gain, low, high, _ = 100 * compare(table, "yours", "plain", "win").iloc[0]
    except ValueError as error:
        raise NotYet(str(error)) from None
    words = (
        f"it changes the wins by {gain:+.1f} points, with an interval of {low:+.1f} to {high:+.1f}"
    )
    if not low > 0:
        raise NotYet(f"{words}. All of that must be above 0.")
    return f"{words}.", None


def q_update(answer: Any) -> Praise:
    update = OwnFunction(answer)
    cases: list[tuple[str, float, int, list[float], float, float]] = [
        ("for a move that wins the game", 0.2, 1, [], 0.5, 0.9),
        ("for a move that ends in a draw", 0.6, 0, [], 0.25, 0.9),
        ("where the opponent has a good reply", 0.2, 0, [-0.4, 0.8, 0.1], 0.5, 0.9),
        ("where all the opponent's replies are bad", -0.1, 0, [-0.9, -0.5], 0.1, 0.8),
    ]
    for case, value, reward, replies, rate, discount in cases:
        call = f"{update.name}{value, reward, replies, rate, discount}"
        yours = float(update.numbers(case, value, reward, list(replies), rate, discount))
        right = value + rate * (reward - discount * max(replies, default=0) - value)
        if not math.isclose(yours, right, abs_tol=1e-6):
            side = "high" if yours > right else "low"
            raise NotYet(f"{case}, {call} gives {yours:.4g}, which is too {side}.")
    return "that is the step from which Q learns.", None


def minimax(answer: Any) -> Praise:
    value_of, table = OwnFunction(answer), positions()
    table["empty"] = table["board"].str.count(r"\.")
    # The simplest first, so that the board shown is one that can be worked out by hand.
    simple = table[table["empty"] <= 5].sort_values(["finished", "empty"], ascending=[False, True])
    tried = simple.groupby(["finished", "empty", "value"]).head(3)
    results = {1: "wins", 0: "draws", -1: "loses"}
    for text, value in zip(tried["board"], tried["value"], strict=True):
        board, case = Board(text), f'on "{text}"'
        yours = float(value_of.numbers(case, board))
        if yours != value:
            truth = f"with best play {board.to_move}, whose turn it is, {results[value]}"
            raise NotYet(f"{case}, {value_of.name} gives {yours:g}, but {truth}.", board)
    return f"it is right on all {len(tried)} boards that were tried.", None


def unbeatable(answer: Any) -> Praise:
    agent = OwnFunction(answer)
    try:
        found = weaknesses(as_player(agent.function), count=1)
    except ValueError as error:
        raise NotYet(str(error)) from None
    for game in found.games:
        raise NotYet(f"as {game.seat}, {agent.name} still loses this game.", game.gallery())
    return found.verdict(), None


def opening(answer: Any) -> Praise:
    square = choice(answer, "square", 12)
    board = Board(rules="3x4x3").play(square - 1)
    if search(board, rules=board.rules, ordering=True, table=True).value < 0:
        raise NotYet(f"after square {square}, X still wins by force.", board)
    return f"after square {square}, X can no longer force a win.", board


def feature(answer: Any) -> Praise:
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import FunctionTransformer

    mine, inputs = OwnFunction(answer), _random_moves(2).loc[:, "x1":"x18"].to_numpy(np.float32)
    shape = np.asarray(mine(f"on {len(inputs)} boards", inputs), dtype=object).shape
    if len(shape) != 2 or shape[0] != len(inputs):
        raise NotYet(f"{mine.name} must give a row per board. For {len(inputs)} it gives {shape}.")
    step = FunctionTransformer(lambda inputs: mine("in training", inputs))
    model = make_pipeline(step, LogisticRegression(max_iter=1000))
    try:
        run = train("classic", classifier=model, games=10_000, generations=1, gamma=math.inf)
    except ValueError as error:
        raise NotYet(f"logistic regression cannot use it: {error!s:.150}") from None
    share = run.scores["optimal_share"].iloc[-1]
    if share < 0.92:
        raise NotYet(f"the optimal share is {share:.1%}, and 92% is the aim.")
    return f"the optimal share is {share:.1%}.", None


def next_try(answer: Any) -> Praise:
    choose = OwnFunction(answer)
    cases = [
        ([0.0, 0.0, 0.0], [0.2, 0.7, 0.1], [0, 0, 0]),
        ([0.1, -0.3, 0.6], [0.4, 0.4, 0.2], [30, 30, 30]),
        ([0.2, 0.3, 0.1], [0.3, 0.5, 0.2], [1, 20, 4]),
        ([0.5, 0.0, -0.9], [0.5, 0.3, 0.2], [95, 4, 0]),
        ([0.5, -0.2, -0.9], [0.5, 0.3, 0.2], [95, 4, 1]),
    ]
    for lists in cases:
        means, priors, visits = arrays = np.array(lists)
        scores = means + puct(priors[None], visits[None])[0]
        case = "for means {}, priors {} and visits {}".format(*lists)
        if (yours := float(choose.numbers(case, *arrays.copy()))) != scores.argmax():
            raise NotYet(f"{case}, {choose.name} gives {yours:g}, which is not the best scored.")
    return "that is the rule by which the search grows its tree.", None


def _random_moves(n_games: int) -> pd.DataFrame:
    """The dataset, with each `board` as text and each move as a `square` too."""
    moves = to_frame(play_games("U", "U", n_games, seed=0))
    boards, cells = boards_and_moves(moves)
    return moves.assign(board=board_texts(boards), square=cells + 1)


EXERCISES: dict[str, Callable[[Any], Praise]] = {
    "one-hot": one_hot,
    "gamma": gamma,
    "beat L": beat_l,
    "scrabble": scrabble,
    "filter": best_filter,
    "experiment": experiment,
    "q-update": q_update,
    "minimax": minimax,
    "unbeatable": unbeatable,
    "opening": opening,
    "feature": feature,
    "next try": next_try,
}
