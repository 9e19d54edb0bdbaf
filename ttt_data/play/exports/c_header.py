"""A 3x3 player as a table in plain C, for a microcontroller.

This module fills in the tables of web/player.h, which also has the C code that reads them.
"""

import re
import textwrap
import zlib
from string import Template

import numpy as np

from ttt_data.game.encoding import position_codes
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Floats, Integers
from ttt_data.play.page import read_assets
from ttt_data.players.player import Player

RANDOM_RANGE = 2**15  # ttt_move draws a move with a random number below this
SPARE_CODE_BIT = 2**15  # codes are below 3**9, so the top one of their 16 bits is free
EVEN_TOLERANCE = 1e-9  # probabilities that are this close count as equal
TABLE_WIDTH = 96  # in characters, without the indent


def to_header(player: Player) -> bytes:
    """Return the content of an .h file whose function `ttt_move` plays as the player does."""
    rules = player.rules
    if (rules.rows, rules.columns) != (3, 3) or not player.is_deterministic:
        raise ValueError(
            f"An .h holds a fixed table for 3x3, which {player.name} on {rules} does not fit. "
            "An .mjs holds any network, and any fixed player on up to 12 cells."
        )

    # Sort the positions by their codes, because the C code finds one by binary search.
    boards = position_graph(rules).unfinished()
    boards = boards[position_codes(boards).argsort()]
    codes = position_codes(boards).astype(int)
    probabilities = player(boards)

    is_even = _has_even_probabilities(probabilities)
    if is_even:
        codes, moves = _pack_move_bits(codes, probabilities)
    else:
        moves = _cumulative_thresholds(probabilities)

    text = Template(read_assets("player.h")).substitute(
        name=re.sub(r"[^A-Za-z0-9 _.-]", "_", player.name),  # so that it cannot end its comment
        checksum=zlib.crc32(probabilities.tobytes()),
        rules=rules,
        gamma=f"{player.gamma:g}",
        is_even=int(is_even),
        position_count=len(codes),
        codes=_array_items(codes),
        moves=_array_items(moves),
    )
    return text.encode()


def _has_even_probabilities(probabilities: Floats) -> bool:
    """Return whether all possible moves in a position are equally likely, as in greedy play."""
    highest = probabilities.max(axis=1, keepdims=True)
    if_even = np.where(probabilities > 0, highest, 0)
    return np.allclose(probabilities, if_even, rtol=0, atol=EVEN_TOLERANCE)


def _pack_move_bits(codes: Integers, probabilities: Floats) -> tuple[Integers, Integers]:
    """Store one bit for each cell, which says whether the player may move there.

    Return the codes with the bit of cell 8 added, and a byte with those of cells 0 to 7. Both have
    shape (positions,).
    """
    is_possible = probabilities > 0
    move_bytes = np.packbits(is_possible[:, :8], axis=1, bitorder="little").ravel()
    marked_codes = np.where(is_possible[:, 8], codes + SPARE_CODE_BIT, codes)
    return marked_codes, move_bytes


def _cumulative_thresholds(probabilities: Floats) -> Integers:
    """Return the cumulative probabilities, out of RANDOM_RANGE, with shape (positions, 8)."""
    cumulative = probabilities.cumsum(axis=1)[:, :-1]  # the last is always 1, so it is left out
    return np.asarray(np.round(cumulative * RANDOM_RANGE), dtype=int)


def _array_items(numbers: Integers) -> str:
    """Return the numbers as the indented lines that go between the braces of a C array."""
    items = ", ".join(str(number) for number in numbers.ravel().tolist())
    lines = textwrap.fill(items, width=TABLE_WIDTH)
    return textwrap.indent(lines, "    ")
