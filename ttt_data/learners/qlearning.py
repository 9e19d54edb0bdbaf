"""Q-learning: a table of what each move is worth, nudged toward what followed it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Rules
from ttt_data.learners.experience import (
    Reinforcement,
    Steps,
    Tally,
    critical,
    play_steps,
    targets,
)
from ttt_data.learners.generation import Generation, head_start, origin
from ttt_data.learners.settings import setting
from ttt_data.players.models import Table, check_table_fits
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
        check_table_fits(self.rules)

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        return {} if rules.cells <= 9 else {"games": 5_000_000}


def learn(
    settings: QLearning, resume: Player | None = None, opponent: Player | None = None
) -> Iterator[Generation]:
    rules, graph = settings.rules, position_graph(settings.rules)
    generation, earlier = head_start(resume, settings)
    rng = np.random.default_rng([settings.seed, earlier])
    start = resume.model.rows if resume and isinstance(resume.model, Table) else 0
    table = Table(np.zeros(graph.boards.shape) + start, rules, "values")
    played, tally = 0, Tally()
    while played < settings.games:
        batch = min(BATCH, settings.games - played, -(-settings.games // settings.generations))
        played += batch
        exploration = settings.exploration_at((earlier + played) / (earlier + settings.games))
        turns = play_steps(table.outputs, opponent, batch, exploration, settings, rng)
        for steps in reversed(turns):  # last moves first, so that a result travels all the way
            update(table, steps, settings, tally)

        if settings.is_report_due(played, batch):
            generation += 1
            frozen = Table(table.rows.round(5), rules, "values")  # short numbers, a small file
            made = origin(settings, generation, earlier + played)
            player = Player("Q", frozen, rules, math.inf, origin=made)
            yield Generation(player, tally.statistics(exploration, settings))
            tally = Tally()


def update(table: Table, steps: Steps, settings: QLearning, tally: Tally) -> None:
    """Move the value of each step's move toward its target, in place."""
    next_values = table.outputs(steps.after)
    goals = targets(steps, next_values, settings.discount, None, settings.illegal_moves)
    if settings.shaping:
        goals += settings.shaping * critical(steps.boards, steps.moves, table.rules)
    entries = position_graph(table.rules).find(steps.boards), steps.moves
    errors = goals - table.rows[entries]
    # Where games side by side made the same move, only the last of them counts.
    table.rows[entries] += settings.learning_rate * errors
    tally.count(steps)
    tally.count_errors(errors)
