"""Boards that draw themselves in a notebook."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ttt_data.charts.drawing import BLUE, ORANGE, Drawing, Picture, Shape
from ttt_data.game.rules import EMPTY, SEAT_NAMES, TIC_TAC_TOE, Boards, Floats, Rules, X
from ttt_data.game.text import BoardLike, board_texts, parse_board

_CELL, _MARGIN, _TEXT_LINE = 44, 12, 15
_PAGE_WIDTH = 800
_COLD, _HOT = np.array([238, 240, 242]), np.array([36, 170, 134])  # a square at 0% and at 100%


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
        self._rules = Rules.parse(rules)
        board = self._rules.empty()[0] if board is None else board
        self._marks, self._first = parse_board(board, self._rules, to_move)
        self._heat, self._ring, self._caption = heat, ring, caption

    def play(self, *cells: int) -> "Board":
        """The board after these moves. Refuses an illegal move, or one after the end."""
        boards = self._marks[None] * self._first
        for cell in cells:
            boards = self._rules.play(boards, cell)
        to_move = None if boards.sum() else SEAT_NAMES[self._first]
        return Board(boards[0] * self._first, rules=self._rules, to_move=to_move)

    @property
    def to_move(self) -> str:
        return SEAT_NAMES[-int(self._marks.sum()) or self._first]

    @property
    def winner(self) -> str | None:
        """X, O or draw; None while the game goes on."""
        boards = self._marks[None]
        if not self._rules.finished(boards)[0]:
            return None
        return ("draw", "X", "O")[self._rules.winners(boards)[0]]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Boards:
        return np.array(self._marks, dtype=dtype)

    def __str__(self) -> str:
        return board_texts(self._marks[None])[0]

    def __repr__(self) -> str:
        return f"Board({str(self)!r})"

    def drawing(self) -> Drawing:
        rules, captions = self._rules, self._caption.splitlines()
        width, bottom = rules.columns * _CELL + 2 * _MARGIN, _MARGIN + rules.rows * _CELL
        rows, columns = np.divmod(np.arange(rules.cells), rules.columns)
        centres = _MARGIN + (np.column_stack([columns, rows]) + 0.5) * _CELL
        shapes = [shape for cell, at in enumerate(centres) for shape in self._cell(cell, *at)]
        for line in rules.lines[abs(rules.line_sums(self._marks[None])[:, 0]) == rules.line]:
            start, end = centres[line[[0, -1]]]
            (x, y), (dx, dy) = (start + end) / 2, (end - start) / 2
            shapes.append(Shape("line", x, y, dx, dy, stroke=3))
        for number, text in enumerate(captions, start=1):
            shapes.append(Shape("text", width / 2, bottom + number * _TEXT_LINE, text=text))
        description = f"{self}  {' '.join(captions)}".strip()
        return Drawing(width, bottom + _MARGIN + _TEXT_LINE * len(captions), shapes, description)

    def _cell(self, cell: int, x: float, y: float) -> list[Shape]:
        mark, half = self._marks[cell], _CELL / 2 - 1
        heat = None if self._heat is None or mark != EMPTY else self._heat[cell]
        shapes = [Shape("box", x, y, half, half, _shade(heat or 0))]
        if mark == X:
            shapes += [Shape("line", x, y, 11, dy, BLUE, stroke=4) for dy in (11, -11)]
        elif mark != EMPTY:
            shapes.append(Shape("circle", x, y, 12, 12, ORANGE, stroke=4))
        elif heat is not None:
            shapes.append(Shape("text", x, y + 4, text=f"{heat:.0%}"))
        else:
            shapes.append(Shape("text", x, y + 4, colour="#6b7280", text=str(cell + 1)))
        return shapes + [Shape("box", x, y, half, half, stroke=2)] * int(cell == self._ring)


class Gallery(Picture):
    """Boards side by side, in rows."""

    def __init__(self, boards: Iterable[Board]) -> None:
        self._boards = list(boards)

    def __repr__(self) -> str:
        return self.drawing().description

    def drawing(self) -> Drawing:
        parts = [board.drawing() for board in self._boards] or [Drawing(1, 1, [])]
        width, height = max(part.width for part in parts), max(part.height for part in parts)
        across = max(1, min(len(parts), _PAGE_WIDTH // width))
        shapes = []
        for number, part in enumerate(parts):
            shapes += part.shifted(number % across * width, number // across * height)
        description = "\n".join(part.description for part in parts)
        return Drawing(across * width, -(-len(parts) // across) * height, shapes, description)


def _shade(heat: float) -> str:
    depth = np.clip(np.nan_to_num(heat), 0, 1) ** 0.7  # so that small chances show too
    return "#" + bytes((_COLD + depth * (_HOT - _COLD)).astype(np.uint8)).hex()
