"""The one kind of object that users hold."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, cast

import numpy as np

from ttt_data import policy
from ttt_data.game.encoding import STANDARD
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Floats, Rules
from ttt_data.game.text import BoardLike, board_texts, parse_positions
from ttt_data.players.estimate import Estimate
from ttt_data.players.lookahead import Lookahead
from ttt_data.players.models import Function, Model, Network
from ttt_data.players.value_network import move_values
from ttt_data.selfplay.games import Seed, make_rng
from ttt_data.show.board import Board
from ttt_data.system.plain_text import printable

DEFAULT_GAMMA = 3.0


@dataclass(frozen=True, eq=False)
class Player:
    """A model, and how boldly it is played. It never changes, so threads can share one."""

    name: str
    model: Any = field(repr=False)  # a Model, or a function from a batch of boards to weights
    rules: Rules = TIC_TAC_TOE
    gamma: float = 1.0
    randomness: float = 0.0
    # How it was made: recipe, settings, seed, generation, games and library versions.
    origin: Mapping[str, Any] = field(default_factory=dict, repr=False)
    # The scikit-learn classifier behind the model, where there is one at hand.
    estimator: Any = field(default=None, repr=False)
    # For the judge alone: what an agent did wrong, by board. Its rows may then sum to under 1.
    failures: Mapping[str, str] | None = field(default=None, repr=False)
    # What its table rests on, if that holds sampled frequencies. Its scores are then not exact.
    estimate: Estimate | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        policy.check_gamma(self.gamma)
        policy.check_randomness(self.randomness)
        object.__setattr__(self, "name", printable(str(self.name)))
        object.__setattr__(self, "rules", Rules.parse(self.rules))
        if not isinstance(self.model, Model | Lookahead):
            if not callable(self.model):
                raise ValueError(f"{self.model!r:.80} is no model. as_player can make it a player.")
            object.__setattr__(self, "model", Function(self.model, self.rules))

    def __call__(self, boards: Boards) -> Floats:
        """The policy, on arrays as the package keeps them. No model can get past its mask."""
        legal = self.rules.legal(boards)
        if self.is_uniform or not len(boards):
            return policy.normalise(legal)
        to_chances = policy.mask if self.model.holds == "probabilities" else policy.softmax
        outputs = self.model.outputs(boards)
        chances = policy.sharpen(to_chances(outputs, legal), self.gamma)
        chances = policy.explore(chances, self.randomness, legal)
        return chances if self.failures is None else chances * outputs.sum(axis=1, keepdims=True)

    def probabilities(
        self, boards: Iterable[BoardLike] | Board, to_move: str | None = None
    ) -> Floats:
        """The chance of each move on each of a list of boards: (boards, cells)."""
        return self(self._positions(boards, to_move))

    def move(self, board: BoardLike, to_move: str | None = None, seed: Seed = None) -> int:
        """Draw a move: a cell, counted row by row from 0."""
        boards = self._positions([board], to_move)
        chances = self(boards)
        if self.failures and not chances.any():
            [text] = board_texts(boards)
            raise ValueError(f"On board {text}, {self.name} {self.failures[text]}.")
        return int(policy.sample(chances, make_rng(seed))[0])

    def values(self, boards: Iterable[BoardLike] | Board, to_move: str | None = None) -> Floats:
        """What each move is worth to Q, a DQN or a coach; NaN where illegal: (boards, cells)."""
        if not self.has_values:
            raise ValueError(f"{self.name} has no move values. Ask for its probabilities.")
        positions = self._positions(boards, to_move)
        legal, coach = self.rules.legal(positions), getattr(self.base, "value_network", None)
        values = move_values(coach, positions, legal) if coach else self.base.outputs(positions)
        return np.where(legal, values, np.nan)

    def show(self, board: BoardLike, to_move: str | None = None) -> Board:
        """The board with this player's probabilities as a heat map, for a notebook."""
        heat = self.probabilities([board], to_move)[0]
        caption = f"{self.name}, gamma {self.gamma:g}"
        return Board(board, rules=self.rules, to_move=to_move, heat=heat, caption=caption)

    # What a player declares about itself, so that nobody need ask what kind its model is.

    @property
    def lookahead(self) -> int:
        """The simulations of the search behind it, or 0."""
        return self.model.simulations if isinstance(self.model, Lookahead) else 0

    @property
    def base(self) -> Any:
        """Its model without that search."""
        return self.model.base if self.lookahead else self.model

    @property
    def network(self) -> Network | None:
        return self.model if isinstance(self.model, Network) else None

    @property
    def is_uniform(self) -> bool:
        is_flat = self.gamma == 0 or getattr(self.model, "weigh", None) is policy.uniform
        return is_flat and self.failures is None

    @property
    def is_classifier(self) -> bool:
        """Whether it can be a .joblib: a classifier on the standard inputs."""
        if self.network:
            return (self.network.holds, self.network.encoding) == ("logits", STANDARD)
        return self.estimator is not None

    @property
    def has_values(self) -> bool:
        return self.base.holds == "values" or getattr(self.base, "value_network", None) is not None

    @property
    def is_deterministic(self) -> bool:
        """Whether a board always gets the same probabilities, as an exact score needs."""
        return self.is_uniform or bool(self.model.is_deterministic)

    @property
    def is_steady(self) -> bool:
        """Another name for `is_deterministic`."""
        return self.is_deterministic

    @property
    def searches(self) -> bool:
        """Whether each move costs a search, so that few games can be afforded."""
        return bool(self.model.searches)

    @property
    def batch_size(self) -> int:
        """How many games are worth playing side by side, however slow it is."""
        return int(getattr(self.model, "batch_size", 1))

    @property
    def is_stateful(self) -> bool:
        """Whether it may keep notes between moves, as a user's function can."""
        return bool(getattr(self.model, "is_stateful", False))

    @property
    def asks(self) -> int:
        """How many answers per position estimate a user's function; 0 if nothing is estimated."""
        return self.estimate.asks if self.estimate else 0

    def _positions(self, boards: Iterable[BoardLike] | Board, to_move: str | None) -> Boards:
        is_one = isinstance(boards, str | Board) or not isinstance(boards, Iterable)
        listed = [boards] if is_one else list(cast(Iterable[BoardLike], boards))
        return parse_positions(listed, self.rules, to_move)


def with_lookahead(player: Player, simulations: int) -> Player:
    """The player with a search behind it, in place of any that it had. With 0, with none."""
    name = player.name.removesuffix(f"@{player.lookahead}") if player.lookahead else player.name
    alone = replace(player, name=name, model=player.base)
    if simulations == 0:
        return alone
    if not alone.model.is_deterministic or alone.searches or alone.failures:
        raise ValueError(
            f"{name} cannot guide a search. That takes a player that answers every board at once, "
            "and the same way each time, as a trained one does."
        )
    model, name = Lookahead(alone.model, simulations), f"{name}@{simulations}"
    return replace(alone, name=name, model=model, gamma=math.inf, estimator=None)


def shared_rules(first: Player, second: Player) -> Rules:
    if first.rules != second.rules:
        raise ValueError(
            f"{first.name} plays on {first.rules} and {second.name} on {second.rules}. "
            "Choose two players of the same board."
        )
    return first.rules
