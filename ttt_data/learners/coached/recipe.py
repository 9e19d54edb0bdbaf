"""Agent P where nothing can be listed: a coach judges each move, and a classifier learns the best.

The coach is a second network, which guesses how a position will end. It too learns from games
alone, by temporal differences (Sutton, 1988). The classifier can play without it.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ttt_data.game.rules import Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.learners.coached import tuning
from ttt_data.learners.coached.games import Lessons, play_lessons, with_drills
from ttt_data.learners.fitter import Fitter
from ttt_data.learners.generation import Generation, Start, random_network
from ttt_data.learners.schedules import Batch, batches, cosine_rate, one_ahead
from ttt_data.learners.settings import Settings, encoding_setting, setting
from ttt_data.players.models import Network
from ttt_data.players.player import Player
from ttt_data.policy import softmax


@dataclass(frozen=True, kw_only=True)
class Coached(Settings):
    recipe = "coached"

    games: int = setting(200_000, "Games to play, before a short revision.", 1, 10**9)
    generations: int = setting(20, "How many times to report and save a checkpoint.", 1, 10_000)
    layers: tuple[int, ...] = setting((256, 256, 128), "Sizes of the classifier's hidden layers.")
    encoding: str = encoding_setting("lines")
    learning_rate: float = setting(0.002, "Adam's step size at the start.", 1e-7, 1)
    randomness: float = setting(0.15, "Share of random moves after a game's opening.", 0, 1)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        return {} if fits_a_table(rules) else {"games": 1_600_000, "randomness": 0.02}


def learn(settings: Coached, start: Start) -> Iterator[Generation]:
    rules, network = settings.rules, start.network(settings.layers, settings.encoding)
    sizes = (*tuning.COACH_LAYERS, 1)
    coach = network.value_network or random_network(
        rules, settings.encoding, sizes, start.rng, "values"
    )
    pupil, (rng, dice, last), games = per_choice(network), start.rng.spawn(3), 0

    def play_next(batch: Batch) -> Callable[[], Lessons]:
        return partial(play_lessons, coach, batch.games, settings.randomness, dice)

    schedule = batches(settings.games, tuning.BATCH, settings.generations, start)
    for batch, lessons in one_ahead(schedule, play_next):
        rate = cosine_rate(settings.learning_rate, tuning.LAST_RATE, batch.begun)
        fitter = Fitter(coach, rate, batch_size=256, alpha=0)
        coach = fitter.fit(lessons.boards, lessons.results)
        pupil, games = fit_pupil(pupil, lessons, rate, rng), games + batch.games
        if batch.done == 1:
            pupil, more = revise(pupil, coach, settings, last)
            games += more

        if batch.ends_generation:
            player = Player(
                "P", replace(per_cell(pupil), value_network=coach), rules, gamma=math.inf
            )
            yield Generation(player, {"training_loss": float(fitter.mlp.loss_)}, games=games)
            games = 0


def fit_pupil(pupil: Network, lessons: Lessons, rate: float, rng: np.random.Generator) -> Network:
    values, legal = lessons.move_values, np.isfinite(lessons.move_values)
    chances = softmax(pupil.outputs(lessons.boards, np.float32), legal)
    loss = (chances * np.where(legal, values.max(axis=1, keepdims=True) - values, 0)).sum(axis=1)
    hard = rng.random(len(loss)) < tuning.REMINDER + loss / tuning.ALWAYS_FITTED
    labels = (values + tuning.HABIT * np.log(chances + 1e-9)).argmax(axis=1)
    return Fitter(pupil, rate, batch_size=512, alpha=0).fit(lessons.boards[hard], labels[hard])


def revise(
    pupil: Network, coach: Network, settings: Coached, rng: np.random.Generator
) -> tuple[Network, int]:
    """Good games seldom leave a win open, so end with drills. Also gives the games that it took."""
    count = int(tuning.REVISION * settings.games / tuning.BATCH)
    for _ in range(count):
        lessons = play_lessons(coach, tuning.BATCH, settings.randomness, rng)
        rate = tuning.REVISION_RATE * settings.learning_rate
        pupil = fit_pupil(pupil, with_drills(lessons, settings.rules, rng), rate, rng)
    return pupil, count * (tuning.BATCH + tuning.DRILL_GAMES)


def per_choice(network: Network) -> Network:
    """Under gravity, one output per column is less to learn than one per cell."""
    *hidden, (weights, biases) = network.layers
    choices = network.rules.choices
    return replace(network, layers=(*hidden, (weights[:, :choices], biases[:choices])))


def per_cell(network: Network) -> Network:
    """Each cell takes its column's output. Only one of them is legal at a time."""
    *hidden, (weights, biases) = network.layers
    spread = network.rules.per_cell
    return replace(network, layers=(*hidden, (spread(weights), spread(biases))))
