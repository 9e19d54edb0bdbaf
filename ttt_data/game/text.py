"""Read boards as people write them, and write boards as text."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ttt_data.game.rules import EMPTY, SEAT_NAMES, TIC_TAC_TOE, Boards, O, Rules, X, place
from ttt_data.game.validity import first_movers, impossible_boards

# Text (the marks, or under gravity the columns played), a flat or nested list, or an array.
BoardLike = Any

MARKS = {"x": X, "o": O, ".": EMPTY, "-": EMPTY, "_": EMPTY, "e": EMPTY, "b": EMPTY, "": EMPTY}


def board_texts(boards: Boards) -> list[str]:
    """Return each board as one word, such as "XX.OO...."."""
    alphabet = np.frombuffer(b"O.X", dtype="S1")  # for -1, 0 and +1
    letters = alphabet[np.ascontiguousarray(boards) + 1]
    # Viewing each row's bytes as one string is much faster than joining them.
    words = letters.view(f"S{boards.shape[1]}").ravel()
    return [word.decode() for word in words]


def parse_seat(seat: str) -> int:
    """Return X for "x" and O for "o", in upper or lower case."""
    if str(seat).lower() not in ("x", "o"):
        raise ValueError(f"A seat is x or o, not {seat!r}.")
    return MARKS[seat.lower()]


def parse_board(board: BoardLike, rules: Rules, to_move: str | None = None) -> tuple[Boards, int]:
    """Return one board's marks as written, of shape (cells,), and the side that began, X or O.

    A board that no game can reach raises a ValueError.
    """
    # A Board knows its rules, and who is to move. Text and lists do not.
    board_rules = getattr(board, "rules", rules)
    if board_rules.misere != rules.misere or board_rules.gravity != rules.gravity:
        raise ValueError(f"This board is of {board_rules}, not {rules}. Give both the same rules.")
    marks = _read_marks(board, rules)
    if to_move is None:
        to_move = getattr(board, "to_move", None)

    first_mover = _first_mover(marks, to_move, rules)
    as_if_x_began = marks[None] * first_mover
    for reason, applies in impossible_boards(as_if_x_began, rules).items():
        if applies[0]:
            raise ValueError(f"Board {_board_text(marks)} is impossible: {reason}.")
    return marks, first_mover


def parse_positions(
    boards: Iterable[BoardLike], rules: Rules, to_move: str | None = None
) -> Boards:
    """Return unfinished boards as an array of shape (boards, cells). Finished ones are refused.

    Where O began, the marks are swapped, so that the rest of the package can assume that X did.
    """
    if isinstance(boards, np.ndarray) and boards.ndim == 2 and boards.dtype.kind in "if":
        # The boards of a dataset repeat, and reading one takes far longer than finding the repeats.
        different, board_number = np.unique(boards, axis=0, return_inverse=True)
        return parse_positions(list(different), rules, to_move)[board_number.ravel()]

    parsed = [parse_board(board, rules, to_move) for board in boards]
    positions = np.array([marks * first_mover for marks, first_mover in parsed], dtype=np.int8)
    positions = positions.reshape(-1, rules.cells)  # two dimensions, even with no boards

    finished = np.flatnonzero(rules.finished(positions))
    if len(finished) > 0:
        marks, _ = parsed[finished[0]]  # as written, so that the message names the right side
        winner = int(rules.winners(marks[None])[0])
        reason = f"already won by {SEAT_NAMES[winner]}" if winner else "full"
        raise ValueError(f"Board {_board_text(marks)} is {reason}, so there is no move to make.")
    return positions


def rules_for_board(board: BoardLike, rules: Rules | str) -> Rules:
    """Return `rules`, or a Board's own rules if `rules` was left at its default."""
    if rules is TIC_TAC_TOE:
        rules = getattr(board, "rules", rules)
    return Rules.parse(rules)


def _board_text(marks: Boards) -> str:
    return board_texts(marks[None])[0]


