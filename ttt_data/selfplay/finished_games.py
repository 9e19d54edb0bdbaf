"""`Games`: the moves and the winners of a batch of finished games."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import TIC_TAC_TOE, Boards, Integers, O, Rules, X, mover_at, movers

HASH_BASE = 1_000_003  # a large prime


@dataclass(frozen=True, eq=False, repr=False)
class Games:
    """A batch of finished games, as `play_games` returns it.

    `len(games)` counts them. A slice or an array of indices, as in `games[:10]`, picks some.

    Attributes
    ----------
    moves : ndarray of shape (n_games, n_cells)
        The cells played in each game, in order. After the end of a game come -1s.
    winners : ndarray of shape (n_games,)
        The result of each game: +1 if X won, -1 if O won, and 0 for a draw.
    rules : Rules
        The board on which the games were played.

    See Also
    --------
    to_frame : Turn games into a dataset with a row for each move.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> games = ttt.play_games("U", "U", n_games=3, seed=0)
    >>> games
    <Games on 3x3x3: 1 won by X, 2 by O, 0 drawn>
    >>> games.moves
    array([[ 4,  7,  8,  6,  1,  0,  5,  3, -1],
           [ 7,  4,  2,  0,  1,  6,  5,  8, -1],
           [ 8,  5,  1,  0,  4,  3,  6,  2,  7]], dtype=int8)
    >>> games.winners
    array([-1, -1,  1], dtype=int8)
    """

    moves: NDArray[np.int8]
    winners: NDArray[np.int8]
    rules: Rules = TIC_TAC_TOE

    def __len__(self) -> int:
        return len(self.winners)

    def __getitem__(self, chosen: slice | Integers) -> "Games":
        return Games(self.moves[chosen], self.winners[chosen], self.rules)

    def __repr__(self) -> str:
        x_wins = np.count_nonzero(self.winners == X)
        o_wins = np.count_nonzero(self.winners == O)
        draws = np.count_nonzero(self.winners == 0)
        return f"<Games on {self.rules}: {x_wins:,} won by X, {o_wins:,} by O, {draws:,} drawn>"

    def boards(self) -> Boards:
        """Return every game's board at every ply, starting with the empty board.

        Returns
        -------
        ndarray of shape (n_games, n_cells + 1, n_cells)
            The boards, with +1 for X, -1 for O and 0 for empty. A short game repeats its last.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> games = ttt.play_games("U", "U", n_games=3, seed=0)
        >>> games.boards()[0, 2]  # the first game, after two moves
        array([ 0,  0,  0,  0,  1,  0,  0, -1,  0], dtype=int8)
        """
        n_games, n_plies = self.moves.shape
        boards = np.zeros((n_games, n_plies + 1, self.rules.cells), dtype=np.int8)
        for ply in range(n_plies):
            cells = self.moves[:, ply]
            moving = np.flatnonzero(cells >= 0)
            boards[:, ply + 1] = boards[:, ply]
            boards[moving, ply + 1, cells[moving]] = mover_at(ply)
        return boards

    def positions(self, first_ply: int = 0) -> Boards:
        """Return the boards on which a move was made, game after game.

        Parameters
        ----------
        first_ply : int, default=0
            How many moves to skip at the start of each game.

        Returns
        -------
        ndarray of shape (n_moves, n_cells)
            The board before each move.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.play_games("U", "U", n_games=3, seed=0).positions().shape
        (25, 9)
        """
        before_each_ply = self.boards()[:, first_ply:-1]
        was_played = self.moves[:, first_ply:] >= 0
        return before_each_ply[was_played]

    def turns(self, seat: int, first_ply: int = 0) -> tuple[Boards, Integers]:
        """Return the boards on which one side moved, and the moves that it made.

        Parameters
        ----------
        seat : {1, -1}
            The side: 1 for X, and -1 for O.
        first_ply : int, default=0
            How many moves to skip at the start of each game, counting both sides.

        Returns
        -------
        boards : ndarray of shape (n_moves, n_cells)
            The board before each of its moves.
        moves : ndarray of shape (n_moves,)
            The cell that it played there.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> boards, moves = ttt.play_games("U", "U", n_games=3, seed=0).turns(seat=1)
        >>> moves
        array([4, 8, 1, 5, 7, 2, 1, 5, 8, 1, 4, 6, 7], dtype=int8)
        """
        boards = self.positions(first_ply)
        padded_moves = self.moves[:, first_ply:]
        moves = padded_moves[padded_moves >= 0]
        is_own_turn = movers(boards) == seat
        return boards[is_own_turn], moves[is_own_turn]

    def hashes(self) -> NDArray[np.uint64]:
        """Return a hash of each game's moves, to tell games apart.

        Returns
        -------
        ndarray of shape (n_games,)
            Numbers that are equal for equal games, and almost surely differ for others.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> games = ttt.play_games("U", "U", n_games=1000, seed=0)
        >>> len(set(games.hashes()))  # how many different games there are
        991
        """
        digits = (self.moves + 1).view(np.uint8)
        powers = np.uint64(HASH_BASE) ** np.arange(self.rules.cells, dtype=np.uint64)
        return np.asarray(np.einsum("ij,j->i", digits, powers))  # digits @ powers, but faster

    @classmethod
    def join(cls, parts: Sequence["Games"]) -> "Games":
        """Put several batches of games together.

        Parameters
        ----------
        parts : sequence of Games
            One or more batches, all played by the same rules.

        Returns
        -------
        Games
            All their games, in order.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> games = ttt.play_games("U", "U", n_games=3, seed=0)
        >>> len(games.join([games, games[:1]]))
        4
        """
        moves = np.concatenate([part.moves for part in parts])
        winners = np.concatenate([part.winners for part in parts])
        return cls(moves, winners, parts[0].rules)
