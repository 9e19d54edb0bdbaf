"""DQN and Double DQN: Q-learning with a network in place of the table.

One network plays both seats. It sees the mover's marks first, then the opponent's.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from sklearn.neural_network import MLPRegressor

from ttt_data.game.rules import Floats
from ttt_data.learners.experience import Reinforcement, Steps, Tally, play_steps, targets
from ttt_data.learners.generation import Generation, head_start, origin, starting_network
from ttt_data.learners.settings import setting
from ttt_data.players.estimators import network_of, with_weights
from ttt_data.players.fitting import fitting
from ttt_data.players.models import ENCODINGS, Network
from ttt_data.players.player import Player

BATCH = 200  # games played side by side between updates
MEMORY = 100_000  # steps in the replay buffer
REPLAYS, MINIBATCH = 3, 256  # fits after each batch of games; rows in one step of a fit
REFRESH = 5  # batches between two copies to the target network
KIND = {"encoding": "mover-opponent", "holds": "values"}


@dataclass(frozen=True, kw_only=True)
class Dqn(Reinforcement):
    recipe = "dqn"
    player: ClassVar[str] = "DQN"

    games: int = setting(60_000, "Games to play.", 1, 10**9)
    learning_rate: float = setting(0.003, "Adam's step size. It falls to a twentieth.", 1e-7, 1)
    layers: tuple[int, ...] = setting((32, 32), "Sizes of the hidden layers.")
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


def learn(
    settings: Dqn, resume: Player | None = None, opponent: Player | None = None
) -> Iterator[Generation]:
    rules = settings.rules
    generation, earlier = head_start(resume, settings)
    rng = np.random.default_rng([settings.seed, earlier])
    online = target = starting_network(resume, settings.layers, rules, rng, **KIND)
    memory: list[Steps] = []
    played, batches, tally = 0, 0, Tally()
    while played < settings.games:
        batch = min(BATCH, settings.games - played, -(-settings.games // settings.generations))
        progress = (earlier + played) / (earlier + settings.games)
        if batches % REFRESH == 0:
            target = online
            # An MLP cannot change its step size as it goes, so a new one takes over the weights.
            regressor = regressor_of(online, settings.learning_rate * (1 - 0.95 * progress))
        played, batches = played + batch, batches + 1
        exploration = settings.exploration_at((earlier + played) / (earlier + settings.games))
        newest = join(play_steps(online.outputs, opponent, batch, exploration, settings, rng))
        tally.count(newest)
        memory = [pick(join([*memory, newest]), slice(-MEMORY, None))]

        source = memory[0] if settings.replay else newest
        for _ in range(REPLAYS):
            steps = pick(source, rng.integers(len(source.moves), size=len(newest.moves)))
            valuer = target if settings.target_network else online
            tally.count_errors(update(regressor, valuer, steps, settings))
            online = network_of(regressor, **KIND)

        if settings.is_report_due(played, batch):
            generation += 1
            made = origin(settings, generation, earlier + played)
            player = Player(settings.player, online, rules, math.inf, origin=made)
            yield Generation(player, tally.statistics(exploration, settings))
            tally = Tally()


def update(regressor: Any, valuer: Network, steps: Steps, settings: Dqn) -> Floats:
    """Fit the value of each step's move toward its target. Gives the errors before the fit."""
    online = network_of(regressor, **KIND)
    next_values = valuer.outputs(steps.after, np.float32)
    choosing = online.outputs(steps.after, np.float32) if settings.double else None
    goals = targets(steps, next_values, settings.discount, choosing, settings.illegal_moves)
    # The other moves get the network's own prediction as their target, and so no error.
    wanted = online.outputs(steps.boards, np.float32)
    entries = np.arange(len(goals)), steps.moves
    errors = goals - wanted[entries]
    wanted[entries] = goals
    with fitting():
        regressor.partial_fit(ENCODINGS[online.encoding](steps.boards), wanted)
    return np.asarray(errors)


def regressor_of(network: Network, learning_rate: float) -> Any:
    cells = len(network.layers[-1][1])
    regressor = MLPRegressor(
        hidden_layer_sizes=network.hidden,
        batch_size=MINIBATCH,
        learning_rate_init=learning_rate,
        shuffle=False,
        random_state=0,
    )
    with fitting():  # one step on a blank board sets the estimator up
        regressor.partial_fit(np.zeros((1, 2 * cells), "f4"), np.zeros((1, cells), "f4"))
    return with_weights(regressor, network)


def join(parts: list[Steps]) -> Steps:
    return Steps._make(np.concatenate(columns) for columns in zip(*parts, strict=True))


def pick(steps: Steps, rows: Any) -> Steps:
    return Steps._make(column[rows] for column in steps)
