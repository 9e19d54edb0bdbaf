"""Cut a notebook's pictures of several boards into single boards, which can wrap on a phone."""

import base64
import io
import re
from html import escape, unescape

import numpy as np
from PIL import Image

# A gallery's text has a line for each board: its marks, and then any caption.
BOARD_LINE = re.compile(r"[XO.]{4,}(  .*)?")
# A picture in a report card, as `Drawing.html` writes it.
IMAGE_TAG = re.compile(r'<img src="data:image/png;base64,([^"]+)" width="(\d+)" alt="([^"]*)">')

# In pixels of the page.
FIRST_SQUARES = 34  # a line so far from the top passes through the first row of squares
MIN_GAP = 20  # two boards are further apart than this, and two squares are closer
SMALLEST_SCALE = 0.8  # rather than shrink a board more, begin a new row


def cut_galleries(output):
    """Replace each gallery in a cell's output with its boards."""
    data = output.get("data", {})
    lines = data.get("text/plain", "").splitlines()
    if "image/png" in data and is_gallery(lines):
        width = output.metadata["image/png"]["width"]
        output.data = {"text/html": gallery_html(data["image/png"], width, lines)}
    elif "text/html" in data:
        data["text/html"] = IMAGE_TAG.sub(cut_image_tag, data["text/html"])


def cut_image_tag(tag):
    png, width, description = tag.groups()
    lines = unescape(description).splitlines()
    return gallery_html(png, int(width), lines) if is_gallery(lines) else tag[0]


def is_gallery(lines):
    return len(lines) > 1 and all(BOARD_LINE.fullmatch(line) for line in lines)


def gallery_html(png, width, lines):
    """Return a grid with a picture for each board. It has as many columns as there is room for."""
    image = Image.open(io.BytesIO(base64.b64decode(png)))
    n_columns = count_columns(image, scale=image.width // width)
    rows = np.vsplit(np.asarray(image), np.ceil(len(lines) / n_columns))
    boards = [board for row in rows for board in np.hsplit(row, n_columns)]
    board_width = width // n_columns

    tags = []
    for board, line in zip(boards, lines, strict=False):  # the last row may have empty places
        tags.append(f'<img src="{data_url(board)}" width="{board_width}" alt="{escape(line)}">')
    style = f"max-width: {width}px; --narrowest: {SMALLEST_SCALE * board_width:.0f}px"
    return f'<div class="gallery" style="{style}">{"".join(tags)}</div>'


def count_columns(image, scale):
    """Count the boards in a gallery's first row, by the white gaps between them."""
    pixels = np.asarray(image)[FIRST_SQUARES * scale]
    not_white = np.flatnonzero((pixels < 255).any(axis=1))
    return 1 + int((np.diff(not_white) > MIN_GAP * scale).sum())


def data_url(pixels):
    buffer = io.BytesIO()
    Image.fromarray(pixels).save(buffer, "png")
    return f"data:image/png;base64,{base64.b64encode(buffer.getvalue()).decode()}"
