"""Double DQN (van Hasselt, Guez and Silver, 2016): the loop of dqn.py, with other defaults.

The highest of several noisy values tends to be too high. So here the current network chooses the
best next move, and the target network says what that move is worth.
"""

from dataclasses import dataclass

from ttt_data.learners.dqn import Dqn, double_setting
from ttt_data.learners.dqn import learn as learn  # a recipe's `learn` is found beside its settings
from ttt_data.learners.experience import games_setting
from ttt_data.learners.settings import setting


@dataclass(frozen=True, kw_only=True)
class DoubleDqn(Dqn):
    """The settings of the Double DQN recipe."""

    recipe = "double-dqn"
    player_name = "DDQN"

    games: int = games_setting(70_000)
    layers: tuple[int, ...] = setting(
        (81, 81, 81), "Give the network hidden layers of these sizes."
    )
    double: bool = double_setting(True)
