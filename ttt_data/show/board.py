"""One position, as users hold it. It draws itself in a notebook."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ttt_data.game.rules import SEAT_NAMES, TIC_TAC_TOE, Boards, Floats, Rules
from ttt_data.game.text import BoardLike, board_texts, own_rules, parse_board
from ttt_data.show.board_drawing import draw_board, side_by_side
from ttt_data.show.drawing import Drawing, Picture


class Board(Picture):
    """A position, with an optional heat map (one number from 0 to 1 per cell) and caption."""

    def __init__(
        self,
        board: BoardLike = None,
        *,
        rules: Rules | str = TIC_TAC_TOE,
        to_move: str | None = None,
        heat: Floats | None = None,
        ring: int | None = None,
        caption: str = "",
    ) -> None:
        """`ring` is a cell to draw attention to."""
        self.rules = own_rules(board, rules)
        board = self.rules.empty()[0] if board is None else board
        self._marks, self._first = parse_board(board, self.rules, to_move)
        if heat is not None and np.shape(heat) != self._marks.shape:
            raise ValueError(f"heat needs a number for each of the {self.rules.cells} cells.")
        self._heat, self._ring, self._caption = heat, ring, str(caption)

    def play(self, *cells: int) -> "Board":
        """The board after these moves. Refuses an illegal move, or one after the end."""
        boards = self._marks[None] * self._first
        for cell in cells:
            boards = self.rules.play(boards, cell)
        to_move = None if boards.sum() else SEAT_NAMES[self._first]
        return Board(boards[0] * self._first, rules=self.rules, to_move=to_move)

    @property
    def to_move(self) -> str:
        return SEAT_NAMES[-int(self._marks.sum()) or self._first]

    @property
    def winner(self) -> str | None:
        """X, O or draw; None while the game goes on."""
        boards = self._marks[None]
        if not self.rules.finished(boards)[0]:
            return None
        return ("draw", "X", "O")[self.rules.winners(boards)[0]]

    @property
    def legal_moves(self) -> list[int]:
        """The cells that `play` takes; none once the game is over."""
        legal = self.rules.legal(self._marks[None])[0]
        return [] if self.winner else np.flatnonzero(legal).tolist()

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Boards:
        return np.array(self._marks, dtype=dtype)

    def __str__(self) -> str:
        return board_texts(self._marks[None])[0]

    def __repr__(self) -> str:
        rules = "" if self.rules == TIC_TAC_TOE else f", rules={str(self.rules)!r}"
        return f"Board({str(self)!r}{rules})"

    def drawing(self) -> Drawing:
        return draw_board(self._marks, self.rules, self._heat, self._ring, self._caption)


class Gallery(Picture):
    """Boards side by side, in rows."""

    def __init__(self, boards: Iterable[Board]) -> None:
        self._boards = list(boards) if isinstance(boards, Iterable) else []
        if not isinstance(boards, Iterable) or not all(isinstance(b, Board) for b in self._boards):
            raise ValueError("A Gallery takes a list of Boards, such as [Board('XX.OO....')].")

    def __getitem__(self, chosen: slice) -> "Gallery":
        return Gallery(self._boards[chosen])

    def __repr__(self) -> str:
        return self.drawing().description

    def drawing(self) -> Drawing:
        return side_by_side([board.drawing() for board in self._boards])
