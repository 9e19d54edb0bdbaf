"""The judge's findings as DataFrames, and its findings about a DataFrame of moves."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import boards_and_moves, build_frame, check_fits_memory
from ttt_data.datasets.seen import read_seen
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, Boards, Integers, O, Rules, X, movers
from ttt_data.game.sizes import check_can_be_listed, check_fits_a_table
from ttt_data.game.symmetry import symmetries
from ttt_data.game.text import board_texts
from ttt_data.judge.exact import best_win_probabilities, forward_pass
from ttt_data.judge.scores import should_be_exact
from ttt_data.judge.tactics import (
    TACTIC_COUNTS,
    check_every_position,
    named_counts,
    tactics_of_moves,
)
from ttt_data.opponents.solver import optimal_moves, solve
from ttt_data.players.player import Player
from ttt_data.policy import failure_probability
from ttt_data.system.progress import progress
from ttt_data.system.storage import PathLike

ROWS_PER_BATCH = 100_000  # of a dataset, which bounds the memory that judging it takes

WINNERS = np.array([X, 0, O])  # the three ways in which a game can end


def unbeatable_rows(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of a table of scores whose worst-case loss is 0 in both seats."""
    # A sampled score has no such columns, and proves nothing.
    losses = scores.reindex(columns=["worst_case_loss_x", "worst_case_loss_o"])
    return scores[(losses == 0).all(axis=1)]


def ceilings(board: Rules | str = TIC_TAC_TOE) -> pd.DataFrame:
    """Compute the highest win rate that any player can have against the random player U.

    It need not be 100%, because U sometimes finds all the right moves by luck.

    Parameters
    ----------
    board : str or Rules, default="3x3x3"
        The board, of up to 16 cells.

    Returns
    -------
    pandas.DataFrame
        The columns `win_x` and `win_o` are for the two seats. The row "at any risk" allows moves
        that a better opponent would punish, and "in perfect play" allows only optimal moves.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> ttt.ceilings().round(3)
                     win_x  win_o
    at any risk      0.995  0.939
    in perfect play  0.995  0.916
    """
    rules = Rules.parse(board)
    at_any_risk = best_win_probabilities(rules, optimal_only=False)
    in_perfect_play = best_win_probabilities(rules, optimal_only=True)
    table = pd.DataFrame([at_any_risk, in_perfect_play], index=["at any risk", "in perfect play"])
    return table.rename(columns={X: "win_x", O: "win_o"})


def positions(board: Rules | str = TIC_TAC_TOE) -> pd.DataFrame:
    """List every position that a game can reach, with its minimax value and its optimal moves.

    Parameters
    ----------
    board : str or Rules, default="3x3x3"
        The board, of up to 12 cells, or up to 16 under gravity.

    Returns
    -------
    pandas.DataFrame
        One row per position, from the empty board on. The columns are the `board` as text, who is
        `to_move`, the `value` for that side with best play (1 wins, 0 draws, -1 loses), the
        `optimal_moves` as a list of cells, and whether the game is `finished`. A finished position
        has no optimal moves.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> table = ttt.positions()
    >>> len(table)
    5478
    >>> table.head(3)
           board to_move  value                optimal_moves  finished
    0  .........       X      0  [0, 1, 2, 3, 4, 5, 6, 7, 8]     False
    1  X........       O      0                          [4]     False
    2  .X.......       O      0                 [0, 2, 4, 7]     False
    """
    rules = Rules.parse(board)
    check_fits_a_table(rules)
    graph = position_graph(rules)
    to_move = movers(graph.boards)  # +1 for X and -1 for O
    value_for_x = np.sign(solve(rules))
    is_optimal = optimal_moves(np.arange(len(graph)), rules)
    return pd.DataFrame(
        {
            "board": board_texts(graph.boards),
            "to_move": np.where(to_move == X, "X", "O"),
            "value": value_for_x * to_move.astype(int),
            "optimal_moves": [np.flatnonzero(row).tolist() for row in is_optimal],
            "finished": graph.finished,
        }
    )


