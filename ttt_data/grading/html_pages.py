"""The leaderboard, and what the reports share with it. Each page is one file, with no script."""

import math
import zlib
from typing import Any

import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined

from ttt_data.grading.gradebook import EXACT_COLUMNS, Gradebook
from ttt_data.grading.review import for_student
from ttt_data.grading.swiss_tournament import GAMES, ROUNDS
from ttt_data.show.tables import percent
from ttt_data.system.plain_text import printable

HEADINGS = {
    "win_x": "Wins as X",
    "win_o": "Wins as O",
    "worst_case_loss_x": "Worst-case loss as X",
    "worst_case_loss_o": "Worst-case loss as O",
    "optimal_share": "Optimal share",
}
MAX_NAME_BYTES = 200  # of a report's file name


def count_of(count: float, noun: str) -> str:
    """Return words such as "1 board" or "3,368 boards"."""
    return f"{count:,.0f} {noun}{'' if count == 1 else 's'}"


def rating_cells(row: dict[Any, Any]) -> list[str]:
    """Write a player's rating and its interval, or two dashes if it has none."""
    if math.isnan(row["rating"]):
        return ["-", "-"]
    return [f"{row['rating']:.0f}", f"{row['low']:.0f} to {row['high']:.0f}"]


def report_name(name: str) -> str:
    """Return the name of a student's report. A long one is cut, and kept distinct by a hash."""
    encoded = name.encode()
    if len(encoded) > MAX_NAME_BYTES:
        start = encoded[: MAX_NAME_BYTES - 10].decode(errors="ignore")
        name = f"{start}-{zlib.crc32(encoded):08x}"
    return f"{name}.html"


TEMPLATES = Environment(
    loader=PackageLoader("ttt_data.grading"),
    autoescape=True,  # so that a student's text stays text
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals |= {"GAMES": GAMES, "INFINITY": math.inf, "ROUNDS": ROUNDS}
TEMPLATES.filters |= {
    "count_of": count_of,
    "for_student": for_student,
    "percent": percent,
    "report_name": report_name,
}


def render(template: str, **values: Any) -> bytes:
    """Return the content of a page."""
    return printable(TEMPLATES.get_template(template).render(values)).encode()


def standings(book: Gradebook) -> list[list[str]]:
    """Return the ranking as rows of text, headings first. A row begins with place and name."""
    is_final = book.settings.is_final
    headings = ["Rating", "95% interval"] if is_final else ["Points", *HEADINGS.values()]
    rows = [["Place", "Name", *headings, "Remarks"]]
    for row in book.ranked().to_dict("records"):
        if is_final:
            figures = rating_cells(row)
        else:
            figures = [percent(row[column]) for column in ("points", *EXACT_COLUMNS)]
        place = "" if pd.isna(row["place"]) else f"{row['place']:.0f}"
        rows.append([place, row["name"], *figures, _remarks(row, is_final)])
    return rows


def leaderboard(book: Gradebook, reports_folder: str, skipped: list[str]) -> bytes:
    """Return the page, on which each student's name links to their report."""
    names = [name for name in book.ranked()["name"] if name in book.round_robin]
    return render(
        "leaderboard.html",
        title="Leaderboard",
        settings=book.settings,
        standings=standings(book),
        students={row["name"]: row for row in book.grades.to_dict("records")},
        reports_folder=reports_folder,
        skipped=skipped,
        names=names,
        round_robin=book.round_robin.loc[names, names].to_numpy(),
    )


def _remarks(row: dict[Any, Any], is_final: bool) -> str:
    if pd.isna(row["error"]):  # a landmark has no such column
        return "landmark"
    remarks = {"to review": row["review"], "late": row["late"], "not graded": row["error"]}
    if not row["error"] and is_final:
        remarks[f"no move in {count_of(row['failures'], 'game')}"] = row["failures"]
    elif not row["error"]:
        remarks[f"fails on {count_of(row['failures'], 'board')}"] = row["failures"]
        remarks["estimate"] = not row["exact"]
    return ", ".join(remark for remark, applies in remarks.items() if applies)
