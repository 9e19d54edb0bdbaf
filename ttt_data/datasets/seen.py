"""The file seen.npz, which lists the positions that a player was trained on.

A board's code is its cells read as a number in base 3. The file has one bit for each possible code,
which keeps it small even for millions of positions.
"""

import io
import zipfile

import numpy as np

from ttt_data.game.encoding import position_codes
from ttt_data.game.rules import Boards
from ttt_data.system.storage import PathLike


def seen_file_bytes(boards: Boards) -> bytes:
    """Return the content of a seen.npz that lists these boards."""
    cells = boards.shape[1]
    is_seen = np.zeros(3**cells, dtype=bool)
    is_seen[position_codes(boards)] = True

    buffer = io.BytesIO()
    np.savez_compressed(buffer, cells=cells, bits=np.packbits(is_seen))
    return buffer.getvalue()


def read_seen(path: PathLike) -> Boards:
    """Return the boards that a seen.npz lists: (positions, cells)."""
    try:
        with np.load(path) as file:
            codes = np.flatnonzero(np.unpackbits(file["bits"]))
            cells = int(file["cells"])
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise ValueError(f"{path} is not a seen.npz that ttt train wrote.") from None

    columns = []
    for cell in range(cells):
        digits = (codes // 3**cell % 3).astype(np.int8)
        columns.append(digits - 1)  # the digits 0, 1 and 2 are the marks -1, 0 and +1
    return np.stack(columns, axis=1)
