"""The positions that training saw, as a small file: one bit for each possible position code."""

import io
import zipfile

import numpy as np

from ttt_data.game.encoding import position_codes
from ttt_data.game.rules import Boards
from ttt_data.system.storage import PathLike


def seen_file(boards: Boards) -> bytes:
    flags = np.zeros(3 ** boards.shape[1], dtype=bool)
    flags[position_codes(boards)] = True
    buffer = io.BytesIO()
    np.savez_compressed(buffer, cells=boards.shape[1], bits=np.packbits(flags))
    return buffer.getvalue()


def read_seen(path: PathLike) -> Boards:
    try:
        with np.load(path) as file:
            codes, cells = np.flatnonzero(np.unpackbits(file["bits"])), int(file["cells"])
    except (ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile):
        raise ValueError(f"{path} is not a seen.npz that ttt train wrote.") from None
    return np.stack([(codes // 3**cell % 3 - 1).astype(np.int8) for cell in range(cells)], axis=1)
