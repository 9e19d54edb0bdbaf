"""Word an illegal move, and read from the words of any fault its kind and its square.

A fault travels as text, such as "raised KeyError('XO.') in line 7 of agent.py", or "returned 3:
index 3, which is square 4, is taken".
"""

import re
from collections import defaultdict
from collections.abc import Mapping

from ttt_data.game.rules import Flags, Rules

DESCRIBED_KINDS = 3

RAISED = re.compile(r"raised (?P<error>\w+)(.*(?P<line> in line \d+ of .+)|.*)", re.DOTALL)
RETURNED = re.compile(r"returned (?P<answer>.*): (?P<reason>.+)")
NO_ROOM = re.compile(
    r"returned .*(?P<noun>square|column) (?P<number>\d+),? "
    r"(?P<why>is taken|is full|has nothing under it)"
)


def why_illegal(index: int, is_column: bool, count_from: int, legal: Flags, rules: Rules) -> str:
    """Say why no mark can go in a cell or column, given by its index from 0."""
    why = "is full" if is_column else "is taken"
    if rules.gravity and not is_column:
        cells_below = slice(index + rules.columns, None, rules.columns)
        if legal[cells_below].any():
            why = "has nothing under it"

    place = f"{'column' if is_column else 'square'} {index + 1}"
    if count_from == 1:
        return f"{place} {why}"
    return f"index {index}, which is {place}, {why}"


def cell_of_fault(fault: str) -> int | None:
    """Return the cell that an illegal move aimed at, or the top of its column; else None."""
    no_room = NO_ROOM.fullmatch(fault)
    return None if no_room is None else int(no_room["number"]) - 1


def kind_of_fault(fault: str) -> str:
    """Return a fault without what differs from board to board. An error keeps its line."""
    if raised := RAISED.fullmatch(fault):
        return f"raised {raised['error']}{raised['line'] or ''}"
    if no_room := NO_ROOM.fullmatch(fault):
        return f"chose a {no_room['noun']} that {no_room['why']}"
    returned = RETURNED.fullmatch(fault)
    if returned and returned["answer"] != "None":  # None has a cause of its own: a missing return
        return f"gave an answer that is no move: {returned['reason']}"
    return fault


def group_faults(boards: list[str], faults: Mapping[str, str]) -> list[tuple[str, list[str]]]:
    """Return what went wrong on these boards, kind by kind with its boards, the commonest first.

    Where all the faults of a kind read alike, they are given in full.
    """
    boards_by_kind = defaultdict[str, list[str]](list)
    for board in boards:
        boards_by_kind[kind_of_fault(faults[board])].append(board)

    groups = []
    for kind, its_boards in boards_by_kind.items():
        wordings = {faults[board] for board in its_boards}
        groups.append((wordings.pop() if len(wordings) == 1 else kind, its_boards))
    return sorted(groups, key=lambda group: -len(group[1]))


def describe_faults(boards: list[str], faults: Mapping[str, str]) -> str:
    """Say in a few sentences what went wrong on these boards, and how often."""
    groups = group_faults(boards, faults)
    sentences = []
    for kind, its_boards in groups[:DESCRIBED_KINDS]:
        subject = "It" if len(groups) == 1 else f"In {len(its_boards):,} of them it"
        sentence = f"{subject} {kind}."
        example = faults[its_boards[-1]]
        if example != kind:
            sentence += f" For example, it {example}."
        sentences.append(sentence)
    if len(groups) > DESCRIBED_KINDS:
        sentences.append("The rest have other causes.")
    return " ".join(sentences)
