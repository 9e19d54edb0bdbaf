"""The classic recipe: a classifier learns to imitate the winners of the last generation's games.

The random player U plays itself, and a classifier is fitted to predict the winners' moves from the
boards. That classifier is the player S. Then S plays itself, and a new classifier, L, is fitted on
the winners' moves of those games. Books call playing yourself *self-play*, and learning to copy
moves *behaviour cloning*.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline

from ttt_data.datasets.selection import winning_moves
from ttt_data.datasets.training_sets import merge_equal_rows, training_set
from ttt_data.game.encoding import STANDARD_ENCODING
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.self_play_data import (
    add_symmetries,
    check_fits_memory,
    dataset_statistics,
    self_play,
)
from ttt_data.learners.settings import Settings, encoding_setting, learning_rate_setting, setting
from ttt_data.model_inputs.board_encoder import BoardEncoder
from ttt_data.players.estimators import classifier_player
from ttt_data.players.fitting import can_be_fitted, fit
from ttt_data.players.player import DEFAULT_GAMMA
from ttt_data.selfplay.games import MAX_GAMES

CLASSIFIER_NAMES = ("mlp", "logistic", "forest")


def learn(
    settings: "Classic", start: Start, data: pd.DataFrame | None = None
) -> Iterator[Generation]:
    """Yield S, L, L2 and so on, each fitted on the winners' moves in the games of the one before.

    With `data`, the first generation learns from those moves instead of playing games.
    """
    rules = settings.rules
    player = start.player
    winners_only = partial(winning_moves, keep_draws=settings.keep_draws)
    earlier_moves = None

    for generation in range(settings.generations):
        # 1. Let the latest player play itself, and keep the moves of whoever won.
        if generation == 0 and data is not None:
            n_games = 0
            moves = winners_only(data)
        else:
            n_games = settings.games
            player = replace(player, gamma=settings.gamma, randomness=settings.randomness)
            moves = self_play(player, n_games, start.rng, keep=winners_only)

        # 2. Enlarge the dataset, if the settings ask for that.
        if settings.symmetries:
            moves = add_symmetries(moves, rules)
        if settings.keep_data:
            moves = merge_equal_rows(pd.concat([earlier_moves, moves]))
            earlier_moves = moves

        # 3. Fit a new classifier that predicts the move from the board. It is the next player.
        X, y, counts = training_set(moves)  # a row may stand for many equal ones
        classifier = fit(make_classifier(settings), X, y, counts)
        player = classifier_player(classifier, rules, settings.encoding, settings.gamma)

        yield Generation(player, dataset_statistics(moves), data=moves, games=n_games)


def make_classifier(settings: "Classic") -> Any:
    """Return the unfitted classifier that the settings ask for, seeded with their seed."""
    classifier = settings.estimator("classifier")

    # A pipeline may have a random_state in each step. Any that the user chose stays as it is.
    seeds = {
        name: settings.seed
        for name, value in classifier.get_params().items()
        if name.endswith("random_state") and value is None
    }
    classifier.set_params(**seeds)

    if settings.encoding == STANDARD_ENCODING:
        return classifier
    # The dataset is in the standard encoding, so a first step turns it into the chosen one.
    return make_pipeline(BoardEncoder(settings.encoding, str(settings.rules)), classifier)


@dataclass(frozen=True, kw_only=True)
class Classic(Settings):
    """The settings of the classic recipe."""

    recipe = "classic"
    also_resumes = ("as_player",)  # a classifier that was fitted by hand

    games: int = setting(50_000, "Play this many games in each generation.", low=1, high=MAX_GAMES)
    generations: int = setting(
        2, "Train this many players: first S, then L, then L2, L3 and so on.", low=1, high=100
    )
    gamma: float = setting(
        DEFAULT_GAMMA,
        "Raise the move probabilities to this power: 0 plays at random, and inf always plays the "
        "likeliest move.",
    )
    randomness: float = setting(
        0.0, "Make this share of the moves at random in the training games.", low=0, high=1
    )
    layers: tuple[int, ...] = setting((256,), "Give the MLP hidden layers of these sizes.")
    epochs: int = setting(
        35, "Fit the MLP with this many passes over the data.", low=1, high=10_000
    )
    learning_rate: float = learning_rate_setting(0.02, "Fit the MLP with this step size.")
    classifier: Any = setting(
        "mlp",
        "Fit this kind of classifier: mlp, logistic or forest. "
        "In Python, it can be any scikit-learn classifier.",
    )
    encoding: str = encoding_setting()
    keep_draws: bool = setting(False, "Also learn both sides' moves in drawn games.")
    symmetries: bool = setting(False, "Also learn each move on the rotated and mirrored boards.")
    keep_data: bool = setting(False, "Also learn from the earlier generations' data.")

    def __post_init__(self) -> None:
        super().__post_init__()
        is_named = isinstance(self.classifier, str) and self.classifier in CLASSIFIER_NAMES
        if not (is_named or can_be_fitted(self.classifier)):
            raise ValueError(
                f"classifier must be {', '.join(CLASSIFIER_NAMES)} or a scikit-learn classifier "
                f"with predict_proba, not {self.classifier!r}."
            )
        check_fits_memory(self.games, self.symmetries, self.rules)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        """Return the defaults that differ on a larger board."""
        if is_tiny(rules):
            return {}
        # Rows hardly repeat on a large board, so a pass over them takes much longer.
        return {"games": 20_000, "epochs": 15}

    def without_effect(self, inputs: Collection[str]) -> dict[str, str]:
        """Return the settings that the others leave with nothing to do, and why."""
        reasons = super().without_effect(inputs)
        if self.classifier != "mlp":
            reason = "it is for the classifier mlp, and another classifier was chosen"
            reasons |= dict.fromkeys(["layers", "epochs", "learning_rate"], reason)
        if self.generations == 1:
            reasons["keep_data"] = "with one generation there is no earlier data"
        return reasons

    def estimator(self, name: str) -> Any:
        """Return the classifier, also if it was given by its name."""
        if name != "classifier":
            return None
        if self.classifier == "mlp":
            return MLPClassifier(
                hidden_layer_sizes=self.layers,
                batch_size=512,
                learning_rate_init=self.learning_rate,
                max_iter=self.epochs,
                n_iter_no_change=self.epochs,  # the loss is noisy, so never stop early
            )
        if self.classifier == "logistic":
            return LogisticRegression(max_iter=1000)
        if self.classifier == "forest":
            return RandomForestClassifier(n_estimators=50)
        return clone(self.classifier)

    def name_of(self, generation: int) -> str:
        """Return "S" for generation 1, "L" for 2, and then "L2", "L3" and so on."""
        if generation == 1:
            return "S"
        if generation == 2:
            return "L"
        return f"L{generation - 1}"
