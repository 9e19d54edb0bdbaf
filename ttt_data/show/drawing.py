"""Turn simple shapes into SVG or PNG images.

Both are needed: SVG is sharp and small, but JupyterLab shows none in a notebook that it has not
run itself.
"""

import base64
import io
from dataclasses import dataclass, field, replace
from html import escape
from typing import Any, Literal

from ttt_data.system.storage import PathLike, as_path, write_atomically

# From Okabe and Ito's palette, whose colours colour-blind people can tell apart.
BLUE = "#0072b2"
ORANGE = "#d55e00"
GREEN = "#009e73"
INK = "#222222"  # for text and outlines

_FONT_SIZE = 12
_CORNER_RADIUS = 5
_PNG_PIXELS_PER_PAGE_PIXEL = 2
_SUPERSAMPLING = 2  # Pillow's edges are jagged, so we draw so many times too large, and shrink


@dataclass(frozen=True)
class Shape:
    """A shape that is centred on (x, y), and reaches `dx` and `dy` pixels to each side.

    As in SVG, y runs downward. For a text, y is its baseline.
    """

    kind: Literal["box", "circle", "line", "text"]
    x: float
    y: float
    dx: float = 0
    dy: float = 0
    colour: str = INK
    stroke: int = 0  # the width of its outline; with 0 it is filled instead
    text: str = ""


@dataclass(frozen=True)
class Drawing:
    """Shapes on a white background. Later shapes cover earlier ones."""

    width: int
    height: int
    shapes: list[Shape] = field(repr=False)
    description: str = ""  # for screen readers

    def shifted_shapes(self, right: float, down: float) -> list[Shape]:
        """Return the shapes, each moved by so many pixels."""
        return [replace(shape, x=shape.x + right, y=shape.y + down) for shape in self.shapes]

    def svg(self) -> str:
        """Return the drawing as an <svg> element."""
        size = f'width="{self.width}" height="{self.height}"'
        elements = "".join(map(_svg_element, self.shapes))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} role="img" font-family="sans-serif" '
            f'viewBox="0 0 {self.width} {self.height}" '
            f'font-size="{_FONT_SIZE}" text-anchor="middle">'
            f'<title>{escape(self.description)}</title><rect {size} fill="white"/>'
            f"{elements}</svg>"
        )

    def png(self) -> bytes:
        """Return the drawing as the content of a PNG file."""
        from matplotlib import get_data_path
        from PIL import Image, ImageDraw, ImageFont

        scale = _SUPERSAMPLING * _PNG_PIXELS_PER_PAGE_PIXEL
        image = Image.new("RGB", (self.width * scale, self.height * scale), "white")
        pen = ImageDraw.Draw(image)
        font_path = f"{get_data_path()}/fonts/ttf/DejaVuSans.ttf"  # matplotlib always brings it
        pen.font = ImageFont.truetype(font_path, _FONT_SIZE * scale)

        for shape in self.shapes:
            _paint(pen, shape, scale)

        buffer = io.BytesIO()
        image.reduce(_SUPERSAMPLING).save(buffer, "png")
        return buffer.getvalue()

    def png_with_metadata(self) -> tuple[bytes, dict[str, int]]:
        """Return the PNG, and the metadata that makes Jupyter show it at its proper size."""
        return self.png(), {"width": self.width}

    def html(self) -> str:
        """Return an <img> element that holds the PNG, which even an untrusted notebook shows."""
        source = f"data:image/png;base64,{base64.b64encode(self.png()).decode()}"
        return f'<img src="{source}" width="{self.width}" alt="{escape(self.description)}">'


class Picture:
    """Something that shows as an image in a notebook, and can be saved as one.

    See Also
    --------
    Board : A picture of one position.
    Gallery : A picture of several boards.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> picture = ttt.Board("XX.OO....", ring=2, caption="X wins here")
    >>> picture.save("win.svg")
    """

    def drawing(self) -> Drawing:
        """Return the shapes that make up the picture. Each subclass defines this.

        Returns
        -------
        Drawing
            The shapes, which its methods `svg` and `png` turn into an image.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.Board().drawing().svg()
        '<svg ...</svg>'
        """
        raise NotImplementedError

    def save(self, path: PathLike) -> None:
        """Write the picture to an image file.

        Parameters
        ----------
        path : str or Path
            The file to write. Its ending, .png or .svg, chooses the format.

        Examples
        --------
        >>> import ttt_data as ttt
        >>> ttt.Board("XX.OO....").save("board.png")
        """
        path = as_path(path)
        suffix = path.suffix.lower()
        if suffix not in (".png", ".svg"):
            raise ValueError(f"{path} must end in .png or .svg.")

        drawing = self.drawing()
        content = drawing.png() if suffix == ".png" else drawing.svg().encode()
        write_atomically({path: content})

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.drawing().png_with_metadata()

    def _repr_svg_(self) -> str:
        return self.drawing().svg()


def _svg_element(shape: Shape) -> str:
    """Return one shape as SVG."""
    if shape.stroke:
        paint = f'fill="none" stroke="{shape.colour}" stroke-width="{shape.stroke}"'
    else:
        paint = f'fill="{shape.colour}"'

    left = shape.x - shape.dx
    top = shape.y - shape.dy
    width = 2 * shape.dx
    height = 2 * shape.dy

    if shape.kind == "box":
        box = f'x="{left:g}" y="{top:g}" width="{width:g}" height="{height:g}"'
        return f'<rect {box} rx="{_CORNER_RADIUS}" {paint}/>'
    if shape.kind == "circle":
        return f'<circle cx="{shape.x:g}" cy="{shape.y:g}" r="{shape.dx:g}" {paint}/>'
    if shape.kind == "line":
        return f'<path d="M{left:g} {top:g}l{width:g} {height:g}" {paint}/>'
    return f'<text x="{shape.x:g}" y="{shape.y:g}" {paint}>{escape(shape.text)}</text>'


def _paint(pen: Any, shape: Shape, scale: int) -> None:
    """Paint one shape with a Pillow pen, `scale` times as large."""
    # Pillow draws an outline inside its shape, where SVG centres it on the edge.
    growth = 0 if shape.kind == "line" else shape.stroke / 2
    x = scale * shape.x
    y = scale * shape.y
    dx = scale * (shape.dx + growth)
    dy = scale * (shape.dy + growth)
    corners = (x - dx, y - dy, x + dx, y + dy)

    stroke = scale * shape.stroke
    paint = {"outline": shape.colour, "width": stroke} if stroke else {"fill": shape.colour}

    if shape.kind == "box":
        pen.rounded_rectangle(corners, radius=_CORNER_RADIUS * scale, **paint)
    elif shape.kind == "circle":
        pen.ellipse(corners, **paint)
    elif shape.kind == "line":
        pen.line(corners, fill=shape.colour, width=stroke)
    else:
        pen.text((x, y), shape.text, fill=shape.colour, anchor="ms")  # the middle of the baseline
