"""The games behind the rollout recipe: where to try moves, and how the trials end."""

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import build_frame
from ttt_data.game.rules import EMPTY, Boards, Flags, Floats, O, Rules, X, movers, place
from ttt_data.game.symmetry import distinct_positions
from ttt_data.policy import Policy, explore, uniform
from ttt_data.selfplay.games import play
from ttt_data.selfplay.tree import GameTree, every_reply, won_by


def openings(rules: Rules, width: int, rng: np.random.Generator) -> Boards:
    """The positions after any number of moves, or `width` at random where a ply has more."""
    plies = [rules.empty()]
    while len(plies[-1]):
        rows, moves = np.nonzero(plies[-1] == EMPTY)
        reached = distinct_positions([place(plies[-1][rows], moves)], rules)
        plies.append(rng.permutation(reached)[:width])
    return np.concatenate(plies)


def own_positions(player: Policy, n_games: int, rules: Rules, rng: np.random.Generator) -> Boards:
    """Positions from the player's games against itself, with some random moves for variety."""
    varied = explore(player, 0.25)
    games = play(varied, varied, n_games, rng, rules)
    return games.boards()[:, :-1][games.moves >= 0]


def lost_lines(player: Policy, rules: Rules) -> tuple[Boards, int]:
    """The positions on the way to any loss when the opponent tries every reply, and the games."""
    trees = {seat: every_reply(player, seat, rules) for seat in (X, O)}
    lines = [tree.leading_to(won_by(-seat, rules)) for seat, tree in trees.items()]
    return np.concatenate(lines), sum(tree.count_games() for tree in trees.values())


def try_every_move(player: Policy, boards: Boards, rules: Rules) -> Floats:
    """Make each move, let the player finish both sides, and see how it ends for who moved.

    Above 0 is a win, and the quicker the higher; -inf is an occupied cell: (boards, cells).
    """

    def result_for_x(finished: Boards) -> Floats:
        spare = np.count_nonzero(finished == EMPTY, axis=1)
        return np.asarray(rules.winners(finished) * (1.0 + spare))

    rows, moves = np.nonzero(boards == EMPTY)
    tree = GameTree(player, player, place(boards[rows], moves), rules, turned=True)
    results = np.full(boards.shape, -np.inf)
    results[rows, moves] = tree.expected(result_for_x) * movers(boards)[rows]
    return results


def best_of(results: Floats) -> Flags:
    return np.asarray(results >= results.max(axis=1, keepdims=True) - 1e-9)


def break_ties(player: Policy, boards: Boards, best: Flags, rules: Rules) -> tuple[Flags, int]:
    """Of equally good moves, keep those that win most against U. Also gives the games played.

    Every reply of U is played once, which takes fewer games than sampling and leaves no noise.
    """
    wins, games = np.where(best, 0.0, -np.inf), 0
    for seat, sides in {X: (player, uniform), O: (uniform, player)}.items():
        tied = (best.sum(axis=1) > 1) & (movers(boards) == seat)
        rows, moves = np.nonzero(best & tied[:, None])
        tree = GameTree(*sides, place(boards[rows], moves), rules, turned=True)
        wins[rows, moves] = tree.expected(won_by(seat, rules))
        games += tree.count_games()
    return best_of(wins), games


def best_moves_frame(boards: Boards, results: Floats, best: Flags) -> pd.DataFrame:
    """The standard dataset, with a row for each trial that ended best in its position."""
    rows, moves = np.nonzero(best)
    trials = np.flatnonzero(best[boards == EMPTY])
    winners = np.sign(results[rows, moves]).astype(np.int8) * movers(boards)[rows]
    return build_frame(trials, boards[rows], moves, winners)
