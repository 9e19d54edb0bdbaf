"""What went wrong in someone's code, and in which of their lines."""

import errno
import os
import sysconfig
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from traceback import walk_tb
from typing import Any, Self

DESCRIBED_KINDS = 3
FULL_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT)

# A file name that starts with one of these is not the user's code.
OTHER_CODE_PREFIXES = (
    str(Path(__file__).parents[1]) + os.sep,  # this package
    sysconfig.get_path("stdlib"),
    "<frozen",
    "<string>",
)


class Fault(str):
    """What an agent did in place of a move, in words that can follow its name.

    An example is "raised KeyError('XO.') in line 7 of agent.py". Its `kind` leaves out what differs
    from board to board. `cell` is where it tried to play, if there was no room there.
    """

    kind: str
    cell: int | None

    def __new__(cls, words: str, kind: str = "", cell: int | None = None) -> Self:
        """Make the words, and attach the rest."""
        fault = super().__new__(cls, words)
        fault.kind = kind or words
        fault.cell = cell
        return fault


def fault_of(error: BaseException) -> Fault:
    """Describe an error in someone's code. A full disk is not theirs, and is raised again."""
    if isinstance(error, OSError) and error.errno in FULL_DISK_ERRORS:
        raise error
    location = _location_in_user_code(error)
    if isinstance(error, EOFError) and "reading a line" in str(error):
        return Fault(f"waited for input(){location}, where nobody can type")

    name = type(error).__name__
    shown = f"{error!r:.200}"
    if isinstance(error, SyntaxError):
        shown = f"{name}({error.msg!r:.200})"
    elif isinstance(error, FileNotFoundError) and error.filename:  # its repr leaves out the name
        file = str(error.filename).removeprefix(f"{Path.cwd()}{os.sep}")
        shown = f"{name}({file!r:.200})"
    return Fault(f"raised {shown}{location}", kind=f"raised {name}{location}")


def _location_in_user_code(error: BaseException) -> str:
    """Return " in line 7 of agent.py" for the user's innermost line, or "" if there is none."""
    locations = [(frame.f_code.co_filename, line) for frame, line in walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):  # its line never ran, and so is not in the traceback
        locations.append((error.filename or "<string>", error.lineno or 0))

    for file, line in reversed(locations):
        if is_user_code(file):
            return f" in line {line} of {Path(file).name}"
    return ""


def is_user_code(file: str) -> bool:
    """Return whether a file is the user's own, and no part of Python or of a library."""
    return not (is_installed(file) or file.startswith(OTHER_CODE_PREFIXES))


def is_installed(file: str) -> bool:
    """Return whether a file is part of a library that was installed."""
    return "site-packages" in file or "dist-packages" in file


def group_faults(boards: list[str], faults: Mapping[str, Any]) -> list[tuple[str, list[str]]]:
    """Return what went wrong on these boards, kind by kind with its boards, the commonest first.

    Where all the faults of a kind read alike, they are given in full.
    """
    boards_by_kind = defaultdict[str, list[str]](list)
    for board in boards:
        boards_by_kind[faults[board].kind].append(board)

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
