"""A depth-limited search with the textbook evaluation of open lines.

It chooses as alpha-beta would. But it prunes nothing: it takes a whole ply at a time, with equal
positions merged, which in NumPy is quicker.
"""

import numpy as np

from ttt_data.game.rules import EMPTY, Boards, Floats, O, Rules, in_batches, movers, place
from ttt_data.game.sizes import count_arrangements, count_sequences, is_tiny
from ttt_data.game.symmetry import unique_boards
from ttt_data.opponents.alphabeta import checked_depth
from ttt_data.players.models import Function
from ttt_data.policy import normalise

MAX_SEQUENCES = 7_000_000  # about a second a move
HELD = 300_000  # sequences in memory at once


def heuristic(rules: Rules, depth: int | None = None) -> Function:
    """Of the moves that look best, it plays those nearest the centre."""
    moves_deep = checked_depth(rules, depth, MAX_SEQUENCES)
    rows, columns = np.divmod(np.arange(rules.cells), rules.columns)
    distances = (2 * columns + 1 - rules.columns) ** 2
    distances += 0 if rules.gravity else (2 * rows + 1 - rules.rows) ** 2

    def weigh(boards: Boards) -> Floats:
        size = max(1, HELD // min(count_sequences(rules, moves_deep), count_arrangements(rules)))
        values = in_batches(lambda some: search_moves(some, moves_deep, rules), boards, size)
        away = np.where(values == values.max(axis=1, keepdims=True), distances, np.inf)
        return normalise(away == away.min(axis=1, keepdims=True))

    is_cheap = is_tiny(rules) or count_sequences(rules, moves_deep) < 100
    return Function(weigh, rules, deterministic=True, searches=not is_cheap)


def search_moves(boards: Boards, depth: int, rules: Rules) -> Floats:
    """What each move is worth to its mover, seen `depth` moves deep; -inf if it is illegal."""
    rows, cells = np.nonzero(rules.legal(boards))
    after = place(boards[rows], cells)
    after, places = unique_boards(after) if depth > 1 else (after, np.arange(len(rows)))
    for_next = in_batches(lambda some: evaluate(some, rules), after)
    if depth > 1 and (going := ~in_batches(rules.finished, after)).any():
        for_next[going] = search_moves(after[going], depth - 1, rules).max(axis=1)
    values = np.full(boards.shape, -np.inf)
    values[rows, cells] = -for_next[places]
    return values


def evaluate(boards: Boards, rules: Rules) -> Floats:
    """For the one to move. A win is worth 1 plus the cells left, and a mere guess less than 1.

    A line that only one side has marks on counts for that side, ten times more with each mark.
    """
    base, counts = rules.line + 1, np.arange(1, rules.line)
    worth = np.zeros(base**2)  # by X's marks on a line, plus `base` times O's
    worth[counts], worth[base * counts] = 10.0**counts, -(10.0**counts)
    lines = rules.line_sums(np.where(boards == O, np.int8(base), boards)).astype(np.intp)
    guess = worth.take(lines).sum(axis=0) / (len(lines) * 10**rules.line)
    winners, left = rules.winners(boards), np.count_nonzero(boards == EMPTY, axis=1)
    for_x = np.where(winners != 0, winners * (1 + left), -guess if rules.misere else guess)
    return np.asarray(for_x * movers(boards))
