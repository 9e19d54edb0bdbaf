"""Boards as people write them, to arrays and back."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

from ttt_data.game.rules import EMPTY, SEAT_NAMES, TIC_TAC_TOE, Boards, O, Rules, X, place
from ttt_data.game.validity import first_movers, impossible_boards

# Text (the marks, or under gravity the columns played), a flat or nested list, or an array.
BoardLike = Any

MARKS = {"x": X, "o": O} | dict.fromkeys([".", "-", "_", "e", "b", ""], EMPTY)


def board_texts(boards: Boards) -> list[str]:
    """Each board as one word, such as "XX.OO...."."""
    letters = np.frombuffer(b"O.X", dtype="S1")[np.ascontiguousarray(boards) + 1]
    return [word.decode() for word in letters.view(f"S{boards.shape[1]}").ravel()]


def parse_seat(seat: str) -> int:
    if str(seat).lower() not in ("x", "o"):
        raise ValueError(f"A seat is x or o, not {seat!r}.")
    return MARKS[seat.lower()]


def parse_board(board: BoardLike, rules: Rules, to_move: str | None = None) -> tuple[Boards, int]:
    """One possible board, with its marks as written, and the mark that began: (cells,), X or O."""
    own = getattr(board, "rules", rules)  # a Board knows its rules, and who is to move
    if (own.misere, own.gravity) != (rules.misere, rules.gravity):
        raise ValueError(f"This board is of {own}, not {rules}. Give both the same rules.")
    marks = _read_marks(board, rules)
    text = board_texts(marks[None])[0]
    to_move = getattr(board, "to_move", None) if to_move is None else to_move
    mover = 0 if to_move is None else parse_seat(to_move)
    if mover and mover == marks.sum():
        raise ValueError(f"On {text}, {SEAT_NAMES[mover]} has just moved, so it cannot be to move.")
    first = int(first_movers(marks[None], np.array([mover]), rules)[0])
    for reason, found in impossible_boards(marks[None] * first, rules).items():
        if found[0]:
            raise ValueError(f"Board {text} is impossible: {reason}.")
    return marks, first


def parse_positions(
    boards: Iterable[BoardLike], rules: Rules, to_move: str | None = None
) -> Boards:
    """Unfinished boards, with marks swapped where O began, so that X always did."""
    parsed = [parse_board(board, rules, to_move) for board in boards]
    positions = np.array([marks * first for marks, first in parsed], dtype=np.int8)
    positions = positions.reshape(-1, rules.cells)
    finished = np.flatnonzero(rules.finished(positions))
    if len(finished):
        marks = parsed[finished[0]][0][None]
        winner = int(rules.winners(marks)[0])
        reason = f"already won by {SEAT_NAMES[winner]}" if winner else "full"
        raise ValueError(f"Board {board_texts(marks)[0]} is {reason}, so there is no move to make.")
    return positions


def own_rules(board: BoardLike, rules: Rules | str) -> Rules:
    """A Board's own rules, where the default was left in place."""
    return Rules.parse(getattr(board, "rules", rules) if rules is TIC_TAC_TOE else rules)


def _play_columns(columns: str, rules: Rules) -> Boards:
    if not rules.gravity:
        raise ValueError(
            f"{columns:.70} lists columns, and {rules} has no gravity. Give rules such as "
            "connect-four, or write X, O and a dot for each empty square, row by row."
        )
    board = rules.empty()
    for number, column in enumerate(map(int, columns), start=1):
        if rules.finished(board)[0]:
            raise ValueError(f"In {columns:.70}, move {number} comes after the end of the game.")
        cells = rules.landing(rules.legal(board), np.array([column - 1]))
        if cells[0] < 0:
            fault = "full" if 1 <= column <= rules.columns else f"not from 1 to {rules.columns}"
            raise ValueError(f"In {columns:.70}, the column of move {number} is {fault}.")
        board = place(board, cells)
    return np.asarray(board[0])


def _read_marks(board: BoardLike, rules: Rules) -> Boards:
    if isinstance(board, str) and re.fullmatch(r"[0-9]+", columns := re.sub(r"[\s,]", "", board)):
        return _play_columns(columns, rules)
    rows = _split_rows(board)
    marks = [_read_mark(mark) for row in rows for mark in row]
    if len(marks) != rules.cells:
        raise ValueError(
            f"The board has {len(marks)} squares, but a {rules} board has {rules.cells}. "
            "Write X, O and a dot for each empty square, row by row."
        )
    widths = [len(row) for row in rows]
    if set(widths) not in ({1}, {rules.columns}, {rules.cells}):
        raise ValueError(f"Each row needs {rules.columns} squares, but they have {widths}.")
    return np.array(marks, dtype=np.int8)


def _split_rows(board: BoardLike) -> list[list[Any]]:
    if isinstance(board, str):
        rows = re.split(r"[/|\r\n]", re.sub(r"[ \t,]", "", board))
        return [list(row) for row in rows if row]
    if hasattr(board, "__array__"):
        board = np.asarray(board).tolist()
    if not isinstance(board, list | tuple):
        raise ValueError(f'A board is text such as "XX.OO....", or a list, not {board!r}.')
    return [list(row) if _is_row(row) else [row] for row in board]


def _is_row(item: object) -> bool:
    return len(item) > 1 if isinstance(item, str) else isinstance(item, list | tuple | np.ndarray)


def _read_mark(mark: object) -> int:
    if mark is None:
        return EMPTY
    if isinstance(mark, str) and mark.strip().lower() in MARKS:
        return MARKS[mark.strip().lower()]
    if isinstance(mark, int | float | np.integer | np.floating) and mark in (X, O, EMPTY):
        return int(mark)
    raise ValueError(
        f"The board holds the unknown mark {mark!r}. Use X, O, and one of . - _ E b for empty "
        "(or, in a list, the numbers 1, -1 and 0)."
    )
