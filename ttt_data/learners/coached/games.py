"""The games behind the coached recipe: the coach plays itself, and says what each move is worth."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import Boards, Floats, Integers, Rules, place
from ttt_data.game.symmetry import apply_symmetries, symmetries, unique_boards
from ttt_data.learners.coached.tuning import CLOSE, DRILL_GAMES, OPENING, ROWS_PER_GAME, TRUST, WILD
from ttt_data.players.models import Network
from ttt_data.players.value_network import move_values
from ttt_data.policy import first_nonempty, normalise, sample, softmax, uniform
from ttt_data.selfplay.games import play
from ttt_data.selfplay.tree_search import DISCOUNT


class Lessons(NamedTuple):
    """Positions in random order and orientation. All values are for the side to move."""

    boards: Boards
    move_values: Floats  # (positions, choices); -inf where illegal
    results: NDArray[np.float32]  # (positions,): a better guess at how each ends


def play_lessons(
    coach: Network, n_games: int, randomness: float, rng: np.random.Generator
) -> Lessons:
    rules, plies = coach.rules, list[tuple[Boards, Floats, Integers, Integers]]()
    boards, live = rules.empty(n_games), np.arange(n_games)
    openings = rng.integers(1 + int(OPENING * rules.cells), size=n_games)
    is_wild = rng.random(n_games) < WILD
    while len(boards):
        values = judge_moves(coach, boards)
        legal = np.isfinite(values)
        share = np.where(is_wild[live], 1, np.where(len(plies) < openings[live], 0.5, randomness))
        is_random = rng.random(len(boards)) < share
        chances = np.where(is_random[:, None], normalise(legal), softmax(values / CLOSE, legal))
        choices = sample(chances, rng)
        plies.append((boards, values, live, choices))
        boards = place(boards, rules.landing(rules.legal(boards), choices))
        going = ~rules.finished(boards)
        boards, live = boards[going], live[going]

    later, results = np.full(n_games, np.nan), []
    for _, values, games, choices in reversed(plies):
        later[games] = hindsight(values, choices, later[games])
        results.append(later[games])
    boards, places = unique_boards(np.concatenate([ply[0] for ply in plies]))
    means = np.bincount(places, np.concatenate(results[::-1])) / np.bincount(places)
    values = np.zeros((len(boards), rules.choices))
    values[places] = np.concatenate([ply[1] for ply in plies])
    # A position that many games pass through gets more rows, and so does any on a small board.
    rows = np.arange(len(boards)).repeat(np.sqrt(np.bincount(places)).astype(int))
    rows = np.resize(rng.permutation(rows), max(len(rows), ROWS_PER_GAME * n_games))
    turns = rng.integers(len(symmetries(rules)), size=len(rows))  # a mirror image is as true
    values = apply_symmetries(rules.per_cell(values[rows]), turns, rules)[:, : rules.choices]
    return Lessons(
        apply_symmetries(boards[rows], turns, rules), values, means[rows].astype(np.float32)
    )


def with_drills(lessons: Lessons, rules: Rules, rng: np.random.Generator) -> Lessons:
    """Mix in positions of random games that call for a win or a block. They need no coach."""
    boards = play(uniform, uniform, DRILL_GAMES, rng, rules).positions()
    urgent = first_nonempty(*rules.wins_and_blocks(boards))
    boards, urgent = boards[urgent.any(axis=1)], urgent[urgent.any(axis=1)]
    values = np.select([*map(rules.per_choice, (urgent, rules.legal(boards)))], [1, -1], -np.inf)
    drills = boards, values, np.zeros(len(boards), np.float32)
    parts: Any = zip(lessons, drills, strict=True)
    order = rng.permutation(len(lessons.boards) + len(boards))
    return Lessons(*(np.concatenate(both)[order] for both in parts))


def judge_moves(coach: Network, boards: Boards) -> Floats:
    """The coach's values by choice. To pass up a win in one, or to miss a block, counts as lost."""
    rules, legal = coach.rules, coach.rules.legal(boards)
    sensible = first_nonempty(*rules.wins_and_blocks(boards), legal)
    values = rules.per_choice(move_values(coach, boards, sensible))
    return np.select([rules.per_choice(sensible), rules.per_choice(legal)], [values, -1], -np.inf)


def hindsight(values: Floats, choices: Integers, later: Floats) -> Floats:
    """The best move's value, corrected by how the game went on. `later` is NaN if it ended."""
    best, played = values.max(axis=1), values[np.arange(len(values)), choices]
    surprise = np.nan_to_num(-DISCOUNT * later - played)
    # What follows a poor move says nothing about the best one.
    return np.asarray((best + TRUST * surprise * (played >= best - CLOSE)).clip(-1, 1))
