"""Double DQN: the DQN's loop, but one network chooses the next move and the other values it."""

from dataclasses import dataclass

from ttt_data.learners.dqn import Dqn
from ttt_data.learners.dqn import learn as learn
from ttt_data.learners.settings import setting


@dataclass(frozen=True, kw_only=True)
class DoubleDqn(Dqn):
    recipe = "double-dqn"
    player = "DDQN"

    games: int = setting(70_000, "Games to play.", 1, 10**9)
    layers: tuple[int, ...] = setting((81, 81, 81), "Sizes of the hidden layers.")
    double: bool = setting(True, "Let the current network choose the move that the copy values.")
