"""The class on one page."""

from html import escape
from typing import Any
from urllib.parse import quote

import pandas as pd

from ttt_data.grading.gradebook import MEASURES, Gradebook
from ttt_data.grading.html_pages import EXACT_KEY, FINAL_KEY, HEADINGS, page, report_name, share
from ttt_data.show.tables import html_table

PRINTED_COLUMNS = 12  # of the round robin: as many as fit on paper


def standings(book: Gradebook) -> list[list[str]]:
    """A table of text, headings first. Its first column is the place, and its second the name."""
    exact = ["Points", *HEADINGS.values()]
    rows = [["Place", "Name", *(["Rating", "95% interval"] if book.is_final else exact), "Remarks"]]
    for row in book.ranked().to_dict("records"):
        if not book.is_final:
            figures = [share(row[key]) for key in ("points", *MEASURES)]
        elif pd.isna(row["rating"]):
            figures = ["-", "-"]
        else:
            figures = [f"{row['rating']:.0f}", f"{row['low']:.0f} to {row['high']:.0f}"]
        place = "" if pd.isna(row["place"]) else f"{row['place']:.0f}"
        rows.append([place, row["name"], *figures, _remarks(row, book.is_final)])
    return rows


def leaderboard(book: Gradebook, reports: str, skipped: list[str]) -> bytes:
    head, *body = standings(book)
    lines = ["<th>".join(["<th>Name", head[0], *head[2:]])]
    for (place, name, *cells), error in zip(body, book.ranked()["error"], strict=True):
        link = f'<a href="{quote(reports)}/{quote(report_name(name))}">{escape(name)}</a>'
        first = escape(name) if pd.isna(error) else link  # a landmark has no report
        lines.append("<td>".join([f"<td>{first}", place, *map(escape, cells)]))
    parts = [f"<table><thead><tr>{lines[0]}</thead><tr>{'<tr>'.join(lines[1:])}</table>"]
    parts.append(FINAL_KEY if book.is_final else EXACT_KEY)
    if skipped:
        parts.append(f"<p>Skipped, as no submissions: {escape(', '.join(skipped))}.</p>")
    return page("Leaderboard", parts + _round_robin(book), book.exam)


def _remarks(row: dict[Any, Any], is_final: bool) -> str:
    if pd.isna(row["error"]):
        return "landmark"
    if row["error"]:
        return "not graded"
    count = row["failures"]
    failing = f"no move in {count:,.0f} games" if is_final else f"fails on {count:,.0f} boards"
    return ", ".join([failing] * (count > 0) + ["estimate"] * (not (is_final or row["exact"])))


def _round_robin(book: Gradebook) -> list[str]:
    order = [name for name in book.ranked()["name"] if name in book.duels]
    if len(order) < 2:
        return []
    parts = [
        "<h2>Round robin</h2><p>The share of the points that each row takes from the classmate "
        "with that number, over both seats and all possible games.</p>"
    ]
    shares = book.duels.loc[order, order].map(lambda took: "" if pd.isna(took) else f"{took:.0%}")
    labels = [f"{number}. {name}" for number, name in enumerate(order, start=1)]
    for start in range(0, len(order), PRINTED_COLUMNS):
        block = shares.to_numpy()[:, start : start + PRINTED_COLUMNS]
        head = ["", *(str(start + 1 + column) for column in range(block.shape[1]))]
        parts.append(html_table([head, *([n, *row] for n, row in zip(labels, block, strict=True))]))
    return parts
