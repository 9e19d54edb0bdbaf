"""Make a player's model of a predictor, which is anything whose `predict` takes a batch.

That may be a scikit-learn classifier or regressor, or a Keras network.
"""

import copy
import io
import math
import warnings
from contextlib import redirect_stdout
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ttt_data.game.encoding import STANDARD_ENCODING
from ttt_data.game.rules import Boards, Flags, Floats, Rules, in_batches
from ttt_data.players.conventions import Convention, UnclearAnswers
from ttt_data.players.models import Function, Model
from ttt_data.players.network import Network
from ttt_data.players.outcomes import ADVICE, outcome_model
from ttt_data.players.player import DEFAULT_GAMMA, Player
from ttt_data.players.predictor_inputs import Encoder, find_encoder
from ttt_data.players.predictor_outputs import (
    cells_of_classes,
    check_classes_are_moves,
    predict_per_cell,
)
from ttt_data.players.source import SETTINGS_ATTRIBUTE, Source, board_of, saved_settings
from ttt_data.policy import softmax, weights_of_scores
from ttt_data.selfplay.games import random_positions
from ttt_data.system.version import library_versions

BATCH_SIZE = 8192  # the most boards in one call of predict
MAX_SHARE_WITHOUT_A_MOVE = 0.5  # of boards; past this, a model gets a warning


def predictor_player(
    predictor: Any, name: str | None, rules: Rules, convention: Convention
) -> Player:
    """Make a player of a fitted model. One that we saved is played as it was then."""
    saved = saved_settings(predictor)
    if hasattr(predictor, "get_params"):
        predictor = copy.deepcopy(predictor)  # or fitting it again would change the player
    if saved:
        delattr(predictor, SETTINGS_ATTRIBUTE)  # from here on the player holds them
        rules = Rules.parse(saved["board"])
        given = {option: value for option, value in vars(convention).items() if value is not None}
        convention = Convention(**saved["convention"] | given)
    model, source = predictor_model(predictor, rules, convention)

    random_state = getattr(predictor, "random_state", None)
    one_line_repr = " ".join(repr(predictor).split())
    origin = {
        "recipe": "as_player",
        "settings": {"classifier": one_line_repr},
        "seed": random_state if isinstance(random_state, int) else None,
        "versions": library_versions(),
    }
    default_gamma = math.inf if _gives_scores(predictor, convention) else DEFAULT_GAMMA
    return Player(
        name or saved.get("name") or getattr(predictor, "__name__", type(predictor).__name__),
        model,
        rules,
        gamma=saved.get("gamma", default_gamma),
        randomness=saved.get("randomness", 0.0),
        origin=origin,
        source=source,
    )


def predictor_model(
    predictor: Any, rules: Rules, convention: Convention
) -> tuple[Model, Source | None]:
    """Return a model that plays as the predictor does, and for an estimator its Source.

    Raise a ValueError if the predictor cannot play.
    """
    kind = type(predictor).__name__
    model: Model
    if (
        convention.answers == "outcome"
        and callable(predictor)
        and not hasattr(predictor, "predict")
    ):
        model = outcome_model(predictor, partial(convention.format_boards, rules=rules), rules)
        _check_model_runs(model, "function")
        return model, None
    if not (hasattr(predictor, "predict") and _is_fitted(predictor)):
        raise ValueError(f"This {kind} is not a fitted model with a predict method.")

    # It takes numbers, so "text" or "grid" was meant for the functions that are used beside it.
    takes_numbers = _is_scikit_learn(predictor) and hasattr(predictor, "n_features_in_")
    if takes_numbers and convention.inputs in ("text", "grid"):
        convention = replace(convention, inputs=None)

    is_standard = False
    if convention.answers == "outcome":
        model = outcome_model(predictor, find_encoder(predictor, rules, convention).encode, rules)
    else:
        model, is_standard = _model_of_moves(predictor, rules, convention)

    _check_model_runs(model, kind)
    _warn_if_no_legal_move(model, kind)
    if not _is_scikit_learn(predictor):
        return model, None
    return model, Source(predictor, is_standard, vars(convention))


def _model_of_moves(predictor: Any, rules: Rules, convention: Convention) -> tuple[Model, bool]:
    """Return the model of a predictor of moves, and whether that is a plain classifier of cells."""
    check_classes_are_moves(predictor, rules)  # first, since no other inputs would mend that
    encoder = find_encoder(predictor, rules, convention)
    cells_by_class = cells_of_classes(predictor, rules, convention.count_from)

    network = _network_model(predictor, encoder, cells_by_class, rules)
    if encoder.encoding and _classifies_cells(predictor, encoder, cells_by_class, rules):
        from ttt_data.players.estimators import classifier_model

        is_standard = encoder.encoding == STANDARD_ENCODING and board_of(predictor) is None
        return network or classifier_model(predictor, rules, encoder.encoding), is_standard
    return network or _general_model(predictor, encoder, cells_by_class, rules, convention), False


