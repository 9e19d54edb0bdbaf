"""Grade a folder: exactly on a small board, and by a tournament on a large one. Begin here."""

import math
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.game.sizes import is_tiny
from ttt_data.grading.agent_server import GradingSettings
from ttt_data.grading.gradebook import Gradebook, gradebook
from ttt_data.grading.html_pages import report_name
from ttt_data.grading.leaderboard import leaderboard, standings
from ttt_data.grading.reports import reports
from ttt_data.grading.runner import StudentRecord, every_position, open_runner
from ttt_data.grading.submissions import find_submissions
from ttt_data.grading.swiss_tournament import entrance, play_final
from ttt_data.judge.pairings import MatchResult
from ttt_data.policy import check_gamma
from ttt_data.system.checks import check_number, check_whole_number
from ttt_data.system.plain_text import to_csv
from ttt_data.system.progress import progress
from ttt_data.system.storage import (
    PathLike,
    as_path,
    check_writable,
    is_open_elsewhere,
    write_atomically,
)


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
    move_time: float = 2,
) -> pd.DataFrame:
    """A row for each .py, .ipynb, .joblib or .json in `folder`, or folder or .zip that holds one.

    Each runs in a process of its own, for at most `timeout` seconds of processor time and `memory`
    megabytes. That is no sandbox. Past 3x3 the class plays a tournament, with `move_time` seconds
    for a move. `inputs`, `count_from` and `answers` are as in `as_player`. If `out` names a .csv,
    the table is written there, with a leaderboard and a report per student beside it.
    `attrs["skipped"]` lists the entries that are no submissions.
    """
    rules, table_file = Rules.parse(board), None if out is None else as_path(out)
    limits = timeout, move_time, memory
    exam = _checked(
        GradingSettings(function, str(rules), gamma, seed, *limits, inputs, count_from, answers)
    )
    if table_file and table_file.suffix.lower() != ".csv":
        raise ValueError(f"{table_file} must end in .csv.")
    own_folder = table_file and _beside(table_file, "-reports").resolve()
    submissions, skipped = find_submissions(as_path(folder), ignore=own_folder)
    papers, meetings = [StudentRecord(each) for each in submissions], list[MatchResult]()
    if table_file:
        check_writable([table_file, *_pages(table_file, papers)])  # now, and not after the work
    try:
        with open_runner(exam) as proctor, threadpool_limits(1):
            test = every_position if is_tiny(rules) else entrance
            proctor.each(partial(proctor.examine, test=test), papers, "Grading")
            if not is_tiny(rules) and (entrants := [each for each in papers if not each.error]):
                play_final(entrants, proctor, meetings)
        book = gradebook(papers, meetings, exam)
        book.grades.attrs |= {"skipped": skipped, "standings": standings(book)}
        if table_file:
            book.grades.attrs["saved_as"] = str(_write(book, papers, skipped, table_file))
    except KeyboardInterrupt:
        if table_file and any(not paper.error for paper in papers):
            _write_partial(gradebook(papers, meetings, exam), _beside(table_file, "-partial.csv"))
        raise
    return book.grades


def _checked(exam: GradingSettings) -> GradingSettings:
    check_gamma(exam.gamma)
    if callable(exam.convention.inputs):
        raise ValueError("inputs must be a name here, since each submission has its own process.")
    if not (isinstance(exam.function, str) and exam.function.isidentifier()):
        raise ValueError(f"function must be a name such as choose, not {exam.function!r:.80}.")
    limits = {name: getattr(exam, name) for name in ("timeout", "move_time", "memory")}
    for name, limit in limits.items():
        check_number(name, limit, low=0, high=1_000_000)
        if limit == 0:
            raise ValueError(f"{name} must be above 0.")
    check_whole_number("seed", exam.seed, low=0, high=2**31 - 1)
    plain: dict[str, Any] = {name: float(limit) for name, limit in limits.items()}
    return replace(exam, gamma=float(exam.gamma), seed=int(exam.seed), **plain)


def _beside(table_file: Path, ending: str) -> Path:
    return table_file.with_name(table_file.stem + ending)


def _pages(table_file: Path, papers: list[StudentRecord]) -> list[Path]:
    """The leaderboard, and then the reports."""
    own = [_beside(table_file, "-reports") / report_name(paper.name) for paper in papers]
    return [_beside(table_file, "-leaderboard.html"), *own]


def _write(
    book: Gradebook, papers: list[StudentRecord], skipped: list[str], table_file: Path
) -> Path:
    board = leaderboard(book, _beside(table_file, "-reports").name, skipped)
    pages = [board, *progress(reports(papers, book), "Reports", len(papers))]
    files = {table_file: to_csv(book.grades)}
    files |= zip(_pages(table_file, papers), pages, strict=True)
    is_replaced = table_file.is_file() and not is_open_elsewhere(table_file)
    is_changed = is_replaced and table_file.read_bytes() != files[table_file]
    renamed = write_atomically(files, [table_file] * is_changed)  # a teacher may have added marks
    return renamed.get(table_file, table_file)


def _write_partial(book: Gradebook, file: Path) -> None:
    notes = "Partial: the grading was stopped. " + book.grades["notes"]
    write_atomically({file: to_csv(book.grades.assign(notes=notes.str.strip()))}, [file])
    warnings.warn(f"Stopped. The rows so far are in {file}.", stacklevel=3)
