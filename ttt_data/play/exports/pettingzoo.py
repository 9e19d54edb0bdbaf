"""A player as an agent for PettingZoo's tic-tac-toe."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from ttt_data.front.loading import load
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.opponents.names import PlayerLike
from ttt_data.system.seeding import Seed, make_rng


def pettingzoo_agent(player: PlayerLike, seed: Seed = None) -> Callable[[Mapping[str, Any]], int]:
    """Turn a player into an agent for PettingZoo's `classic/tictactoe-v3`.

    Parameters
    ----------
    player : Player, str, path or estimator
        A player of plain 3x3 tic-tac-toe, its name or its file.
    seed : int, numpy.random.Generator or None, default=None
        Decides which moves are drawn. With None, they differ from run to run.

    Returns
    -------
    callable
        A function that takes the observation from `env.last()`, and returns an action from 0 to 8.
        It can play either seat.

    See Also
    --------
    openspiel_bot : The same for OpenSpiel, which also has other boards.

    Examples
    --------
    An observation has two planes of 3x3: the agent's own marks, and then its opponent's.

    >>> import ttt_data as ttt
    >>> import numpy as np
    >>> own = [[1, 1, 0], [0, 0, 0], [0, 0, 0]]
    >>> opponents = [[0, 0, 0], [1, 1, 0], [0, 0, 0]]
    >>> act = ttt.pettingzoo_agent("P")
    >>> act({"observation": np.dstack([own, opponents])})
    2
    """
    loaded = load(player)
    if loaded.rules != TIC_TAC_TOE:
        raise ValueError(f"PettingZoo has 3x3x3 only, and {loaded.name} plays on {loaded.rules}.")
    rng = make_rng(seed)

    def act(observation: Mapping[str, Any]) -> int:
        """Return the player's action for an observation."""
        planes = np.asarray(observation["observation"], dtype=np.int8)  # shape (3, 3, 2)
        own_marks = planes[:, :, 0]
        opponent_marks = planes[:, :, 1]

        # Call the agent X in either seat. If the opponent began, `move` swaps the marks.
        board = own_marks - opponent_marks
        return loaded.move(board, to_move="x", seed=rng)

    return act
