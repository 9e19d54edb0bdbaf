"""Play many games between two policies at once.

`play` moves all the games forward together, one ply at a time, so that a policy is asked about a
whole batch of boards in one call. It returns `Games`, the record of their moves and winners.
"""

import numpy as np

from ttt_data.game.rules import TIC_TAC_TOE, Boards, Integers, Rules, X, mover_at
from ttt_data.game.sizes import is_tiny
from ttt_data.policy import Policy, failure_probability, mask, may_fail, sample, uniform
from ttt_data.selfplay.finished_games import Games
from ttt_data.selfplay.lookup_tables import play_by_lookup
from ttt_data.system.checks import check_whole_number
from ttt_data.system.seeding import Seed, make_rng

MAX_GAMES = 100_000_000  # a gigabyte of 3x3 moves; fewer on larger boards
GAMES_PER_BATCH = 2048  # few enough to stay in the processor's cache


def play(
    x: Policy,
    o: Policy,
    n_games: int,
    seed: Seed,
    rules: Rules = TIC_TAC_TOE,
    openings: Integers | None = None,
) -> Games:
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
    x: Policy, o: Policy, games: Games, opening_length: int, rng: np.random.Generator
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
    arguments = (boards, rng) if _declares(policy, "takes_rng") else (boards,)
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
    return _declares(side, "is_stateful")


def _declares(side: Policy, fact: str) -> bool:
    """Return whether this is a player whose model says so of itself. A bare function does not."""
    model = getattr(side, "model", None)
    return getattr(model, fact, False)


def random_positions(rules: Rules, n_games: int, first_ply: int = 0) -> Boards:
    """Return boards to try a player on. They come from random games, the same ones every time."""
    games = play(uniform, uniform, n_games, seed=0, rules=rules)
    return games.positions(first_ply)


def check_game_count(n_games: int, rules: Rules) -> None:
    """Raise a ValueError unless there is at least one game, and all the moves fit in memory."""
    max_moves = MAX_GAMES * TIC_TAC_TOE.cells
    max_games = min(MAX_GAMES, max_moves // rules.cells)
    check_whole_number("The number of games", n_games, low=1, high=max_games)


def long_random_games(rules: Rules, n_games: int) -> Games:
    """Return the longest of many random games, the same ones every time. Their boards fill up."""
    games = play(uniform, uniform, max(500, 10 * n_games), seed=0, rules=rules)
    lengths = (games.moves >= 0).sum(axis=1)
    return games[np.argsort(lengths, kind="stable")[-n_games:]]
