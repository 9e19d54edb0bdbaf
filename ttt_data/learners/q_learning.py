"""Q-learning: a table of what each move is worth, nudged toward what followed it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Floats, Rules
from ttt_data.game.sizes import check_fits_a_table, is_tiny
from ttt_data.learners.experience import (
    Reinforcement,
    Steps,
    Tally,
    critical,
    play_steps,
    targets,
)
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.schedules import batches
from ttt_data.learners.settings import setting
from ttt_data.players.models import Table
from ttt_data.players.player import Player

BATCH = 1000  # games played side by side between updates


@dataclass(frozen=True, kw_only=True)
class QLearning(Reinforcement):
    recipe = "q-learning"

    games: int = setting(200_000, "Games to play.", 1, 10**9)
    learning_rate: float = setting(0.5, "How far a value moves toward its target.", 1e-7, 1)
    final_exploration: float = setting(0.8, "And at the end. It falls in a straight line.", 0, 1)
    shaping: float = setting(0.0, "A bonus for taking a square that wins or blocks.", 0, 1)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_fits_a_table(self.rules)
        if self.shaping and self.rules.misere:
            raise ValueError("In misere no move wins at once, so shaping has nothing to pay for.")

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        return {} if is_tiny(rules) else {"games": 5_000_000}


def learn(
    settings: QLearning, start: Start, opponent: Player | None = None
) -> Iterator[Generation]:
    rules, tally = settings.rules, Tally()
    table = Table(first_values(start.player), rules, "values")
    for batch in batches(settings.games, BATCH, settings.generations, start):
        exploration = settings.exploration_at(batch.done)
        turns = play_steps(table.outputs, opponent, batch.games, exploration, settings, start.rng)
        for steps in reversed(turns):  # last moves first, so that a result travels all the way
            update(table, steps, settings, tally)

        if batch.ends_generation:
            frozen = Table(table.rows.round(5), rules, "values")  # short numbers, a small file
            player = Player("Q", frozen, rules, gamma=math.inf)
            yield Generation(player, tally.statistics(exploration, settings), games=tally.games)
            tally = Tally()


def first_values(player: Player) -> Floats:
    boards = position_graph(player.rules).boards
    return np.array(player.model.outputs(boards)) if player.has_values else np.zeros(boards.shape)


def update(table: Table, steps: Steps, settings: QLearning, tally: Tally) -> None:
    """Move the value of each step's move toward its target, in place."""
    next_values = table.outputs(steps.after)
    goals = targets(steps, next_values, settings)
    if settings.shaping:
        goals += settings.shaping * critical(steps.boards, steps.moves, table.rules)
    entries = position_graph(table.rules).find(steps.boards), steps.moves
    errors = goals - table.rows[entries]
    # Where games side by side made the same move, only the last of them counts.
    table.rows[entries] += settings.learning_rate * errors
    tally.count(steps)
    tally.count_errors(errors)
