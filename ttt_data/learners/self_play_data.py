"""A player's games against itself, as a dataset for the classic and Monte Carlo recipes."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from ttt_data.datasets import frames, training_sets
from ttt_data.game.rules import Rules
from ttt_data.game.sizes import fits_a_table
from ttt_data.game.symmetry import unique_boards
from ttt_data.players.player import Player
from ttt_data.selfplay.games import play

# This many games are held as rows at once. Past that, equal rows are merged to save memory.
GAMES_PER_CHUNK = 200_000
# On a large board the rows are too varied to merge, so this limits games x cells x cells.
MAX_DATASET_CELLS = 200_000_000
MAX_SYMMETRIES = 8  # those of a square board


def self_play(
    player: Player,
    n_games: int,
    rng: np.random.Generator,
    keep: Callable[[pd.DataFrame], pd.DataFrame] = training_sets.merge_equal_rows,
) -> pd.DataFrame:
    """Return the moves of the player's games against itself, in the standard columns.

    `keep` takes the moves of some games and returns the rows worth keeping. It is applied while
    the games are played, so that the other rows never pile up.
    """
    moves = pd.DataFrame()
    for first_game in range(0, n_games, GAMES_PER_CHUNK):
        chunk_size = min(GAMES_PER_CHUNK, n_games - first_game)
        games = play(player, player, chunk_size, rng, player.rules)
        new_moves = keep(frames.to_frame(games))
        new_moves["game"] += first_game

        if first_game == 0:
            moves = new_moves
        else:
            moves = training_sets.merge_equal_rows(pd.concat([moves, new_moves]))
    return moves


def add_symmetries(moves: pd.DataFrame, rules: Rules) -> pd.DataFrame:
    """Return each move in every rotation and reflection of the board, with equal rows merged."""
    if len(moves) == 0:
        return moves
    moves = training_sets.merge_equal_rows(moves)  # first, so that there are fewer rows to copy
    moves = training_sets.with_symmetries(moves, rules)
    return training_sets.merge_equal_rows(moves)


def dataset_statistics(moves: pd.DataFrame) -> dict[str, float]:
    """Return how many moves the dataset holds, and in how many different positions."""
    boards, _ = frames.boards_and_moves(moves)
    positions, _ = unique_boards(boards)
    return {"rows": frames.count_moves(moves), "positions": len(positions)}


def check_fits_memory(n_games: int, symmetries: bool, rules: Rules) -> None:
    """Raise a ValueError if the dataset of so many games would be too large for the memory."""
    if fits_a_table(rules):  # few rows are left once the equal ones are merged
        return

    max_games = MAX_DATASET_CELLS // rules.cells**2
    if symmetries:
        max_games //= MAX_SYMMETRIES
    if n_games > max_games:
        raise ValueError(f"On {rules}, at most {max_games:,} games fit in memory. Play fewer.")
