"""The experience that Q-learning and DQN learn from: transitions, and their targets.

A transition is one move of the learner, with its reward and the next board. Its target is what that
move seems to be worth, judging by what came next.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, Integers, movers, place
from ttt_data.learners.settings import Settings, learning_rate_setting, setting
from ttt_data.policy import TIE_TOLERANCE, Policy, sample

# Takes boards, and returns what each move is thought to be worth to its mover: (boards, cells).
QFunction = Callable[[Boards], Floats]


def games_setting(default: int) -> Any:
    """Return the field for `games`, whose default differs from recipe to recipe."""
    return setting(default, "Play this many games in all.", low=1, high=10**9)


def final_exploration_setting(default: float) -> Any:
    """Return the field for `final_exploration`, whose default differs from recipe to recipe."""
    about = "Change the share of random moves linearly, so that it ends at this value."
    return setting(default, about, low=0, high=1)


@dataclass(frozen=True, kw_only=True)
class QSettings(Settings):
    """The settings that Q-learning and DQN share."""

    games: int = games_setting(100_000)
    generations: int = setting(
        10, "Report the score and save a checkpoint this many times.", low=1, high=10_000
    )
    learning_rate: float = learning_rate_setting(0.001, "Update the values with this step size.")
    discount: float = setting(
        0.95, "Multiply a reward by this for each move that it lies ahead.", low=0, high=1
    )
    exploration: float = setting(
        1.0, "Make this share of the moves at random at the start (epsilon).", low=0, high=1
    )
    final_exploration: float = final_exploration_setting(0.3)
    illegal_moves: bool = setting(False, "Let the learner try illegal moves, which lose the game.")

    def epsilon_at(self, progress: float) -> float:
        """Return the share of random moves when `progress`, from 0 to 1, of the games are done."""
        return self.exploration + (self.final_exploration - self.exploration) * progress


class Transitions(NamedTuple):
    """Moves of the learner, and what came of each. Every array has one row per move."""

    boards: Boards
    moves: Integers
    rewards: Floats  # 1 for a win, -1 for a loss (as to an opponent's reply), and else 0
    next_boards: Boards  # at the learner's next turn. In self-play, it plays both sides.
    finished: Flags  # whether the game is over
    greedy_was_illegal: Flags  # whether the move of highest value was illegal, played or not

    @classmethod
    def concatenate(cls, parts: list["Transitions"]) -> "Transitions":
        """Return the rows of all the parts, in order."""
        return cls._make(np.concatenate(arrays) for arrays in zip(*parts, strict=True))

    def take(self, rows: slice | Integers) -> "Transitions":
        """Return only these rows."""
        return Transitions._make(array[rows] for array in self)


def collect_transitions(
    q_function: QFunction,
    opponent: Policy | None,
    n_games: int,
    epsilon: float,
    settings: QSettings,
    rng: np.random.Generator,
) -> list[Transitions]:
    """Play games side by side, and return the learner's transitions for each turn.

    With no opponent, the learner plays itself. Against one, it has each seat in about half of the
    games.
    """
    rules = settings.rules
    boards = rules.empty(n_games)
    if opponent is not None:
        opponent_begins = rng.random(n_games) < 0.5
        boards[opponent_begins] = _after_move_of(opponent, boards[opponent_begins], rng)

    turns = []
    while len(boards):
        allowed = allowed_moves(boards, settings)
        moves, greedy_moves = epsilon_greedy(q_function(boards), allowed, epsilon, rng)

        rows = np.arange(len(boards))
        legal = rules.legal(boards)
        is_illegal = ~legal[rows, moves]
        greedy_was_illegal = ~legal[rows, greedy_moves]

        # An illegal move leaves the board as it was, and loses the game.
        next_boards = np.where(is_illegal[:, None], boards, place(boards, moves))
        if opponent is not None:
            goes_on = ~(is_illegal | rules.finished(next_boards))
            next_boards[goes_on] = _after_move_of(opponent, next_boards[goes_on], rng)

        results = rules.winners(next_boards) * movers(boards)  # +1 where the learner has won
        rewards = np.where(is_illegal, -1.0, results)
        finished = is_illegal | rules.finished(next_boards)
        turns.append(Transitions(boards, moves, rewards, next_boards, finished, greedy_was_illegal))
        boards = next_boards[~finished]
    return turns


def _after_move_of(opponent: Policy, boards: Boards, rng: np.random.Generator) -> Boards:
    """Return the boards after the opponent has moved on each."""
    moves = sample(opponent(boards), rng)
    return place(boards, moves)


def allowed_moves(boards: Boards, settings: QSettings) -> Flags:
    """Return the moves that the learner may try: (boards, cells)."""
    if settings.illegal_moves:
        return np.ones(boards.shape, dtype=bool)
    return settings.rules.legal(boards)


def epsilon_greedy(
    q_values: Floats, allowed: Flags, epsilon: float, rng: np.random.Generator
) -> tuple[Integers, Integers]:
    """Return the move to play on each board, and also the greedy move, whose value is highest.

    The move to play is a random one with probability `epsilon`, and else the greedy one.
    """
    # A little noise breaks ties at random, and the noise alone picks a random move.
    noise = np.where(allowed, rng.random(allowed.shape), -np.inf)
    greedy_moves = (q_values + TIE_TOLERANCE * noise).argmax(axis=1)
    random_moves = noise.argmax(axis=1)

    explores = rng.random(len(allowed)) < epsilon
    moves = np.where(explores, random_moves, greedy_moves)
    return moves, greedy_moves


def q_targets(
    transitions: Transitions,
    next_q_values: Floats,
    settings: QSettings,
    choose_by: Floats | None = None,
) -> Floats:
    """Return each target: the reward, minus the discounted Q-value of the best reply.

    `next_q_values` are the move values on the next boards: (transitions, cells). Double DQN also
    passes another network's values as `choose_by`. Those then decide which move is the best.
    """
    if choose_by is None:
        choose_by = next_q_values
    allowed = allowed_moves(transitions.next_boards, settings)
    best_moves = np.where(allowed, choose_by, -np.inf).argmax(axis=1)
    best_replies = next_q_values[np.arange(len(best_moves)), best_moves].astype(np.float64)
    best_replies[transitions.finished] = 0  # when the game is over, there are no replies

    # Against a fixed opponent, the next board already holds its reply. The next move is then the
    # learner's own, so its value is added and not subtracted.
    is_own_move = movers(transitions.next_boards) == movers(transitions.boards)
    best_replies[is_own_move] *= -1

    targets: Floats = transitions.rewards - settings.discount * best_replies
    return targets


@dataclass
class Counters:
    """Running totals for the statistics of one generation."""

    games: int = 0
    moves: int = 0
    illegal_greedy_moves: int = 0
    updates: int = 0
    squared_error: float = 0.0

    def add_transitions(self, transitions: Transitions) -> None:
        """Count moves that were played."""
        self.games += int(transitions.finished.sum())
        self.moves += len(transitions.moves)
        self.illegal_greedy_moves += int(transitions.greedy_was_illegal.sum())

    def add_errors(self, errors: Floats) -> None:
        """Count how far the updated Q-values were from their targets."""
        self.updates += len(errors)
        self.squared_error += float(errors @ errors)

    def statistics(self, epsilon: float, settings: QSettings) -> dict[str, float]:
        """Return the columns that this generation adds to the table of scores."""
        mean_squared_error = self.squared_error / self.updates
        statistics = {"exploration": epsilon, "training_loss": mean_squared_error}
        if settings.illegal_moves:
            statistics["misses"] = self.illegal_greedy_moves / self.moves
        return statistics
