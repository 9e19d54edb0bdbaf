"""DQN and Double DQN: Q-learning with a network in place of the table.

One network plays both seats. By default it sees the mover's marks first, then the opponent's.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from ttt_data.game.rules import Floats
from ttt_data.learners.experience import Reinforcement, Steps, Tally, play_steps, targets
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.schedules import batches
from ttt_data.learners.settings import encoding_setting, setting
from ttt_data.players.estimators import regressor_of, with_weights_of
from ttt_data.players.fitting import fitting
from ttt_data.players.models import Network
from ttt_data.players.player import Player

BATCH = 200  # games played side by side between updates
MEMORY = 100_000  # steps in the replay buffer
REPLAYS, MINIBATCH = 3, 256  # fits after each batch of games; rows in one step of a fit
REFRESH = 5  # batches between two copies to the target network
RATE_FALL = 0.95  # the share of the learning rate that is gone by the end, so that it settles


@dataclass(frozen=True, kw_only=True)
class Dqn(Reinforcement):
    recipe = "dqn"
    player: ClassVar[str] = "DQN"

    games: int = setting(60_000, "Games to play.", 1, 10**9)
    learning_rate: float = setting(0.003, "Adam's step size. It falls to a twentieth.", 1e-7, 1)
    layers: tuple[int, ...] = setting((32, 32), "Sizes of the hidden layers.")
    encoding: str = encoding_setting("mover-opponent")
    replay: bool = setting(True, "Learn from a buffer of past moves, not only the newest.")
    target_network: bool = setting(True, "Value the next board by an older copy of the network.")
    double: bool = setting(False, "Let the current network choose the move that the copy values.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.double and not self.target_network:
            raise ValueError("Doubling needs the target network. Turn that on, or doubling off.")


@dataclass(frozen=True, kw_only=True)
class DoubleDqn(Dqn):
    recipe = "double-dqn"
    player = "DDQN"

    games: int = setting(70_000, "Games to play.", 1, 10**9)
    layers: tuple[int, ...] = setting((81, 81, 81), "Sizes of the hidden layers.")
    double: bool = setting(True, "Let the current network choose the move that the copy values.")


class ReplayBuffer:
    """The latest steps. Drawing from many past games keeps the newest from swaying the network."""

    def __init__(self, capacity: int) -> None:
        self._capacity, self._kept = capacity, list[Steps]()

    def add(self, steps: Steps) -> None:
        """The oldest steps make room, but never those being added."""
        room = max(self._capacity, len(steps.moves))
        self._kept = [Steps.join([*self._kept, steps]).pick(slice(-room, None))]

    def sample(self, count: int, rng: np.random.Generator) -> Steps:
        [steps] = self._kept
        return steps.pick(rng.integers(len(steps.moves), size=count))


def learn(settings: Dqn, start: Start, opponent: Player | None = None) -> Iterator[Generation]:
    online = start.network(settings.layers, settings.encoding, holds="values")
    buffer, tally, rng = ReplayBuffer(MEMORY if settings.replay else 0), Tally(), start.rng
    for number, batch in enumerate(batches(settings.games, BATCH, settings.generations, start)):
        if number % REFRESH == 0:
            target, rate = online, settings.learning_rate * (1 - RATE_FALL * batch.begun)
            # An MLP cannot change its step size as it goes, so a new one takes over the weights.
            mlp = regressor_of(online, batch_size=MINIBATCH, learning_rate_init=rate, shuffle=False)
        exploration = settings.exploration_at(batch.done)
        newest = Steps.join(
            play_steps(online.outputs, opponent, batch.games, exploration, settings, rng)
        )
        buffer.add(newest)
        tally.count(newest)

        for _ in range(REPLAYS):
            valuer = target if settings.target_network else online
            steps = buffer.sample(len(newest.moves), rng)
            tally.count_errors(update(mlp, online, valuer, steps, settings))
            online = with_weights_of(mlp, online)

        if batch.ends_generation:
            player = Player(settings.player, online, settings.rules, gamma=math.inf)
            yield Generation(player, tally.statistics(exploration, settings), games=tally.games)
            tally = Tally()


def update(mlp: Any, online: Network, valuer: Network, steps: Steps, settings: Dqn) -> Floats:
    """Fit the value of each step's move toward its target. Gives the errors before the fit."""
    choosing = online.outputs(steps.after, np.float32) if settings.double else None
    goals = targets(steps, valuer.outputs(steps.after, np.float32), settings, choosing)
    # The other moves get the network's own prediction as their target, and so no error.
    wanted = online.outputs(steps.boards, np.float32)
    entries = np.arange(len(goals)), steps.moves
    errors = goals - wanted[entries]
    wanted[entries] = goals
    with fitting():
        mlp.partial_fit(online.inputs(steps.boards), wanted)
    return np.asarray(errors)
