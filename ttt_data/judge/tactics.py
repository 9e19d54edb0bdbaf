"""The two mistakes that need no solver: a win in one passed up, and a block missed."""

from typing import Any

import numpy as np

from ttt_data.game.rules import Boards, Flags, Floats, Integers, Rules, in_batches
from ttt_data.policy import failure_probability

TACTIC_COUNTS = ("wins_passed_up", "wins_offered", "blocks_missed", "blocks_needed")


def urgent_moves(boards: Boards, rules: Rules) -> tuple[Flags, Flags]:
    """The wins in one, and the blocks: those count only where the mover has no win."""
    wins, blocks = rules.wins_and_blocks(boards)
    return wins, blocks & ~wins.any(axis=1, keepdims=True)


def chance_of(mistakes: Flags, chances: Floats) -> Floats:
    """For each board, the chance of making one of these moves, or none."""
    return np.asarray((chances * mistakes).sum(axis=1) + failure_probability(chances))


def tactics(urgent: tuple[Flags, Flags], chances: Floats) -> Floats:
    """A row for each board, with a column for each of KEYS. Their sums are the counts."""
    columns = []
    for moves in urgent:
        is_due = moves.any(axis=1)
        columns += [chance_of(~moves, chances) * is_due, is_due]
    return np.column_stack(columns)


def tactics_of_moves(boards: Boards, moves: Integers, rules: Rules) -> Floats:
    """The same for moves that were made."""

    def judge(rows: Any) -> Floats:
        return tactics(urgent_moves(boards[rows], rules), np.eye(rules.cells)[moves[rows]])

    rows: Any = np.arange(len(boards))
    return in_batches(judge, rows)


def named_counts(counts: Floats) -> dict[str, Any]:
    passed, offered, missed, needed = counts.tolist()
    return dict(zip(TACTIC_COUNTS, (passed, round(offered), missed, round(needed)), strict=True))


def describe_tactics(counts: Any, where: str = "") -> list[str]:
    """From anything that has KEYS. What never came up is left out."""
    passed, offered, missed, needed = (counts[key] for key in TACTIC_COUNTS)
    return [
        f"{label}{where}: {f'{count:,.1f}'.removesuffix('.0')} of {total:,}"
        for label, count, total in (
            ("Immediate wins passed up", passed, offered),
            ("Blocks missed", missed, needed),
        )
        if total
    ]
