"""Which boards a game can reach, for boards that people typed or saved."""

import numpy as np

from ttt_data.game.graph import position_graph
from ttt_data.game.rules import EMPTY, Boards, Flags, Rules, X
from ttt_data.game.sizes import can_be_listed


def first_movers(marks: Boards, to_move: Boards, rules: Rules) -> Boards:
    """Who began each game. `to_move` settles it where the counts are equal; 0 if not known."""
    x_line, o_line = rules.has_line(marks)
    clues = [np.sign(marks.sum(axis=1)), to_move, o_line.astype(np.int8) - x_line]
    return np.asarray(np.select([clue != 0 for clue in clues], clues, X), dtype=np.int8)


def impossible_boards(boards: Boards, rules: Rules) -> dict[str, Flags]:
    """For each way of being impossible, the boards that are. X began on all of them."""
    lead = boards.sum(axis=1)
    x_line, o_line = rules.has_line(boards)
    found = {
        "one side has moved twice in a row, as the counts can differ by one at most": lead > 1,
        "both X and O have a line": x_line & o_line,
        "play went on after the game was won": (x_line & (lead == 0)) | (o_line & (lead > 0)),
    }
    if rules.gravity:
        floats = (boards[:, : -rules.columns] != EMPTY) & (boards[:, rules.columns :] == EMPTY)
        found["a mark is floating, with nothing under it"] = floats.any(axis=1)
        if can_be_listed(rules):  # larger boards have only networks, to which it does no harm
            found["no order of turns stacks the marks so"] = position_graph(rules).find(boards) < 0
    return found
