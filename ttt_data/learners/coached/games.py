"""The games behind the coached recipe: the coach plays itself, and says what each move is worth."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import Boards, Floats, Integers, movers, place
from ttt_data.game.symmetry import distinct, symmetries, turn
from ttt_data.learners.coached.tuning import CLOSE, DISCOUNT, OPENING, ROWS_PER_GAME, TRUST, WILD
from ttt_data.players.models import Network
from ttt_data.policy import first_with_any, normalise, sample, softmax


class Lessons(NamedTuple):
    """Positions in random order and orientation. All values are for the side to move."""

    boards: Boards
    move_values: Floats  # (positions, choices); -inf where illegal
    results: NDArray[np.float32]  # (positions,): a better guess at how each ends


def play_lessons(
    coach: Network, n_games: int, randomness: float, rng: np.random.Generator
) -> Lessons:
    rules, plies = coach.rules, []
    boards, live = rules.empty(n_games), np.arange(n_games)
    openings = rng.integers(1 + OPENING * rules.cells, size=n_games)
    is_wild = rng.random(n_games) < WILD
    while len(boards):
        values = judge_moves(coach, boards)
        legal = np.isfinite(values)
        share = np.select([is_wild[live], len(plies) < openings[live]], [1, 0.5], randomness)
        is_random = rng.random(len(boards)) < share
        chances = np.where(is_random[:, None], normalise(legal), softmax(values / CLOSE, legal))
        choices = sample(chances, rng)
        plies.append((boards, values, live, choices))
        boards = place(boards, rules.landing(rules.legal(boards), choices))
        going = ~rules.finished(boards)
        boards, live = boards[going], live[going]

    later, results = np.full(n_games, np.nan), []
    for _, values, live, choices in reversed(plies):
        later[live] = hindsight(values, choices, later[live])
        results.append(later[live])
    boards, places = distinct(np.concatenate([ply[0] for ply in plies]))
    means = np.bincount(places, np.concatenate(results[::-1])) / np.bincount(places)
    values = np.zeros((len(boards), rules.choices))
    values[places] = np.concatenate([ply[1] for ply in plies])
    # A position that many games pass through gets more rows, and so does any on a small board.
    rows = np.arange(len(boards)).repeat(np.sqrt(np.bincount(places)).astype(int))
    rows = np.resize(rng.permutation(rows), max(len(rows), ROWS_PER_GAME * n_games))
    turns = rng.integers(len(symmetries(rules)), size=len(rows))  # a mirror image is as true
    values = turn(rules.per_cell(values[rows]), turns, rules)[:, : rules.choices]
    return Lessons(turn(boards[rows], turns, rules), values, means[rows].astype(np.float32))


def judge_moves(coach: Network, boards: Boards) -> Floats:
    """Make each move. If it ends the game, that is its value; else the coach guesses.

    Passing up a win in one counts as losing, and so does a failure to block one.
    """
    rules, legal = coach.rules, coach.rules.legal(boards)
    rows, cells = np.nonzero(first_with_any(*rules.wins_and_blocks(boards), legal))
    after, places = distinct(place(boards[rows], cells))
    guesses = DISCOUNT * coach.outputs(after, np.float32)[:, 0].clip(-1, 1)
    for_next = np.where(rules.finished(after), rules.winners(after) * movers(after), guesses)
    values = np.where(legal.reshape(len(boards), -1, rules.choices).any(axis=1), -1.0, -np.inf)
    values[rows, rules.choice_of(cells)] = -for_next[places]
    return values


def hindsight(values: Floats, choices: Integers, later: Floats) -> Floats:
    """The best move's value, corrected by how the game went on. `later` is NaN if it ended."""
    best, played = values.max(axis=1), values[np.arange(len(values)), choices]
    surprise = np.nan_to_num(-DISCOUNT * later - played)
    # What follows a poor move says nothing about the best one.
    return np.asarray((best + TRUST * surprise * (played >= best - CLOSE)).clip(-1, 1))
