"""The leaderboard: the whole class on one page."""

from html import escape
from typing import Any
from urllib.parse import quote

import pandas as pd

from ttt_data.grading.gradebook import EXACT_COLUMNS, Gradebook
from ttt_data.grading.html_pages import (
    ESTIMATE_KEY,
    EXACT_KEY,
    FINAL_KEY,
    HEADINGS,
    count_of,
    html_page,
    percent_or_dash,
    rating_cells,
    report_name,
)
from ttt_data.show.tables import html_table

FLAG = "to review"
FLAG_KEY = (
    f"<p><b>{FLAG.capitalize()}</b> marks a result that is not final. The teacher has yet to check "
    "that the right code played.</p>"
)
PRINTED_COLUMNS = 12  # of the round robin: as many as fit on paper


def standings(book: Gradebook) -> list[list[str]]:
    """Return the ranking as rows of text, headings first. A row begins with place and name."""
    is_final = book.settings.is_final
    headings = ["Rating", "95% interval"] if is_final else ["Points", *HEADINGS.values()]
    rows = [["Place", "Name", *headings, "Remarks"]]
    for row in book.ranked().to_dict("records"):
        if is_final:
            figures = rating_cells(row)
        else:
            figures = [percent_or_dash(row[column]) for column in ("points", *EXACT_COLUMNS)]
        place = "" if pd.isna(row["place"]) else f"{row['place']:.0f}"
        is_flagged = pd.notna(row["review"]) and row["review"]  # a landmark has no such column
        remarks = [FLAG if is_flagged else "", _remarks(row, is_final)]
        rows.append([place, row["name"], *figures, ", ".join(filter(None, remarks))])
    return rows


def leaderboard(book: Gradebook, reports_folder: str, skipped: list[str]) -> bytes:
    """Return the page, on which each student's name links to their report."""
    parts = [_ranking(book, reports_folder)]
    parts.append(FINAL_KEY if book.settings.is_final else EXACT_KEY)
    graded = book.grades[book.grades["error"] == ""]
    if not book.settings.is_final and not graded["exact"].all():
        parts.append(ESTIMATE_KEY)
    if book.grades["review"].any():
        parts.insert(1, FLAG_KEY)
    if skipped:
        parts.append(f"<p>Skipped, as no submissions: {escape(', '.join(skipped))}.</p>")
    parts += _round_robin(book)
    return html_page("Leaderboard", parts, book.settings)


def _ranking(book: Gradebook, reports_folder: str) -> str:
    headings, *rows = standings(book)
    head = "".join(f"<th>{heading}" for heading in ["Name", "Place", *headings[2:]])
    is_student = book.ranked()["error"].notna()  # a landmark has no such column, and no report
    body = ""
    for (place, name, *figures), has_report in zip(rows, is_student, strict=True):
        label = escape(name)
        if has_report:
            label = f'<a href="{quote(reports_folder)}/{quote(report_name(name))}">{label}</a>'
        cells = [label, place, *map(escape, figures)]
        cells[-1] = cells[-1].replace(FLAG, f"<mark>{FLAG}</mark>")
        body += "<tr>" + "".join(f"<td>{cell}" for cell in cells)
    return f"<table><thead><tr>{head}</thead>{body}</table>"


def _remarks(row: dict[Any, Any], is_final: bool) -> str:
    if pd.isna(row["error"]):
        return "landmark"
    if row["error"]:
        return "not graded"
    n_failures = row["failures"]
    if is_final:
        return f"no move in {count_of(int(n_failures), 'game')}" if n_failures else ""
    remarks = []
    if n_failures:
        remarks.append(f"fails on {count_of(int(n_failures), 'board')}")
    if not row["exact"]:
        remarks.append("estimate")
    return ", ".join(remarks)


def _round_robin(book: Gradebook) -> list[str]:
    """Return who took what from whom, in blocks that are narrow enough to print."""
    names = [name for name in book.ranked()["name"] if name in book.round_robin]
    if len(names) < 2:
        return []
    parts = [
        "<h2>Round robin</h2><p>The share of the points that each row takes from the classmate "
        "with that number, over both seats and all possible games.</p>"
    ]
    shares = book.round_robin.loc[names, names].to_numpy()
    for start in range(0, len(names), PRINTED_COLUMNS):
        columns = range(start, min(start + PRINTED_COLUMNS, len(names)))
        rows = [["", *(str(column + 1) for column in columns)]]
        for index, name in enumerate(names):
            cells = ["" if pd.isna(share) else f"{share:.0%}" for share in shares[index, columns]]
            rows.append([f"{index + 1}. {name}", *cells])
        parts.append(html_table(rows))
    return parts
