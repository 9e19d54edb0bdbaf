"""Grade a folder: every submission's exact scores, and a round robin among them."""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, cast

import numpy as np
import pandas as pd
from joblib import cpu_count

from ttt_data.classroom import pages
from ttt_data.classroom.exam import Exam
from ttt_data.classroom.proctor import Paper, run_exams
from ttt_data.classroom.submissions import find_submissions
from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.judge.round_robin import round_robin
from ttt_data.judge.scores import score
from ttt_data.policy import check_gamma
from ttt_data.system.plain_text import printable, to_csv
from ttt_data.system.progress import progress
from ttt_data.system.signals import orderly_termination
from ttt_data.system.storage import PathLike, as_path, check_closed, is_held, write_whole

COLUMNS = ["name", *pages.MEASURES, "points", "exact", "notes", "error"]


def grade(
    folder: PathLike,
    *,
    function: str = "choose",
    gamma: float = math.inf,
    seed: int = 0,
    timeout: float = 120,
    memory: float = 1000,
    inputs: str | None = None,
    count_from: int | None = None,
    answers: str | None = None,
    board: Rules | str = TIC_TAC_TOE,
    out: PathLike | None = None,
) -> pd.DataFrame:
    """A row of scores for each .py, .joblib or .json in `folder`, or folder that holds one.

    Each runs in a process of its own, for at most `timeout` seconds and `memory` megabytes. That
    is no sandbox. `inputs`, `count_from` and `answers` are as in `as_player`. If `out` names a
    .csv, the table is written there, with a leaderboard and a report per student beside it.
    """
    rules, table_file = Rules.parse(board), None if out is None else as_path(out)
    exam = Exam(function, str(rules), gamma, seed, timeout, inputs, count_from, answers)
    _check(exam, memory, rules, table_file)
    exam = replace(exam, gamma=float(gamma), seed=int(seed), timeout=float(timeout))
    reports = table_file and _beside(table_file)[1].resolve()
    submissions = find_submissions(as_path(folder), function, ignore=reports)
    sittings = run_exams(submissions, exam, memory, cpu_count())
    with orderly_termination(), closing(cast(Any, sittings)):
        by_name = {paper.name: paper for paper in progress(sittings, "Grading", len(submissions))}
    papers = [by_name[submission.name] for submission in submissions]

    tables = {paper.name: paper.table for paper in papers if paper.table is not None}
    shares = round_robin(list(tables.values()), rules) if tables else np.zeros((0, 0))
    duels = pd.DataFrame(shares, list(tables), list(tables)).mask(np.eye(len(tables), dtype=bool))
    grades = pd.DataFrame([_row(paper, rules) for paper in papers]).reindex(columns=COLUMNS)
    grades["points"] = duels.mean(axis=1).reindex(grades["name"]).to_numpy()
    if table_file:
        files = {
            table_file: to_csv(grades),
            **dict(_pages(papers, grades, duels, exam, table_file)),
        }
        is_replaced = table_file.is_file() and not is_held(table_file)
        is_changed = is_replaced and table_file.read_bytes() != files[table_file]
        renamed = write_whole(files, [table_file] * is_changed)  # a teacher may have added marks
        grades.attrs["saved_as"] = str(renamed.get(table_file, table_file))
    return grades


def _check(exam: Exam, memory: float, rules: Rules, table_file: Path | None) -> None:
    check_gamma(exam.gamma)
    if callable(exam.convention.inputs):
        raise ValueError("inputs must be a name here, since each submission has its own process.")
    if not (isinstance(exam.function, str) and exam.function.isidentifier()):
        raise ValueError(f"function must be a name such as choose, not {exam.function!r:.80}.")
    for name, limit in (("timeout", exam.timeout), ("memory", memory)):
        if not (isinstance(limit, Real) and 0 < float(limit) <= 1e6):
            raise ValueError(f"{name} must be above 0 and at most 1,000,000, not {limit!r:.80}.")
    if not is_tiny(rules):
        raise ValueError(f"A class can be graded on boards up to the size of 3x3, not on {rules}.")
    if table_file and table_file.suffix.lower() != ".csv":
        raise ValueError(f"{table_file} must end in .csv.")
    if not (isinstance(exam.seed, Integral) and 0 <= exam.seed < 2**31):
        raise ValueError(f"A seed is a whole number from 0 up, not {exam.seed!r:.80}.")
    if table_file:
        table_file.parent.mkdir(parents=True, exist_ok=True)  # fails now, not after the work
        leaderboard, reports = _beside(table_file)
        check_closed([table_file, leaderboard, *reports.glob("*.html")])


def _beside(table_file: Path) -> tuple[Path, Path]:
    """The leaderboard, and the folder of reports."""
    stem = table_file.with_suffix("")
    return Path(f"{stem}-leaderboard.html"), Path(f"{stem}-reports")


def _row(paper: Paper, rules: Rules) -> dict[str, Any]:
    notes = list(paper.notes)
    if paper.failures and not paper.error:
        examples = "; ".join(
            f"on {board} it {why}" for board, why in [*paper.failures.items()][-3:]
        )
        notes.append(
            f"Boards on which it fails, scored as lost: {len(paper.failures):,} ({examples})."
        )
    scores = score(player).row() if (player := paper.player(rules)) else {}
    words = {"notes": printable(" ".join(notes)), "error": printable(paper.error[:1000])}
    return {"name": paper.name, **scores, "exact": paper.exact and not paper.error, **words}


def _pages(
    papers: list[Paper], grades: pd.DataFrame, duels: pd.DataFrame, exam: Exam, table_file: Path
) -> Iterator[tuple[Path, bytes]]:
    leaderboard, reports = _beside(table_file)
    yield leaderboard, pages.leaderboard(grades, duels, exam)
    yardsticks, rows = pages.yardsticks(exam), grades.to_dict("records")
    for paper, row in progress(list(zip(papers, rows, strict=True)), "Reports"):
        yield reports / f"{paper.name}.html", pages.report(paper, row, yardsticks, exam)
