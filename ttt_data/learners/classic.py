"""U -> S -> L: each generation plays itself, and the winners' moves train the next."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from ttt_data.datasets.frames import merge_equal_rows, training_set, winning_moves
from ttt_data.game.encoding import STANDARD
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.own_moves import check_fits_memory, self_play, statistics_of, symmetric
from ttt_data.learners.settings import Settings, encoding_setting, setting
from ttt_data.players.estimators import classifier_model
from ttt_data.players.fitting import can_be_fitted, fit
from ttt_data.players.player import DEFAULT_GAMMA, Player
from ttt_data.selfplay.games import MAX_GAMES

CLASSIFIERS = ("mlp", "logistic", "forest")


@dataclass(frozen=True, kw_only=True)
class Classic(Settings):
    recipe = "classic"
    also_resumes = ("as_player",)

    games: int = setting(50_000, "Games played per generation.", 1, MAX_GAMES)
    generations: int = setting(2, "1 trains S, 2 adds L, and more go on to L2, L3, ...", 1, 100)
    gamma: float = setting(DEFAULT_GAMMA, "Sharpens the probabilities: 0 is uniform, inf greedy.")
    randomness: float = setting(0.0, "Share of random moves in the training games.", 0, 1)
    layers: tuple[int, ...] = setting((256,), "Sizes of the MLP's hidden layers.")
    epochs: int = setting(35, "The MLP's passes over the data.", 1, 10_000)
    learning_rate: float = setting(0.02, "The size of the MLP's steps.", 1e-7, 1)
    classifier: Any = setting("mlp", "mlp, logistic or forest; in Python, any classifier.")
    encoding: str = encoding_setting()
    keep_draws: bool = setting(False, "Also learn both sides' moves in drawn games.")
    symmetries: bool = setting(False, "Also learn every move turned and mirrored.")
    keep_data: bool = setting(False, "Also learn from the earlier generations' data.")

    def __post_init__(self) -> None:
        super().__post_init__()
        is_named = isinstance(self.classifier, str) and self.classifier in CLASSIFIERS
        if not (is_named or can_be_fitted(self.classifier)):
            raise ValueError(
                f"classifier must be {', '.join(CLASSIFIERS)} or a scikit-learn classifier with "
                f"predict_proba, not {self.classifier!r}."
            )
        check_fits_memory(self.games, self.symmetries, self.rules)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        # Rows hardly repeat on a large board, so a pass over them takes much longer.
        return {} if is_tiny(rules) else {"games": 20_000, "epochs": 15}

    def name_of(self, generation: int) -> str:
        return {1: "S", 2: "L"}.get(generation, f"L{generation - 1}")


def learn(
    settings: Classic, start: Start, data: pd.DataFrame | None = None
) -> Iterator[Generation]:
    """With `data`, the first generation learns from those moves instead of playing games."""
    rules, player, earlier = settings.rules, start.player, None
    winners = partial(winning_moves, keep_draws=settings.keep_draws)
    for _ in range(settings.generations):
        player = replace(player, gamma=settings.gamma, randomness=settings.randomness)
        games = settings.games if data is None else 0
        moves = self_play(player, games, start.rng, winners) if data is None else winners(data)
        if settings.symmetries:
            moves = symmetric(moves, rules)
        if settings.keep_data:
            moves = earlier = merge_equal_rows(pd.concat([earlier, moves]))

        rows = training_set(moves, encoding=settings.encoding, board=rules)
        player, data = player_of(fit(make_classifier(settings), *rows), settings), None
        yield Generation(player, statistics_of(moves), moves, games)


def player_of(classifier: Any, settings: Classic) -> Player:
    model = classifier_model(classifier, settings.rules, settings.encoding)
    for_joblib = classifier if settings.encoding == STANDARD else None
    return Player("classic", model, settings.rules, settings.gamma, estimator=for_joblib)


def make_classifier(settings: Classic) -> Any:
    if settings.classifier == "mlp":
        classifier = MLPClassifier(
            settings.layers,
            batch_size=512,
            learning_rate_init=settings.learning_rate,
            max_iter=settings.epochs,
            n_iter_no_change=settings.epochs,  # the loss is noisy: never stop early
        )
    elif settings.classifier == "logistic":
        classifier = LogisticRegression(max_iter=1000)
    elif settings.classifier == "forest":
        classifier = RandomForestClassifier(50)
    else:
        classifier = clone(settings.classifier)
    unseeded = [
        name
        for name, value in classifier.get_params().items()
        if name.endswith("random_state") and value is None
    ]
    return classifier.set_params(**dict.fromkeys(unseeded, settings.seed))
