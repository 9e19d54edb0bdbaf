"""Read a table in which each row is a board: with a move, or finished and with its result."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ttt_data.datasets.frames import UNKNOWN_WINNER, build_frame
from ttt_data.files.check_rows import check_winners, reject_impossible_boards, with_x_first
from ttt_data.files.column_reader import ColumnReader
from ttt_data.files.parse_values import DRAW, LOSS, WIN, is_board
from ttt_data.game.rules import EMPTY, SEAT_NAMES, Boards, Flags, Integers, O, X, in_batches, place
from ttt_data.game.validity import first_movers

_YES_OR_NO_LABELS = ("true", "false", "positive", "negative")  # as in the UCI endgame data


def read_boards_and_moves(reader: ColumnReader) -> pd.DataFrame:
    """Return the valid rows as the standard dataset, with the table row as `game`.

    A row that flags several best moves gives a row of the dataset for each.
    """
    rules = reader.rules
    rejections = reader.rejections

    marks = reader.read_boards()
    moves_are_flags = _moves_are_flags(reader)
    chosen = reader.read_flags("move") if moves_are_flags else _read_numbered_moves(reader)

    known_movers = _take_back_moves(reader, marks, chosen) if reader.layout.board_after else None
    leaders = np.sign(marks.sum(axis=1)).astype(np.int8)
    movers = reader.read_movers(leaders, known_movers)
    results = reader.read_results()
    winners = reader.to_winners(results, movers)

    # Whoever began becomes X. Since O is -X, multiplying by the first mover swaps where needed.
    first = first_movers(marks, movers, rules)
    boards = marks * first[:, None]
    winners = np.where(winners == UNKNOWN_WINNER, UNKNOWN_WINNER, winners * first)

    reject_impossible_boards(boards, rules, rejections)
    rejections.add(in_batches(rules.finished, boards), "a move after the end of the game")
    rejections.add(~chosen.any(axis=1), "no move is given")

    # Every flag must be legal. A number may choose a whole column, in which one legal cell will do.
    played = chosen & rules.legal(boards)
    is_illegal = (played != chosen).any(axis=1) if moves_are_flags else ~played.any(axis=1)
    no_room = "a move with no room" if rules.gravity else "a move to a taken square"
    rejections.add(is_illegal, no_room)

    # If a row's only move ends the game, the result that it states can be checked.
    has_one_move = played.sum(axis=1) == 1
    boards_after = place(boards, played.argmax(axis=1))
    check_winners(boards_after, np.where(has_one_move, winners, UNKNOWN_WINNER), rules, rejections)

    is_unknown = winners == UNKNOWN_WINNER
    if "game" in reader.columns and is_unknown.any():
        is_end = has_one_move & in_batches(rules.finished, boards_after)
        if "winner" in reader.columns:  # --moves-of empties it on purpose, so that all moves train
            is_end &= results != UNKNOWN_WINNER
        winners = np.where(is_unknown, _winners_of_games(reader, boards_after, is_end), winners)

    rows, cells = np.nonzero(played & rejections.is_accepted[:, None])
    return build_frame(rows, boards[rows], cells, winners[rows])


def _winners_of_games(reader: ColumnReader, boards_after: Boards, is_end: Flags) -> Integers:
    """Return the winner of each row's game, if its moves lead to an end; or else UNKNOWN_WINNER."""
    names = reader.read(reader.columns["game"], parse=str, dtype=object)[:, 0]
    rows = np.flatnonzero(reader.rejections.is_accepted & (names != ""))
    boards = boards_after[rows]
    games = _number_games(names[rows], n_marks=np.count_nonzero(boards, axis=1))

    last_boards = reader.rules.empty(len(rows))  # by the game's number; empty if it has no end
    last_boards[games[is_end[rows]]] = boards[is_end[rows]]
    last_boards = last_boards[games]

    # A mark that the last board lacks was never played: such a table holds advice, not games.
    is_astray = ((boards != EMPTY) & (boards != last_boards)).any(axis=1)
    is_played_out = ~np.isin(games, games[is_astray])

    winners = np.full(len(boards_after), UNKNOWN_WINNER)
    winners[rows[is_played_out]] = in_batches(reader.rules.winners, last_boards)[is_played_out]
    return winners


