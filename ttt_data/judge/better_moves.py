"""Find a better move than the one played, and the move at which a lost game was thrown away."""

from dataclasses import dataclass

import numpy as np

from ttt_data.game.bitboards import to_bitboards
from ttt_data.game.rules import EMPTY, SEAT_NAMES, Boards, Rules, mover_at
from ttt_data.game.sizes import review_depth
from ttt_data.judge.mistakes import LostGame
from ttt_data.opponents.negamax import INFINITY, Negamax


@dataclass(frozen=True)
class Review:
    """What a search says of a move. A value is above 0 for a win, and below 0 for a loss."""

    value: int  # of the move that was played
    best_move: int  # the move that was played, if no other is better
    best_value: int
    depth: int  # how many moves the search looked ahead
    is_complete: bool  # whether it saw the end of every game, so that a value of 0 is a draw


def review_move(board: Boards, move: int, rules: Rules) -> Review:
    """Compare a move with all the others on one board."""
    n_empty = int(np.count_nonzero(board == EMPTY))
    depth = review_depth(rules, n_empty)
    negamax = Negamax(rules, ordering=True, use_table=True)
    [(mine, theirs)] = to_bitboards(board[None])

    played_value = negamax.alphabeta_move_value(mine, theirs, move, depth, alpha=-INFINITY)
    best_move = move
    best_value = played_value
    for cell in negamax.legal_moves(mine, theirs):
        value = negamax.alphabeta_move_value(mine, theirs, cell, depth, alpha=best_value)
        if value > best_value:
            best_move = cell
            best_value = value
    return Review(played_value, best_move, best_value, depth, is_complete=depth == n_empty)


def losing_move(game: LostGame, openings: int = 0) -> tuple[int, Review] | None:
    """Return the ply and the review of the loser's last move that loses where another does not.

    The first `openings` moves were random, and are not the loser's. The result is None if the game
    was lost by then, or if the search is too short to see where it was lost.
    """
    boards = [game.rules.empty()]
    for move in game.moves:
        boards.append(game.rules.play(boards[-1], move))

    for ply in reversed(range(openings, len(game.moves))):
        if SEAT_NAMES[mover_at(ply)] != game.seat:
            continue
        review = review_move(boards[ply][0], game.moves[ply], game.rules)
        if review.best_value >= 0:
            return (ply, review) if review.value < 0 else None
    return None
