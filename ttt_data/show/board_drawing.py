"""A board as a drawing."""

import numpy as np

from ttt_data.game.rules import Boards, Floats, O, Rules, X
from ttt_data.game.scrabble import CARDS
from ttt_data.game.text import board_texts
from ttt_data.show.drawing import BLUE, ORANGE, Drawing, Shape

_CELL, _MARGIN, _TEXT_LINE = 44, 12, 15
_HALF = _CELL / 2 - 1
_PAGE_WIDTH = 800
_COLD, _HOT = np.array([238, 240, 242]), np.array([36, 170, 134])  # a square at 0% and at 100%


def draw_board(
    marks: Boards, rules: Rules, heat: Floats | None, ring: int | None, caption: str
) -> Drawing:
    """Each legal move shows its heat, or else its number. `ring` is a cell to frame."""
    width, bottom = rules.columns * _CELL + 2 * _MARGIN, _MARGIN + rules.rows * _CELL
    rows, columns = np.divmod(np.arange(rules.cells), rules.columns)
    centres = _MARGIN + (np.column_stack([columns, rows]) + 0.5) * _CELL
    legal, shapes = rules.legal(marks[None])[0], []
    for cell, (x, y) in enumerate(centres):
        share = heat[cell] if heat is not None and legal[cell] else None
        shapes.append(Shape("box", x, y, _HALF, _HALF, _shade(share or 0)))
        if marks[cell] == X:
            shapes += [Shape("line", x, y, 11, dy, BLUE, stroke=4) for dy in (11, -11)]
        elif marks[cell] == O:
            shapes.append(Shape("circle", x, y, 12, 12, ORANGE, stroke=4))
        elif share is not None:
            shapes.append(Shape("text", x, y + 4, text=f"{share:.0%}"))
        elif legal[cell]:
            shapes.append(
                Shape("text", x, y + 4, colour="#6b7280", text=f"{rules.number_of(cell)}")
            )
        if cell == ring:
            shapes.append(Shape("box", x, y, _HALF, _HALF, stroke=2))
    for line in rules.lines[abs(rules.line_sums(marks[None])[:, 0]) == rules.line]:
        start, end = centres[line[[0, -1]]]
        (x, y), (dx, dy) = (start + end) / 2, (end - start) / 2
        shapes.append(Shape("line", x, y, dx, dy, stroke=3))
    return _captioned(shapes, width, bottom, board_texts(marks[None])[0], caption)


def draw_cards(caption: str) -> Drawing:
    """The cards of Number Scrabble in a row, which keeps its secret."""
    middle, shapes = _MARGIN + 0.7 * _CELL, []
    for place, card in enumerate(sorted(CARDS)):
        x = _MARGIN + (place + 0.5) * _CELL
        shapes.append(Shape("box", x, middle, _HALF - 2, 0.65 * _CELL, BLUE, stroke=2))
        shapes.append(Shape("text", x, middle + 4, text=str(card)))
    width, bottom = len(CARDS) * _CELL + 2 * _MARGIN, 2 * round(middle) - _MARGIN
    return _captioned(shapes, width, bottom, "Cards 1 to 9", caption)


def _captioned(shapes: list[Shape], width: int, bottom: int, subject: str, caption: str) -> Drawing:
    captions = caption.splitlines()
    for number, text in enumerate(captions, start=1):
        shapes.append(Shape("text", width / 2, bottom + number * _TEXT_LINE, text=text))
    description = f"{subject}  {' '.join(captions)}".strip()
    return Drawing(width, bottom + _MARGIN + _TEXT_LINE * len(captions), shapes, description)


def side_by_side(drawings: list[Drawing]) -> Drawing:
    parts = drawings or [Drawing(1, 1, [])]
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
