"""Batches of games between two policies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Integers, Rules, movers
from ttt_data.game.sizes import is_tiny
from ttt_data.policy import Policy, failure_probability, mask, may_fail, sample, uniform
from ttt_data.system.checks import check_whole_number

Seed = int | np.random.Generator | None

MAX_GAMES = 100_000_000  # a gigabyte of 3x3 moves; fewer on larger boards
# Games played at once: few enough to stay in the processor's cache.
TABLE_BATCH, BOARD_BATCH = 16_384, 2048


@dataclass(frozen=True, eq=False)
class Games:
    """Finished games."""

    moves: NDArray[np.int8]  # (games, cells): the cells played, in order, padded with -1
    winners: NDArray[np.int8]  # (games,): +1 for X, -1 for O, 0 for a draw
    rules: Rules = TIC_TAC_TOE

    @classmethod
    def join(cls, parts: Sequence["Games"]) -> "Games":
        moves, winners = zip(*((part.moves, part.winners) for part in parts), strict=True)
        return cls(np.concatenate(moves), np.concatenate(winners), parts[0].rules)

    def __len__(self) -> int:
        return len(self.winners)

    def __getitem__(self, chosen: slice | Integers) -> "Games":
        return Games(self.moves[chosen], self.winners[chosen], self.rules)

    def boards(self) -> Boards:
        """The board before each ply, and after the last: (games, cells + 1, cells)."""
        return self.rules.unfold(self.moves)

    def codes(self) -> NDArray[np.uint64]:
        """A hash of each game, to tell games apart."""
        factors = np.uint64(1_000_003) ** np.arange(self.rules.cells, dtype=np.uint64)
        return np.asarray(np.einsum("ij,j->i", (self.moves + 1).view(np.uint8), factors))

    def turns(self, seat: int, first_ply: int = 0) -> tuple[Boards, Integers]:
        """The boards on which one seat moved, and its moves."""
        boards, moves = self.positions(first_ply), self.moves[:, first_ply:]
        own = movers(boards) == seat
        return boards[own], moves[moves >= 0][own]

    def positions(self, first_ply: int = 0) -> Boards:
        """The boards on which the moves were made, game after game."""
        return self.boards()[:, first_ply:-1][self.moves[:, first_ply:] >= 0]


def make_rng(seed: Seed) -> np.random.Generator:
    if seed is None or isinstance(seed, np.random.Generator):
        return np.random.default_rng(seed)
    check_whole_number("seed", seed, low=0)
    return np.random.default_rng(seed)


def check_game_count(n_games: int, rules: Rules) -> None:
    limit = MAX_GAMES * TIC_TAC_TOE.cells // max(rules.cells, TIC_TAC_TOE.cells)
    check_whole_number("The number of games", n_games, low=1, high=limit)


def play(
    x: Policy,
    o: Policy,
    n_games: int,
    seed: Seed,
    rules: Rules = TIC_TAC_TOE,
    openings: Integers | None = None,
) -> Games:
    """Play `n_games`. Each side is a Player, or a plain model of weights.

    `openings` are the first cells of each game, too few to end it: (games, moves).
    """
    check_game_count(n_games, rules)
    rng = make_rng(seed)
    games = Games(np.full((n_games, rules.cells), -1, np.int8), np.zeros(n_games, np.int8), rules)
    is_deterministic = all(
        getattr(side, "is_deterministic", True) and not may_fail(side) for side in (x, o)
    )
    batch = 1 if any(getattr(side, "is_stateful", False) for side in (x, o)) else BOARD_BATCH
    given = 0 if openings is None else openings.shape[1]
    if openings is not None:
        games.moves[:, :given] = openings
    x, o = (_keeping(rules, side) for side in (x, o))
    if is_tiny(rules) and is_deterministic and not given:  # then ask once about every position
        tables = _ply_tables(x, o, rules)
        for start in range(0, n_games, TABLE_BATCH):
            _walk_tables(tables, games[start : start + TABLE_BATCH], rng)
    else:
        for start in range(0, n_games, batch):
            _ask_policies(x, o, games[start : start + batch], given, rng)
    return games


def random_positions(rules: Rules, n_games: int, first_ply: int = 0) -> Boards:
    """Boards to try a player on: those of some random games, and always the same."""
    return play(uniform, uniform, n_games, 0, rules).positions(first_ply)


def _keeping(rules: Rules, side: Policy) -> Policy:
    if getattr(side, "rules", None) == rules:  # a Player masks its own moves
        return side
    return lambda boards: mask(side(boards), rules.legal(boards))


def _ask_policies(x: Policy, o: Policy, games: Games, given: int, rng: np.random.Generator) -> None:
    """Fill in `games` past their `given` moves the plain way, which suits any board."""
    live = np.arange(len(games))
    boards = games.rules.empty(len(games))
    for ply in range(games.rules.cells):
        policy = o if ply % 2 else x
        if ply >= given:
            moves = sample(chances := policy(boards), rng)
            if may_fail(policy):
                moves[rng.random(len(moves)) < failure_probability(chances)] = -1
        else:
            moves = games.moves[:, ply]
            if getattr(policy, "is_stateful", False):
                policy(boards)  # so that it sees a new game begin
        games.moves[live, ply] = moves
        games.winners[live], is_over = games.rules.advance(boards, moves, ply)
        if is_over.all():
            break
        if is_over.any():
            live, boards = live[~is_over], boards.compress(~is_over, axis=0)


@dataclass(frozen=True)
class _PlyTable:
    """What happens at one ply. A position's choices are its legal moves, in order."""

    # (choices - 1, positions): where each choice ends in [0, 1). None if all are equally likely.
    ends: NDArray[np.float32] | None
    moves: NDArray[np.int8]  # (positions, choices)
    children: NDArray[np.intp]  # (positions, choices)


