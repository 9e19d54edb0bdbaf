"""Try every move of a position, and label those whose trials end best."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import build_frame
from ttt_data.game.rules import EMPTY, Boards, Flags, Floats, O, Rules, X, movers, place
from ttt_data.players.models import Network
from ttt_data.policy import Policy, random_policy
from ttt_data.selfplay.game_tree import GameTree, won_by

ROUNDING = 1e-9  # results this close are equal


@dataclass
class Labeller:
    """Finds the best moves of positions by trying them all."""

    rules: Rules
    tie_break: bool
    is_sound: bool = False  # whether the network's own moves have once all been among the best

    def label(self, network: Network, boards: Boards) -> tuple[pd.DataFrame, dict[str, float], int]:
        """The trials that ended best, as a dataset; some statistics; and the number of trials."""
        player = first_choice(network)
        results = try_every_move(player, boards, self.rules)
        best, chosen = best_of(results), player(boards) > 0
        n_trials = int(np.isfinite(results).sum())
        self.is_sound |= bool(best[chosen].all())
        if self.tie_break and self.is_sound:  # ties cost many trials, so they wait for the rest
            best, more = break_ties(player, boards, best, self.rules)
            n_trials += more
        statistics = {"positions": len(boards), "corrected": int((~best[chosen]).sum())}
        return labels_frame(boards, results, best), dict(statistics), n_trials


def first_choice(network: Network) -> Policy:
    """The network's top move and no other, so that one trial is one game."""

    def choose(boards: Boards) -> Floats:
        legal = network.rules.legal(boards)
        outputs = np.where(legal, network.outputs(boards, np.float32), -np.inf)
        return np.asarray(np.eye(boards.shape[1])[outputs.argmax(axis=1)])

    return choose


def try_every_move(player: Policy, boards: Boards, rules: Rules) -> Floats:
    """Make each move, let the player finish both sides, and see how it ends for who moved.

    Above 0 is a win, and the quicker the higher; -inf is an illegal move: (boards, cells).
    """

    def result_for_x(finished: Boards) -> Floats:
        spare = np.count_nonzero(finished == EMPTY, axis=1)
        return np.asarray(rules.winners(finished) * (1.0 + spare))

    rows, moves = np.nonzero(rules.legal(boards))
    tree = GameTree(player, player, place(boards[rows], moves), rules, turned=True)
    results = np.full(boards.shape, -np.inf)
    results[rows, moves] = tree.expected(result_for_x) * movers(boards)[rows]
    return results


def best_of(results: Floats) -> Flags:
    return np.asarray(results >= results.max(axis=1, keepdims=True) - ROUNDING)


def break_ties(player: Policy, boards: Boards, best: Flags, rules: Rules) -> tuple[Flags, int]:
    """Of equally good moves, keep those that win most against U. Also gives the games played.

    Every reply of U is played once, which takes fewer games than sampling and leaves no noise.
    """
    wins, games = np.where(best, 0.0, -np.inf), 0
    for seat, sides in {
        X: (player, random_policy(rules)),
        O: (random_policy(rules), player),
    }.items():
        tied = (best.sum(axis=1) > 1) & (movers(boards) == seat)
        rows, moves = np.nonzero(best & tied[:, None])
        tree = GameTree(*sides, place(boards[rows], moves), rules, turned=True)
        wins[rows, moves] = tree.expected(won_by(seat, rules))
        games += tree.count_games()
    return best_of(wins), games


def labels_frame(boards: Boards, results: Floats, best: Flags) -> pd.DataFrame:
    """The standard dataset, with a row for each trial that ended best in its position."""
    rows, moves = np.nonzero(best)
    trials = np.flatnonzero(best[np.isfinite(results)])
    winners = np.sign(results[rows, moves]).astype(np.int8) * movers(boards)[rows]
    return build_frame(trials, boards[rows], moves, winners)
