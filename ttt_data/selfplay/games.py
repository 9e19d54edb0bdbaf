"""Play many games between two policies at once.

`play` moves all the games forward together, one ply at a time, so that a policy is asked about a
whole batch of boards in one call. It returns `Games`, the record of their moves and winners.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.rules import TIC_TAC_TOE, Boards, Integers, O, Rules, X, mover_at, movers
from ttt_data.game.sizes import is_tiny
from ttt_data.policy import Policy, failure_probability, mask, may_fail, sample, uniform
from ttt_data.selfplay.lookup_tables import play_by_lookup
from ttt_data.system.checks import check_whole_number

Seed = int | np.random.Generator | None

MAX_GAMES = 100_000_000  # a gigabyte of 3x3 moves; fewer on larger boards
GAMES_PER_BATCH = 2048  # few enough to stay in the processor's cache
HASH_BASE = 1_000_003  # a large prime


def play(
    x: Policy,
    o: Policy,
    n_games: int,
    seed: Seed,
    rules: Rules = TIC_TAC_TOE,
    openings: Integers | None = None,
) -> "Games":
    """Play `n_games` games between `x`, who begins, and `o`.

    Each side is a Player, or any function from boards to a weight for each cell. `openings`, of
    shape (games, moves), fixes the first moves of each game. They must be too few to end it.
    """
    check_game_count(n_games, rules)
    rng = make_rng(seed)
    moves = np.full((n_games, rules.cells), -1, dtype=np.int8)
    winners = np.zeros(n_games, dtype=np.int8)
    games = Games(moves, winners, rules)

    opening_length = 0
    if openings is not None:
        opening_length = openings.shape[1]
        moves[:, :opening_length] = openings

    x_policy = _as_legal_policy(x, rules)
    o_policy = _as_legal_policy(o, rules)

    # A shortcut: on a tiny board, it is faster to ask once about every position.
    if is_tiny(rules) and opening_length == 0 and _can_be_tabulated(x) and _can_be_tabulated(o):
        play_by_lookup(x_policy, o_policy, rules, rng, moves=moves, winners=winners)
        return games

    batch_size = 1 if _is_stateful(x) or _is_stateful(o) else GAMES_PER_BATCH
    for start in range(0, n_games, batch_size):
        batch = games[start : start + batch_size]  # a view, so filling it in fills in `games`
        _play_batch(x_policy, o_policy, batch, opening_length, rng)
    return games


def _play_batch(
    x: Policy, o: Policy, games: "Games", opening_length: int, rng: np.random.Generator
) -> None:
    """Fill in the moves and winners of `games`, asking the policies at every ply."""
    rules = games.rules
    unfinished = np.arange(len(games))  # the games that are still going
    boards = rules.empty(len(games))  # and their boards

    for ply in range(rules.cells):
        policy = x if mover_at(ply) == X else o
        if ply < opening_length:
            moves: Integers = games.moves[:, ply]
            if _is_stateful(policy):
                policy(boards)  # so that it sees a new game begin
        else:
            moves = _choose_moves(policy, boards, rng)

        winners, is_over = rules.advance(boards, moves, ply)
        games.moves[unfinished, ply] = moves
        games.winners[unfinished] = winners

        if is_over.all():
            break
        if is_over.any():
            unfinished = unfinished[~is_over]
            boards = boards.compress(~is_over, axis=0)  # boards[~is_over], but faster


def _choose_moves(policy: Policy, boards: Boards, rng: np.random.Generator) -> Integers:
    """Draw a move for each board. It is -1, which forfeits, where an agent fails to move."""
    arguments = (boards, rng) if getattr(policy, "takes_rng", False) else (boards,)
    probabilities = policy(*arguments)
    moves = sample(probabilities, rng)
    if may_fail(policy):
        has_failed = rng.random(len(moves)) < failure_probability(probabilities)
        moves[has_failed] = -1
    return moves


def _as_legal_policy(side: Policy, rules: Rules) -> Policy:
    """Return a policy that gives probability only to legal moves."""
    if getattr(side, "rules", None) == rules:  # a Player masks its own moves
        return side
    return lambda boards: mask(side(boards), rules.legal(boards))


def _can_be_tabulated(side: Policy) -> bool:
    """Return whether it always moves, and always gives a board the same probabilities."""
    return getattr(side, "is_deterministic", True) and not may_fail(side)


def _is_stateful(side: Policy) -> bool:
    """Return whether it remembers earlier boards, and so must play one game at a time."""
    return getattr(side, "is_stateful", False)


def random_positions(rules: Rules, n_games: int, first_ply: int = 0) -> Boards:
    """Return boards to try a player on. They come from random games, the same ones every time."""
    games = play(uniform, uniform, n_games, seed=0, rules=rules)
    return games.positions(first_ply)


def make_rng(seed: Seed) -> np.random.Generator:
    """Return a random number generator for a seed. A generator is returned as it is."""
    if seed is not None and not isinstance(seed, np.random.Generator):
        check_whole_number("seed", seed, low=0)
    return np.random.default_rng(seed)


def check_game_count(n_games: int, rules: Rules) -> None:
    """Raise a ValueError unless there is at least one game, and all the moves fit in memory."""
    max_moves = MAX_GAMES * TIC_TAC_TOE.cells
    max_games = min(MAX_GAMES, max_moves // rules.cells)
    check_whole_number("The number of games", n_games, low=1, high=max_games)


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


def long_random_games(rules: Rules, n_games: int) -> Games:
    """Return the longest of many random games, the same ones every time. Their boards fill up."""
    games = play(uniform, uniform, max(500, 10 * n_games), seed=0, rules=rules)
    lengths = (games.moves >= 0).sum(axis=1)
    return games[np.argsort(lengths, kind="stable")[-n_games:]]
