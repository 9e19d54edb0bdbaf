"""The coached recipe: a value network learns by self-play, and a policy network imitates it.

It trains the player P on boards whose positions are too many to list. There are two networks:

- The value network, or "coach", predicts how a position will end, from -1 (a loss) to 1 (a win).
  It plays by trying each move and valuing the position that follows. It learns from its own
  games: each prediction is moved toward a blend of that game's later predictions and its result.
  This is TD(lambda), where lambda sets how far ahead the blend looks (Sutton, 1988). TD-Gammon
  learned in this way (Tesauro, 1995).
- The policy network is a classifier that predicts the move that the value network rates highest.
  This is policy distillation (Rusu et al., 2016). It then plays alone, with one look at the board.

Beside this file, games.py plays the games, examples.py turns them into training examples, and
distillation.py fits the policy network.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ttt_data.game.rules import Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.learners.coached.distillation import (
    distil,
    one_output_per_cell,
    one_output_per_choice,
)
from ttt_data.learners.coached.examples import (
    TACTICS_GAMES,
    Examples,
    add_tactics,
    self_play_examples,
)
from ttt_data.learners.generation import Generation, Start, random_network
from ttt_data.learners.network_trainer import NetworkTrainer
from ttt_data.learners.schedules import Batch, batches, cosine_rate, prefetch
from ttt_data.learners.settings import Settings, encoding_setting, learning_rate_setting, setting
from ttt_data.players.network import Network
from ttt_data.players.player import Player

GAMES_PER_BATCH = 2048  # played side by side between two fits
VALUE_NETWORK_LAYERS = (512, 128, 64, 1)  # three hidden layers, and one output
FINAL_RATE_SHARE = 0.02  # of the learning rate, left at the end so that both networks settle
FINE_TUNING_GAMES_SHARE = 0.02  # of `games`
FINE_TUNING_RATE_SHARE = 0.05  # of `learning_rate`


def learn(settings: "Coached", start: Start) -> Iterator[Generation]:
    """Yield P after each generation's games, with the value network's mean loss on them."""
    policy_network, value_network = initial_networks(settings, start)
    fit_rng, play_rng, fine_tuning_rng = start.rng.spawn(3)
    games_played = 0
    n_examples = 0
    total_loss = 0.0

    def self_play_task(batch: Batch) -> Callable[[], Examples]:
        """Return the job of playing this batch, with the value network as it is right now."""
        epsilon = settings.randomness
        return partial(self_play_examples, value_network, batch.games, epsilon, play_rng)

    # 1. The value network plays itself. Another thread plays the next batch during steps 2 and 3,
    #    so the games come from the network as it was before its latest fit.
    schedule = batches(settings.games, GAMES_PER_BATCH, settings.generations, start)
    for batch, examples in prefetch(schedule, self_play_task):
        games_played += batch.games
        learning_rate = cosine_rate(settings.learning_rate, FINAL_RATE_SHARE, batch.progress_before)

        # 2. Fit the value network on the TD(lambda) targets. The examples are always new, so it
        #    needs no penalty against overfitting (alpha).
        value_trainer = NetworkTrainer(value_network, learning_rate, batch_size=256, alpha=0)
        value_network = value_trainer.fit(examples.boards, examples.value_targets)
        n_examples += len(examples.boards)
        total_loss += value_trainer.total_loss

        # 3. Fit the policy network on the moves that the value network rated highest.
        policy_network = distil(policy_network, examples, learning_rate, fit_rng)

        if batch.is_last:
            policy_network, n_games = fine_tune(
                policy_network, value_network, settings, fine_tuning_rng
            )
            games_played += n_games

        if batch.ends_generation:
            player = make_player(policy_network, value_network)
            yield Generation(player, {"training_loss": total_loss / n_examples}, games=games_played)
            games_played = 0
            n_examples = 0
            total_loss = 0.0


def initial_networks(settings: "Coached", start: Start) -> tuple[Network, Network]:
    """Return the policy network and the value network: a resumed player's, or new ones."""
    policy_network = start.network(settings.layers, settings.encoding)
    value_network = policy_network.value_network
    if value_network is None:
        value_network = random_network(
            settings.rules, settings.encoding, VALUE_NETWORK_LAYERS, start.rng, holds="values"
        )
    return one_output_per_choice(policy_network), value_network


def fine_tune(
    policy_network: Network, value_network: Network, settings: "Coached", rng: np.random.Generator
) -> tuple[Network, int]:
    """Return the policy network after more training on wins and blocks, and the games played.

    Good games seldom leave a win open, so self-play alone shows too few such positions.
    """
    n_batches = int(FINE_TUNING_GAMES_SHARE * settings.games / GAMES_PER_BATCH)
    learning_rate = FINE_TUNING_RATE_SHARE * settings.learning_rate

    for _ in range(n_batches):
        examples = self_play_examples(value_network, GAMES_PER_BATCH, settings.randomness, rng)
        examples = add_tactics(examples, settings.rules, rng)
        policy_network = distil(policy_network, examples, learning_rate, rng)

    n_games = n_batches * (GAMES_PER_BATCH + TACTICS_GAMES)
    return policy_network, n_games


def make_player(policy_network: Network, value_network: Network) -> Player:
    """Return P, which plays greedily by the policy network.

    It carries the value network along, for looking ahead and for resuming the training.
    """
    network = replace(one_output_per_cell(policy_network), value_network=value_network)
    return Player("P", network, network.rules, gamma=math.inf)


@dataclass(frozen=True, kw_only=True)
class Coached(Settings):
    """The settings of the coached recipe."""

    recipe = "coached"

    games: int = setting(
        200_000,
        "Play this many games. From 102,400 up, a short fine-tuning on wins and blocks follows.",
        low=1,
        high=10**9,
    )
    generations: int = setting(
        20, "Report the score and save a checkpoint this many times.", low=1, high=10_000
    )
    layers: tuple[int, ...] = setting(
        (256, 256, 128), "Give the policy network hidden layers of these sizes."
    )
    encoding: str = encoding_setting("lines")
    learning_rate: float = learning_rate_setting(
        0.002, "Start with this step size for Adam. It falls to a fiftieth."
    )
    randomness: float = setting(
        0.15, "Make this share of the moves at random after a game's opening.", low=0, high=1
    )

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        """Return the defaults that differ on a large board."""
        if fits_a_table(rules):
            return {}
        return {"games": 1_600_000, "randomness": 0.02}
