"""Simple shapes, as SVG or as PNG.

Both are needed: SVG is sharp and small, but JupyterLab shows none in a notebook that it has not
run itself.
"""

import base64
import io
from dataclasses import dataclass, replace
from html import escape
from typing import Any, Literal

from ttt_data.system.storage import PathLike, as_path, write_atomically

BLUE, ORANGE, GREEN, INK = "#0072b2", "#d55e00", "#009e73", "#222222"  # Okabe and Ito's colours
_FONT_SIZE, _CORNER = 12, 5
_SHARPNESS = 2  # pixels of a PNG to one of the page


@dataclass(frozen=True)
class Shape:
    """Drawn about the point (x, y), and reaching `dx` and `dy` to each side of it."""

    kind: Literal["box", "circle", "line", "text"]
    x: float
    y: float
    dx: float = 0
    dy: float = 0
    colour: str = INK
    stroke: int = 0  # the width of its outline; 0 fills it
    text: str = ""


@dataclass(frozen=True)
class Drawing:
    width: int
    height: int
    shapes: list[Shape]
    description: str = ""  # for screen readers

    def shifted(self, x: float, y: float) -> list[Shape]:
        return [replace(shape, x=shape.x + x, y=shape.y + y) for shape in self.shapes]

    def svg(self) -> str:
        size = f'width="{self.width}" height="{self.height}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-family="sans-serif" '
            f'viewBox="0 0 {self.width} {self.height}" '
            f'font-size="{_FONT_SIZE}" text-anchor="middle">'
            f'<title>{escape(self.description)}</title><rect {size} fill="white"/>'
            f"{''.join(map(_svg_element, self.shapes))}</svg>"
        )

    def png(self) -> bytes:
        from matplotlib import get_data_path
        from PIL import Image, ImageDraw, ImageFont

        scale = 2 * _SHARPNESS  # Pillow's edges are jagged, so draw large and shrink
        image = Image.new("RGB", (self.width * scale, self.height * scale), "white")
        pen = ImageDraw.Draw(image)
        pen.font = ImageFont.truetype(
            f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf", _FONT_SIZE * scale
        )
        for shape in self.shapes:
            _paint(pen, shape, scale)
        buffer = io.BytesIO()
        image.reduce(2).save(buffer, "png")
        return buffer.getvalue()

    def png_for_a_notebook(self) -> tuple[bytes, dict[str, int]]:
        return self.png(), {"width": self.width}

    def html(self) -> str:
        """An image that survives in an untrusted notebook."""
        source = f"data:image/png;base64,{base64.b64encode(self.png()).decode()}"
        return f'<img src="{source}" width="{self.width}" alt="{escape(self.description)}">'


class Picture:
    """Something that shows itself in a notebook."""

    def drawing(self) -> Drawing:
        raise NotImplementedError

    def save(self, path: PathLike) -> None:
        """Write it as a .png or .svg file."""
        path = as_path(path)
        if path.suffix.lower() not in (".png", ".svg"):
            raise ValueError(f"{path} must end in .png or .svg.")
        drawing, is_png = self.drawing(), path.suffix.lower() == ".png"
        write_atomically({path: drawing.png() if is_png else drawing.svg().encode()})

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.drawing().png_for_a_notebook()

    def _repr_svg_(self) -> str:
        return self.drawing().svg()


def _svg_element(shape: Shape) -> str:
    x, y, dx, dy = shape.x, shape.y, shape.dx, shape.dy
    outline = f'fill="none" stroke="{shape.colour}" stroke-width="{shape.stroke}"'
    paint = outline if shape.stroke else f'fill="{shape.colour}"'
    if shape.kind == "box":
        box = f'x="{x - dx:g}" y="{y - dy:g}" width="{2 * dx:g}" height="{2 * dy:g}"'
        return f'<rect {box} rx="{_CORNER}" {paint}/>'
    if shape.kind == "circle":
        return f'<circle cx="{x:g}" cy="{y:g}" r="{dx:g}" {paint}/>'
    if shape.kind == "line":
        return f'<path d="M{x - dx:g} {y - dy:g}l{2 * dx:g} {2 * dy:g}" {paint}/>'
    return f'<text x="{x:g}" y="{y:g}" {paint}>{escape(shape.text)}</text>'


def _paint(pen: Any, shape: Shape, scale: int) -> None:
    # Pillow draws an outline inside its shape, where SVG centres it on the edge.
    growth = 0 if shape.kind == "line" else shape.stroke / 2
    x, y, dx, dy = (scale * n for n in (shape.x, shape.y, shape.dx + growth, shape.dy + growth))
    ends, width = (x - dx, y - dy, x + dx, y + dy), shape.stroke * scale
    paint = {"outline": shape.colour, "width": width} if width else {"fill": shape.colour}
    if shape.kind == "box":
        pen.rounded_rectangle(ends, _CORNER * scale, **paint)
    elif shape.kind == "circle":
        pen.ellipse(ends, **paint)
    elif shape.kind == "line":
        pen.line(ends, shape.colour, width)
    else:
        pen.text((x, y), shape.text, shape.colour, anchor="ms")
