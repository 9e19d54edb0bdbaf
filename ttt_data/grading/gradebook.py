"""From the papers to the table of grades."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ttt_data.game.sizes import is_tiny
from ttt_data.grading import swiss_tournament
from ttt_data.grading.agent_server import GradingSettings
from ttt_data.grading.runner import StudentRecord
from ttt_data.judge.intervals import Sample
from ttt_data.judge.pairings import MatchResult
from ttt_data.judge.round_robin import round_robin
from ttt_data.judge.sampled_mistakes import count_tactics, forfeited_boards, join_pairs
from ttt_data.judge.scores import score
from ttt_data.judge.tactics import TACTIC_COUNTS
from ttt_data.opponents.catalog import load, shipped_for
from ttt_data.players.models import tabulate
from ttt_data.system.plain_text import printable

MEASURES = ("win_x", "win_o", "worst_case_loss_x", "worst_case_loss_o", "optimal_share")
FINAL = ("rating", "low", "high", "games", *TACTIC_COUNTS)
REMARKS = ("exact", "notes", "error", "file", "same_as", "failures")


@dataclass(frozen=True)
class Gradebook:
    exam: GradingSettings
    grades: pd.DataFrame  # a row for each paper
    duels: pd.DataFrame  # on a small board: the share that each row takes from each column
    landmarks: pd.DataFrame  # in a final: their names and ratings

    @property
    def is_final(self) -> bool:
        return not is_tiny(self.exam.rules)

    def ranked(self) -> pd.DataFrame:
        """Best first, with each one's `place`. Landmarks are among them, and have none."""
        key = "rating" if self.is_final else "points"
        places = self.grades[key].round(9).rank(method="min", ascending=False)
        table = self.grades.assign(place=places)
        table = pd.concat([table, self.landmarks]) if len(self.landmarks) else table
        return table.sort_values(key, ascending=False, kind="stable")


def gradebook(
    papers: list[StudentRecord], meetings: list[MatchResult], exam: GradingSettings
) -> Gradebook:
    rules, graded = exam.rules, [paper for paper in papers if not paper.error]
    names, duels, landmarks = [paper.name for paper in graded], pd.DataFrame(), pd.DataFrame()
    figures = pd.DataFrame()
    if is_tiny(rules) and graded:
        players = [paper.player(rules) for paper in graded]
        duels = pd.DataFrame(round_robin(players), names, names)
        scores = [score(player).row() for player in players]
        figures = pd.DataFrame(scores, names)[[*MEASURES]].assign(points=duels.mean(axis=1))
        figures["failures"] = [len(paper.failures) for paper in graded]
    elif meetings:
        marks = [f"({player.name})" for player in swiss_tournament.landmarks(rules)]
        ratings = (
            swiss_tournament.ratings(len(names + marks), meetings).round().set_axis(names + marks)
        )
        figures = pd.DataFrame(map(_in_its_games, graded), names).join(ratings[: len(names)])
        landmarks = ratings[len(names) :].rename_axis("name").reset_index()

    same = _same_as(graded, exam)
    rows = [_remarks(paper, figures) | {"same_as": same.get(paper.name, "")} for paper in papers]
    columns = ["name", *(MEASURES if is_tiny(rules) else FINAL), "points", *REMARKS]
    grades = pd.DataFrame(rows).join(figures, on="name").reindex(columns=columns)
    return Gradebook(exam, grades, duels, landmarks)


def _in_its_games(paper: StudentRecord) -> dict[str, Any]:
    sample, pairs = Sample.of(paper.games, 0), join_pairs(paper.games)
    counts = {"games": 2 * sample.games, "failures": len(forfeited_boards(pairs))}
    return counts | {"points": sample.points()[0]} | count_tactics(pairs)


def _remarks(paper: StudentRecord, figures: pd.DataFrame) -> dict[str, Any]:
    notes = list(paper.notes)
    if count := paper.name in figures.index and figures["failures"][paper.name]:
        what = (
            "Games lost by making no move"
            if paper.games
            else "Boards on which it fails, scored as lost"
        )
        notes.append(f"{what}: {count:,}. Mostly it {paper.commonest_fault()}.")
    words = {"notes": " ".join(notes), "error": paper.error[:1000], "file": paper.file}
    is_exact = paper.exact and not paper.error
    return {"name": paper.name, "exact": is_exact} | {k: printable(v) for k, v in words.items()}


def _same_as(papers: list[StudentRecord], exam: GradingSettings) -> dict[str, str]:
    """For each, the shipped players and the classmates that give the same answers."""
    rules, groups = exam.rules, defaultdict[bytes, list[str]](list)
    for name in [*shipped_for(rules), *["minimax"] * is_tiny(rules)]:
        for gamma in sorted({exam.gamma, np.inf}):  # a function that wraps it has no gamma
            player = load(name, board=rules, gamma=gamma)
            rows = (
                tabulate(player, rules).rows
                if is_tiny(rules)
                else player(swiss_tournament.test_boards(rules))
            )
            groups[_key(rows)].append(f"shipped {name}")
    for paper in papers:
        groups[_key(paper.table)].append(paper.name)
    return {
        paper.name: ", ".join(
            n for n in dict.fromkeys(groups[_key(paper.table)]) if n != paper.name
        )
        for paper in papers
    }


def _key(chances: Any) -> bytes:
    return bytes(np.round(chances, 5).tobytes())
