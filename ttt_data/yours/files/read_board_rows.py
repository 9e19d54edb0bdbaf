"""Read a table in which each row is a board: with a move, or finished and with its result."""

from functools import partial

import numpy as np
import pandas as pd

from ttt_data.datasets.frames import UNKNOWN_WINNER, build_frame
from ttt_data.game.rules import EMPTY, SEAT_NAMES, Boards, Flags, Integers, O, X, in_batches, place
from ttt_data.game.validity import first_movers
from ttt_data.yours.files.check_rows import check_winners, reject_impossible_boards, with_x_first
from ttt_data.yours.files.column_reader import ColumnReader
from ttt_data.yours.files.parse_values import DRAW, LOSS, WIN, is_board

_YES_OR_NO_LABELS = ("true", "false", "positive", "negative")  # as in the UCI endgame data


class BoardsWithoutMoves(ValueError):
    """The table has unfinished boards, and no moves."""


def read_boards_and_moves(reader: ColumnReader) -> pd.DataFrame:
    """Return the valid rows as the standard dataset, with the table row as `game`.

    A row that flags several best moves gives a row of the dataset for each.
    """
    rules = reader.rules
    rejections = reader.rejections

    marks = reader.read_boards()
    moves_are_flags = _moves_are_flags(reader)
    chosen = _read_flagged_moves(reader) if moves_are_flags else _read_numbered_moves(reader)

    known_movers = _take_back_moves(reader, marks, chosen) if reader.layout.board_after else None
    leaders = np.sign(marks.sum(axis=1)).astype(np.int8)
    movers = reader.read_movers(leaders, known_movers)
    winners = reader.to_winners(reader.read_results(), movers)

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
    stated_winners = np.where(played.sum(axis=1) == 1, winners, UNKNOWN_WINNER)
    check_winners(place(boards, played.argmax(axis=1)), stated_winners, rules, rejections)

    rows, cells = np.nonzero(played & rejections.is_accepted[:, None])
    return build_frame(rows, boards[rows], cells, winners[rows])


def _moves_are_flags(reader: ColumnReader) -> bool:
    """Return whether a move is a flag for each cell, in many columns or as a list in one."""
    columns = reader.columns.get("move", [])
    has_a_value_per_cell = partial(is_board, n_cells=reader.rules.cells)
    return len(columns) > 1 or reader.sample.share(columns, has_a_value_per_cell) > 0.5


def _read_flagged_moves(reader: ColumnReader) -> Flags:
    """Return the cells that each row flags, of shape (rows, cells)."""
    flags = reader.read_flags("move")
    if reader.is_one_hot:
        reader.rejections.add(flags.sum(axis=1) > 1, "more than one move is marked")
    return flags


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
            raise BoardsWithoutMoves
        reader.questions.append("has boards that cannot be read. Try --marks or --board")
        return
    rejections.add(~is_over, "the game is not finished")

    winners = in_batches(rules.winners, marks)
    _reject_wrong_results(reader, marks, winners)

    accepted_winners = winners[rejections.is_accepted]
    x_wins = np.count_nonzero(accepted_winners == X)
    o_wins = np.count_nonzero(accepted_winners == O)
    draws = np.count_nonzero(accepted_winners == DRAW)
    reader.notes.append(f"X won {x_wins:,} of them, O won {o_wins:,}, and {draws:,} are drawn.")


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
