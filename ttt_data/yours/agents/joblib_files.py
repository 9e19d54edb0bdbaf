"""Open a .joblib, ours or anyone's. This runs the code in it."""

import math
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import sklearn
from sklearn.exceptions import InconsistentVersionWarning

from ttt_data.game.rules import Rules
from ttt_data.players.json_format import holds_a_player, read_json
from ttt_data.players.models import Model
from ttt_data.players.player import DEFAULT_GAMMA, Player
from ttt_data.selfplay.games import random_positions
from ttt_data.yours.agents.conventions import Convention
from ttt_data.yours.agents.predictors import gives_scores, predictor_model
from ttt_data.yours.agents.scripts import Script


def read_joblib(path: Path, rules: Rules, convention: Convention) -> Player:
    """`rules` is the board to assume if no .json says."""
    beside, twin = path.with_suffix(".json"), None
    try:
        twin = read_json(beside) if holds_a_player(beside) else None
    except ValueError as error:
        warnings.warn(f"{error} Reading {path} without it.", stacklevel=2)
    try:
        estimator, mismatch = _unpickle(path)
        if mismatch and twin:  # the .json is sure to be right
            raise ValueError(mismatch)
    except ValueError as error:
        if twin is None:
            raise ValueError(f"{error} Load the .json that was saved with it.") from error
        warnings.warn(f"{error} Using {beside} instead.", stacklevel=2)
        return twin
    rules = twin.rules if twin else rules
    try:
        model, is_standard = predictor_model(estimator, rules, Convention() if twin else convention)
    except Exception as error:  # from another version, it can break in any way
        raise ValueError(f"{path} is not a player. {error} {mismatch}".strip()) from error
    if mismatch:
        warnings.warn(f"{mismatch} It works, and exporting it again ends this note.", stacklevel=2)
    if twin and not _play_alike(twin, replace(twin, model=model)):
        warnings.warn(
            f"{beside} holds another player than {path}, so it is not used.", stacklevel=2
        )
        twin = None
    gamma = math.inf if gives_scores(estimator, convention) else DEFAULT_GAMMA
    is_classifier = hasattr(estimator, "classes_")
    estimator = estimator if is_standard else None
    if twin is None:
        if is_classifier:
            _check_sees_the_board(model, path)
        return Player(path.stem, model, rules, gamma, estimator=estimator)
    return replace(twin, model=model, estimator=estimator)


def _check_sees_the_board(model: Model, path: Path) -> None:
    """Unnamed inputs in another order look like a model that cannot see which squares are taken."""
    boards = random_positions(model.rules, 100, first_ply=3)
    if not len(boards):
        return
    favourites = model.outputs(boards).argmax(axis=1)
    is_legal = model.rules.legal(boards)[np.arange(len(boards)), favourites]
    if is_legal.mean() < 0.6:
        warnings.warn(
            f"The favourite move of {path} is illegal on {1 - is_legal.mean():.0%} of boards. "
            "It is weak, or takes its inputs in another order than X's squares and then O's.",
            stacklevel=2,
        )


def _play_alike(first: Player, second: Player) -> bool:
    rules = first.rules
    openings = np.eye(rules.cells, dtype=np.int8)[rules.legal(rules.empty())[0]]
    one, other = (replace(player, gamma=1, randomness=0)(openings) for player in (first, second))
    return np.allclose(one, other, atol=1e-4)


def _unpickle(path: Path) -> tuple[Any, str]:
    """The estimator, and a sentence if it is from another scikit-learn."""
    with path.open("rb") as file, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InconsistentVersionWarning)
        try:
            with Script(path).own_classes():
                estimator = joblib.load(file)
        except Exception as error:  # a broken pickle can raise anything
            raise ValueError(
                f"{path} is cut short, is not a model, or needs other code or library versions "
                f"({type(error).__name__}: {error!s:.200})."
            ) from error
    for warning in caught:
        if saved := getattr(warning.message, "original_sklearn_version", None):
            return (
                estimator,
                f"{path} was saved under scikit-learn {saved}, and this is {sklearn.__version__}.",
            )
    return estimator, ""
