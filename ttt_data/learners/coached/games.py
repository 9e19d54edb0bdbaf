"""The games behind the coached recipe: the coach plays itself, and says what each move is worth."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import Boards, Floats, Integers, movers, place
from ttt_data.game.symmetry import distinct
from ttt_data.learners.coached.tuning import CLOSE, DISCOUNT, ROWS_PER_GAME, TRUST
from ttt_data.players.models import Network
from ttt_data.policy import explore, sample, softmax


class Lessons(NamedTuple):
    """Positions in random order. All values are for the side to move."""

    boards: Boards
    move_values: Floats  # (positions, choices); -inf where illegal
    results: NDArray[np.float32]  # (positions,): a better guess at how each ends


def play_lessons(
    coach: Network, n_games: int, randomness: float, rng: np.random.Generator
) -> Lessons:
    rules, plies = coach.rules, []
    boards, live = rules.empty(n_games), np.arange(n_games)
    while len(boards):
        values = judge_moves(coach, boards)
        legal = np.isfinite(values)
        choices = sample(explore(softmax(values / CLOSE, legal), randomness, legal), rng)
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
    # A small board has few different positions, and a fit on so few would hardly move.
    order = np.resize(rng.permutation(len(boards)), max(len(boards), ROWS_PER_GAME * n_games))
    return Lessons(boards[order], values[order], means[order].astype(np.float32))


def judge_moves(coach: Network, boards: Boards) -> Floats:
    """Make each move. If it ends the game, that is its value; else the coach guesses."""
    rules = coach.rules
    rows, cells = np.nonzero(rules.legal(boards))
    after, places = distinct(place(boards[rows], cells))
    guesses = DISCOUNT * coach.outputs(after, np.float32)[:, 0].clip(-1, 1)
    for_next = np.where(rules.finished(after), rules.winners(after) * movers(after), guesses)
    values = np.full((len(boards), rules.choices), -np.inf)
    values[rows, rules.choice_of(cells)] = -for_next[places]
    return values


def hindsight(values: Floats, choices: Integers, later: Floats) -> Floats:
    """The best move's value, corrected by how the game went on. `later` is NaN if it ended."""
    best, played = values.max(axis=1), values[np.arange(len(values)), choices]
    surprise = np.nan_to_num(-DISCOUNT * later - played)
    # What follows a poor move says nothing about the best one.
    return np.asarray((best + TRUST * surprise * (played >= best - CLOSE)).clip(-1, 1))