def optimal_share_by_ply(player: Player, seen: Boards | PathLike) -> pd.DataFrame:
    """Return the table of `ttt.generalisation`: seen and unseen positions apart."""
    rules = player.rules
    graph = position_graph(rules)
    seen_boards = seen if isinstance(seen, np.ndarray) else read_seen(seen)
    if seen_boards.shape[1:] != (rules.cells,):
        raise ValueError(f"These positions are not from {player.name}'s board, {rules}.")

    is_seen = np.zeros(len(graph), dtype=bool)
    for cell_order in symmetries(rules):
        is_seen[graph.find(seen_boards[:, cell_order])] = True

    optimal_probabilities, _ = check_every_position(player, rules)
    by_position = pd.DataFrame(
        {
            "ply": np.count_nonzero(graph.unfinished(), axis=1),
            "training": is_seen[~graph.finished],
            "optimal": optimal_probabilities,
        }
    )
    groups = by_position.groupby(["ply", "training"], as_index=False)
    table = groups.agg(positions=("optimal", "size"), optimal_share=("optimal", "mean"))
    table["training"] = np.where(table["training"], "seen", "unseen")
    return table


def count_dataset_tactics(
    frame: pd.DataFrame, rules: Rules
) -> tuple[dict[str, int], list[Integers]]:
    """Return a dataset's `TACTIC_COUNTS`, and the rows that pass up a win and that miss a block."""
    batches = [np.zeros((0, len(TACTIC_COUNTS)), dtype=bool)]  # a dataset may have no rows
    for boards, moves in _batches_of_moves(frame):
        batches.append(tactics_of_moves(boards, moves, rules))
    flags = np.concatenate(batches).T  # (4, rows)

    moves_per_row = np.asarray(frame.get("count", 1))
    counts = (flags * moves_per_row).sum(axis=1).astype(int)
    passes_up_win, _, misses_block, _ = flags
    return named_counts(counts), [np.flatnonzero(passes_up_win), np.flatnonzero(misses_block)]


def dataset_optimal_share(frame: pd.DataFrame, rules: Rules) -> float:
    """Return the share of a dataset's moves that are optimal."""
    graph = position_graph(rules)
    batches = []
    for boards, moves in _batches_of_moves(frame):
        # Many rows have the same position, and the solver is asked about it only once.
        distinct_positions, index_of_row = np.unique(graph.find(boards), return_inverse=True)
        is_optimal = optimal_moves(distinct_positions, rules)
        batches.append(is_optimal[index_of_row, moves])
    return float(np.average(np.concatenate(batches), weights=frame.get("count")))


def _batches_of_moves(frame: pd.DataFrame) -> Iterator[tuple[Boards, Integers]]:
    for start in range(0, len(frame), ROWS_PER_BATCH):
        yield boards_and_moves(frame.iloc[start : start + ROWS_PER_BATCH])


def endless_games(x: Player, o: Player) -> pd.DataFrame:
    """Return the table of `ttt.expected_moves`: each row, and how often a game holds it."""
    rules = x.rules
    check_can_be_listed(rules, "has too many positions to list", "Play some games instead.")
    if not should_be_exact([x, o], exact=None, games=None):
        raise ValueError("A player that searches or varies has no exact dataset. Play some games.")
    graph = position_graph(rules)
    reach, _ = forward_pass(x, o, rules)  # the probability that a game comes to each position

    # The probability of each of the three winners, from each position. Work back from the end.
    endings = (graph.finished[:, None] & (graph.winners[:, None] == WINNERS)).astype(np.float64)
    parts = []
    n_rows = 0
    for mover, batch in progress(list(graph.batches(backward=True)), "Adding up all games"):
        positions = batch[reach[batch] > 0]
        move_probabilities = (x if mover == X else o)(graph.boards[positions])

        # P(this move, and then this winner): (positions, cells, winners)
        joint = move_probabilities[:, :, None] * endings[graph.children[positions]]
        forfeits = failure_probability(move_probabilities)[:, None] * (-mover == WINNERS)
        endings[positions] = joint.sum(axis=1) + forfeits

        counts = reach[positions, None, None] * joint
        rows, moves, winners = np.nonzero(counts)
        n_rows += len(rows)
        check_fits_memory(n_rows, rules.cells, "Play some games instead.")
        no_games = np.zeros(len(rows), dtype=int)
        part = build_frame(no_games, graph.boards[positions[rows]], moves, WINNERS[winners])
        parts.append(part.drop(columns="game").assign(count=counts[rows, moves, winners]))
    return pd.concat(parts[::-1], ignore_index=True)
