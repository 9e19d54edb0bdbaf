"""What Q-learning and DQN share: games cut into steps, and the value that each step aims at."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules, movers, place
from ttt_data.learners.settings import Settings, setting
from ttt_data.policy import TIE_TOLERANCE, Policy, sample

# Boards -> what each move is thought to be worth to the one who makes it: (boards, cells).
MoveValues = Callable[[Boards], Floats]


@dataclass(frozen=True, kw_only=True)
class Reinforcement(Settings):
    games: int = setting(100_000, "Games to play.", 1, 10**9)
    generations: int = setting(10, "How many times to report and save a checkpoint.", 1, 10_000)
    learning_rate: float = setting(0.001, "The size of each update.", 1e-7, 1)
    discount: float = setting(0.95, "What a reward is worth one move earlier.", 0, 1)
    exploration: float = setting(1.0, "Share of random moves at the start.", 0, 1)
    final_exploration: float = setting(0.3, "And at the end. It falls in a straight line.", 0, 1)
    illegal_moves: bool = setting(False, "Let it try illegal moves, which loses the game.")

    def exploration_at(self, progress: float) -> float:
        return self.exploration + (self.final_exploration - self.exploration) * progress


class Steps(NamedTuple):
    """Moves of the learner, and what came of each."""

    boards: Boards
    moves: Integers
    rewards: Floats  # +1 for a win, -1 for a loss or an illegal move, else 0
    after: Boards  # the next board on which the learner moves: in self-play, for the other side
    finished: Flags
    missed: Flags  # its favourite move was illegal, whether or not it played that

    @classmethod
    def none(cls, rules: Rules) -> "Steps":
        boards, flags = rules.empty(0), np.zeros(0, dtype=bool)
        return cls(boards, np.zeros(0, dtype=int), np.zeros(0), boards, flags, flags)

    @classmethod
    def join(cls, parts: list["Steps"]) -> "Steps":
        return cls._make(np.concatenate(columns) for columns in zip(*parts, strict=True))

    def pick(self, rows: slice | Integers) -> "Steps":
        return Steps._make(column[rows] for column in self)


def allowed_moves(boards: Boards, settings: Reinforcement) -> Flags:
    return np.asarray(settings.rules.legal(boards) | settings.illegal_moves)


def targets(
    steps: Steps,
    next_values: Floats,
    settings: Reinforcement,
    choosing_values: Floats | None = None,
) -> Floats:
    """The reward, plus the discounted value of the best move on the next board.

    Double DQN passes `choosing_values`: one network picks that move, and the other values it.
    """
    choosing = next_values if choosing_values is None else choosing_values
    best = np.where(allowed_moves(steps.after, settings), choosing, -np.inf).argmax(axis=1)
    future = next_values[np.arange(len(best)), best]
    # What is good for the other side is bad for this one. That is how the loser's last move
    # comes to feel the loss.
    same_side = movers(steps.boards) * movers(steps.after)
    return steps.rewards + np.where(steps.finished, 0, settings.discount * same_side * future)


def play_steps(
    values: MoveValues,
    opponent: Policy | None,
    n_games: int,
    exploration: float,
    settings: Reinforcement,
    rng: np.random.Generator,
) -> list[Steps]:
    """Play games side by side, and give the learner's steps turn by turn.

    With no opponent it plays itself. Against one, it takes each seat in half of the games.
    """
    rules, turns = settings.rules, []
    boards = rules.empty(n_games)
    if opponent is not None:
        second = rng.random(n_games) < 0.5
        boards[second] = place(boards[second], sample(opponent(boards[second]), rng))
    while len(boards):
        allowed = allowed_moves(boards, settings)
        # A little noise breaks ties at random, and noise alone picks a random move.
        noise = np.where(allowed, rng.random(boards.shape), -np.inf)
        favourites = (values(boards) + TIE_TOLERANCE * noise).argmax(axis=1)
        moves = np.where(rng.random(len(boards)) < exploration, noise.argmax(axis=1), favourites)

        rows, legal = np.arange(len(boards)), rules.legal(boards)
        illegal = ~legal[rows, moves]
        after = np.where(illegal[:, None], boards, place(boards, moves))
        if opponent is not None:
            going = ~(illegal | rules.finished(after))
            after[going] = place(after[going], sample(opponent(after[going]), rng))
        winners = rules.winners(after)
        rewards = np.where(illegal, -1.0, winners * movers(boards))
        finished = illegal | rules.finished(after)
        missed = ~legal[rows, favourites]
        turns.append(Steps(boards, moves, rewards, after, finished, missed))
        boards = after[~finished]
    return turns


def critical(boards: Boards, moves: Integers, rules: Rules) -> Flags:
    """Whether each move wins at once, or blocks a line that would."""
    wins, blocks = rules.wins_and_blocks(boards)
    return np.asarray((wins | blocks)[np.arange(len(boards)), moves])


class Tally:
    """The statistics of one generation."""

    def __init__(self) -> None:
        self.games = self.steps = self.misses = self.updates = 0
        self.squared_error = 0.0

    def count(self, steps: Steps) -> None:
        self.games += int(steps.finished.sum())
        self.steps += len(steps.moves)
        self.misses += int(steps.missed.sum())

    def count_errors(self, errors: Floats) -> None:
        self.updates += len(errors)
        self.squared_error += float(errors @ errors)

    def statistics(self, exploration: float, settings: Reinforcement) -> dict[str, float]:
        loss = self.squared_error / self.updates if self.updates else math.nan
        misses = {"misses": self.misses / self.steps} if settings.illegal_moves else {}
        return {"exploration": exploration, "training_loss": loss, **misses}
