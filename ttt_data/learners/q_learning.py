"""Q-learning (Watkins, 1989): a table holds the value of every move in every position.

That value is the move's Q-value. After a move is played, its Q-value shifts toward a *target*: what
the move now seems to be worth. What is good for the opponent is bad for the learner, so:

    target = reward - discount * (the highest Q-value among the opponent's replies)
    Q[board, move] += learning_rate * (target - Q[board, move])

The reward is 1 if the move won the game, and otherwise 0. The discount, a little under 1, makes a
quick win worth more than a slow one. `q_targets`, which DQN uses too, computes the first line, and
`update` the second.

Books call `target - Q[board, move]` the temporal-difference error, or TD error.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules
from ttt_data.game.sizes import check_fits_a_table, is_tiny
from ttt_data.learners.experience import (
    Counters,
    QSettings,
    Transitions,
    collect_transitions,
    final_exploration_setting,
    games_setting,
    q_targets,
)
from ttt_data.learners.generation import Generation, Start
from ttt_data.learners.schedules import batches
from ttt_data.learners.settings import learning_rate_setting, setting
from ttt_data.players.models import Table
from ttt_data.players.player import Player

GAMES_PER_BATCH = 1000  # played side by side between updates
SAVED_DECIMALS = 5  # short numbers make a small file


def learn(
    settings: "QLearning", start: Start, opponent: Player | None = None
) -> Iterator[Generation]:
    """Yield Q after each generation's games, which it plays against itself or `opponent`."""
    rules = settings.rules
    q_table = Table(initial_q_values(start.player), rules, holds="values")
    counters = Counters()

    for batch in batches(settings.games, GAMES_PER_BATCH, settings.generations, start):
        # 1. Play some games. The share epsilon of the moves is random, and the others have the
        #    highest Q-value. Such play is called epsilon-greedy.
        epsilon = settings.epsilon_at(batch.progress_after)
        turns = collect_transitions(
            q_table.outputs, opponent, batch.games, epsilon, settings, start.rng
        )

        # 2. Update the last moves first, so that a result travels all the way back to the first.
        for transitions in reversed(turns):
            errors = update(q_table, transitions, settings)
            counters.add_transitions(transitions)
            counters.add_errors(errors)

        if batch.ends_generation:
            frozen_table = Table(q_table.rows.round(SAVED_DECIMALS), rules, holds="values")
            player = Player("Q", frozen_table, rules, gamma=math.inf)
            yield Generation(player, counters.statistics(epsilon, settings), games=counters.games)
            counters = Counters()


def initial_q_values(player: Player) -> Floats:
    """Return a copy of a resumed player's move values, or else zeros: (positions, cells)."""
    boards = position_graph(player.rules).boards
    if player.has_values:
        return np.array(player.model.outputs(boards))
    return np.zeros(boards.shape)


def update(q_table: Table, transitions: Transitions, settings: "QLearning") -> Floats:
    """Shift the Q-value of each played move toward its target. Return how far off each was."""
    rules = q_table.rules
    next_q_values = q_table.outputs(transitions.next_boards)
    targets = q_targets(transitions, next_q_values, settings)
    if settings.shaping:
        earns_bonus = wins_or_blocks(transitions.boards, transitions.moves, rules)
        targets[earns_bonus] += settings.shaping

    positions = position_graph(rules).find(transitions.boards)
    errors = targets - q_table.rows[positions, transitions.moves]
    # Where several games made the same move in the same position, only the last of them counts.
    q_table.rows[positions, transitions.moves] += settings.learning_rate * errors
    return np.asarray(errors)


def wins_or_blocks(boards: Boards, moves: Integers, rules: Rules) -> Flags:
    """Return whether each move wins at once, or stops the opponent from doing so."""
    wins, blocks = rules.wins_and_blocks(boards)
    rows = np.arange(len(boards))
    return np.asarray(wins[rows, moves] | blocks[rows, moves])


@dataclass(frozen=True, kw_only=True)
class QLearning(QSettings):
    """The settings of the Q-learning recipe."""

    recipe = "q-learning"

    games: int = games_setting(200_000)
    learning_rate: float = learning_rate_setting(
        0.5, "Move a value this share of the way toward its target in each update."
    )
    final_exploration: float = final_exploration_setting(0.8)
    shaping: float = setting(
        0.0, "Add this bonus to the reward of a move that wins or blocks.", low=0, high=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_fits_a_table(self.rules)
        if self.shaping and self.rules.misere:
            raise ValueError("In misere no move wins at once, so shaping has nothing to pay for.")

    @classmethod
    def defaults_for(cls, rules: Rules) -> dict[str, Any]:
        """Return the defaults that differ on a larger board."""
        if is_tiny(rules):
            return {}
        return {"games": 5_000_000}
