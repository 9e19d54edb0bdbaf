"""What the classic and Monte Carlo recipes share: a player's games against itself, as a dataset."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ttt_data.datasets import frames
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.game.symmetry import unique_boards
from ttt_data.players.player import Player
from ttt_data.selfplay.games import play

CHUNK = 200_000  # games held as rows at once; past this, equal rows are folded into one
MAX_LARGE_BOARD_CELLS = 200_000_000  # games x cells x cells, where rows are too varied to fold


def self_play(
    player: Player,
    n_games: int,
    rng: np.random.Generator,
    keep: Callable[[pd.DataFrame], pd.DataFrame] = frames.merge_equal_rows,
) -> pd.DataFrame:
    """The moves of the player's games against itself. `keep` thins them out as they come."""
    moves = pd.DataFrame()
    for first in range(0, n_games, CHUNK):
        games = play(player, player, min(CHUNK, n_games - first), rng, player.rules)
        chunk = keep(frames.to_frame(games))
        chunk["game"] += first
        moves = frames.merge_equal_rows(pd.concat([moves, chunk])) if first else chunk
    return moves


def symmetric(moves: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """Each move in every orientation, with equal rows folded into one."""
    return (
        frames.merge_equal_rows(frames.with_symmetries(frames.merge_equal_rows(moves), rules))
        if len(moves)
        else moves
    )


def statistics_of(moves: pd.DataFrame) -> dict[str, float]:
    positions, _ = unique_boards(frames.boards_and_moves(moves)[0])
    return {"rows": frames.count_moves(moves), "positions": len(positions)}


def check_fits_memory(n_games: int, symmetries: bool, rules: Rules) -> None:
    limit = MAX_LARGE_BOARD_CELLS // rules.cells**2 // (8 if symmetries else 1)
    if not fits_a_table(rules) and n_games > limit:
        raise ValueError(f"On {rules}, at most {limit:,} games fit in memory. Play fewer.")
