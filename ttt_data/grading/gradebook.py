"""Turn the students' records into the table of grades."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.game.rules import Floats, Rules
from ttt_data.grading import swiss_tournament
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.judge.intervals import Sample
from ttt_data.judge.pairings import MatchResult
from ttt_data.judge.round_robin import round_robin
from ttt_data.judge.sampled_mistakes import count_tactics, forfeited_boards, join_pairs
from ttt_data.judge.scores import score
from ttt_data.judge.tactics import TACTIC_COUNTS
from ttt_data.opponents.catalog import load
from ttt_data.opponents.names import shipped_for
from ttt_data.players.models import tabulate
from ttt_data.system.plain_text import printable

EXACT_COLUMNS = ("win_x", "win_o", "worst_case_loss_x", "worst_case_loss_o", "optimal_share")
FINAL_COLUMNS = ("rating", "low", "high", "games", *TACTIC_COUNTS)
REMARK_COLUMNS = ("exact", "notes", "error", "file", "same_as", "failures")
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
        figures, shares = _exact_figures(graded, settings.rules)

    same_as = _find_identical_players(graded, settings)
    rows = [_remarks(student, figures, same_as.get(student.name, "")) for student in students]
    measures = FINAL_COLUMNS if settings.is_final else EXACT_COLUMNS
    grades = pd.DataFrame(rows).join(figures, on="name")
    grades = grades.reindex(columns=["name", *measures, "points", *REMARK_COLUMNS])
    return Gradebook(settings, grades, shares, landmarks)


def _exact_figures(
    students: list[StudentRecord], rules: Rules
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return each student's exact scores, and the table of their round robin."""
    names = [student.name for student in students]
    players = [student.player(rules) for student in students]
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


def _remarks(student: StudentRecord, figures: pd.DataFrame, same_as: str) -> dict[str, Any]:
    """Return the part of a student's row that is not figures."""
    notes = list(student.notes)
    n_failures = figures["failures"][student.name] if student.name in figures.index else 0
    if n_failures:
        what = "Boards on which it fails, scored as lost"
        if student.games:
            what = "Games lost by making no move"
        notes.append(f"{what}: {n_failures:,}. Mostly it {student.commonest_fault()}.")
    return {
        "name": student.name,
        "exact": student.exact and not student.error,
        "notes": printable(" ".join(notes)),
        "error": printable(student.error[:MAX_ERROR_LENGTH]),
        "file": printable(student.file),
        "same_as": same_as,
    }


def _find_identical_players(
    students: list[StudentRecord], settings: GradingSettings
) -> dict[str, str]:
    """Name for each student the shipped players and the classmates that give the same answers."""
    names_by_answers = defaultdict[bytes, list[str]](list)
    for name, table in _shipped_tables(settings):
        names = names_by_answers[_answers_key(table)]
        if name not in names:
            names.append(name)
    for student in students:
        names_by_answers[_answers_key(student.table)].append(student.name)

    same_as = {}
    for student in students:
        names = names_by_answers[_answers_key(student.table)]
        same_as[student.name] = ", ".join(name for name in names if name != student.name)
    return same_as


def _shipped_tables(settings: GradingSettings) -> list[tuple[str, Floats]]:
    """Return the shipped players' answers on the boards on which the students were asked."""
    rules = settings.rules
    names = shipped_for(rules) if settings.is_final else [*shipped_for(rules), "minimax"]
    tables = []
    for name in names:
        for gamma in sorted({settings.gamma, np.inf}):  # a function that wraps it is greedy
            player = load(name, board=rules, gamma=gamma)
            if settings.is_final:
                table = player(swiss_tournament.test_boards(rules))
            else:
                table = tabulate(player, rules).rows
            tables.append((f"shipped {name}", table))
    return tables


def _answers_key(table: Any) -> bytes:
    """Return a key that is equal for tables that differ only by rounding."""
    return bytes(np.round(table, 5).tobytes())
