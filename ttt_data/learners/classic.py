"""U -> S -> L: each generation plays itself, and the winners' moves train the next."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from ttt_data.datasets import frames
from ttt_data.game.rules import Rules
from ttt_data.learners.generation import Generation, head_start, origin
from ttt_data.learners.self_play import check_data, check_fits_memory, self_play, statistics_of
from ttt_data.learners.settings import Settings, setting
from ttt_data.players.estimators import classifier_model
from ttt_data.players.fitting import fit
from ttt_data.players.player import DEFAULT_GAMMA, Player
from ttt_data.policy import uniform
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
    keep_draws: bool = setting(False, "Also learn both sides' moves in drawn games.")
    symmetries: bool = setting(False, "Also learn every move turned and mirrored.")
    keep_data: bool = setting(False, "Also learn from the earlier generations' data.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (hasattr(self.classifier, "predict_proba") or self.classifier in CLASSIFIERS):
            raise ValueError(
                f"classifier must be {', '.join(CLASSIFIERS)} or a scikit-learn classifier with "
                f"predict_proba, not {self.classifier!r}."
            )
        check_fits_memory(self.games, self.symmetries, self.rules)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        # Rows hardly repeat on a large board, so a pass over them takes much longer.
        return {} if rules.cells <= 9 else {"games": 20_000, "epochs": 15}


def learn(
    settings: Classic, resume: Player | None = None, data: pd.DataFrame | None = None
) -> Iterator[Generation]:
    """With `data`, the first generation learns from those moves instead of playing games."""
    rules, rng = settings.rules, np.random.default_rng(settings.seed)
    done, games = head_start(resume, settings)
    if resume and not done:  # fitted by hand, as in the notebooks: go by its name
        done = next((number for number in range(1, 100) if name_of(number) == resume.name), 0)
    player = replace(resume, gamma=settings.gamma) if resume else Player("U", uniform, rules)
    check_data(data, rules)
    earlier = None
    for generation in range(done + 1, done + settings.generations + 1):
        if data is None:
            moves = self_play_moves(player, settings, rng)
            games += settings.games
        else:
            moves, data = frames.winning_moves(data, settings.keep_draws), None
        if moves.empty and generation > done + 2:  # keep the generations so far
            warnings.warn(f"Stopping at {player.name}: it only draws against itself.", stacklevel=2)
            return
        if settings.symmetries and len(moves):
            moves = frames.fold(frames.with_symmetries(frames.fold(moves), rules))
        if settings.keep_data:
            moves = earlier = frames.fold(pd.concat([earlier, moves]))

        classifier = fit(make_classifier(settings), *frames.training_set(moves))
        player = Player(
            name_of(generation),
            classifier_model(classifier, rules),
            rules,
            settings.gamma,
            origin=origin(settings, generation, games),
            estimator=classifier,
        )
        yield Generation(player, statistics_of(moves), moves)


def name_of(generation: int) -> str:
    return {1: "S", 2: "L"}.get(generation, f"L{generation - 1}")


def self_play_moves(player: Player, settings: Classic, rng: np.random.Generator) -> pd.DataFrame:
    """The winning moves of the player's games against itself."""
    player = replace(player, randomness=settings.randomness)
    keep = partial(frames.winning_moves, keep_draws=settings.keep_draws)
    return self_play(player, settings.games, rng, keep)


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
