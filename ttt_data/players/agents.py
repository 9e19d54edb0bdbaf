"""A user's function or classifier as a player."""

import copy
import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Flags, Floats, Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.game.text import board_texts
from ttt_data.players.models import Function, Table
from ttt_data.players.player import DEFAULT_GAMMA, Player
from ttt_data.progress import progress
from ttt_data.version import library_versions

Agent = Callable[[str], Any]

FIRST_ASKS = 3  # answers per position that must agree for a function to count as fixed
ASKS = 100  # answers per position that estimate a function that moves at random


def as_player(
    agent: Any,
    name: str | None = None,
    *,
    gamma: float | None = None,
    board: Rules | str = TIC_TAC_TOE,
    seed: int = 0,
) -> Player:
    """Make a player of a fitted scikit-learn classifier (gamma 3) or of a function (gamma 1).

    The function gets a board such as "XX.OO....", and returns a cell or a probability per cell.
    It is asked about every position now. If its answers vary, their frequencies are kept, and
    `seed` seeds the `random` and `numpy.random` modules meanwhile.
    """
    rules = Rules.parse(board)
    name = name or getattr(agent, "__name__", type(agent).__name__)
    if isinstance(agent, Player):
        raise ValueError(f"{agent.name} is a player already.")
    if hasattr(agent, "fit") or not callable(agent):
        from ttt_data.players.estimators import classifier_model

        agent = copy.deepcopy(agent)  # or fitting it again would change the player
        gamma = DEFAULT_GAMMA if gamma is None else gamma
        model, fitted_with = classifier_model(agent, rules), getattr(agent, "random_state", None)
        origin = {
            "recipe": "as_player",
            "settings": {"classifier": " ".join(repr(agent).split())},
            "seed": fitted_with if isinstance(fitted_with, int) else None,
            "versions": library_versions(),
        }
        return Player(name, model, rules, gamma, origin=origin, estimator=agent)

    def ask(boards: Boards) -> Floats:
        texts = progress(board_texts(boards), f"Asking {name}")
        with redirect_stdout(sys.stderr):  # what it prints must not mix with our results
            return np.array(
                [_answer(agent, name, *row) for row in zip(texts, rules.legal(boards), strict=True)]
            )

    gamma = 1 if gamma is None else gamma
    if not fits_a_table(rules):  # too many positions: ask once, as each comes up in a game
        return Player(name, Function(ask, rules, steady=False), rules, gamma)
    graph = position_graph(rules)
    boards, rows = graph.boards[~graph.finished], np.zeros(graph.boards.shape)
    with _seeded(seed):
        answers = ask(boards)
        # An agent may toss a coin only in the opening, so those few boards are asked more often.
        opening = int((np.count_nonzero(boards, axis=1) <= 2).sum())
        repeats = [len(boards)] * (FIRST_ASKS - 1) + [opening] * ASKS
        asks = 0 if all(np.allclose(ask(boards[:n]), answers[:n]) for n in repeats) else ASKS
        for _ in progress(range(asks - 1), f"{name} moves at random; asking again"):
            answers += ask(boards)
    rows[~graph.finished] = answers / max(asks, 1)
    return Player(name, Table(rows, rules), rules, gamma, origin={"settings": {"asks": asks}})


def _answer(agent: Agent, name: str, board: str, legal: Flags) -> Floats:
    try:
        answer = agent(board)
    except (Exception, SystemExit) as error:
        raise ValueError(f"On board {board}, {name} raised {error!r}.") from error
    try:
        return _as_probabilities(answer, legal)
    except ValueError as error:
        raise ValueError(f"On board {board}, {name} returned {answer!r:.200}: {error}.") from None


def _as_probabilities(answer: Any, legal: Flags) -> Floats:
    cells = len(legal)
    if isinstance(answer, int | np.integer) and not isinstance(answer, bool):
        answer = {answer: 1}
    if isinstance(answer, Mapping):
        if not all(cell in range(cells) for cell in answer):
            raise ValueError(f"cells run from 0 to {cells - 1}")
        answer = [answer.get(cell, 0) for cell in range(cells)]
    try:
        weights = np.array(answer, dtype=np.float64).reshape(cells)
    except (ValueError, TypeError):
        raise ValueError(f"it must be a cell from 0 to {cells - 1}, or {cells} chances") from None
    if not (weights.min() >= 0 and 0 < weights.sum() < np.inf):
        raise ValueError("probabilities must be numbers from 0 up, and not all 0")
    weights *= legal
    if not weights.any():
        raise ValueError("that cell is taken, or has nothing under it")
    return np.asarray(weights / weights.sum())


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Users' agents draw from the global generators, so those are the ones to seed and restore."""
    if not (isinstance(seed, int | np.integer) and 0 <= seed < 2**32):
        raise ValueError(f"A seed is a whole number from 0 to {2**32 - 1}, not {seed!r:.80}.")
    python_state, numpy_state = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    try:
        yield
    finally:
        random.setstate(python_state)
        np.random.set_state(numpy_state)  # noqa: NPY002
