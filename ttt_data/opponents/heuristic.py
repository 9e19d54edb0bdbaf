"""Depth-limited minimax with an evaluation function (Shannon, 1950) that counts open lines.

It finds the same best moves as alpha-beta would, but prunes nothing. Instead it takes a whole
level of the tree at a time and merges equal positions, which in NumPy is quicker.
"""

import numpy as np

from ttt_data.game.rules import EMPTY, Boards, Floats, Integers, O, Rules, in_batches, movers, place
from ttt_data.game.sizes import count_arrangements, count_sequences, is_tiny
from ttt_data.game.symmetry import unique_boards
from ttt_data.opponents.alphabeta import choose_depth
from ttt_data.players.models import Function
from ttt_data.policy import normalise

MAX_SEQUENCES_PER_MOVE = 7_000_000  # about a second
MAX_SEQUENCES_IN_MEMORY = 300_000
CHEAP_SEARCH_SEQUENCES = 100  # a search of fewer is too quick to count as one


def heuristic_model(rules: Rules, depth: int | None = None) -> Function:
    """Return the model of "heuristic": it plays the best-looking move nearest the centre."""
    depth = choose_depth(rules, depth, MAX_SEQUENCES_PER_MOVE)
    n_sequences = count_sequences(rules, depth)
    distances = _distances_from_centre(rules)

    # Equal positions are merged, so a search never holds more than there are arrangements.
    positions_per_board = min(n_sequences, count_arrangements(rules))
    batch_size = max(1, MAX_SEQUENCES_IN_MEMORY // positions_per_board)

    def policy(boards: Boards) -> Floats:
        values = in_batches(
            lambda batch: search_move_values(batch, depth, rules), boards, batch_size
        )
        is_best = values == values.max(axis=1, keepdims=True)

        best_distances = np.where(is_best, distances, np.inf)
        is_nearest = best_distances == best_distances.min(axis=1, keepdims=True)
        return normalise(is_nearest)

    is_cheap = is_tiny(rules) or n_sequences < CHEAP_SEARCH_SEQUENCES
    return Function(policy, rules, deterministic=True, searches=not is_cheap)


def _distances_from_centre(rules: Rules) -> Integers:
    """Return each cell's squared distance from the centre: (cells,).

    It is measured in half cells, so that it is a whole number.
    """
    rows, columns = np.divmod(np.arange(rules.cells), rules.columns)
    across: Integers = 2 * columns - (rules.columns - 1)
    down: Integers = 2 * rows - (rules.rows - 1)
    if rules.gravity:  # a player chooses only the column
        return across**2
    return across**2 + down**2


def search_move_values(boards: Boards, depth: int, rules: Rules) -> Floats:
    """Return what each move is worth to its mover, looking `depth` moves ahead: (boards, cells).

    An illegal move gets -inf.
    """
    rows, cells = np.nonzero(rules.legal(boards))
    children = place(boards[rows], cells)

    # A child is valued for the side that is to move there, which is the opponent.
    if depth > 1:
        children, child_of_move = unique_boards(children)
        opponent_values = _search_positions(children, depth - 1, rules)[child_of_move]
    else:
        opponent_values = _evaluate_in_batches(children, rules)

    values = np.full(boards.shape, -np.inf)
    values[rows, cells] = -opponent_values
    return values


def _search_positions(boards: Boards, depth: int, rules: Rules) -> Floats:
    """Return each board's value for its mover: its result, or else that of its best move."""
    values = _evaluate_in_batches(boards, rules)
    is_unfinished = ~in_batches(rules.finished, boards)
    if is_unfinished.any():
        values[is_unfinished] = search_move_values(boards[is_unfinished], depth, rules).max(axis=1)
    return values


def _evaluate_in_batches(boards: Boards, rules: Rules) -> Floats:
    return in_batches(lambda batch: evaluate(batch, rules), boards)


def evaluate(boards: Boards, rules: Rules) -> Floats:
    """Return each board's value for the side to move, without looking ahead: (boards,).

    A win is worth 1 plus the cells left empty. Any other board is scored by its open lines, between
    -1 and 1, so that no guess outweighs a real result.
    """
    line_scores = _score_open_lines(boards, rules)
    if rules.misere:  # a line loses
        line_scores = -line_scores

    winners = rules.winners(boards)
    n_empty = np.count_nonzero(boards == EMPTY, axis=1)
    values_for_x = np.where(winners != 0, winners * (1 + n_empty), line_scores)
    return np.asarray(values_for_x * movers(boards))


def _score_open_lines(boards: Boards, rules: Rules) -> Floats:
    """Return X's open lines minus O's, scaled to lie between -1 and 1: (boards,).

    A line is open for a side if only that side has marks on it. It counts ten times more with
    each mark.
    """
    # Count an X as 1, and an O as more than a whole line of Xs. A line's sum is then a code that
    # tells how many marks of each side it has.
    o_weight = rules.line + 1
    weighted_boards = np.where(boards == O, np.int8(o_weight), boards)
    line_codes = rules.line_sums(weighted_boards).astype(np.intp)  # (lines, boards)

    n_marks = np.arange(1, rules.line)
    score_by_code = np.zeros(o_weight**2)  # stays 0 for a line with marks of both sides
    score_by_code[n_marks] = 10.0**n_marks
    score_by_code[o_weight * n_marks] = -(10.0**n_marks)

    totals = score_by_code.take(line_codes).sum(axis=0)
    n_lines = len(line_codes)
    return np.asarray(totals / (n_lines * 10**rules.line))
