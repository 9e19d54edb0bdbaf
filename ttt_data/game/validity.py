"""Check whether a real game can reach boards that people typed or saved."""

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import EMPTY, Boards, Flags, Rules, X
from ttt_data.game.sizes import can_be_listed


def first_movers(marks: Boards, to_move: Boards, rules: Rules) -> Boards:
    """Return who began the game on each board, X or O: (boards,).

    `to_move` holds X or O for each board, or 0 where that is not known.
    """
    side_with_more_marks = np.sign(marks.sum(axis=1))
    x_has_line, o_has_line = rules.has_line(marks)
    side_without_the_line = o_has_line.astype(np.int8) - x_has_line

    # The first clue that is not 0 decides. With equal counts of marks, the side that began is to
    # move, and any line was made by the other side, on the last move.
    clues = [side_with_more_marks, to_move, side_without_the_line]
    is_known = [clue != 0 for clue in clues]
    return np.asarray(np.select(is_known, clues, default=X), dtype=np.int8)


def impossible_boards(boards: Boards, rules: Rules) -> dict[str, Flags]:
    """Return each reason why a board can be impossible, with the boards to which it applies.

    X must be the side that began, on all the boards.
    """
    x_lead = boards.sum(axis=1)
    x_has_line, o_has_line = rules.has_line(boards)
    o_moved_after_a_line = x_has_line & (x_lead == 0)
    x_moved_after_a_line = o_has_line & (x_lead > 0)
    reasons = {
        "one side has moved twice in a row, as the counts can differ by one at most": x_lead > 1,
        "both X and O have a line": x_has_line & o_has_line,
        "play went on after the game was won": o_moved_after_a_line | x_moved_after_a_line,
    }

    if rules.gravity:
        has_mark = boards[:, : -rules.columns] != EMPTY
        is_empty_below = boards[:, rules.columns :] == EMPTY
        is_floating = has_mark & is_empty_below
        reasons["a mark is floating, with nothing under it"] = is_floating.any(axis=1)
        # Larger boards have no tables, only networks, and an unreachable board does those no harm.
        if can_be_listed(rules):
            is_unreachable = position_graph(rules).find(boards) < 0
            reasons["no order of turns stacks the marks so"] = is_unreachable
    return reasons
