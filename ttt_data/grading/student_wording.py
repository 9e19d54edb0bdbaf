"""Reword a message for a student, who has no use for the options of the teacher's command.

A message names an option in brackets, as in "pass inputs='grid' (--inputs grid)".
"""

import re

LIMIT_OPTION = re.compile(r" \(--(timeout|move-time|memory)[^)]*\)")
CONVENTION_OPTION = re.compile(r"(?P<verb>pass )?\w+=\S+ \((?P<option>--[\w-]+ [\w=,-]+)\)")


def for_student(message: str) -> str:
    """Leave out the teacher's limits, and say how a student declares a convention."""
    message = LIMIT_OPTION.sub("", message)
    return CONVENTION_OPTION.sub(_with_submit, message)


def _with_submit(advice: re.Match[str]) -> str:
    command = f'"ttt submit FILE {advice["option"]}"'
    return f"hand it in with {command}" if advice["verb"] else command
