"""The flag on a grade that is in doubt, and the teacher's word that settles it."""

import re
import shlex
from collections.abc import Mapping
from unicodedata import normalize

from ttt_data.grading.student_record import StudentRecord
from ttt_data.system.plain_text import printable
from ttt_data.yours.submissions.named_files import split_function_name

MAX_DOUBTS = 5  # in one flag
MOSTLY_FAILING = 0.9  # past this share of boards, it may have been asked in the wrong way
SAFE_IN_DOUBLE_QUOTES = re.compile(r"[\w .,=:/+()'-]*")


def apply_plays(students: list[StudentRecord], plays: Mapping[str, str]) -> None:
    """Record what the teacher says plays, for each name or id. Refuse one that nobody has."""
    if not isinstance(plays, Mapping):
        raise ValueError('plays must be a dict, such as {"kim": "agent.py:choose"}.')
    by_name = {each.submission.id: each for each in students if each.submission.id}
    by_name |= {each.name: each for each in students}
    for name, what in plays.items():
        student = by_name.get(normalize("NFC", str(name)))
        if student is None:
            raise ValueError(
                f"No submission is called {name!r:.80}. Give a name or id from the table of "
                f"grades, such as {students[0].name!r}."
            )
        student.named_file, student.named_function = split_function_name(str(what))
        if not student.named_file:
            raise ValueError(f"Say which file of {student.name} plays.")


def doubts_about(student: StudentRecord) -> list[str]:
    """Return the reasons why a grade may not be that of the work that the student meant."""
    doubts = [doubt for doubt in [student.function_doubt, *student.doubts] if doubt]
    doubts = [doubt for doubt in doubts if doubt not in student.accepted]
    if student.convention:
        doubts.append("How it takes a board or gives its move was guessed.")
    if student.failures and not student.is_declared:
        n_boards = len(student.failures)
        if any(fault.startswith("raised") for fault in student.failures.values()):
            doubts.append("Its code raised errors as it played.")
        elif student.table is not None and n_boards > MOSTLY_FAILING * len(student.table):
            doubts.append("It makes no move on most boards.")
    return doubts[:MAX_DOUBTS]


def review(student: StudentRecord) -> str:
    """Return what the teacher should look at and type, or "" if the grade is certain."""
    doubts = doubts_about(student)
    if student.error:
        option = _plays_option(student.name, "FILE:FUNCTION")
        words = ["It has no grade.", *doubts, f"If other code should play, add {option}"]
    elif doubts and not student.is_settled:
        played = f"{student.file}:{student.function}".removesuffix(":")
        option = _plays_option(student.name, played)
        words = [*doubts, f"To accept this grade, add {option}"]
    else:
        words = []
    return printable(" ".join(words))


def _plays_option(name: str, played: str) -> str:
    """Return the option, quoted for a terminal. Windows knows only double quotes."""
    value = f"{name}={played}"
    quoted = shlex.quote(value)
    if quoted != value and SAFE_IN_DOUBLE_QUOTES.fullmatch(value):
        quoted = f'"{value}"'
    return f"--plays {quoted}"
