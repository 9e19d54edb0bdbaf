"""Boards that draw themselves in a notebook."""

from collections.abc import Iterable
from html import escape
from typing import Any

import numpy as np

from ttt_data.game.rules import EMPTY, SEAT_NAMES, TIC_TAC_TOE, Boards, Floats, Rules, X
from ttt_data.game.text import BoardLike, board_texts, parse_board

BLUE, ORANGE, GREEN, INK = "#0072b2", "#d55e00", "#009e73", "#222222"  # Okabe and Ito's colours
_CELL, _MARGIN, _TEXT_LINE = 44, 12, 15


class Board:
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

    def _repr_svg_(self) -> str:
        return Gallery([self])._repr_svg_()

    def _size(self) -> tuple[int, int]:
        caption = _TEXT_LINE * len(self._caption.splitlines())
        return (
            self._rules.columns * _CELL + 2 * _MARGIN,
            self._rules.rows * _CELL + 2 * _MARGIN + caption,
        )

    def _drawing(self) -> str:
        rules, parts = self._rules, []
        centres = [
            (_MARGIN + (column + 0.5) * _CELL, _MARGIN + (row + 0.5) * _CELL)
            for row, column in np.ndindex(rules.rows, rules.columns)
        ]
        for cell, (x, y) in enumerate(centres):
            parts.append(f'<g transform="translate({x:g} {y:g})">{self._cell(cell)}</g>')
        for line in rules.lines[abs(rules.line_sums(self._marks[None])[:, 0]) == rules.line]:
            (x1, y1), (x2, y2) = centres[line[0]], centres[line[-1]]
            parts.append(f'<path d="M{x1} {y1}L{x2} {y2}" stroke="{INK}" stroke-width="3"/>')
        for number, text in enumerate(self._caption.splitlines(), start=1):
            x, y = self._size()[0] / 2, _MARGIN + rules.rows * _CELL + number * _TEXT_LINE
            parts.append(f'<text x="{x}" y="{y}" fill="{INK}">{escape(text)}</text>')
        return "".join(parts)

    def _cell(self, cell: int) -> str:
        square = '<rect x="-21" y="-21" width="42" height="42" rx="5" {}/>'.format
        drawing = square('fill="#eef0f2"')
        if self._marks[cell] == X:
            drawing += f'<path d="M-11-11L11 11M11-11L-11 11" stroke="{BLUE}" stroke-width="4"/>'
        elif self._marks[cell] != EMPTY:
            drawing += f'<circle r="12" fill="none" stroke="{ORANGE}" stroke-width="4"/>'
        elif self._heat is not None:
            drawing += square(f'fill="{GREEN}" fill-opacity="{0.85 * self._heat[cell] ** 0.7:.2f}"')
            drawing += f'<text y="4" fill="{INK}">{self._heat[cell]:.0%}</text>'
        else:
            drawing += f'<text y="4" fill="#6b7280">{cell + 1}</text>'
        ring = square(f'fill="none" stroke="{INK}" stroke-width="2"')
        return drawing + ring * (cell == self._ring)


class Gallery:
    """Boards side by side, in rows."""

    def __init__(self, boards: Iterable[Board]) -> None:
        self._boards = list(boards)

    def __repr__(self) -> str:
        return "\n".join(
            f"{board}  {' '.join(board._caption.split())}".strip() for board in self._boards
        )

    def _repr_svg_(self) -> str:
        width, height = np.max([board._size() for board in self._boards] or [(1, 1)], axis=0)
        across = max(1, min(len(self._boards), 800 // width))
        drawings = "".join(
            f'<g transform="translate({n % across * width} {n // across * height})">'
            f"{board._drawing()}</g>"
            for n, board in enumerate(self._boards)
        )
        size = f'width="{across * width}" height="{-(-len(self._boards) // across) * height}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-family="sans-serif" '
            f'font-size="12" text-anchor="middle" stroke-linecap="round">'
            f'<title>{escape(repr(self))}</title><rect {size} fill="white"/>{drawings}</svg>'
        )