def _gives_scores(predictor: Any, convention: Convention) -> bool:
    """Return whether the outputs are scores of any sign, as a regressor's are unless told."""
    if convention.answers is not None:
        return convention.answers != "probabilities"
    return _is_scikit_learn(predictor) and not hasattr(predictor, "classes_")


def _is_scikit_learn(predictor: Any) -> bool:
    return hasattr(predictor, "get_params")


def _is_fitted(predictor: Any) -> bool:
    """Return whether the predictor is fitted. Outside scikit-learn we must assume that it is."""
    last_step = predictor
    if hasattr(predictor, "steps"):  # a Pipeline
        _, last_step = predictor.steps[-1]

    if hasattr(predictor, "classes_") or not _is_scikit_learn(last_step):
        return True
    return any(name.endswith("_") for name in vars(last_step))  # such as coef_, which fit sets


def _network_model(
    predictor: Any, encoder: Encoder, cells_by_class: Flags | None, rules: Rules
) -> Network | None:
    """Return the predictor as a Network if it is just an MLP. Every format can hold that."""
    if not _is_scikit_learn(predictor) or encoder.encoding is None or cells_by_class is None:
        return None
    from ttt_data.players.estimators import find_mlp, network_from_mlp

    found = find_mlp(predictor, encoder.encoding)
    if found is None:
        return None
    mlp, encoding = found
    return network_from_mlp(mlp, rules, encoding, cells_by_class)


def _classifies_cells(
    predictor: Any, encoder: Encoder, cells_by_class: Flags | None, rules: Rules
) -> bool:
    """Return whether this is a scikit-learn classifier whose classes are the cells themselves."""
    if not _is_scikit_learn(predictor) or cells_by_class is None:
        return False
    _, cells = np.nonzero(cells_by_class)
    if not np.array_equal(cells, predictor.classes_):
        return False
    if hasattr(predictor, "predict_proba"):
        return True

    # A multi-label classifier has the same classes, but predicts a whole row for each board.
    prediction = predictor.predict(encoder.encode(rules.empty()))
    return bool(np.size(prediction) == 1)


def _general_model(
    predictor: Any,
    encoder: Encoder,
    cells_by_class: Flags | None,
    rules: Rules,
    convention: Convention,
) -> Function:
    """Return a model that encodes the boards, calls the predictor, and reads its outputs."""

    def weigh_batch(boards: Boards) -> Floats:
        with redirect_stdout(io.StringIO()):  # hides what it prints, such as Keras's progress bar
            inputs = encoder.encode(boards)
            outputs = predict_per_cell(
                predictor, inputs, cells_by_class, rules, convention.count_from
            )

        if _gives_scores(predictor, convention):
            return weights_of_scores(outputs, rules.legal(boards))
        if not outputs.min() >= 0:  # unlike "< 0", this also catches NaN
            raise ValueError(
                "its outputs are no probabilities: pass answers='scores' (--answers scores)"
            )
        if not hasattr(predictor, "classes_"):  # a classifier's numbers are probabilities
            for row in outputs * rules.legal(boards):
                convention.check_can_be_probabilities(row)
        return outputs

    def weigh(boards: Boards) -> Floats:
        return in_batches(weigh_batch, boards, BATCH_SIZE)

    deterministic = True if _is_scikit_learn(predictor) else None  # with None, the model finds out
    return Function(weigh, rules, deterministic=deterministic)


def _check_model_runs(model: Model, kind: str) -> None:
    """Try the model on a few boards, so that it fails now and not in the middle of a score."""
    try:
        model.outputs(random_positions(model.rules, n_games=2))
    except UnclearAnswers:
        raise
    except Exception as error:
        raise ValueError(
            f"This {kind} fails: {error!s:.300}. If it takes other inputs than it got, say which "
            "with the option inputs (--inputs)."
        ) from error


def _warn_if_no_legal_move(model: Model, kind: str) -> None:
    """Warn of a model that mostly leaves the legal moves no chance, and so plays at random."""
    boards = random_positions(model.rules, n_games=20)
    probabilities = model.outputs(boards)
    if model.holds != "probabilities":
        probabilities = softmax(probabilities, legal=np.ones(boards.shape, dtype=bool))
    has_no_move = ~(probabilities * model.rules.legal(boards)).any(axis=1)
    if has_no_move.mean() > MAX_SHARE_WITHOUT_A_MOVE:
        warnings.warn(
            f"This {kind} gives no chance to any legal move on {has_no_move.mean():.0%} of "
            "the boards tried, and there it plays at random. Check its classes and inputs. "
            f"{ADVICE}.",
            stacklevel=2,
        )


def is_function(agent: Any, rules: Rules, convention: Convention) -> bool:
    """Return whether the agent is to be called with one board, and not used as a fitted model."""
    if hasattr(agent, "fit") or not callable(agent) or convention.answers == "outcome":
        return False

    # To have a predict method is not enough: that of a student's class may not take a batch.
    try:
        predictor_model(agent, rules, convention)
    except ValueError as error:
        return not isinstance(error, UnclearAnswers)
    return False
