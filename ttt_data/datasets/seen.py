"""The file seen.npz, which lists the positions that a player was trained on.

A board's code is its cells read as a number in base 3. The file has one bit for each possible code,
which keeps it small even for millions of positions.
"""

import io
import zipfile

import numpy as np

from ttt_data.game.encoding import boards_of_codes, position_codes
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
    return boards_of_codes(codes, cells)
