"""Agent P where nothing can be listed: a coach judges each move, and a classifier learns the best.

The coach is a second network, which guesses how a position will end. It too learns from games
alone, by temporal differences (Sutton, 1988). The finished classifier plays without it.
"""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ttt_data.game.rules import Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.learners.coaching import Lessons, play_lessons
from ttt_data.learners.generation import Generation, Start, random_network
from ttt_data.learners.schedules import batches
from ttt_data.learners.settings import Settings, encoding_setting, setting
from ttt_data.players.estimators import classifier_of, regressor_of, with_weights_of
from ttt_data.players.fitting import fitting
from ttt_data.players.models import Network
from ttt_data.players.player import Player
from ttt_data.policy import softmax

BATCH = 2048  # games between two fits
COACH_LAYERS = (256, 128)
LAST_RATE = 0.02  # the share of the learning rate left at the end, so that both networks settle
# A position is fitted with a chance in proportion to what the classifier's choice loses there.
ALWAYS_FITTED = 0.125  # from this loss up; a win is worth 1
REMINDER = 0.05  # the chance for a position that it gets right, so that it does not forget them
HABIT = 0.01  # among moves that are nearly as good, this favours the one that it already likes
FIT = {"alpha": 0, "shuffle": False}  # the rows are always new, so it needs no weight decay


@dataclass(frozen=True, kw_only=True)
class Coached(Settings):
    recipe = "coached"

    games: int = setting(200_000, "Games to play.", 1, 10**9)
    generations: int = setting(20, "How many times to report and save a checkpoint.", 1, 10_000)
    layers: tuple[int, ...] = setting((256, 256, 128), "Sizes of the classifier's hidden layers.")
    encoding: str = encoding_setting("lines")
    learning_rate: float = setting(0.002, "Adam's step size at the start.", 1e-7, 1)
    randomness: float = setting(0.15, "Share of random moves in the training games.", 0, 1)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        return {} if fits_a_table(rules) else {"games": 1_400_000}


def learn(settings: Coached, start: Start) -> Iterator[Generation]:
    rules, network = settings.rules, start.network(settings.layers, settings.encoding)
    coach = network.coach or random_network(rules, settings.encoding, (*COACH_LAYERS, 1), start.rng)
    pupil, (rng, dice), games = per_choice(network), start.rng.spawn(2), 0
    schedule = list(batches(settings.games, BATCH, settings.generations, start))
    with ThreadPoolExecutor(1) as other_core:  # which plays the next games while these are fitted
        playing = other_core.submit(
            play_lessons, coach, schedule[0].games, settings.randomness, dice
        )
        for batch, following in zip(schedule, [*schedule[1:], None], strict=True):
            lessons, games = playing.result(), games + batch.games
            if following:
                playing = other_core.submit(
                    play_lessons, coach, following.games, settings.randomness, dice
                )
            fall = (1 + math.cos(math.pi * batch.begun)) / 2
            rate = settings.learning_rate * (LAST_RATE + (1 - LAST_RATE) * fall)
            coach, loss = fit_coach(coach, lessons, rate)
            pupil = fit_pupil(pupil, lessons, rate, rng)

            if batch.ends_generation:
                player = Player("P", replace(per_cell(pupil), coach=coach), rules, gamma=math.inf)
                yield Generation(player, {"training_loss": loss}, games=games)
                games = 0


def fit_coach(coach: Network, lessons: Lessons, rate: float) -> tuple[Network, float]:
    mlp = regressor_of(coach, batch_size=256, learning_rate_init=rate, **FIT)
    with fitting():
        mlp.partial_fit(coach.inputs(lessons.boards), lessons.results)
    return with_weights_of(mlp, coach), float(mlp.loss_)


def fit_pupil(pupil: Network, lessons: Lessons, rate: float, rng: np.random.Generator) -> Network:
    values, legal = lessons.move_values, np.isfinite(lessons.move_values)
    chances = softmax(pupil.outputs(lessons.boards, np.float32), legal)
    loss = (chances * np.where(legal, values.max(axis=1, keepdims=True) - values, 0)).sum(axis=1)
    hard = rng.random(len(loss)) < REMINDER + loss / ALWAYS_FITTED
    if not hard.any():
        return pupil
    labels = (values + HABIT * np.log(chances + 1e-9)).argmax(axis=1)
    mlp = classifier_of(pupil, batch_size=512, learning_rate_init=rate, **FIT)
    with fitting():
        mlp.partial_fit(pupil.inputs(lessons.boards[hard]), labels[hard])
    return with_weights_of(mlp, pupil)


def per_choice(network: Network) -> Network:
    """Under gravity, one output per column is less to learn than one per cell."""
    *hidden, (weights, biases) = network.layers
    choices = network.rules.choices
    return replace(network, layers=(*hidden, (weights[:, :choices], biases[:choices])))


def per_cell(network: Network) -> Network:
    """Each cell takes its column's output. Only one of them is legal at a time."""
    *hidden, (weights, biases) = network.layers
    rows = network.rules.cells // network.rules.choices
    return replace(network, layers=(*hidden, (np.tile(weights, rows), np.tile(biases, rows))))
