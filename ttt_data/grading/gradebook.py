"""Turn the students' records into the table of grades."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from ttt_data.game.rules import Rules
from ttt_data.grading import swiss_tournament
from ttt_data.grading.review import for_teacher, open_doubts, review
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.judge.intervals import Sample
from ttt_data.judge.pairings import MatchResult
from ttt_data.judge.sampled_mistakes import count_tactics, forfeited_boards, join_pairs
from ttt_data.judge.scores import score
from ttt_data.judge.tactics import TACTIC_COUNTS
from ttt_data.judge.tournament import round_robin
from ttt_data.system.plain_text import printable

EXACT_COLUMNS = ("win_x", "win_o", "worst_case_loss_x", "worst_case_loss_o", "optimal_share")
FINAL_COLUMNS = ("rating", "low", "high", "games", *TACTIC_COUNTS)
REMARK_COLUMNS = ("exact", "notes", "error", "file", "same_as", "failures", "review", "function")
MAX_ERROR_LENGTH = 1000


@dataclass(frozen=True)
class Gradebook:
    """The results of a whole class."""

    settings: GradingSettings
    grades: pd.DataFrame  # a row for each student
    round_robin: pd.DataFrame  # on a small board: the share that each row takes from each column
    landmarks: pd.DataFrame  # in a final: the built-in players' names and ratings

    def ranked(self) -> pd.DataFrame:
        """Return the grades best first, each with its `place`, and the landmarks among them."""
        measure = "rating" if self.settings.is_final else "points"
        rounded = self.grades[measure].round(9)  # so that equal agents share a place
        table = self.grades.assign(place=rounded.rank(method="min", ascending=False))
        if len(self.landmarks):
            table = pd.concat([table, self.landmarks])
        return table.sort_values(measure, ascending=False, kind="stable")


def make_gradebook(
    students: list[StudentRecord], results: list[MatchResult], settings: GradingSettings
) -> Gradebook:
    """Score the class. `results` are the matches of a final, and are empty on a small board."""
    graded = [student for student in students if not student.error]
    figures = pd.DataFrame()
    shares = pd.DataFrame()
    landmarks = pd.DataFrame()
    if results:
        figures, landmarks = _final_figures(graded, results, settings.rules)
    elif graded and not settings.is_final:
        figures, shares = _exact_figures(graded)

    rows = [_remarks(student) for student in students]
    measures = FINAL_COLUMNS if settings.is_final else EXACT_COLUMNS
    grades = pd.DataFrame(rows).join(figures, on="name")
    grades = grades.reindex(columns=["name", *measures, "points", *REMARK_COLUMNS])
    ids = [student.submission.id for student in students]
    if any(ids):
        grades["id"] = ids
    grades["late"] = [student.submission.is_late for student in students]
    return Gradebook(settings, grades, shares, landmarks)


def _exact_figures(students: list[StudentRecord]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each student's exact scores, and the table of their round robin."""
    names = [student.name for student in students]
    players = [student.player for student in students if student.player]
    shares = pd.DataFrame(round_robin(players), index=names, columns=names)
    scores = [score(player).row() for player in players]
    figures = pd.DataFrame(scores, index=names, columns=list(EXACT_COLUMNS))
    figures["points"] = shares.mean(axis=1)
    figures["failures"] = [len(student.failures) for student in students]
    return figures, shares


def _final_figures(
    students: list[StudentRecord], results: list[MatchResult], rules: Rules
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each student's rating and counts, and the ratings of the landmarks."""
    names = [student.name for student in students]
    landmark_names = [f"({player.name})" for player in swiss_tournament.landmarks(rules)]
    everyone = names + landmark_names
    ratings = swiss_tournament.ratings(len(everyone), results).round().set_axis(everyone)

    counts = pd.DataFrame([_counts_in_games(student) for student in students], index=names)
    figures = counts.join(ratings.iloc[: len(names)])
    landmarks = ratings.iloc[len(names) :].rename_axis("name").reset_index()
    return figures, landmarks


def _counts_in_games(student: StudentRecord) -> dict[str, Any]:
    sample = Sample.from_batches(student.games, openings=0)
    points, _ = sample.points()
    pairs = join_pairs(student.games)
    return {
        "games": 2 * sample.games,
        "failures": len(forfeited_boards(pairs)),
        "points": points,
        **count_tactics(pairs),
    }


def _remarks(student: StudentRecord) -> dict[str, Any]:
    """Return the part of a student's row that is not figures."""
    remarks = dict.fromkeys([*student.notes, *student.causes.values(), student.describe_failures()])
    notes = [remark for remark in remarks if remark and remark not in open_doubts(student)]
    return {
        "name": student.name,
        "exact": student.exact,
        "notes": printable(" ".join(notes)),
        "error": printable(for_teacher(student.error[:MAX_ERROR_LENGTH], student)),
        "file": printable(student.file),
        "same_as": ", ".join(student.same_as),
        "review": review(student),
        "function": printable(student.seen.function),
    }
