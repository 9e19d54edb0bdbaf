"""The leaderboard: the whole class on one page."""

from typing import Any

import pandas as pd

from ttt_data.grading.gradebook import EXACT_COLUMNS, Gradebook
from ttt_data.grading.html_pages import HEADINGS, count_of, rating_cells, render
from ttt_data.show.tables import percent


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
