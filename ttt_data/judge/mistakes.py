"""What a lost game and a mistake hold, and which move would have been better.

`weaknesses.py` finds them by trying every reply, and `sampled_mistakes.py` in sampled games.
"""

import math
from dataclasses import dataclass

import numpy as np

from ttt_data.game.bitboards import to_bitboards
from ttt_data.game.rules import EMPTY, SEAT_NAMES, Boards, Rules, mover_at
from ttt_data.game.sizes import can_be_listed, fits_a_table, review_depth
from ttt_data.opponents.negamax import INFINITY, Negamax
from ttt_data.players.player import Player
from ttt_data.show.board import Board, Gallery
from ttt_data.show.tables import percent


@dataclass(frozen=True, repr=False)
class LostGame:
    """A game that a player loses, as `weaknesses` lists it.

    `print` shows it as a sentence, with squares or columns counted from 1.

    Attributes
    ----------
    seat : str
        The seat of the player that loses: "X" or "O".
    moves : tuple of int
        The moves of both sides in order, as cells counted from 0.
    chance : float or None
        The probability that the player makes its moves of this game, given that the opponent makes
        the others. It is None if the game comes from a sample.
    rules : Rules
        The rules of the game.
    fault : str
        If an agent lost by making no legal move after `moves`, what it did. Otherwise it is empty.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> game = ttt.weaknesses("L").games[0]
    >>> game
    LostGame(seat: X, moves: (6, 4, 8, 7, 3, 1), chance: 1.2%)
    >>> print(game)
    As X it loses the game 7 5 9 8 4 2. If O aims for this game, it happens 1.2% of the time.
    """

    seat: str
    moves: tuple[int, ...]
    chance: float | None
    rules: Rules
    fault: str = ""

    def __repr__(self) -> str:
        parts = [f"seat: {self.seat}", f"moves: {self.moves}"]
        if self.chance is not None:
            parts.append(f"chance: {percent(self.chance)}")
        if self.fault:
            parts.append(f"fault: {self.fault}")
        return f"LostGame({', '.join(parts)})"

    def __str__(self) -> str:
        squares = " ".join(str(self.rules.number_of(cell)) for cell in self.moves)
        if self.fault:
            when = f"after the moves {squares}" if squares else "on the empty board"
            return f"As {self.seat} it {self.fault} {when}, which loses the game."
        if self.chance is None:
            return f"As {self.seat} it lost the game {squares}."
        opponent = "O" if self.seat == "X" else "X"
        return (
            f"As {self.seat} it loses the game {squares}. "
            f"If {opponent} aims for this game, it happens {percent(self.chance)} of the time."
        )

    def gallery(self) -> Gallery:
        """Return the board after each move, with a ring around that move.

        Returns
        -------
        Gallery
            The boards side by side. It draws itself in a notebook.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> game = ttt.weaknesses("L").games[0]
        >>> game.gallery().save("lost-game.svg")
        """
        board = Board(rules=self.rules)
        pictures = []
        for move in self.moves:
            board = board.play(move)
            pictures.append(Board(board, rules=self.rules, ring=move))
        return Gallery(pictures)


@dataclass(frozen=True, repr=False)
class Mistake:
    """A bad move that a player makes on one board, as `weaknesses` lists it.

    `print` shows it as a line of text, with the square or column counted from 1.

    Attributes
    ----------
    board : str
        The board before the move, as text.
    move : int
        The move, as a cell counted from 0.
    kind : str
        What is wrong with the move, such as "missed win", "missed block" or "walks into a fork".
    chance : float or None
        The probability that the player makes this move on this board. It is None if the mistake
        comes from a sample.
    frequency : float
        The share of the player's games in this seat that have this mistake. Those are its games
        against U, or the sampled ones.
    rules : Rules
        The rules of the game.
    proved : bool
        Whether it is proved that another move ends better against best play. Only a mistake from a
        sample can be unproved.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> mistake = ttt.weaknesses("L").mistakes[0]
    >>> mistake
    Mistake(board: ..X......, move: 0, kind: walks into a fork, chance: 45.8%)
    >>> print(mistake)
    ..X......  here it plays square 1 (walks into a fork) 45.8% of the time
    """

    board: str
    move: int
    kind: str
    chance: float | None
    frequency: float
    rules: Rules
    proved: bool = True

    def __repr__(self) -> str:
        parts = [f"board: {self.board}", f"move: {self.move}", f"kind: {self.kind}"]
        if self.chance is None:
            parts.append(f"proved: {self.proved}")
        else:
            parts.append(f"chance: {percent(self.chance)}")
        return f"Mistake({', '.join(parts)})"

    def __str__(self) -> str:
        move = f"{self.rules.noun} {self.rules.number_of(self.move)}"
        if self.chance is not None:
            how_often = f"{percent(self.chance)} of the time"
            return f"{self.board}  here it plays {move} ({self.kind}) {how_often}"
        if self.proved:
            return f"{self.board}  {move}: {self.kind}, proved by a search"
        return f"{self.board}  {move}: {self.kind}"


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
    moves = [move, *negamax.legal_moves(mine, theirs)]  # it comes first, and so wins a tie
    best_move, best_value = negamax.best_move(mine, theirs, moves, depth)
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


def can_try_every_reply(player: Player) -> bool:
    """Return whether it is feasible to follow every game that the player can be led into."""
    if player.model.searches or not player.is_deterministic:
        return False

    # A greedy network makes about one move per board, so far fewer games are possible.
    is_greedy = player.gamma == math.inf and not player.randomness
    if is_greedy and player.network is not None:
        return can_be_listed(player.rules)
    return fits_a_table(player.rules)
