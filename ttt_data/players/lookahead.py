"""A model with a search behind it, as in AlphaZero.

The model says which moves to try first, and what a position is worth. The tree search does the
rest. Nothing in it is random, so a board always gets the same answer.
"""

from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np

from ttt_data.game.rules import Boards, Floats, movers, place
from ttt_data.game.sizes import can_be_listed, fits_a_table, is_tiny
from ttt_data.players.network import Network
from ttt_data.policy import mask, sharpen, softmax
from ttt_data.selfplay.tree_search import check_simulations, puct, search, search_batch_size

PRIOR_GAMMA = 0.5  # the prior's gamma: a classifier is too sure of its favourite


@dataclass(frozen=True, eq=False)
class Lookahead:
    """Weighs each move by how often the search visited it."""

    base: Any  # a steady Model
    simulations: int
    _answers: dict[bytes, Floats] = field(default_factory=dict, init=False, repr=False)
    holds: ClassVar[str] = "probabilities"
    is_deterministic: ClassVar[bool] = True

    def __post_init__(self) -> None:
        check_simulations(self.simulations)

    @property
    def searches(self) -> bool:
        return not is_tiny(self.base.rules)

    @property
    def batch_size(self) -> int:
        return search_batch_size(self.simulations)

    def outputs(self, boards: Boards) -> Floats:
        """Each board is searched once. On a small board, the answers are kept for next time."""
        rules, keys = self.base.rules, [board.tobytes() for board in boards]
        answers = self._answers if fits_a_table(rules) else {}
        new = {key: board for key, board in zip(keys, boards, strict=True) if key not in answers}
        if new:
            visits = search(np.array([*new.values()]), rules, self.guide, puct, self.simulations)
            answers.update(zip(new, visits, strict=True))
        return np.array([answers[key] for key in keys])

    def guide(self, boards: Boards) -> tuple[Floats, Floats]:
        """The prior (boards, cells), and what each board is worth to its mover (boards,)."""
        outputs, legal = self._ask(self.base, boards), self.base.rules.legal(boards)
        chances = (mask if self.base.holds == "probabilities" else softmax)(outputs, legal)
        if coach := getattr(self.base, "value_network", None):
            values = self._ask(coach, boards)[:, 0]
        elif self.base.holds == "values":
            values = np.where(legal, outputs, -np.inf).max(axis=1)
        else:
            values = self.finish(boards, chances) * movers(boards)
        return sharpen(chances, PRIOR_GAMMA), values.clip(-1, 1)

    def finish(self, boards: Boards, scores: Floats) -> Floats:
        """Who wins if the model plays its favourite move for both sides: X, O, or 0."""
        rules, winners, live = self.base.rules, np.zeros(len(boards)), np.arange(len(boards))
        while True:
            boards = place(boards, np.where(rules.legal(boards), scores, -np.inf).argmax(axis=1))
            winners[live], going = rules.winners(boards), ~rules.finished(boards)
            if not going.any():
                return winners
            boards, live = boards[going], live[going]
            scores = self._ask(self.base, boards)

    def _ask(self, model: Any, boards: Boards) -> Floats:
        """Where no score can be exact anyway, float32 will do, and is twice as quick."""
        is_hasty = isinstance(model, Network) and not can_be_listed(model.rules)
        outputs = model.outputs(boards, np.float32) if is_hasty else model.outputs(boards)
        return np.asarray(outputs, dtype=np.float64)
