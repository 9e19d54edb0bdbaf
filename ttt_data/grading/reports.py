"""The report for each student: how the agent did, and what to change."""

from collections.abc import Iterator
from html import escape
from typing import Any

from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.grading import report_boards
from ttt_data.grading.gradebook import EXACT_COLUMNS, Gradebook
from ttt_data.grading.html_pages import (
    ESTIMATE_KEY,
    EXACT_KEY,
    FINAL_KEY,
    HEADINGS,
    html_page,
    percent_or_dash,
    rating_cells,
)
from ttt_data.grading.review import doubts_about
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.grading.student_wording import for_student
from ttt_data.judge.tables import ceilings, score_table
from ttt_data.opponents.catalog import load
from ttt_data.show.tables import html_table, percent
from ttt_data.system.plain_text import printable

CEILING_KEY = """<p class="key"><b>Perfect play at its best</b> never throws anything away, and of
equally good moves picks the one that wins most often against a random player. To win more
than that, an agent must risk moves that are not optimal.</p>"""

Row = dict[Any, Any]  # of the table of grades


def reports(students: list[StudentRecord], book: Gradebook) -> Iterator[bytes]:
    """Yield the page of each student, in their order."""
    settings = book.settings
    ranked = book.ranked()
    student_rows = ranked[ranked["error"].notna()].to_dict("records")
    rows = {row["name"]: row for row in student_rows}
    class_size = int(ranked["place"].count())
    baselines = [] if settings.is_final else _baseline_scores(settings)

    for student in students:
        row = rows[student.name]
        parts = []
        if student.file:
            parts.append(f"<p>File: {escape(row['file'])}</p>")
        parts += _doubts(student)
        notes = [f"<p>{escape(for_student(note))}</p>" for note in student.notes]
        if student.error:
            reason = escape(for_student(row["error"]))
            parts.append(f"<p><b>It could not be graded.</b> {reason}</p>")
            parts += notes
        elif settings.is_final:
            parts += _rating(row, class_size, book)
            parts += notes
            parts += report_boards.failures(student, settings.rules)
            parts += report_boards.mistakes_in_final(student, settings.rules)
        else:
            parts += _scores(row, class_size, baselines)
            parts += notes
            parts += report_boards.failures(student, settings.rules)
            parts += report_boards.exact_weaknesses(student, settings.rules)
        if student.printed:
            parts.append(f"<h2>What it printed</h2><pre>{escape(student.printed)}</pre>")
        yield html_page(student.name, parts, settings)


def _doubts(student: StudentRecord) -> list[str]:
    doubts = doubts_about(student)
    if not doubts or student.is_settled:
        return []
    items = "".join(f"<li>{escape(printable(doubt))}" for doubt in doubts)
    return [f"<p><b>This result is not final.</b> Your teacher will check:</p><ul>{items}</ul>"]


def _baseline_scores(settings: GradingSettings) -> list[Row]:
    """Return the scores that stand beside each student's."""
    # Minimax sets no traps, so it wins less than perfect play can. Its other scores are the best.
    [minimax] = score_table([load("minimax", board=settings.board)]).to_dict("records")
    most_wins = ceilings(settings.rules).loc["in perfect play"].to_dict()
    best: Row = minimax | most_wins | {"name": "Perfect play at its best"}
    if settings.rules != TIC_TAC_TOE:
        return [best]
    [course] = score_table([load("L", gamma=settings.gamma)]).to_dict("records")
    return [course | {"name": "The course's L"}, best]


def _scores(row: Row, class_size: int, baselines: list[Row]) -> list[str]:
    parts = []
    if class_size > 1:
        points = percent_or_dash(row["points"])
        place = f"Place {row['place']:.0f} of {class_size}, with {points} of the points."
        parts.append(f"<p><b>{place}</b></p>")
    yours = "Yours" if row["exact"] else "Yours (estimate)"
    table = [["", yours, *(baseline["name"] for baseline in baselines)]]
    for column in EXACT_COLUMNS:
        cells = [percent_or_dash(scores[column]) for scores in (row, *baselines)]
        table.append([HEADINGS[column], *cells])
    parts += [html_table(table), EXACT_KEY, CEILING_KEY]
    return parts if row["exact"] else [*parts, ESTIMATE_KEY]


def _rating(row: Row, class_size: int, book: Gradebook) -> list[str]:
    rated = [row | {"name": "Yours"}, *book.landmarks.to_dict("records")]
    rated.sort(key=lambda player: -player["rating"])
    table = [["", "Rating", "95% interval"]]
    table += [[player["name"], *rating_cells(player)] for player in rated]
    place = f"Place {row['place']:.0f} of {class_size}, with a rating of {row['rating']:.0f}."
    points = f"It took {percent(row['points'])} of the points in its {row['games']:.0f} games."
    return [f"<p><b>{place}</b> {points}</p>", html_table(table), FINAL_KEY]
