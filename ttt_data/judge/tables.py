"""The judge's findings as DataFrames."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import boards_and_moves
from ttt_data.datasets.seen import read_seen
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Integers, O, Rules, X, movers
from ttt_data.game.sizes import check_fits_a_table
from ttt_data.game.symmetry import symmetries
from ttt_data.game.text import board_texts
from ttt_data.judge.exact import most_wins, survey
from ttt_data.judge.scores import score
from ttt_data.judge.tactics import TACTIC_COUNTS, tactics_of_moves
from ttt_data.opponents.catalog import PlayerLike, load
from ttt_data.opponents.solver import optimal_moves, solve
from ttt_data.system.storage import PathLike

ROWS_AT_ONCE = 100_000


def score_table(players: Iterable[PlayerLike]) -> pd.DataFrame:
    """One row per player. Columns end in _x or _o for the seat; `win` is the mean of both."""
    if isinstance(players, str) or not isinstance(players, Iterable):
        raise ValueError(f"Give a list of players, such as ['S', 'L'], not {players!r:.80}.")
    return pd.DataFrame([score(player).row() for player in players]).dropna(axis=1, how="all")


def ceilings(board: Rules | str = TIC_TAC_TOE) -> pd.DataFrame:
    """The most wins that any player can get against U, in each seat."""
    rows = [most_wins(Rules.parse(board), safe=safe) for safe in (False, True)]
    table = pd.DataFrame(rows, index=["at any risk", "in perfect play"])
    return table.rename(columns={X: "win_x", O: "win_o"})


def positions(board: Rules | str = TIC_TAC_TOE) -> pd.DataFrame:
    """Every position: its `board`, who is `to_move`, its `value` and its `optimal_moves`.

    The value is what best play gives the side to move: 1, 0 or -1. A `finished` position has no
    optimal moves.
    """
    rules = Rules.parse(board)
    check_fits_a_table(rules)
    graph = position_graph(rules)
    sides, optimal = movers(graph.boards), optimal_moves(np.arange(len(graph)), rules)
    return pd.DataFrame(
        {
            "board": board_texts(graph.boards),
            "to_move": np.where(sides == X, "X", "O"),
            "value": np.sign(solve(rules)) * sides.astype(int),
            "optimal_moves": [np.flatnonzero(row).tolist() for row in optimal],
            "finished": graph.finished,
        }
    )


def generalisation(player: PlayerLike, seen: Boards | PathLike) -> pd.DataFrame:
    """The optimal share by ply, on the positions that training saw and on the others.

    `seen` is a run's `seen`, or its seen.npz. A position seen in any orientation counts as seen.
    """
    player = load(player)
    graph = position_graph(player.rules)
    boards = seen if isinstance(seen, np.ndarray) else read_seen(seen)
    if boards.shape[1:] != (player.rules.cells,):
        raise ValueError(f"These positions are not from {player.name}'s board, {player.rules}.")
    is_seen = np.zeros(len(graph), dtype=bool)
    for order in symmetries(player.rules):
        is_seen[graph.find(boards[:, order])] = True
    plies = np.count_nonzero(graph.boards, axis=1)
    groups = (2 * plies + is_seen)[~graph.finished]
    counts = np.bincount(groups)
    totals = np.bincount(groups, survey(player, player.rules)[0])
    found = np.flatnonzero(counts)
    return pd.DataFrame(
        {
            "ply": found // 2,
            "training": np.where(found % 2, "seen", "unseen"),
            "positions": counts[found],
            "optimal_share": totals[found] / counts[found],
        }
    )


def tactics_of(frame: pd.DataFrame, rules: Rules) -> tuple[dict[str, int], list[Integers]]:
    """A dataset's counts of wins and blocks; and the rows that pass up a win, and miss a block."""
    parts = []
    for start in range(0, len(frame), ROWS_AT_ONCE):
        boards, moves = boards_and_moves(frame.iloc[start : start + ROWS_AT_ONCE])
        parts.append(tactics_of_moves(boards, moves, rules) > 0)
    flags = np.concatenate(parts or [np.zeros((0, len(TACTIC_COUNTS)), dtype=bool)]).T
    weights = np.asarray(frame.get("count", 1))
    counts = {
        key: int((row * weights).sum()) for key, row in zip(TACTIC_COUNTS, flags, strict=True)
    }
    return counts, [np.flatnonzero(row) for row in flags[::2]]


def optimal_share_of(frame: pd.DataFrame, rules: Rules) -> float:
    """The share of a dataset's moves that are optimal."""
    flags = []
    for start in range(0, len(frame), ROWS_AT_ONCE):
        boards, moves = boards_and_moves(frame.iloc[start : start + ROWS_AT_ONCE])
        numbers, places = np.unique(position_graph(rules).find(boards), return_inverse=True)
        flags.append(optimal_moves(numbers, rules)[places, moves])
    return float(np.average(np.concatenate(flags), weights=frame.get("count")))


def unbeatable_rows(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of a table of scores whose worst-case loss is 0 in both seats."""
    # A sampled score has no such columns, and proves nothing.
    losses = scores.reindex(columns=["worst_case_loss_x", "worst_case_loss_o"])
    return scores[(losses == 0).all(axis=1)]
