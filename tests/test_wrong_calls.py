"""Whatever is passed in the wrong place, the error is the ValueError that the docs promise."""

import contextlib

import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

import ttt_data as ttt

GAMES = ttt.play_games("U", "U", 3)
MOVES, SCORES = ttt.to_frame(GAMES), ttt.score_table(["U"]).assign(seed=0, error="")
WRONG = [None, "what", -1.5, [None], {"a": 1}, GAMES, pd.DataFrame({"a": ["b"]}), 10**20]
U, SMALL = ttt.load("U"), ttt.load("U", board="2x2x2")
INPUTS, CELLS, WEIGHTS = ttt.training_set(MOVES)
QUICK = {"recipe": "q-learning", "board": "2x2x2", "generations": 1}
CALLS = [
    (ttt.load, {"player": "U", "gamma": 1, "randomness": 0, "board": "3x3x3"}),
    (ttt.play_games, {"x": "U", "o": "U", "n_games": 1, "seed": 0}),
    (ttt.Board, {"board": ".........", "rules": "3x3x3", "to_move": "x"}),
    (lambda **more: ttt.Board(**more).save("a.svg"), {"heat": None, "ring": None, "caption": ""}),
    (lambda cell: ttt.Board().play(cell), {"cell": 0}),
    (lambda boards: ttt.Gallery(boards).save("a.svg"), {"boards": []}),
    (U.move, {"board": ".........", "to_move": "x", "seed": 0}),
    (U.probabilities, {"boards": ["........."]}),
    (ttt.to_frame, {"games": GAMES}),
    (ttt.winning_moves, {"frame": MOVES}),
    (ttt.best_moves, {"frame": MOVES}),
    (ttt.training_set, {"frame": MOVES, "encoding": "x-o", "board": None}),
    (
        ttt.fit,
        {
            "classifier": DecisionTreeClassifier(),
            "inputs": INPUTS,
            "cells": CELLS,
            "weights": WEIGHTS,
        },
    ),
    (
        lambda X, **more: ttt.BoardEncoder(**more).fit_transform(X),
        {"X": INPUTS, "encoding": "lines", "board": "3x3x3"},
    ),
    (
        lambda X, **more: list(ttt.PositionKFold(**more).split(X)),
        {"X": INPUTS, "n_splits": 2, "board": "3x3x3", "random_state": 0},
    ),
    (ttt.scorer, {"measure": "win", "gamma": 1, "board": None}),
    (ttt.read_moves, {"path": MOVES, "to_move": None, "count_from": None, "result_of": None}),
    (ttt.train, QUICK | {"games": 5, "resume": None, "opponent": None, "report": None}),
    (
        lambda **more: ttt.train("classic", games=9, layers=2, epochs=1, **more),
        {"data": MOVES, "classifier": "mlp", "encoding": "x-o"},
    ),
    (
        lambda **more: ttt.sweep(games=5, **QUICK, **more),
        {"grid": {}, "seeds": 1, "judge_gamma": 1, "cache": None},
    ),
    (
        ttt.as_player,
        {
            "agent": lambda board: board.index("."),
            "name": "a",
            "gamma": 1,
            "board": "2x2x2",
            "seed": 0,
        },
    ),
    (ttt.score, {"player": SMALL, "games": 5, "seed": 0}),
    (ttt.match, {"player": SMALL, "opponent": "U", "games": None, "openings": None}),
    (ttt.tournament, {"players": [SMALL, "U"], "games": 2, "openings": None, "board": None}),
    (ttt.plot_units, {"player": "S", "units": [0]}),
    (ttt.plot_ratings, {"table": ttt.tournament([SMALL, "U"])}),
    (ttt.weaknesses, {"player": SMALL, "count": 1}),
    (ttt.score_table, {"players": ["U"]}),
    (ttt.ceilings, {"board": "2x2x2"}),
    (ttt.positions, {"board": "2x2x2"}),
    (ttt.generalisation, {"player": "U", "seen": GAMES.boards()[0]}),
    (ttt.search, {"board": "XX.OO....", "depth": 1, "rules": "3x3x3"}),
    (ttt.export, {"player": SMALL, "path": "a.json"}),
    (ttt.replay, {"x": "U", "o": "U", "seed": 0, "start": None}),
    (lambda player, **more: ttt.widget(player, **more), {"player": SMALL, "seat": "x"}),
    (ttt.plot_generations, {"scores": SCORES, "ceilings": None}),
    (ttt.plot_lines, {"table": SCORES, "x": "seed", "y": "win", "by": "player"}),
    (ttt.plot_sweep, {"table": SCORES[["seed", "error", "win"]], "y": "win"}),
    (ttt.plot_matrix, {"shares": SCORES[["win"]]}),
    (
        ttt.compare,
        {
            "table": SCORES[["player", "seed", "error", "win"]],
            "arm": "U",
            "baseline": "U",
            "y": "win",
        },
    ),
]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("call", "sound"), CALLS, ids=["-".join(sound) for _, sound in CALLS])
def test_a_wrong_argument_raises_a_value_error_or_is_harmless(call, sound):
    faults = []
    call(**sound)
    for name in sound:
        for wrong in WRONG:
            try:
                with contextlib.suppress(ValueError, FileNotFoundError):
                    call(**sound | {name: wrong})
            except Exception as error:
                faults.append(f"{name}={wrong!r:.20}: {error!r:.80}")
    assert not faults, "\n".join(faults)