def _ply_tables(x: Policy, o: Policy, rules: Rules) -> list[_PlyTable]:
    """Ask the policies once about every position. A finished one leads to itself by move -1."""
    graph = position_graph(rules)
    tables = []
    for ply in range(min(rules.cells, len(graph.starts) - 2)):
        start, stop = graph.starts[ply : ply + 2]
        live = start + np.flatnonzero(~graph.finished[start:stop])
        illegal = graph.children[live] < 0
        choices = rules.cells - int(illegal.sum(axis=1).min())
        # Where a position has fewer choices than others, illegal ones with no chance fill its row.
        rows, cells = np.arange(len(live))[:, None], illegal.argsort(kind="stable")[:, :choices]
        moves = np.full((stop, choices), -1, np.int8)
        children = np.arange(stop).repeat(choices).reshape(stop, choices)
        moves[live], children[live] = cells, graph.children[live][rows, cells]

        chances = (o if ply % 2 else x)(graph.boards[live])[rows, cells]
        totals = chances.cumsum(axis=1)
        ends = np.ones((choices - 1, stop), np.float32)
        ends[:, live] = (totals[:, :-1] / totals[:, -1:]).T
        is_uniform = (chances == chances[:, :1]).all()
        tables.append(_PlyTable(None if is_uniform else ends, moves, children))
    return tables


def _walk_tables(tables: list[_PlyTable], games: Games, rng: np.random.Generator) -> None:
    """Fill in `games` the fast way: a game is one position number, a move a few look-ups."""
    # Every index is in range, and mode="wrap" is the quickest way to say so.
    positions = np.zeros(len(games), dtype=np.intp)
    for ply, table in enumerate(tables):
        width = table.moves.shape[1]
        if table.ends is None:
            choices = rng.integers(width, size=len(games), dtype=np.uint16)
        else:
            draws = rng.random(len(games), dtype=np.float32)
            choices = np.zeros(len(games), dtype=np.uint16)
            for ends in table.ends:
                choices += ends.take(positions, mode="wrap") <= draws
        entries = positions * width + choices
        games.moves[:, ply] = table.moves.take(entries, mode="wrap")
        positions = table.children.take(entries, mode="wrap")
    games.winners[:] = position_graph(games.rules).winners.take(positions)
