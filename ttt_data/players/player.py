"""`Player`: a model, and the steps that turn its outputs into a move."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ttt_data import policy
from ttt_data.game.encoding import STANDARD_ENCODING
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Floats, Rules
from ttt_data.game.text import BoardLike, board_texts, parse_positions
from ttt_data.players.lookahead import Lookahead, move_values
from ttt_data.players.models import Estimate, Function, Model
from ttt_data.players.network import Network
from ttt_data.players.source import Source
from ttt_data.show.board import Board
from ttt_data.system.plain_text import printable
from ttt_data.system.seeding import Seed, make_rng

DEFAULT_GAMMA = 3.0  # with which a classifier plays, unless it is given another


@dataclass(frozen=True, eq=False)
class Player:
    """A policy: it gives a probability to each move on a board, and can draw a move from those.

    Its model gives a number to every cell. The player drops the illegal moves, sharpens the rest
    by `gamma`, and mixes in random moves. A player never changes, so threads can share one.
    Players usually come from `load`, `train` or `as_player`.

    Parameters
    ----------
    name : str
        What it is called in tables and messages.
    model : callable or model
        A network, a table, or a function from boards to weights from 0 up. Both arrays have
        shape (n_boards, n_cells), and a board holds +1 for X, -1 for O and 0 for empty.
    rules : Rules or str, default="3x3x3"
        The game that it plays.
    gamma : float, default=1.0
        The power to which its probabilities are raised, which is 1 / temperature. At 0 it plays
        uniformly at random, and at ``math.inf`` greedily. This is not a discount factor.
    randomness : float, default=0.0
        The share of its moves that are uniformly random: the epsilon of epsilon-greedy.
    origin : dict, default={}
        How it was made: recipe, settings, seed, generation, games and library versions.
    failures : dict, default=None
        For scoring a faulty agent: what it did wrong, by the text of the board. A row of
        probabilities may then sum to less than 1, and the rest is the chance of making no move.
    estimate : Estimate, default=None
        How many samples the model rests on, if it is a table of sampled frequencies. The
        player's scores are then not exact.
    source : Source, default=None
        The estimator behind the model, with the way to read it. `as_player` fills this in.

    See Also
    --------
    load : Get a player by its name, or from a file.
    as_player : Make a player of a function of one board, or of a fitted model.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> player = ttt.load("L")
    >>> player.name, player.gamma
    ('L', 3.0)
    >>> player.move("XX.OO....", seed=0)
    2
    """

    name: str
    model: Any = field(repr=False)
    rules: Rules = TIC_TAC_TOE
    gamma: float = 1.0
    randomness: float = 0.0
    origin: Mapping[str, Any] = field(default_factory=dict, repr=False)
    failures: Mapping[str, str] | None = field(default=None, repr=False)
    estimate: Estimate | None = field(default=None, repr=False)
    source: Source | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        policy.check_gamma(self.gamma)
        policy.check_randomness(self.randomness)
        rules = Rules.parse(self.rules)
        model = self.model
        if not isinstance(model, Model | Lookahead):
            if not callable(model):
                raise ValueError(f"{model!r:.80} is no model. as_player can make it a player.")
            model = Function(model, rules)
        # The dataclass is frozen, so its fields cannot be assigned in the usual way.
        vars(self).update(name=printable(str(self.name)), model=model, rules=rules)

    def __call__(self, boards: Boards, rng: np.random.Generator | None = None) -> Floats:
        """Return the move probabilities for an int8 array of boards: (boards, cells).

        Every move in the package comes through here, so no model can play an illegal one. `rng`
        is for a model that draws random numbers of its own, as "mcts" does.
        """
        legal = self.rules.legal(boards)
        if self.is_uniform or len(boards) == 0:
            return policy.normalise(legal)

        arguments = (boards, rng) if self.model.takes_rng else (boards,)
        outputs = self.model.outputs(*arguments)
        if self.gamma == 0:  # an agent that may fail must be asked even so
            probabilities = policy.normalise(legal)
        elif self.model.holds == "probabilities":
            probabilities = policy.sharpen(policy.mask(outputs, legal), self.gamma)
        else:
            probabilities = policy.sharpen(policy.softmax(outputs, legal), self.gamma)
        probabilities = policy.explore(probabilities, self.randomness, legal)

        if self.failures is not None:
            chance_of_moving = (outputs * legal).sum(axis=1, keepdims=True)
            probabilities = probabilities * chance_of_moving
        return probabilities

    def probabilities(
        self, boards: Iterable[BoardLike] | Board, to_move: str | None = None, seed: Seed = None
    ) -> Floats:
        """Return the probability of each move on each board, like `predict_proba`.

        Parameters
        ----------
        boards : list of boards, or one board
            Unfinished positions, each as text such as "XX.OO....", a `Board` or a list of marks.
        to_move : {"x", "o"}, default=None
            Who is to move. By default it is the side with fewer marks, or X if they are level.
        seed : int or numpy.random.Generator, default=None
            Makes the answer repeatable if the player's search is random, as that of "mcts" is.

        Returns
        -------
        ndarray of shape (n_boards, n_cells)
            A row for each board, which sums to 1. Illegal moves get 0.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.load("U").probabilities(["XX.OO...."])
        array([[0. , 0. , 0.2, 0. , 0. , 0.2, 0.2, 0.2, 0.2]])
        """
        rng = None if seed is None else make_rng(seed)
        return self(self._parse_boards(boards, to_move), rng)

    def move(self, board: BoardLike, to_move: str | None = None, seed: Seed = None) -> int:
        """Draw one move from the player's probabilities.

        Parameters
        ----------
        board : str, Board or list
            An unfinished position, such as "XX.OO....".
        to_move : {"x", "o"}, default=None
            Who is to move. By default it is the side with fewer marks, or X if they are level.
        seed : int or numpy.random.Generator, default=None
            Makes the draw repeatable.

        Returns
        -------
        int
            The cell, counted row by row from 0.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.load("minimax").move("XX.OO....")
        2
        >>> ttt.load("minimax").move("XX.OO....", to_move="o")
        5
        """
        positions = self._parse_boards([board], to_move)
        rng = make_rng(seed) if seed is not None or self.model.takes_rng else None
        probabilities = self(positions, rng)
        if self.failures and not probabilities.any():
            text = board_texts(positions)[0]
            raise ValueError(f"On board {text}, {self.name} {self.failures[text]}.")

        if rng is None and np.count_nonzero(probabilities) == 1:
            return int(probabilities.argmax())  # with no draw, an agent that calls this stays exact
        cells = policy.sample(probabilities, make_rng(rng))
        return int(cells[0])

    def values(self, boards: Iterable[BoardLike] | Board, to_move: str | None = None) -> Floats:
        """Return what the player thinks each move is worth: its action values, or Q-values.

        Only a player that learned values has them: Q, the DQNs, and one with a value network,
        such as P-connect-four. For any other, `has_values` is False and this raises ValueError.

        Parameters
        ----------
        boards : list of boards, or one board
            Unfinished positions, each as text such as "XX.OO....", a `Board` or a list of marks.
        to_move : {"x", "o"}, default=None
            Who is to move. By default it is the side with fewer marks, or X if they are level.

        Returns
        -------
        ndarray of shape (n_boards, n_cells)
            Values for the side to move, where higher is better. Illegal moves get NaN.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> values = ttt.load("Q").values(["XX.OO...."])
        >>> values[0, [2, 5, 8]].round(1).tolist()  # a win, a block that draws, and a loss
        [1.0, 0.0, -1.0]
        """
        if not self.has_values:
            raise ValueError(f"{self.name} has no move values. Ask for its probabilities.")
        positions = self._parse_boards(boards, to_move)
        legal = self.rules.legal(positions)

        if self.base.value_network is not None:
            values = move_values(self.base.value_network, positions, legal)
        else:
            values = self.base.outputs(positions)
        return np.where(legal, values, np.nan)

    def show(self, board: BoardLike, to_move: str | None = None) -> Board:
        """Return the board with the player's probabilities on it, as a heat map.

        Parameters
        ----------
        board : str, Board or list
            An unfinished position, such as "XX.OO....".
        to_move : {"x", "o"}, default=None
            Who is to move. By default it is the side with fewer marks, or X if they are level.

        Returns
        -------
        Board
            It draws itself in a notebook. Elsewhere, `save` writes the picture to a file.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.load("L").show("X...O....").save("heat-map.svg")
        """
        heat = self.probabilities([board], to_move)[0]
        caption = f"{self.name}, gamma {self.gamma:g}"
        return Board(board, rules=self.rules, to_move=to_move, heat=heat, caption=caption)

    @cached_property
    def estimator(self) -> Any:
        """The fitted scikit-learn estimator that plays: the one it was made from, or its network.

        A network is an MLPClassifier, or for a DQN an MLPRegressor. If it takes another encoding
        than the standard inputs, it is behind a `BoardEncoder` in a Pipeline. A table, a function
        and a search have no estimator, and give None.
        """
        if self.lookahead:
            return None
        if self.source is not None:
            return self.source.estimator
        if self.network is None:
            return None
        from ttt_data.players.estimators import estimator_from_network  # slow to load

        return estimator_from_network(self.network)

    # What a move costs, and whether it varies, the model declares: see `models.Function`.

    @property
    def lookahead(self) -> int:
        """The simulations per move of the tree search that its model guides, or 0 if none."""
        return self.model.simulations if isinstance(self.model, Lookahead) else 0

    @property
    def base(self) -> Any:
        """Its model without the lookahead."""
        return self.model.base if self.lookahead else self.model

    @property
    def network(self) -> Network | None:
        """Its model if that is a neural network with no lookahead, and otherwise None."""
        return self.model if isinstance(self.model, Network) else None

    @property
    def is_uniform(self) -> bool:
        """Whether it is known to give every legal move the same probability."""
        if self.failures is not None:
            return False
        return self.gamma == 0 or getattr(self.model, "compute_weights", None) is policy.uniform

    @property
    def has_values(self) -> bool:
        """Whether it can say what each move is worth, so that `values` works."""
        return self.base.holds == "values" or self.base.value_network is not None

    @property
    def is_deterministic(self) -> bool:
        """Whether a board always gets the same probabilities, as an exact score needs."""
        return self.is_uniform or bool(self.model.is_deterministic)

    def _parse_boards(self, boards: Iterable[BoardLike] | Board, to_move: str | None) -> Boards:
        """Return one board, or several, as an array of unfinished positions: (boards, cells)."""
        if isinstance(boards, str | Board) or not isinstance(boards, Iterable):
            boards = [boards]
        return parse_positions(boards, self.rules, to_move)


def at_gamma(player: Player, gamma: float | None) -> Player:
    """Return the player at another gamma, or as it is for None.

    A table of how often an agent made each move is not sharpened, which would hide its slips.
    """
    if gamma is None:
        return player
    policy.check_gamma(gamma)
    return player if player.estimate and gamma > 0 else replace(player, gamma=gamma)


def shared_rules(first: Player, second: Player) -> Rules:
    """Return the rules by which both players play, or raise a ValueError if they differ."""
    if first.rules != second.rules:
        raise ValueError(
            f"{first.name} plays on {first.rules} and {second.name} on {second.rules}. "
            "Choose two players of the same board."
        )
    return first.rules


def is_plain_classifier(player: Player) -> bool:
    """Return whether it is a classifier on the standard inputs, whose classes are the cells."""
    if player.network is not None:
        return player.network.holds == "logits" and player.network.encoding == STANDARD_ENCODING
    return player.source is not None and player.source.is_standard and not player.lookahead
