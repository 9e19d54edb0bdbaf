"""The two uses of the search in negamax.py: `search` on one board, and the alphabeta player."""

import math
from dataclasses import dataclass

import numpy as np

from ttt_data.game.bitboards import to_bitboards
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Floats, Rules
from ttt_data.game.sizes import fits_a_table, is_tiny, max_depth, search_depth
from ttt_data.game.text import BoardLike, parse_positions, rules_for_board
from ttt_data.opponents.negamax import INFINITY, Negamax
from ttt_data.players.models import Function
from ttt_data.policy import normalise
from ttt_data.system.checks import check_whole_number

# The most sequences of moves that a search may face, so that it takes under a minute.
MAX_SEQUENCES_PLAIN = math.factorial(10)
MAX_SEQUENCES_PRUNING_OR_TABLE = math.factorial(12)
MAX_SEQUENCES_PRUNING_AND_TABLE = math.factorial(16)


@dataclass(frozen=True)
class SearchResult:
    """What `search` found, and how much work that took.

    Attributes
    ----------
    move : int
        A best move, as a cell counted row by row from 0. Of equal moves, it is the first tried.
    value : int
        The minimax value for the side to move: above 0 wins, below 0 loses, and 0 draws or is
        undecided within the depth. A win counts 1 plus the cells left empty at the end.
    nodes : int
        How many positions the search visited, counting the first one and every repeat.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> result = ttt.search("XX.OO....")
    >>> result.move, result.value  # X wins at once, with 4 cells left
    (2, 5)
    """

    move: int
    value: int
    nodes: int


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
    """Find a best move by minimax search, and count the positions that it visits.

    This is negamax with alpha-beta pruning (Knuth and Moore, 1975). Pruning, ordering and the
    table never change the value. Switch them on and off to see how much work each one saves.
    A search that would take too long raises ValueError.

    Parameters
    ----------
    board : str, Board or list
        An unfinished position, such as "XX.OO....".
    pruning : bool, default=True
        Whether to use alpha-beta pruning. Without it, the search is plain minimax.
    ordering : bool, default=False
        Whether to try first the cells that lie on the most lines, which helps the pruning.
    table : bool, default=False
        Whether to keep a transposition table, which remembers the positions already searched.
    depth : int, default=None
        How many moves to look ahead, counting both sides'. A game that is unfinished by then
        counts as a draw. By default it searches to the end.
    rules : Rules or str, default="3x3x3"
        The game, such as "4x4x4" or "connect-four". A `Board` brings its own.
    to_move : {"x", "o"}, default=None
        Who is to move. By default it is the side with fewer marks, or X if they are level.

    Returns
    -------
    SearchResult
        A best `move`, its `value` for the side to move, and the number of `nodes` visited.

    See Also
    --------
    positions : The value and the optimal moves of every position.
    load : Get the same search as a player, by the name "alphabeta".

    Examples
    --------
    Pruning finds the same winning move with far less work:

    >>> import ttt_data as ttt
    >>> ttt.search("XO.......", pruning=False)
    SearchResult(move=3, value=3, nodes=8232)
    >>> ttt.search("XO.......")
    SearchResult(move=3, value=3, nodes=1079)
    """
    rules = rules_for_board(board, rules)
    positions = parse_positions([board], rules, to_move)
    mine, theirs = to_bitboards(positions)[0]
    negamax = Negamax(rules, ordering=ordering, use_table=table)
    moves = negamax.legal_moves(mine, theirs)

    n_empty = rules.cells - (mine | theirs).bit_count()
    if depth is None:
        depth = n_empty
    else:
        check_whole_number("depth", depth, low=1)
        depth = min(depth, n_empty)
    _check_search_size(len(moves), n_empty, depth, pruning=pruning, table=table)

    best_move, best_value = negamax.best_move(mine, theirs, moves, depth, pruning=pruning)
    return SearchResult(best_move, best_value, nodes=negamax.nodes + 1)  # the root counts too


def _check_search_size(
    n_moves: int, n_empty: int, depth: int, *, pruning: bool, table: bool
) -> None:
    """Raise a ValueError if a search would face too many sequences of moves."""
    if pruning and table:
        max_sequences = MAX_SEQUENCES_PRUNING_AND_TABLE
    elif pruning or table:
        max_sequences = MAX_SEQUENCES_PRUNING_OR_TABLE
    else:
        max_sequences = MAX_SEQUENCES_PLAIN

    # Both are upper bounds. The second is for gravity, where few of the empty cells are legal.
    n_sequences = min(math.perm(n_empty, depth), n_moves**depth)
    if n_sequences > max_sequences:
        raise ValueError(
            f"Searching {depth} moves deep among {n_empty} empty squares would take too long. "
            "Use pruning and the table, or a smaller depth."
        )


@dataclass(frozen=True)
class AlphaBetaPolicy:
    """A policy that searches each board by alpha-beta, and splits evenly among the best moves."""

    rules: Rules
    depth: int

    def __call__(self, boards: Boards) -> Floats:
        """Return the probability of each move: (boards, cells)."""
        # A table pays only on a small board, where the work on one position serves the next.
        negamax = Negamax(self.rules, ordering=True, use_table=fits_a_table(self.rules))

        values = np.full(boards.shape, -INFINITY)
        for row, (mine, theirs) in enumerate(to_bitboards(boards)):
            n_empty = self.rules.cells - (mine | theirs).bit_count()
            depth = min(self.depth, n_empty)

            alpha = -INFINITY
            for cell in negamax.legal_moves(mine, theirs):
                value = negamax.alphabeta_move_value(mine, theirs, cell, depth, alpha)
                values[row, cell] = value
                # Stay just under the best so far, so that an equal move gets its exact value too.
                alpha = max(alpha, value - 1)

        is_best = values == values.max(axis=1, keepdims=True)
        return normalise(is_best)


def alphabeta_model(rules: Rules, depth: int | None = None) -> Function:
    """Return the model of the player "alphabeta", or with a depth, of "alphabeta@depth"."""
    depth = choose_depth(rules, depth, MAX_SEQUENCES_PRUNING_OR_TABLE)
    is_cheap = depth == rules.cells or is_tiny(rules)
    policy = AlphaBetaPolicy(rules, depth)
    return Function(policy, rules, deterministic=True, searches=not is_cheap)


def choose_depth(rules: Rules, depth: int | None, max_sequences: int) -> int:
    """Return how many moves a player looks ahead, and refuse a depth that would be too slow.

    The default is to the end of the game on a small board, and elsewhere what takes a moment.
    """
    if depth is None:
        return min(search_depth(rules), rules.cells)

    deepest = rules.cells if fits_a_table(rules) else max_depth(rules, max_sequences)
    reachable_depth = min(depth, rules.cells)  # no game is longer
    if not 1 <= reachable_depth <= deepest:
        raise ValueError(
            f"On {rules}, this search looks from 1 to {deepest} moves deep, not {depth}."
        )
    return reachable_depth
