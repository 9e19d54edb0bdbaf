"""A 3x3 player as a table in plain C, for a microcontroller."""

import re
import textwrap
import zlib
from string import Template

import numpy as np

from ttt_data.game.encoding import position_codes
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import Floats, Integers
from ttt_data.play.page import asset
from ttt_data.players.player import Player

SPAN = 2**15  # the random numbers that a move is drawn with


def to_header(player: Player) -> bytes:
    rules = player.rules
    if (rules.rows, rules.columns) != (3, 3) or not player.is_deterministic:
        raise ValueError(
            f"An .h holds a fixed table for 3x3, which {player.name} on {rules} does not fit. "
            "An .mjs holds any network, and any fixed player on up to 12 cells."
        )
    boards = position_graph(rules).unfinished()
    boards = boards[position_codes(boards).argsort()]
    codes, chances = position_codes(boards).astype(int), player(boards)
    if _is_even(chances):
        # Nine flags: eight in a byte, and the last in the bit that a code leaves spare.
        flags = (chances > 0) @ (1 << np.arange(9))
        codes, moves = codes + SPAN * (flags >> 8), flags & 255
    else:
        moves = np.round(chances.cumsum(axis=1)[:, :-1] * SPAN).astype(int)
    text = Template(asset("player.h")).substitute(
        name=re.sub(r"[^A-Za-z0-9 _.-]", "_", player.name),
        mark=zlib.crc32(chances.tobytes()),
        rules=rules,
        gamma=f"{player.gamma:g}",
        even=int(_is_even(chances)),
        count=len(codes),
        codes=_listed(codes),
        moves=_listed(moves),
    )
    return text.encode()


def _is_even(chances: Floats) -> bool:
    """Whether the moves that it makes at all are equally likely, as a greedy player's are."""
    return np.allclose(chances, (chances > 0) * chances.max(axis=1, keepdims=True), 0, 1e-9)


def _listed(numbers: Integers) -> str:
    return textwrap.indent(textwrap.fill(", ".join(map(str, numbers.ravel().tolist())), 96), "    ")
