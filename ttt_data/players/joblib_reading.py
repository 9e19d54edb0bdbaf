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
from ttt_data.players.conventions import Convention
from ttt_data.players.joblib_format import were_saved_together
from ttt_data.players.json_format import holds_a_player, read_json
from ttt_data.players.models import Model
from ttt_data.players.player import Player
from ttt_data.players.predictors import predictor_player
from ttt_data.players.source import own_board, saved_settings
from ttt_data.policy import is_illegal_favourite
from ttt_data.selfplay.games import random_positions

# A classifier gets a warning if its favourite move is illegal on a larger share of boards.
MAX_ILLEGAL_SHARE = 0.4


class OtherVersionWarning(UserWarning):
    """A model was saved under another scikit-learn. It is played as it was there."""


def read_joblib(path: Path, rules: Rules, convention: Convention) -> Player:
    """Load the fitted model in a .joblib file as a player.

    One that we saved says by itself how it is played. For any other, `rules` and `convention` say
    that. The .json that was saved with it, its twin, adds how it was made, and stands in for a
    .joblib that this scikit-learn cannot be trusted to read.
    """
    json_path = path.with_suffix(".json")
    json_player = _read_json_if_any(json_path, path)
    twin = json_player if json_player and _is_twin(json_player, json_path, path) else None

    try:
        estimator, version_note = _unpickle(path)
        if version_note and twin:  # the .json is right under any version
            raise ValueError(version_note)
    except ValueError as error:
        if twin:
            warnings.warn(f"{error} Using {json_path} instead.", OtherVersionWarning, stacklevel=2)
            return twin
        advice = "Load the .json that was saved with it."
        if isinstance(error.__cause__, AttributeError):
            advice += " If it needs a class of your own, put that in a .py file beside it."
        if json_player:
            advice = f"{json_path} may hold another model. If it is the one you want, load that."
        raise ValueError(f"{error} {advice}") from error

    is_ours = bool(twin or saved_settings(estimator))
    if is_ours:
        convention = Convention()  # the options may be meant for other players beside it
    if twin:
        rules = twin.rules
    elif rules is TIC_TAC_TOE:  # the default
        rules = Rules.parse(own_board(estimator) or rules)
    try:
        player = predictor_player(estimator, None if is_ours else path.stem, rules, convention)
    except Exception as error:  # an estimator from another version can break in any way
        raise ValueError(f"{path} is not a player. {error} {version_note}".strip()) from error
    if version_note:
        message = f"{version_note} It works, and exporting it again ends this note."
        warnings.warn(message, OtherVersionWarning, stacklevel=2)

    if json_player and (twin or (not is_ours and _plays_alike(json_player, player))):
        # The .json's network may have more than the estimator holds, such as a value network.
        model = json_player.network or player.model
        return replace(json_player, model=model, source=player.source)
    if json_player:
        message = f"{json_path} holds another player than {path}, so it is not used."
        warnings.warn(message, stacklevel=2)
    if not is_ours and hasattr(estimator, "classes_"):
        _warn_if_often_illegal(player.model, path)
    return player


def needs_own_code(path: Path) -> bool:
    """Return whether a model lacks a class or a module that a .py file beside it may define."""
    if not any(path.parent.glob("*.py")):
        return False
    try:
        _unpickle(path)
    except ValueError as error:
        return isinstance(error.__cause__, AttributeError | ImportError)
    return False


def _is_twin(json_player: Player, json_path: Path, joblib_path: Path) -> bool:
    """Return whether the .json was saved with this very .joblib."""
    # Release 1.0 wrote no checksum, so nothing ties its table of a classifier's moves to a file.
    origin = json_player.origin
    is_from_1_0 = origin.get("versions", {}).get("ttt_data") == "1.0.0"
    if is_from_1_0 and not json_player.network and "classifier" in origin.get("settings", {}):
        return True
    return were_saved_together(joblib_path, json_path)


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


def _plays_alike(first: Player, second: Player) -> bool:
    """Return whether two players' models agree on the positions of some random games."""
    if first.rules != second.rules:
        return False
    boards = random_positions(first.rules, n_games=100)
    unsharpened = replace(first, gamma=1, randomness=0)
    with_other_model = replace(unsharpened, model=second.model)
    return np.allclose(unsharpened(boards), with_other_model(boards), atol=1e-4)


def _warn_if_often_illegal(model: Model, path: Path) -> None:
    """Warn if the model often prefers an illegal move, as it does if its inputs are mixed up."""
    boards = random_positions(model.rules, n_games=100, first_ply=3)
    if len(boards) == 0:
        return

    is_illegal = is_illegal_favourite(model.outputs(boards), model.rules.legal(boards))
    illegal_share = is_illegal.any(axis=1).mean()
    if illegal_share > MAX_ILLEGAL_SHARE:
        warnings.warn(
            f"The favourite move of {path} is illegal on {illegal_share:.0%} of boards. "
            "It is weak, or takes its inputs in another order than X's squares and then O's.",
            stacklevel=2,
        )
