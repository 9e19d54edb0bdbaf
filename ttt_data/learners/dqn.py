"""DQN: Q-learning with a network in place of the table.

One network plays both seats. By default it sees the mover's marks first, then the opponent's.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from ttt_data.game.rules import Floats
from ttt_data.learners.experience import Reinforcement, Steps, Tally, play_steps, targets
from ttt_data.learners.fitter import Fitter
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.schedules import batches
from ttt_data.learners.settings import encoding_setting, setting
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


def learn(settings: Dqn, start: Start, opponent: Player | None = None) -> Iterator[Generation]:
    online = start.network(settings.layers, settings.encoding, holds="values")
    buffer, tally, rng = Steps.none(settings.rules), Tally(), start.rng
    for number, batch in enumerate(batches(settings.games, BATCH, settings.generations, start)):
        if number % REFRESH == 0:
            target, rate = online, settings.learning_rate * (1 - RATE_FALL * batch.begun)
            fitter = Fitter(online, rate, MINIBATCH)
        exploration = settings.exploration_at(batch.done)
        turns = play_steps(online.outputs, opponent, batch.games, exploration, settings, rng)
        newest = Steps.join(turns)
        tally.count(newest)
        # Drawing from many past games keeps the newest from swaying the network.
        room = MEMORY if settings.replay else len(newest.moves)
        buffer = Steps.join([buffer, newest]).pick(slice(-room, None))

        for _ in range(REPLAYS):
            steps = buffer.pick(rng.integers(len(buffer.moves), size=len(newest.moves)))
            valuer = target if settings.target_network else online
            tally.count_errors(update(fitter, valuer, steps, settings))
            online = fitter.network

        if batch.ends_generation:
            player = Player(settings.player, online, settings.rules, gamma=math.inf)
            yield Generation(player, tally.statistics(exploration, settings), games=tally.games)
            tally = Tally()


def update(fitter: Fitter, valuer: Network, steps: Steps, settings: Dqn) -> Floats:
    """Fit the value of each step's move toward its target. Gives the errors before the fit."""
    online = fitter.network
    choosing = online.outputs(steps.after, np.float32) if settings.double else None
    goals = targets(steps, valuer.outputs(steps.after, np.float32), settings, choosing)
    # The other moves get the network's own prediction as their target, and so no error.
    wanted = online.outputs(steps.boards, np.float32)
    entries = np.arange(len(goals)), steps.moves
    errors = goals - wanted[entries]
    wanted[entries] = goals
    fitter.fit(steps.boards, wanted)
    return np.asarray(errors)
