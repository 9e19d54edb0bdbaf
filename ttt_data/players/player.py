"""The one kind of object that users hold."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ttt_data.charts.board import Board
from ttt_data.game.rules import EMPTY, TIC_TAC_TOE, Boards, Floats, Rules
from ttt_data.game.text import BoardLike, parse_positions
from ttt_data.players.models import Network, Table
from ttt_data.policy import Policy, explore, sample, sharpen
from ttt_data.selfplay.games import Seed, make_rng

DEFAULT_GAMMA = 3.0


@dataclass(frozen=True, eq=False)
class Player:
    """A model, and how boldly it is played. It never changes, so threads can share one."""

    name: str
    model: Policy = field(repr=False)
    rules: Rules = TIC_TAC_TOE
    gamma: float = 1.0
    randomness: float = 0.0
    # How it was made: recipe, settings, seed, generation, games and library versions.
    origin: Mapping[str, Any] = field(default_factory=dict, repr=False)
    # The scikit-learn classifier behind the model, where there is one at hand.
    estimator: Any = field(default=None, repr=False)

    def __post_init__(self) -> None:
        self._policy()  # refuses a bad gamma or randomness now, not at the first move

    def __call__(self, boards: Boards) -> Floats:
        """The policy, on arrays as the package keeps them."""
        return self._policy()(boards) if len(boards) else np.zeros(boards.shape)

    def probabilities(
        self, boards: Iterable[BoardLike] | Board, to_move: str | None = None
    ) -> Floats:
        """The chance of each move on each of a list of boards: (boards, cells)."""
        return self(self._positions(boards, to_move))

    def move(self, board: BoardLike, to_move: str | None = None, seed: Seed = None) -> int:
        """Draw a move: a cell, counted row by row from 0."""
        return int(sample(self.probabilities([board], to_move), make_rng(seed))[0])

    @property
    def is_classifier(self) -> bool:
        is_network = isinstance(self.model, Network) and self.model.holds == "logits"
        return is_network or self.estimator is not None

    @property
    def has_values(self) -> bool:
        return isinstance(self.model, Network | Table) and self.model.holds == "values"

    @property
    def asks(self) -> int:
        """How many answers per position estimate a user's function; 0 if nothing is estimated."""
        settings = self.origin.get("settings")
        return int(settings.get("asks", 0)) if isinstance(settings, dict) else 0

    def values(self, boards: Iterable[BoardLike] | Board, to_move: str | None = None) -> Floats:
        """What Q or a DQN thinks each move is worth, NaN where occupied: (boards, cells)."""
        if not (isinstance(self.model, Network | Table) and self.has_values):
            raise ValueError(f"{self.name} has no move values. Ask for its probabilities.")
        positions = self._positions(boards, to_move)
        return np.where(positions == EMPTY, self.model.outputs(positions), np.nan)

    def show(self, board: BoardLike, to_move: str | None = None) -> Board:
        """The board with this player's probabilities as a heat map, for a notebook."""
        heat = self.probabilities([board], to_move)[0]
        caption = f"{self.name}, gamma {self.gamma:g}"
        return Board(board, rules=self.rules, to_move=to_move, heat=heat, caption=caption)

    def _policy(self) -> Policy:
        return explore(sharpen(self.model, self.gamma), self.randomness)

    def _positions(self, boards: Iterable[BoardLike] | Board, to_move: str | None) -> Boards:
        listed = [boards] if isinstance(boards, str | Board) else list(boards)
        return parse_positions(listed, self.rules, to_move)


def shared_rules(first: Player, second: Player) -> Rules:
    if first.rules != second.rules:
        raise ValueError(
            f"{first.name} plays on {first.rules} and {second.name} on {second.rules}. "
            "Choose two players of the same board."
        )
    return first.rules
