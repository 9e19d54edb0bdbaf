"""Load a player from a .joblib file, ours or anyone's. Loading one runs the code in it."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import sklearn
from sklearn.exceptions import InconsistentVersionWarning

from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.players.joblib_format import SETTINGS_ATTRIBUTE
from ttt_data.players.json_format import holds_a_player, read_json
from ttt_data.players.models import Model
from ttt_data.players.player import Player
from ttt_data.players.source import board_of
from ttt_data.selfplay.games import random_positions
from ttt_data.yours.agents.conventions import Convention
from ttt_data.yours.agents.predictors import default_gamma, predictor_model
from ttt_data.yours.agents.scripts import Script

# A classifier gets a warning if its favourite move is legal on a smaller share of boards.
MIN_LEGAL_SHARE = 0.6


def read_joblib(path: Path, rules: Rules, convention: Convention) -> Player:
    """Load the fitted model in a .joblib file as a player.

    We save a .json of the same name beside each .joblib. If it is there, it gives the player's
    name, rules and gamma, and stands in for a .joblib that cannot be trusted. Where a .json cannot
    say all that, the estimator carries its own settings. With neither, `rules` and `convention` say
    how the model plays.
    """
    json_path = path.with_suffix(".json")
    json_player = _read_json_if_any(json_path, path)

    try:
        estimator, version_note = _unpickle(path)
        if version_note and json_player is not None:  # the .json is right under any version
            raise ValueError(version_note)
    except ValueError as error:
        if json_player is None:
            raise ValueError(f"{error} Load the .json that was saved with it.") from error
        warnings.warn(f"{error} Using {json_path} instead.", stacklevel=2)
        return json_player

    settings = getattr(estimator, "__dict__", {}).pop(SETTINGS_ATTRIBUTE, {})
    try:
        if settings:
            rules = Rules.parse(settings["board"])
            convention = Convention(**settings["convention"])
        elif json_player is not None:
            rules = json_player.rules
        elif rules is TIC_TAC_TOE:  # the default
            rules = Rules.parse(board_of(estimator) or rules)
        is_described_by_json = json_player is not None and not settings
        reading = Convention() if is_described_by_json else convention
        model, source = predictor_model(estimator, rules, reading)
    except Exception as error:  # an estimator from another version can break in any way
        raise ValueError(f"{path} is not a player. {error} {version_note}".strip()) from error
    if version_note:
        message = f"{version_note} It works, and exporting it again ends this note."
        warnings.warn(message, stacklevel=2)

    if json_player is not None:
        if json_player.rules == rules and _opens_alike(json_player, model):
            # The .json's network may have more than the estimator holds, such as a value network.
            return replace(json_player, model=json_player.network or model, source=source)
        message = f"{json_path} holds another player than {path}, so it is not used."
        warnings.warn(message, stacklevel=2)

    if settings:
        name = settings["name"]
        return Player(name, model, rules, settings["gamma"], settings["randomness"], source=source)
    if hasattr(estimator, "classes_"):
        _warn_if_often_illegal(model, path)
    return Player(path.stem, model, rules, default_gamma(estimator, convention), source=source)


def _read_json_if_any(json_path: Path, joblib_path: Path) -> Player | None:
    """Return the player in the .json, or None if there is none. A broken one gets a warning."""
    try:
        if holds_a_player(json_path):
            return read_json(json_path)
    except ValueError as error:
        warnings.warn(f"{error} Reading {joblib_path} without it.", stacklevel=3)
    return None


def _unpickle(path: Path) -> tuple[Any, str]:
    """Return the estimator, and a note that is empty unless another scikit-learn saved it."""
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
        saved_version = getattr(warning.message, "original_sklearn_version", None)
        if saved_version:
            version_note = (
                f"{path} was saved under scikit-learn {saved_version}, "
                f"and this is {sklearn.__version__}."
            )
            return estimator, version_note
    return estimator, ""


def _opens_alike(player: Player, model: Model) -> bool:
    """Return whether the player and the model reply alike to every first move."""
    rules = player.rules
    [is_legal_first_move] = rules.legal(rules.empty())
    boards = np.eye(rules.cells, dtype=np.int8)[is_legal_first_move]

    unsharpened = replace(player, gamma=1, randomness=0)
    with_model = replace(unsharpened, model=model)
    return np.allclose(unsharpened(boards), with_model(boards), atol=1e-4)


def _warn_if_often_illegal(model: Model, path: Path) -> None:
    """Warn if the model often prefers an illegal move, as it does if its inputs are mixed up."""
    boards = random_positions(model.rules, n_games=100, first_ply=3)
    if len(boards) == 0:
        return

    # Under gravity all the cells of a column may tie, and one legal cell among them is enough.
    outputs = model.outputs(boards)
    is_favourite = outputs == outputs.max(axis=1, keepdims=True)
    is_legal = (is_favourite & model.rules.legal(boards)).any(axis=1)
    legal_share = is_legal.mean()
    if legal_share < MIN_LEGAL_SHARE:
        warnings.warn(
            f"The favourite move of {path} is illegal on {1 - legal_share:.0%} of boards. "
            "It is weak, or takes its inputs in another order than X's squares and then O's.",
            stacklevel=2,
        )
