"""Make a player's model of a predictor, which is anything whose `predict` takes a batch.

That may be a scikit-learn classifier or regressor, or a Keras network.
"""

import copy
import io
import math
import warnings
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ttt_data.game.encoding import STANDARD_ENCODING
from ttt_data.game.rules import Boards, Flags, Floats, Rules, in_batches
from ttt_data.players.conventions import Convention, UnclearAnswers
from ttt_data.players.models import Function, Model
from ttt_data.players.outcomes import ADVICE, outcome_model
from ttt_data.players.player import DEFAULT_GAMMA, Player
from ttt_data.players.predictor_inputs import Encoder, find_encoder
from ttt_data.players.predictor_outputs import (
    cells_of_classes,
    class_numbers,
    predict_per_cell,
)
from ttt_data.players.source import SETTINGS_ATTRIBUTE, Source, board_of, saved_settings
from ttt_data.policy import softmax, weights_of_scores
from ttt_data.selfplay.games import random_positions
from ttt_data.system.packages import library_versions

BATCH_SIZE = 8192  # the most boards in one call of predict
MAX_SHARE_WITHOUT_A_MOVE = 0.5  # of boards; past this, a model gets a warning


def predictor_player(
    predictor: Any, name: str | None, rules: Rules, convention: Convention
) -> Player:
    """Make a player of a fitted model. One that we saved is played as it was then."""
    saved = saved_settings(predictor)
    if _is_scikit_learn(predictor):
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
    is_scikit_learn = _is_scikit_learn(predictor)
    # It takes numbers, so "text" or "grid" was meant for the functions that are used beside it.
    takes_numbers = is_scikit_learn and hasattr(predictor, "n_features_in_")
    if takes_numbers and convention.inputs in ("text", "grid"):
        convention = replace(convention, inputs=None)

    model: Model
    can_predict = hasattr(predictor, "predict")
    if convention.answers == "outcome" and callable(predictor) and not can_predict:
        model = outcome_model(predictor, partial(convention.format_boards, rules=rules), rules)
        _try_out(model, "function", n_games=2)  # few, since it takes one board at a time
        return model, None
    if not (can_predict and _is_fitted(predictor)):
        raise ValueError(f"This {kind} is not a fitted model with a predict method.")

    if convention.answers == "outcome":
        model = outcome_model(predictor, find_encoder(predictor, rules, convention), rules)
        source = Source(predictor, is_standard=False, convention=vars(convention))
    else:
        model, source = _model_of_moves(predictor, rules, convention)

    _try_out(model, kind, n_games=20)
    return model, source if is_scikit_learn else None


def _model_of_moves(predictor: Any, rules: Rules, convention: Convention) -> tuple[Model, Source]:
    """Return the model of a predictor of moves, and its Source."""
    numbers = class_numbers(predictor, rules)  # first, since no other inputs would mend its classes
    encoder = find_encoder(predictor, rules, convention)
    source = Source(
        predictor, is_standard=False, convention=vars(convention), input_order=encoder.order
    )
    if numbers is None:
        return asking_model(predictor, encoder, None, rules, convention), source

    cells_by_class = cells_of_classes(predictor, numbers, rules, convention.count_from)
    if encoder.encoding and _is_scikit_learn(predictor):
        from ttt_data.players.estimators import find_mlp, network_from_mlp

        if _classifies_cells(predictor, encoder, cells_by_class, rules):
            convention = Convention()  # there is only one way to read its answers
            is_standard = encoder.encoding == STANDARD_ENCODING and board_of(predictor) is None
            source = replace(source, is_standard=is_standard)
        if found := find_mlp(predictor, encoder.encoding):  # as a Network, every format can hold it
            mlp, encoding = found
            return network_from_mlp(mlp, encoding, encoder.order, cells_by_class, rules), source
    return asking_model(predictor, encoder, cells_by_class, rules, convention), source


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


def _classifies_cells(
    predictor: Any, encoder: Encoder, cells_by_class: Flags, rules: Rules
) -> bool:
    """Return whether a classifier picks one of its classes, and those are the cells themselves."""
    _, cells = np.nonzero(cells_by_class)
    if not np.array_equal(cells, predictor.classes_):
        return False
    if hasattr(predictor, "predict_proba"):
        return True

    # A multi-label classifier has the same classes, but predicts a whole row for each board.
    prediction = predictor.predict(encoder(rules.empty()))
    return bool(np.size(prediction) == 1)


def asking_model(
    predictor: Any,
    encoder: Encoder,
    cells_by_class: Flags | None,
    rules: Rules,
    convention: Convention,
) -> Function:
    """Return a model that encodes the boards, calls the predictor, and reads its outputs."""
    is_scikit_learn = _is_scikit_learn(predictor)
    count_from = convention.count_from or 0

    def weigh_batch(boards: Boards) -> Floats:
        # Hide what other libraries print, such as Keras's progress bar.
        with nullcontext() if is_scikit_learn else redirect_stdout(io.StringIO()):
            inputs = encoder(boards)
            outputs = predict_per_cell(predictor, inputs, cells_by_class, rules, count_from)

        if _gives_scores(predictor, convention):
            return weights_of_scores(outputs, rules.legal(boards))
        if outputs.min() < 0:
            raise ValueError(
                "its outputs are no probabilities: pass answers='scores' (--answers scores)"
            )
        if not np.isfinite(outputs).all():
            raise ValueError(f"{type(predictor).__name__} gave probabilities that are no numbers.")
        if not hasattr(predictor, "classes_"):  # a classifier's numbers are probabilities
            for row in outputs * rules.legal(boards):
                convention.check_can_be_probabilities(row)
        return outputs

    weigh = partial(in_batches, weigh_batch, size=BATCH_SIZE)
    return Function(weigh, rules, deterministic=is_scikit_learn or None)  # None finds it out


def _try_out(model: Model, kind: str, n_games: int) -> None:
    """Ask the model about some boards, so that it fails now and not in the middle of a score.

    Warn if it mostly leaves the legal moves no chance, and so plays at random.
    """
    boards = random_positions(model.rules, n_games=n_games)
    try:
        probabilities = model.outputs(boards)
    except UnclearAnswers:
        raise
    except Exception as error:
        raise ValueError(
            f"This {kind} fails: {error!s:.300}. If it takes other inputs than it got, say which "
            "with the option inputs (--inputs)."
        ) from error

    if model.holds != "probabilities":
        probabilities = softmax(probabilities, legal=np.ones(boards.shape, dtype=bool))
    has_move = (probabilities * model.rules.legal(boards)).any(axis=1)
    share_without = 1 - has_move.mean()
    if share_without > MAX_SHARE_WITHOUT_A_MOVE:
        warnings.warn(
            f"This {kind} gives no chance to any legal move on {share_without:.0%} of the boards "
            f"tried, and there it plays at random. Check its classes and inputs. {ADVICE}.",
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
