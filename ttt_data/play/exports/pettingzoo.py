"""Play in PettingZoo's tic-tac-toe."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.opponents.catalog import PlayerLike, load
from ttt_data.selfplay.games import Seed, make_rng


def pettingzoo_agent(player: PlayerLike, seed: Seed = None) -> Callable[[Mapping[str, Any]], int]:
    """A function from an observation of `classic/tictactoe-v3` to an action."""
    loaded = load(player)
    if loaded.rules != TIC_TAC_TOE:
        raise ValueError(f"PettingZoo has 3x3x3 only, and {loaded.name} plays on {loaded.rules}.")
    rng = make_rng(seed)

    def act(observation: Mapping[str, Any]) -> int:
        planes = np.asarray(observation["observation"], dtype=np.int8)  # the observer's comes first
        return loaded.move(planes[:, :, 0] - planes[:, :, 1], to_move="x", seed=rng)

    return act