def _number_games(names: NDArray[Any], n_marks: Integers) -> Integers:
    """Return the game of each move, from 0. In joined files, several games may share a name."""
    moves = pd.DataFrame({"name": pd.factorize(names)[0], "n_marks": n_marks})
    is_shared = moves.duplicated().groupby(moves["name"]).transform("any")
    starts_anew = is_shared & (moves.groupby("name")["n_marks"].diff() <= 0)
    n_earlier_games = starts_anew.groupby(moves["name"]).cumsum()
    return moves.groupby([moves["name"], n_earlier_games]).ngroup().to_numpy()


def _moves_are_flags(reader: ColumnReader) -> bool:
    """Return whether a move is a flag for each cell, in many columns or as a list in one."""
    columns = reader.columns.get("move", [])
    has_a_value_per_cell = partial(is_board, n_cells=reader.rules.cells)
    return len(columns) > 1 or reader.sample.share(columns, has_a_value_per_cell) > 0.5


def _read_numbered_moves(reader: ColumnReader) -> Flags:
    """Return each row's chosen cell, or under gravity its whole column, of shape (rows, cells)."""
    if "move" in reader.columns:
        numbers = reader.read_move_numbers("move")
    else:
        numbers = reader.read_row_and_column()

    choice_of_each_cell = reader.rules.choice_of(np.arange(reader.rules.cells))
    return np.asarray(reader.to_choices(numbers) == choice_of_each_cell)


def _take_back_moves(reader: ColumnReader, marks: Boards, chosen: Flags) -> Boards:
    """Remove each move from a board that already holds it, and return who made it.

    This changes `marks` in place, and narrows `chosen` to the cell of the mark that was removed.
    """
    chosen &= reader.rules.possible_last_moves(marks)
    reader.rejections.add(chosen.sum(axis=1) != 1, "the board does not hold the move")

    movers: Boards = np.sign((marks * chosen).sum(axis=1)).astype(np.int8)
    marks[chosen] = EMPTY
    return movers


def check_finished_boards(reader: ColumnReader) -> None:
    """Check that each board is a possible end of a game, and that its result is right."""
    rules = reader.rules
    rejections = reader.rejections

    marks = reader.read_boards()
    are_mostly_readable = rejections.is_accepted.mean() >= 0.5
    reject_impossible_boards(with_x_first(marks, rules), rules, rejections)

    is_over = in_batches(rules.finished, marks)
    if is_over.mean() < 0.5:
        if are_mostly_readable:
            reader.lacks_moves = True
        else:
            reader.questions.append("has boards that cannot be read. Try --marks or --board")
        return
    rejections.add(~is_over, "the game is not finished")

    winners = in_batches(rules.winners, marks)
    _reject_wrong_results(reader, marks, winners)

    n_won = Counter(winners[rejections.is_accepted])
    reader.notes.append(
        f"X won {n_won[X]:,} of them, O won {n_won[O]:,}, and {n_won[DRAW]:,} are drawn."
    )


def _reject_wrong_results(reader: ColumnReader, marks: Boards, true_winners: Integers) -> None:
    """Reject the finished boards whose stated result is not the true one."""
    results = reader.read_results()
    columns = reader.columns.get("winner", [])
    are_yes_or_no = reader.sample.share(columns, lambda text: text in _YES_OR_NO_LABELS) > 0.5

    if are_yes_or_no:  # so a draw has the same label as a loss
        side = O if reader.layout.result_of == "o" else X
        reader.notes.append(f"Its labels are read as whether {SEAT_NAMES[side]} won.")
        true_results = np.where(true_winners == side, WIN, LOSS)
        reader.rejections.add(results != true_results, "the result contradicts the board")
    else:
        stated_winners = reader.to_winners(results, movers=true_winners)
        check_winners(marks, stated_winners, reader.rules, reader.rejections)
