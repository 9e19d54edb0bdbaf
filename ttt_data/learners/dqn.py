"""DQN (Mnih et al., 2015): Q-learning with a network in place of the table.

It learns toward the same targets as q_learning.py, which explains them.

Two things keep the training stable. A replay buffer holds past moves, so that the newest games do
not sway the network. And the Q-values of the replies come from an older copy of the network, the
*target network*, so that the targets do not shift with every step.

One network plays both seats. By default it sees the mover's marks first, then the opponent's.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ttt_data.game.rules import Floats
from ttt_data.learners.experience import (
    Counters,
    QSettings,
    Transitions,
    collect_transitions,
    games_setting,
    q_targets,
)
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.network_trainer import NetworkTrainer
from ttt_data.learners.schedules import batches
from ttt_data.learners.settings import encoding_setting, learning_rate_setting, setting
from ttt_data.players.network import Network
from ttt_data.players.player import Player

GAMES_PER_BATCH = 200  # played side by side between updates
REPLAY_BUFFER_SIZE = 100_000  # in transitions
REPLAY_RATIO = 3  # transitions that are fitted for each one that is played
MINIBATCH_SIZE = 256  # transitions in one gradient step
BATCHES_PER_TARGET_UPDATE = 5  # between two copies to the target network
RATE_DECAY = 0.95  # the share of the learning rate that is gone by the end, so that it settles


def learn(settings: "Dqn", start: Start, opponent: Player | None = None) -> Iterator[Generation]:
    """Yield the DQN after each generation's games, which it plays against itself or `opponent`."""
    rng = start.rng
    q_network = start.network(settings.layers, settings.encoding, holds="values")
    counters = Counters()

    schedule = batches(settings.games, GAMES_PER_BATCH, settings.generations, start)
    for number, batch in enumerate(schedule):
        # 1. Now and then, renew the target network and lower the learning rate.
        if number % BATCHES_PER_TARGET_UPDATE == 0:
            target_network = q_network  # a Network never changes, so this is as good as a copy
            learning_rate = settings.learning_rate * (1 - RATE_DECAY * batch.progress_before)
            trainer = NetworkTrainer(q_network, learning_rate, MINIBATCH_SIZE)

        # 2. Play some games, in which the share epsilon of the moves is random.
        epsilon = settings.epsilon_at(batch.progress_after)
        turns = collect_transitions(
            q_network.outputs, opponent, batch.games, epsilon, settings, rng
        )
        newest = Transitions.concatenate(turns)
        counters.add_transitions(newest)

        # 3. Add their transitions to the replay buffer, and drop the oldest.
        if number == 0 or not settings.replay:
            replay_buffer = newest
        else:
            replay_buffer = Transitions.concatenate([replay_buffer, newest])
            replay_buffer = replay_buffer.take(slice(-REPLAY_BUFFER_SIZE, None))

        # 4. Fit the network on random samples from the buffer.
        for _ in range(REPLAY_RATIO):
            if not settings.target_network:
                target_network = q_network
            rows = rng.integers(len(replay_buffer.moves), size=len(newest.moves))
            errors = update(trainer, target_network, replay_buffer.take(rows), settings)
            counters.add_errors(errors)
            q_network = trainer.network

        if batch.ends_generation:
            player = Player(settings.player_name, q_network, settings.rules, gamma=math.inf)
            yield Generation(player, counters.statistics(epsilon, settings), games=counters.games)
            counters = Counters()


def update(
    trainer: NetworkTrainer, target_network: Network, transitions: Transitions, settings: "Dqn"
) -> Floats:
    """Fit the Q-value of each played move toward its target. Return how far off each was."""
    q_network = trainer.network
    next_q_values = target_network.outputs(transitions.next_boards, np.float32)
    choose_by = None
    if settings.double:
        choose_by = q_network.outputs(transitions.next_boards, np.float32)
    targets = q_targets(transitions, next_q_values, settings, choose_by)

    rows = np.arange(len(targets))
    q_values = q_network.outputs(transitions.boards, np.float32)  # (transitions, cells)
    errors = targets - q_values[rows, transitions.moves]

    # The moves that were not played keep the network's own prediction as their target, so they
    # have no error.
    q_values[rows, transitions.moves] = targets
    trainer.fit(transitions.boards, targets=q_values)
    return np.asarray(errors)


ABOUT_DOUBLE = "Let the current network choose the next move, and the target network value it."


@dataclass(frozen=True, kw_only=True)
class Dqn(QSettings):
    """The settings of the DQN recipe."""

    recipe = "dqn"
    player_name: ClassVar[str] = "DQN"

    games: int = games_setting(60_000)
    learning_rate: float = learning_rate_setting(
        0.003, "Start with this step size for Adam. It falls to a twentieth."
    )
    layers: tuple[int, ...] = setting((32, 32), "Give the network hidden layers of these sizes.")
    encoding: str = encoding_setting("mover-opponent")
    replay: bool = setting(True, "Learn from a replay buffer of past moves, not only the newest.")
    target_network: bool = setting(True, "Value the next board by an older copy of the network.")
    double: bool = setting(False, ABOUT_DOUBLE)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.double and not self.target_network:
            raise ValueError("Doubling needs the target network. Turn that on, or doubling off.")


@dataclass(frozen=True, kw_only=True)
class DoubleDqn(Dqn):
    """The settings of Double DQN (van Hasselt, Guez and Silver, 2016): DQN with other defaults.

    The highest of several noisy values tends to be too high. So here the current network chooses
    the best next move, and the target network says what that move is worth.
    """

    recipe = "double-dqn"
    player_name = "DDQN"

    games: int = games_setting(70_000)
    layers: tuple[int, ...] = setting(
        (81, 81, 81), "Give the network hidden layers of these sizes."
    )
    double: bool = setting(True, ABOUT_DOUBLE)
