"""A model that guides a tree search, as in AlphaZero (Silver et al., 2018).

The model gives the search two things: priors, which say which moves to try first, and the value
of each new position. The search is PUCT, in selfplay/tree_search.py. Nothing in it is random, so
a board always gets the same answer.
"""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, movers, place
from ttt_data.game.sizes import can_be_listed, fits_a_table, is_tiny
from ttt_data.game.symmetry import unique_boards
from ttt_data.players.network import Network
from ttt_data.policy import mask, sharpen, softmax
from ttt_data.selfplay.tree_search import (
    DISCOUNT,
    check_simulations,
    puct,
    search,
    search_batch_size,
)

# Priors are raised to this power. It flattens them: a classifier is too sure of its best move.
PRIOR_GAMMA = 0.5
MAX_MARGIN = 2  # from a win to a loss


@dataclass(frozen=True, eq=False)
class Lookahead:
    """A model whose weight for each move is how often the search visited it.

    With a `margin`, it weighs the moves by their values instead. See `search`.
    """

    base: Any  # the deterministic Model that guides the search
    simulations: int
    base_gamma: float | None = None  # with which the base played alone, if that is known
    margin: float = 0  # how far below the best a move's value may be, for it still to be played
    # Weights that are already known, by the bytes of the board.
    _cache: dict[bytes, Floats] = field(default_factory=dict, init=False, repr=False)
    holds: ClassVar[str] = "probabilities"
    is_deterministic: ClassVar[bool] = True
    is_stateful: ClassVar[bool] = False
    takes_rng: ClassVar[bool] = False

    def __post_init__(self) -> None:
        check_simulations(self.simulations)
        if not 0 <= self.margin <= MAX_MARGIN:
            raise ValueError(f"A margin must be from 0 to {MAX_MARGIN}, not {self.margin}.")

    @property
    def searches(self) -> bool:
        """Whether moves are costly. On a tiny board they are not: the cache soon holds them all."""
        return not is_tiny(self.base.rules)

    @property
    def batch_size(self) -> int:
        """How many boards can be searched together at little more cost than one."""
        return search_batch_size(self.simulations)

    def outputs(self, boards: Boards) -> Floats:
        """Return the weight of each move: (boards, cells). Equal boards are searched once."""
        rules = self.base.rules
        # A large board has too many positions to keep, so its results last for this call only.
        cache = self._cache if fits_a_table(rules) else {}

        keys = [board.tobytes() for board in boards]
        unseen = {key: board for key, board in zip(keys, boards, strict=True) if key not in cache}
        if unseen:
            roots = np.array(list(unseen.values()))
            evaluate = self.priors_and_values
            weights = search(roots, rules, evaluate, puct, self.simulations, self.margin)
            cache.update(zip(unseen.keys(), weights, strict=True))

        return np.array([cache[key] for key in keys])

    def priors_and_values(self, boards: Boards) -> tuple[Floats, Floats]:
        """Return the priors (boards, cells), and each board's value for its mover (boards,)."""
        legal = self.base.rules.legal(boards)
        outputs = self._run_model(self.base, boards)
        if self.base.holds == "probabilities":
            probabilities = mask(outputs, legal)
        else:
            probabilities = softmax(outputs, legal)

        value_network = self.base.value_network
        if value_network is not None:
            values = self._run_model(value_network, boards)[:, 0]
        elif self.base.holds == "values":  # a position is worth as much as its best move
            values = np.where(legal, outputs, -np.inf).max(axis=1)
        else:
            values = self._greedy_rollout(boards, probabilities) * movers(boards)

        priors = sharpen(probabilities, PRIOR_GAMMA)
        return priors, values.clip(-1, 1)

    def _greedy_rollout(self, boards: Boards, move_scores: Floats) -> Floats:
        """Finish each game with the model's best move for both sides, and return the winners.

        `move_scores` (boards, cells) ranks the first moves, since the caller has them already.
        A winner is +1 for X, -1 for O or 0 for a draw.
        """
        rules = self.base.rules
        winners = np.zeros(len(boards))
        running_games = np.arange(len(boards))
        while True:
            best_moves = np.where(rules.legal(boards), move_scores, -np.inf).argmax(axis=1)
            boards = place(boards, best_moves)
            winners[running_games] = rules.winners(boards)

            is_unfinished = ~rules.finished(boards)
            if not is_unfinished.any():
                return winners

            boards = boards[is_unfinished]
            running_games = running_games[is_unfinished]
            move_scores = self._run_model(self.base, boards)

    @staticmethod
    def _run_model(model: Any, boards: Boards) -> Floats:
        """Return a model's outputs, as float64."""
        if isinstance(model, Network) and not can_be_listed(model.rules):
            # No score on such a board is exact anyway, so float32 will do. It is twice as quick.
            outputs = model.outputs(boards, dtype=np.float32)
        else:
            outputs = model.outputs(boards)
        return np.asarray(outputs, dtype=np.float64)


def move_values(value_network: Network, boards: Boards, moves: Flags) -> Floats:
    """Return what each flagged move is worth to its mover, by looking one move ahead.

    A move that ends the game is worth its result. Any other is valued by the value network, which
    predicts how a position will end. `moves` and the result are both (boards, cells), and a cell
    that is not flagged gets 0.
    """
    rules = value_network.rules
    rows, cells = np.nonzero(moves)
    # Several moves can lead to the same position, which needs to be valued only once.
    children, child_of_move = unique_boards(place(boards[rows], cells))

    # A child is valued for the side that is to move there, which is the opponent.
    predictions = value_network.outputs(children, dtype=np.float32)[:, 0].clip(-1, 1)
    results = rules.winners(children) * movers(children)
    opponent_values = np.where(rules.finished(children), results, DISCOUNT * predictions)

    values = np.zeros(boards.shape)
    values[rows, cells] = -opponent_values[child_of_move]
    return values
