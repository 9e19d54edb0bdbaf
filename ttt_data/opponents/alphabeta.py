"""Minimax and alpha-beta as the textbooks have them: recursive, and counting their nodes.

A position is two bit sets: the cells of the one to move (`mine`) and of the other (`theirs`).
Values are from the mover's side. A win is worth 1 plus the cells left, so quicker is better.
"""

import math
from dataclasses import dataclass

import numpy as np

from ttt_data.game.bitboards import BitRules, bit_sets
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Floats, Rules
from ttt_data.game.sizes import fits_a_table, is_tiny, max_depth, search_depth
from ttt_data.game.text import BoardLike, own_rules, parse_positions
from ttt_data.players.models import Function
from ttt_data.policy import normalise
from ttt_data.system.checks import check_whole_number

INFINITY = 1000
# The most move sequences that a search may face, by (pruning, table): each takes under a minute.
MAX_SEQUENCES = {
    (False, False): math.factorial(10),
    (False, True): math.factorial(12),
    (True, False): math.factorial(12),
    (True, True): math.factorial(16),
}


class _Searcher:
    def __init__(self, rules: Rules, *, ordering: bool, table: bool) -> None:
        self.nodes = 0
        self.rules = BitRules(rules)
        self.cells = list(range(rules.cells))
        if ordering:  # cells on many lines tend to be best, and a good move early prunes most
            self.cells.sort(key=lambda cell: -len(self.rules.lines[cell]))
        # position and depth -> the bounds known on its value
        self.table: dict[tuple[int, int, int], tuple[int, int]] | None = {} if table else None

    def moves(self, mine: int, theirs: int) -> list[int]:
        legal = self.rules.legal(mine | theirs)
        return [cell for cell in self.cells if legal >> cell & 1]

    def final_value(self, mine: int, theirs: int, last: int, depth: int) -> int | None:
        """Count a node. Its value if the search ends there, else None."""
        self.nodes += 1
        empty = len(self.cells) - (mine | theirs).bit_count()
        if their_result := self.rules.result(theirs, last):
            return -their_result * (1 + empty)
        return None if empty and depth else 0

    def minimax(self, mine: int, theirs: int, last: int, depth: int) -> int:
        value = self.final_value(mine, theirs, last, depth)
        if value is not None:
            return value
        if self.table is not None and (mine, theirs, depth) in self.table:
            return self.table[mine, theirs, depth][0]
        value = max(
            -self.minimax(theirs, mine | 1 << cell, cell, depth - 1)
            for cell in self.moves(mine, theirs)
        )
        if self.table is not None:
            self.table[mine, theirs, depth] = value, value
        return value

    def alphabeta(self, mine: int, theirs: int, last: int, depth: int, low: int, high: int) -> int:
        """The value if it is between `low` (alpha) and `high` (beta), else a bound beyond them."""
        value = self.final_value(mine, theirs, last, depth)
        if value is not None:
            return value
        at_least, at_most = (self.table or {}).get((mine, theirs, depth), (-INFINITY, INFINITY))
        if at_least >= high or at_least == at_most:
            return at_least
        if at_most <= low:
            return at_most
        value = -INFINITY
        for cell in self.moves(mine, theirs):
            floor = max(low, value)
            reply = self.alphabeta(theirs, mine | 1 << cell, cell, depth - 1, -high, -floor)
            value = max(value, -reply)
            if value >= high:
                break  # the opponent has a better way, and will never let the game come here
        if self.table is not None:
            bounds = (value if value > low else at_least, value if value < high else at_most)
            self.table[mine, theirs, depth] = bounds
        return value


@dataclass(frozen=True)
class SearchResult:
    move: int  # a best cell
    value: int  # for the one to move: above 0 wins, below 0 loses
    nodes: int  # positions visited, the first included


def search(
    board: BoardLike,
    *,
    pruning: bool = True,
    ordering: bool = False,
    table: bool = False,
    depth: int | None = None,
    rules: Rules | str = TIC_TAC_TOE,
    to_move: str | None = None,
) -> SearchResult:
    """Search one position: by alpha-beta, or with `pruning=False` by plain minimax.

    `table` remembers positions already searched. Past `depth` moves, a game counts as drawn.
    """
    rules = own_rules(board, rules)
    searcher = _Searcher(rules, ordering=ordering, table=table)
    [(mine, theirs)] = bit_sets(parse_positions([board], rules, to_move))
    moves = searcher.moves(mine, theirs)
    if depth is not None:
        check_whole_number("depth", depth, low=1)
    empty = rules.cells - (mine | theirs).bit_count()
    depth = min(depth or empty, empty)
    if min(math.perm(empty, depth), len(moves) ** depth) > MAX_SEQUENCES[pruning, table]:
        raise ValueError(
            f"Searching {depth} moves deep among {empty} empty squares would take too long. "
            "Use pruning and the table, or a smaller depth."
        )
    move, value = -1, -INFINITY
    for cell in moves:
        after = (theirs, mine | 1 << cell, cell, depth - 1)
        reply = (
            searcher.alphabeta(*after, -INFINITY, -value) if pruning else searcher.minimax(*after)
        )
        if -reply > value:
            move, value = cell, -reply
    return SearchResult(move, value, searcher.nodes + 1)


@dataclass(frozen=True)
class AlphaBeta:
    """Alpha-beta as a policy, split evenly among the best moves."""

    rules: Rules
    depth: int

    def __call__(self, boards: Boards) -> Floats:
        # A table pays only on a small board, where one board's work serves the next.
        searcher = _Searcher(self.rules, ordering=True, table=fits_a_table(self.rules))
        values = np.full(boards.shape, -INFINITY)
        for row, (mine, theirs) in zip(values, bit_sets(boards), strict=True):
            moves, best = searcher.moves(mine, theirs), 1 - INFINITY
            depth = min(self.depth, self.rules.cells - (mine | theirs).bit_count())
            for cell in moves:
                # Just under the best so far, so that an equal move gets its true value too.
                after = (theirs, mine | 1 << cell, cell, depth - 1)
                row[cell] = value = -searcher.alphabeta(*after, -INFINITY, 1 - best)
                best = max(best, value)
        return normalise(values == values.max(axis=1, keepdims=True))


def alphabeta_model(rules: Rules, depth: int | None = None) -> Function:
    """By default to the end on small boards, and elsewhere as deep as a moment allows."""
    depth = checked_depth(rules, depth, MAX_SEQUENCES[True, False])
    is_cheap = depth == rules.cells or is_tiny(rules)
    return Function(AlphaBeta(rules, depth), rules, deterministic=True, searches=not is_cheap)


def checked_depth(rules: Rules, depth: int | None, max_sequences: int) -> int:
    """The depth that was asked for, if a move can be had in a moment; or else the usual one."""
    limit = rules.cells if fits_a_table(rules) else max_depth(rules, max_sequences)
    if depth is not None and not 1 <= min(depth, rules.cells) <= limit:
        raise ValueError(
            f"On {rules}, this search looks from 1 to {limit} moves deep, not {depth}."
        )
    return min(depth or search_depth(rules), rules.cells)
