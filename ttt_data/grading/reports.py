"""The report for each student: how the agent did, and what to change."""

from collections.abc import Iterator
from functools import cache
from math import nan
from typing import Any

from ttt_data.front.loading import load
from ttt_data.game.rules import TIC_TAC_TOE
from ttt_data.grading import report_boards
from ttt_data.grading.gradebook import Gradebook
from ttt_data.grading.html_pages import HEADINGS, rating_cells, render
from ttt_data.grading.review import open_doubts
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.judge.scores import score
from ttt_data.judge.tables import ceilings
from ttt_data.show.tables import percent

Row = dict[Any, Any]  # of the table of grades
Table = list[list[str]]  # with its headings


def reports(students: list[StudentRecord], book: Gradebook) -> Iterator[bytes]:
    """Yield the page of each student, in their order."""
    ranked = book.ranked()
    rows = {row["name"]: row for row in ranked[ranked["error"].notna()].to_dict("records")}
    class_size = int(ranked["place"].count())

    for student in students:
        row = rows[student.name]
        if book.settings.is_final:
            scores = _rating_table(row, book)
        else:
            scores = _score_table(row, book.settings)
        yield _report(student, scores, book.settings, row=row, class_size=class_size)


def trial_report(
    student: StudentRecord, points: dict[str, float], settings: GradingSettings
) -> tuple[bytes, Table]:
    """Return the page of `ttt submit`, and its scores. There is no class, and so no rating."""
    scores = [["Against", "Your share of the points"]]
    scores += [[name, percent(share)] for name, share in points.items()]
    if student.player:
        scores = _score_table(score(student.player).row(), settings)
    return _report(student, scores, settings, row=None, class_size=1), scores


def _report(
    student: StudentRecord, scores: Table, settings: GradingSettings, **standing: Any
) -> bytes:
    play = {}
    if not student.error:
        play = report_boards.describe_play(student, settings.rules)
    return render(
        "report.html",
        title=student.name,
        student=student,
        doubts=open_doubts(student),
        scores=scores,
        settings=settings,
        **standing,
        **play,
    )


def _score_table(row: Row, settings: GradingSettings) -> Table:
    """Return a student's scores, beside those of the baselines."""
    yours = "Yours" if row["exact"] else "Yours (estimate)"
    columns = {yours: row} | _baseline_scores(settings)
    table = [["", *columns]]
    for measure, heading in HEADINGS.items():
        table.append([heading, *(percent(scores[measure]) for scores in columns.values())])
    return table


@cache
def _baseline_scores(settings: GradingSettings) -> dict[str, Row]:
    baselines: dict[str, Row] = {}
    if settings.rules == TIC_TAC_TOE:
        baselines["The course's L"] = score(load("L", gamma=settings.gamma)).row()
    # Minimax sets no traps, so it wins less than perfect play can. Its other scores are the best.
    minimax = score(load("minimax", board=settings.board)).row()
    most_wins = ceilings(settings.rules).to_dict("index")
    baselines["Perfect play at its best"] = minimax | most_wins["in perfect play"]
    baselines["Most wins at any risk"] = dict.fromkeys(HEADINGS, nan) | most_wins["at any risk"]
    return baselines


def _rating_table(row: Row, book: Gradebook) -> Table:
    rated = [row | {"name": "Yours"}, *book.landmarks.to_dict("records")]
    rated.sort(key=lambda player: -player["rating"])
    rows = [[player["name"], *rating_cells(player)] for player in rated]
    return [["", "Rating", "95% interval"], *rows]