def _first_mover(marks: Boards, to_move: str | None, rules: Rules) -> int:
    """Return who began on one board. Refuse a `to_move` that the marks contradict."""
    mover = 0  # not known
    if to_move is not None:
        mover = parse_seat(to_move)
        is_a_mark_ahead = marks.sum() == mover
        if is_a_mark_ahead:
            text = _board_text(marks)
            seat = SEAT_NAMES[mover]
            raise ValueError(f"On {text}, {seat} has just moved, so it cannot be to move.")
    return int(first_movers(marks[None], np.array([mover]), rules)[0])


def _read_marks(board: BoardLike, rules: Rules) -> Boards:
    """Return the marks of one board, in whichever form it is written: (cells,)."""
    if isinstance(board, str):
        without_separators = re.sub(r"[\s,]", "", board)
        if re.fullmatch(r"[0-9]+", without_separators):
            return _play_columns(without_separators, rules)

    rows = _split_rows(board)
    marks = [_read_mark(mark) for row in rows for mark in row]
    if len(marks) != rules.cells:
        raise ValueError(
            f"The board has {len(marks)} squares, but a {rules} board has {rules.cells}. "
            "Write X, O and a dot for each empty square, row by row."
        )

    widths = [len(row) for row in rows]
    # A board comes mark by mark, row by row, or all in one piece.
    if set(widths) not in ({1}, {rules.columns}, {rules.cells}):
        raise ValueError(f"Each row needs {rules.columns} squares, but they have {widths}.")
    return np.array(marks, dtype=np.int8)


def _play_columns(columns: str, rules: Rules) -> Boards:
    """Return the marks after a game under gravity that is written as its columns, like "4453"."""
    shown = columns[:70]  # keeps a message short
    if not rules.gravity:
        raise ValueError(
            f"{shown} lists columns, and {rules} has no gravity. Give rules such as "
            "connect-four, or write X, O and a dot for each empty square, row by row."
        )

    board = rules.empty()
    for number, digit in enumerate(columns, start=1):
        if rules.finished(board)[0]:
            raise ValueError(f"In {shown}, move {number} comes after the end of the game.")
        column = int(digit)  # counted from 1
        cells = rules.landing_cells(rules.legal(board), np.array([column - 1]))
        if cells[0] < 0:
            fault = "full" if 1 <= column <= rules.columns else f"not from 1 to {rules.columns}"
            raise ValueError(f"In {shown}, the column of move {number} is {fault}.")
        board = place(board, cells)
    return np.asarray(board[0])


def _split_rows(board: BoardLike) -> list[list[Any]]:
    """Return a board as a list of rows. In a flat list, each mark counts as a row of its own."""
    if isinstance(board, str):
        without_spaces = re.sub(r"[ \t,]", "", board)
        rows = re.split(r"[/|\r\n]", without_spaces)
        return [list(row) for row in rows if row]

    if hasattr(board, "__array__"):
        board = np.asarray(board).tolist()
    if not isinstance(board, list | tuple):
        raise ValueError(f'A board is text such as "XX.OO....", or a list, not {board!r}.')
    return [list(item) if _is_row(item) else [item] for item in board]


def _is_row(item: object) -> bool:
    if isinstance(item, str):
        return len(item) > 1
    return isinstance(item, list | tuple | np.ndarray)


def _read_mark(mark: object) -> int:
    """Return X, O or EMPTY for a letter, a number or None."""
    if mark is None:
        return EMPTY
    if isinstance(mark, str):
        letter = mark.strip().lower()
        if letter in MARKS:
            return MARKS[letter]
    if isinstance(mark, int | float | np.integer | np.floating) and mark in (X, O, EMPTY):
        return int(mark)
    raise ValueError(
        f"The board holds the unknown mark {mark!r}. Use X, O, and one of . - _ E b for empty "
        "(or, in a list, the numbers 1, -1 and 0)."
    )
