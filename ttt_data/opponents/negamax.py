"""Minimax and alpha-beta pruning, recursive as in the textbooks (Knuth and Moore, 1975).

Both are in negamax form: a value is always for the side to move, so a move is worth minus the
value of the position that it leads to. A draw is worth 0, and a win 1 plus the cells left empty,
so that a quicker win is better.

A position is two bitboards, which are integers with a bit for each cell: `mine` has the marks of
the side to move, and `theirs` those of the other side.
"""

from ttt_data.game.bitboards import BitRules
from ttt_data.game.rules import Rules

INFINITY = 1000  # more than any position is worth
NO_BOUNDS = (-INFINITY, INFINITY)


class Negamax:
    """A depth-first search that counts the nodes it visits.

    With `ordering` it tries the likely best moves first. With `use_table` it keeps a transposition
    table, so that a position reached by another order of moves is not searched again.
    """

    def __init__(self, rules: Rules, *, ordering: bool, use_table: bool) -> None:
        self.nodes = 0
        self.bit_rules = BitRules(rules)

        self.move_order = list(range(rules.cells))
        if ordering:  # cells on many lines tend to be best, and a good move early prunes most
            self.move_order.sort(key=lambda cell: len(self.bit_rules.lines[cell]), reverse=True)

        self.use_table = use_table
        # (mine, theirs, depth) -> (lower bound, upper bound) on the position's value
        self.table: dict[tuple[int, int, int], tuple[int, int]] = {}

    def legal_moves(self, mine: int, theirs: int) -> list[int]:
        """Return the legal cells, in the order in which to try them."""
        legal_bits = self.bit_rules.legal(mine | theirs)
        return [cell for cell in self.move_order if (legal_bits >> cell) & 1]

    def leaf_value(self, mine: int, theirs: int, last_move: int, depth: int) -> int | None:
        """Return the position's value if the search stops here, and None if it goes on."""
        n_empty = len(self.move_order) - (mine | theirs).bit_count()
        their_result = self.bit_rules.result(theirs, last_move)  # 1 won, -1 lost, 0 neither
        if their_result != 0:
            return -their_result * (1 + n_empty)
        if n_empty == 0 or depth == 0:  # what lies past the depth limit counts as a draw
            return 0
        return None

    def minimax(self, mine: int, theirs: int, last_move: int, depth: int) -> int:
        """Return the position's value, by trying every sequence of up to `depth` moves."""
        self.nodes += 1
        leaf_value = self.leaf_value(mine, theirs, last_move, depth)
        if leaf_value is not None:
            return leaf_value

        key = (mine, theirs, depth)
        if self.use_table and key in self.table:
            value, _ = self.table[key]  # without pruning, both bounds are the value itself
            return value

        best_value = -INFINITY
        for cell in self.legal_moves(mine, theirs):
            mine_after = mine | (1 << cell)
            value = -self.minimax(theirs, mine_after, cell, depth - 1)
            if value > best_value:
                best_value = value

        if self.use_table:
            self.table[key] = (best_value, best_value)
        return best_value

    def alphabeta(
        self, mine: int, theirs: int, last_move: int, depth: int, alpha: int, beta: int
    ) -> int:
        """Return the position's value, skipping the moves that cannot matter.

        The side to move can already get `alpha` elsewhere in the tree, and the opponent can
        already hold it to `beta`. So only a result between the two is exact. One of `alpha` or
        less is an upper bound on the value, and one of `beta` or more is a lower bound.
        """
        self.nodes += 1
        leaf_value = self.leaf_value(mine, theirs, last_move, depth)
        if leaf_value is not None:
            return leaf_value

        key = (mine, theirs, depth)
        lower_bound, upper_bound = self.table.get(key, NO_BOUNDS) if self.use_table else NO_BOUNDS
        if lower_bound >= beta or lower_bound == upper_bound:
            return lower_bound
        if upper_bound <= alpha:
            return upper_bound

        best_value = -INFINITY
        for cell in self.legal_moves(mine, theirs):
            mine_after = mine | (1 << cell)
            value_to_beat = max(alpha, best_value)
            # For the opponent, the two limits change places and signs.
            value = -self.alphabeta(theirs, mine_after, cell, depth - 1, -beta, -value_to_beat)
            if value > best_value:
                best_value = value
            if best_value >= beta:
                break  # the opponent has a better way, and will never let the game come here

        if self.use_table:
            if best_value > alpha:
                lower_bound = best_value
            if best_value < beta:
                upper_bound = best_value
            self.table[key] = (lower_bound, upper_bound)
        return best_value

    def best_move(
        self, mine: int, theirs: int, moves: list[int], depth: int, *, pruning: bool = True
    ) -> tuple[int, int]:
        """Search from the root. Return the first of the best `moves`, and its value."""
        best_move = moves[0]
        best_value = -INFINITY
        for cell in moves:
            if pruning:
                value = self.alphabeta_move_value(mine, theirs, cell, depth, alpha=best_value)
            else:
                mine_after = mine | (1 << cell)
                value = -self.minimax(theirs, mine_after, cell, depth - 1)
            if value > best_value:
                best_move = cell
                best_value = value
        return best_move, best_value

    def alphabeta_move_value(
        self, mine: int, theirs: int, cell: int, depth: int, alpha: int
    ) -> int:
        """Return what playing `cell` is worth if that is above `alpha`, or else an upper bound."""
        mine_after = mine | (1 << cell)
        return -self.alphabeta(theirs, mine_after, cell, depth - 1, -INFINITY, -alpha)
