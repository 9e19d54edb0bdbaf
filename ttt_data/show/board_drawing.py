"""Lay out boards, and the cards of Number Scrabble, as shapes. All lengths are in pixels."""

import math

import numpy as np

from ttt_data.game.number_scrabble import CARDS
from ttt_data.game.rules import Boards, Floats, O, Rules, X
from ttt_data.game.text import board_texts
from ttt_data.show.drawing import BLUE, ORANGE, Drawing, Shape
from ttt_data.show.heat_scale import HeatScale, heat_scale

_PAGE_WIDTH = 800
_MARGIN = 12
_CELL_SIZE = 44
_HALF_SQUARE = _CELL_SIZE / 2 - 1  # which leaves a gap between the squares
_HALF_CROSS = 11
_CIRCLE_RADIUS = 12
_MARK_STROKE = 4
_LINE_HEIGHT = 15  # of a caption
_BASELINE_DROP = 4  # text looks centred when its baseline is so far below the centre

_NUMBER_COLOUR = "#6b7280"
_COLD_RGB = np.array([238, 240, 242])  # a square at 0%
_HOT_RGB = np.array([36, 170, 134])  # a square at 100%
# The ends of a signed scale suit colour-blind people, and are light enough for dark text.
_NEGATIVE_RGB = np.array([232, 125, 70])
_POSITIVE_RGB = np.array([80, 160, 215])
_HEAT_EXPONENT = 0.7  # below 1, so that small chances show too


def draw_board(
    marks: Boards, rules: Rules, heat: Floats | None, ring: int | None, caption: str
) -> Drawing:
    """Draw one board. Each legal move shows its heat, or else its number; `ring` gets a frame."""
    rows, columns = np.divmod(np.arange(rules.cells), rules.columns)
    centres = _MARGIN + (np.column_stack([columns, rows]) + 0.5) * _CELL_SIZE  # (cells, 2): x, y
    is_legal = rules.legal(marks[None])[0]

    shown_heat = np.zeros(rules.cells) if heat is None else heat
    scale = heat_scale(shown_heat)

    shapes = []
    for cell, (x, y) in enumerate(centres):
        cell_heat = shown_heat[cell] if is_legal[cell] else 0
        shapes.append(_square(x, y, colour=_heat_colour(cell_heat, scale)))

        if marks[cell] == X:
            shapes += _cross(x, y)
        elif marks[cell] == O:
            shapes.append(_circle(x, y))
        elif is_legal[cell] and heat is not None:
            shapes.append(Shape("text", x, y + _BASELINE_DROP, text=scale.text(cell_heat)))
        elif is_legal[cell]:
            number = str(rules.number_of(cell))
            shapes.append(Shape("text", x, y + _BASELINE_DROP, colour=_NUMBER_COLOUR, text=number))

        if cell == ring:
            shapes.append(Shape("box", x, y, dx=_HALF_SQUARE, dy=_HALF_SQUARE, stroke=2))
    shapes += _strike_through_full_lines(marks, rules, centres)

    return _with_caption(
        shapes,
        width=rules.columns * _CELL_SIZE + 2 * _MARGIN,
        bottom=_MARGIN + rules.rows * _CELL_SIZE,
        subject=board_texts(marks[None])[0],
        caption=caption,
    )


def draw_cards(caption: str) -> Drawing:
    """Draw the cards of Number Scrabble in a row. A grid would give away that it is tic-tac-toe."""
    y = _MARGIN + 0.7 * _CELL_SIZE
    half_width = _HALF_SQUARE - 2
    half_height = 0.65 * _CELL_SIZE

    shapes = []
    for place, card in enumerate(sorted(CARDS)):
        x = _MARGIN + (place + 0.5) * _CELL_SIZE
        shapes.append(Shape("box", x, y, dx=half_width, dy=half_height, colour=BLUE, stroke=2))
        shapes.append(Shape("text", x, y + _BASELINE_DROP, text=str(card)))

    return _with_caption(
        shapes,
        width=len(CARDS) * _CELL_SIZE + 2 * _MARGIN,
        bottom=2 * round(y) - _MARGIN,  # as far below the cards' centre as the margin is above it
        subject="Cards 1 to 9",
        caption=caption,
    )


