"""The flag on a grade that is in doubt, and the teacher's word that settles it.

A message names an option in brackets, as in "pass inputs='grid' (--inputs grid)". Teachers and
students give that option in different ways, so it is reworded here for each.
"""

import re
import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from ttt_data.agents.candidates import is_code, split_function_name
from ttt_data.grading.student_record import StudentRecord
from ttt_data.system.plain_text import printable

NOTHING = "none"  # what plays, if the teacher accepts that there is no grade
MAX_DOUBTS = 5  # in one flag
SAFE_IN_DOUBLE_QUOTES = re.compile(r"[\w .,=:/+()'-]*")
OWN_OPTION = re.compile(r" +--(inputs|count-from|answers)[ =]+(\S+)")
LIMIT_OPTION = re.compile(r" \(--(timeout|move-time|memory)[^)]*\)")
CONVENTION_OPTION = re.compile(r"(?P<verb>pass )?\w+=\S+ \((?P<option>--[\w-]+ [\w=,-]+)\)")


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
        _apply_word(student, normalize("NFC", str(what)))


def _apply_word(student: StudentRecord, what: str) -> None:
    """Record a word such as "agent.py:choose --inputs grid"."""
    if what == NOTHING:
        student.accepts_no_grade = True
        return
    for option, value in OWN_OPTION.findall(what):
        student.options[option.replace("-", "_")] = int(value) if value.isdigit() else value
    replace(student.job.convention, **student.options)  # refuses a wrong value now

    student.named_file, function = split_function_name(OWN_OPTION.sub("", what))
    if not student.named_file:
        raise ValueError(f"Say which file of {student.name} plays.")
    student.job = replace(student.job, function=function)
    student.is_settled = bool(function) or not is_code(Path(student.named_file))


def open_doubts(student: StudentRecord) -> list[str]:
    """Return the reasons why a grade may not be that of the work that the student meant."""
    if student.is_settled or (student.error and student.accepts_no_grade):
        return []
    doubts = ["It has no grade.", *student.doubts] if student.error else student.doubts
    return doubts[:MAX_DOUBTS]


def review(student: StudentRecord) -> str:
    """Return what the teacher should look at and type, or "" if the grade is certain."""
    words = open_doubts(student)
    if words and student.error:
        other_code = _plays_option(student, "FILE:FUNCTION")
        words.append(f"If other code should play, add {other_code} with its names.")
        words.append(f"To accept that it has no grade, add {_plays_option(student, NOTHING)}")
    elif words:
        words.append(f"To accept this grade, add {_plays_option(student, played_by(student))}")
    return printable(" ".join(words))


def played_by(student: StudentRecord) -> str:
    """Return the file and the function that played, as in "agent.py:choose"."""
    return f"{student.file}:{student.seen.function}".removesuffix(":")


def for_teacher(message: str, student: StudentRecord) -> str:
    """Say how to give a convention to this student alone."""

    def with_plays(advice: re.Match[str]) -> str:
        option = _plays_option(student, f"{played_by(student)} {advice['option']}")
        return f"add {option}" if advice["verb"] else option

    return CONVENTION_OPTION.sub(with_plays, message)


def for_student(message: str) -> str:
    """Leave out the teacher's limits, and say how a student declares a convention."""

    def with_submit(advice: re.Match[str]) -> str:
        command = f'"ttt submit FILE {advice["option"]}"'
        return f"hand it in with {command}" if advice["verb"] else command

    return CONVENTION_OPTION.sub(with_submit, LIMIT_OPTION.sub("", message))


def _plays_option(student: StudentRecord, played: str) -> str:
    """Return the option, quoted for a terminal. Windows knows only double quotes."""
    value = f"{student.name}={played}"
    quoted = shlex.quote(value)
    if quoted != value and SAFE_IN_DOUBLE_QUOTES.fullmatch(value):
        quoted = f'"{value}"'
    return f"--plays {quoted}"
