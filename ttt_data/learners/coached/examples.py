"""Training examples for both networks: positions with their move values and TD(lambda) targets.

Every value is for the side to move, from -1 (a loss) to 1 (a win).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import Boards, Floats, Integers, Rules
from ttt_data.game.symmetry import apply_symmetries, symmetries, unique_boards
from ttt_data.learners.coached.games import TEMPERATURE, Ply, self_play
from ttt_data.players.network import Network
from ttt_data.policy import first_nonempty, uniform
from ttt_data.selfplay.games import play
from ttt_data.selfplay.tree_search import DISCOUNT

# How far the rest of a game corrects the value of a move: 0 not at all, and 1 fully.
TD_LAMBDA = 0.85
# A move whose value is within this much of the best counts as greedy, and not as exploration.
GREEDY_MARGIN = TEMPERATURE
# Short games on a small board give few different positions, so those are repeated to reach this.
MIN_EXAMPLES_PER_GAME = 5
# The random games that `add_tactics` searches for wins and blocks.
TACTICS_GAMES = 10_000


class Examples(NamedTuple):
    """Positions, with what each network is to learn about them."""

    boards: Boards  # (positions, cells)
    move_values: Floats  # (positions, choices), -inf where illegal; for the policy network
    value_targets: NDArray[np.float32]  # (positions,); for the value network

    def take(self, rows: Integers) -> "Examples":
        """Return these rows, in this order."""
        return Examples(self.boards[rows], self.move_values[rows], self.value_targets[rows])


def self_play_examples(
    value_network: Network, n_games: int, epsilon: float, rng: np.random.Generator
) -> Examples:
    """Let the value network play itself, and return examples in random order and orientation."""
    plies = self_play(value_network, n_games, epsilon, rng)
    targets = td_lambda_targets(plies, n_games)
    examples, visit_counts = merge_equal_positions(plies, targets)

    # A common position counts for more, but only by a square root: 100 visits give 10 copies.
    copies = np.sqrt(visit_counts).astype(int)
    rows = rng.permutation(np.arange(len(copies)).repeat(copies))
    n_rows = max(len(rows), MIN_EXAMPLES_PER_GAME * n_games)
    rows = np.resize(rows, n_rows)  # starts over if there are too few

    return orient_at_random(examples.take(rows), value_network.rules, rng)


def td_lambda_targets(plies: list[Ply], n_games: int) -> Floats:
    """Return the target of every position that was played, ply after ply.

    Each target depends on the next one in its game, so they are worked out from the end backward.
    """
    next_targets = np.full(n_games, np.nan)  # NaN until the last move of that game is reached
    targets_by_ply = []
    for ply in reversed(plies):
        targets = lambda_return(ply.move_values, ply.choices, next_targets[ply.games])
        next_targets[ply.games] = targets
        targets_by_ply.append(targets)

    targets_by_ply.reverse()
    return np.concatenate(targets_by_ply)


def lambda_return(move_values: Floats, choices: Integers, next_targets: Floats) -> Floats:
    """Return the value of each position's best move, corrected by how its game went on.

    `choices` are the moves that were played. `next_targets` are the targets of the positions that
    they led to, and NaN where they ended the game.
    """
    best_values = move_values.max(axis=1)
    played_values = move_values[np.arange(len(move_values)), choices]

    # The error is what a move turned out to be worth, less what was predicted. The next position is
    # the other side's, so its target changes sign. A move that ended the game has no error.
    observed_values = -DISCOUNT * next_targets
    errors = np.nan_to_num(observed_values - played_values)

    # What follows a poor move says nothing about the best one. So the error counts only if the move
    # was the best, or nearly. This rule is from Watkins's Q(lambda) (1989).
    was_greedy = played_values >= best_values - GREEDY_MARGIN
    corrections = np.where(was_greedy, TD_LAMBDA * errors, 0)
    return np.asarray(np.clip(best_values + corrections, -1, 1))


def merge_equal_positions(plies: list[Ply], targets: Floats) -> tuple[Examples, Integers]:
    """Return each position once, with the mean of its targets, and how often each was visited."""
    boards, position_of_visit = unique_boards(np.concatenate([ply.boards for ply in plies]))
    visit_counts = np.bincount(position_of_visit)
    mean_targets = np.bincount(position_of_visit, weights=targets) / visit_counts

    # Every visit to a position found the same move values, so any of them will do.
    n_choices = plies[0].move_values.shape[1]
    move_values = np.zeros((len(boards), n_choices))
    move_values[position_of_visit] = np.concatenate([ply.move_values for ply in plies])

    return Examples(boards, move_values, mean_targets.astype(np.float32)), visit_counts


def orient_at_random(examples: Examples, rules: Rules, rng: np.random.Generator) -> Examples:
    """Return each example rotated or mirrored at random, which leaves its values true."""
    orientations = rng.integers(len(symmetries(rules)), size=len(examples.boards))
    boards = apply_symmetries(examples.boards, orientations, rules)

    # A symmetry moves cells, so under gravity each column's value is first given to its cells.
    cell_values = apply_symmetries(rules.per_cell(examples.move_values), orientations, rules)
    move_values = cell_values[:, : rules.choices].copy()  # a view would keep all cells in memory

    return Examples(boards, move_values, examples.value_targets)


def add_tactics(examples: Examples, rules: Rules, rng: np.random.Generator) -> Examples:
    """Return the examples, shuffled together with positions that call for a win or a block."""
    tactics = tactics_examples(rules, rng)
    both = Examples(
        boards=np.concatenate([examples.boards, tactics.boards]),
        move_values=np.concatenate([examples.move_values, tactics.move_values]),
        value_targets=np.concatenate([examples.value_targets, tactics.value_targets]),
    )
    return both.take(rng.permutation(len(both.boards)))


def tactics_examples(rules: Rules, rng: np.random.Generator) -> Examples:
    """Return the positions of random games in which the mover can win or must block.

    The rules alone say which move is right there. These examples are only for the policy network,
    so their value targets are left at 0.
    """
    boards = play(uniform, uniform, TACTICS_GAMES, rng, rules).positions()
    wins, blocks = rules.wins_and_blocks(boards)
    right_moves = first_nonempty(wins, blocks)

    has_right_move = right_moves.any(axis=1)
    boards = boards[has_right_move]
    right_moves = right_moves[has_right_move]

    legal = rules.per_choice(rules.legal(boards))
    move_values = np.where(legal, -1.0, -np.inf)
    move_values[rules.per_choice(right_moves)] = 1
    return Examples(boards, move_values, value_targets=np.zeros(len(boards), np.float32))