def side_by_side(drawings: list[Drawing]) -> Drawing:
    """Join the drawings into a grid, with as many to a row as fit on the page."""
    if not drawings:
        return Drawing(width=1, height=1, shapes=[])

    slot_width = max(drawing.width for drawing in drawings)
    slot_height = max(drawing.height for drawing in drawings)
    n_that_fit = max(1, _PAGE_WIDTH // slot_width)
    n_columns = min(len(drawings), n_that_fit)
    n_rows = math.ceil(len(drawings) / n_columns)

    shapes = []
    for place, drawing in enumerate(drawings):
        row, column = divmod(place, n_columns)
        shapes += drawing.shifted_shapes(column * slot_width, row * slot_height)

    description = "\n".join(drawing.description for drawing in drawings)
    return Drawing(n_columns * slot_width, n_rows * slot_height, shapes, description)


def _square(x: float, y: float, colour: str) -> Shape:
    """Return the filled background of a cell."""
    return Shape("box", x, y, dx=_HALF_SQUARE, dy=_HALF_SQUARE, colour=colour)


def _cross(x: float, y: float) -> list[Shape]:
    """Return the two diagonals of an X."""
    return [
        Shape("line", x, y, dx=_HALF_CROSS, dy=dy, colour=BLUE, stroke=_MARK_STROKE)
        for dy in (_HALF_CROSS, -_HALF_CROSS)
    ]


def _circle(x: float, y: float) -> Shape:
    """Return an O."""
    radius = _CIRCLE_RADIUS
    return Shape("circle", x, y, dx=radius, dy=radius, colour=ORANGE, stroke=_MARK_STROKE)


def _strike_through_full_lines(marks: Boards, rules: Rules, centres: Floats) -> list[Shape]:
    """Return a stroke through each line that one side has filled."""
    line_sums = rules.line_sums(marks[None])[:, 0]
    full_lines = rules.lines[abs(line_sums) == rules.line]

    strokes = []
    for cells in full_lines:
        start = centres[cells[0]]
        end = centres[cells[-1]]
        x, y = (start + end) / 2
        dx, dy = (end - start) / 2
        strokes.append(Shape("line", x, y, dx, dy, stroke=3))
    return strokes


def _with_caption(
    shapes: list[Shape], width: int, bottom: int, subject: str, caption: str
) -> Drawing:
    """Return the shapes as a drawing, with the caption below `bottom`, where the shapes end."""
    lines = caption.splitlines()
    texts = [
        Shape("text", x=width / 2, y=bottom + number * _LINE_HEIGHT, text=line)
        for number, line in enumerate(lines, start=1)
    ]
    height = bottom + len(lines) * _LINE_HEIGHT + _MARGIN
    description = f"{subject}  {' '.join(lines)}".strip()
    return Drawing(width, height, shapes + texts, description)


def _heat_colour(heat: float, scale: HeatScale) -> str:
    """Return the colour, as "#rrggbb", for a heat on this scale. NaN gets the colour of 0."""
    heat = np.clip(np.nan_to_num(heat), scale.low, scale.high)
    strength = abs(heat) / scale.high
    if scale.kind == "shares":
        strength **= _HEAT_EXPONENT

    strongest_rgb = _HOT_RGB
    if scale.kind == "signed":
        strongest_rgb = _NEGATIVE_RGB if heat < 0 else _POSITIVE_RGB

    rgb = _COLD_RGB + strength * (strongest_rgb - _COLD_RGB)
    return "#" + bytes(rgb.astype(np.uint8)).hex()
