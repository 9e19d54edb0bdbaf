"""Grade a folder: exactly on a small board, and by a tournament on a large one. Begin here."""

import math
import warnings
from collections.abc import Mapping
from functools import partial
from pathlib import Path

import pandas as pd
from threadpoolctl import threadpool_limits

from ttt_data.agents.candidates import is_code
from ttt_data.game.rules import TIC_TAC_TOE, Rules
from ttt_data.grading.downloads import open_class
from ttt_data.grading.examining import examine
from ttt_data.grading.gradebook import Gradebook, make_gradebook
from ttt_data.grading.html_pages import leaderboard, report_name, standings
from ttt_data.grading.look_alikes import find_look_alikes
from ttt_data.grading.reports import reports
from ttt_data.grading.review import apply_plays
from ttt_data.grading.runner import open_runner
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.grading.submissions import find_submissions
from ttt_data.grading.swiss_tournament import play_final
from ttt_data.judge.pairings import MatchResult
from ttt_data.system.plain_text import printable, to_csv
from ttt_data.system.progress import progress
from ttt_data.system.signals import orderly_termination
from ttt_data.system.storage import (
    PathLike,
    as_path,
    check_writable,
    set_aside,
    would_change,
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
    plays: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Grade a class's agents and models.

    On 3x3 each submission is scored exactly. On a larger board the class plays a tournament.
    Each submission runs in a process of its own, with limits on its time and memory. That guards
    against accidents, and is no sandbox: the students' code runs as you.

    Parameters
    ----------
    folder : str or Path
        The class's folder, or its .zip as a course site gives it. A submission is the .zip that
        `ttt submit` makes, or a .py, .ipynb, .joblib or .json, or a folder or archive that holds
        one.
    function : str, default="choose"
        The name of the function that plays, in each student's code.
    gamma : float, default=inf
        The gamma at which an agent's probabilities are played. Infinite is greedy.
    seed : int, default=0
        The seed of the openings, and of agents that move at random.
    timeout : float, default=120
        The seconds of processor time for each submission.
    memory : float, default=1000
        The megabytes of memory for each submission.
    inputs : str, default=None
        How every agent takes a board, as in `as_player`.
    count_from : {0, 1}, default=None
        The number that every agent gives to the first square, as in `as_player`.
    answers : {"probabilities", "scores", "outcome"}, default=None
        What the agents' numbers are, as in `as_player`.
    board : str, default="3x3x3"
        The rules, such as "3x3x3-misere" or "connect-four".
    out : str or Path, default=None
        A .csv file for the table. A leaderboard and a report per student are written beside it.
        By default nothing is written.
    move_time : float, default=2
        The seconds of processor time for one move, in a tournament.
    plays : dict, default=None
        What plays, by a student's name or id, as in {"kim": "agent.py:choose"}. This settles the
        doubts in that student's `review`. Options for that student alone may follow, as in
        "agent.py:choose --inputs grid". The word "none" accepts that there is no grade.

    Returns
    -------
    DataFrame
        A row per student, with `name`, `points`, `exact`, `notes`, `error`, `file`, `function`,
        `same_as`, `failures`, `late`, and `id` if the download has one. `review` is empty if the
        grade is certain, and else says what to look at. On 3x3 it also has `win_x`, `win_o`,
        `worst_case_loss_x`, `worst_case_loss_o` and `optimal_share`. After a tournament it has
        `rating`, with its interval from `low` to `high`, `games`, and the counts of missed wins
        and blocks. `attrs["skipped"]` lists the entries of the folder that are no submissions.

    See Also
    --------
    score : Score one player.

    Examples
    --------
    >>> import ttt_data as ttt
    >>> files = ttt.export("P", "class/kim.json")
    >>> ttt.grade("class")[["name", "optimal_share"]]
      name  optimal_share
    0  kim            1.0
    """
    settings = GradingSettings(
        function=function,
        board=str(Rules.parse(board)),
        gamma=gamma,
        seed=seed,
        timeout=timeout,
        move_time=move_time,
        memory=memory,
        inputs=inputs,
        count_from=count_from,
        answers=answers,
    )
    table_file = None if out is None else as_path(out)
    if table_file and table_file.suffix.lower() != ".csv":
        raise ValueError(f"{table_file} must end in .csv.")

    with orderly_termination(), open_class(as_path(folder)) as class_folder:
        return _grade_class(class_folder, settings, plays or {}, table_file)


def _grade_class(
    folder: Path, settings: GradingSettings, plays: Mapping[str, str], table_file: Path | None
) -> pd.DataFrame:
    submissions, skipped = find_submissions(folder)
    students = [StudentRecord(submission, settings.job()) for submission in submissions]
    apply_plays(students, plays)
    if table_file:  # find out now, and not after the work
        check_writable([table_file, *_page_files(table_file, students)])

    results: list[MatchResult] = []
    try:
        run_class(students, results, settings)
        data_files = _find_data_files(students)
        students = [each for each in students if not set(each.submission.entries) <= data_files]
        skipped = sorted(skipped + [printable(file.name) for file in data_files])
        book = make_gradebook(students, results, settings)
        book.grades.attrs["skipped"] = skipped
        book.grades.attrs["standings"] = standings(book)
        if table_file:
            book.grades.attrs["saved_as"] = str(_write(book, students, skipped, table_file))
    except KeyboardInterrupt:
        if table_file and any(not student.error for student in students):
            _write_partial(make_gradebook(students, results, settings), table_file)
        raise
    return book.grades


def run_class(
    students: list[StudentRecord], results: list[MatchResult], settings: GradingSettings
) -> None:
    """Fill in the students' records, and in a final `results`. Ctrl-C leaves what is done."""
    with open_runner(settings) as runner, threadpool_limits(1):
        runner.map(partial(examine, runner=runner), students, "Grading")
        entrants = [student for student in students if not student.error]
        if settings.is_final and entrants:
            play_final(entrants, runner, results)
        find_look_alikes(entrants, runner)


def _find_data_files(students: list[StudentRecord]) -> set[Path]:
    """Return the loose files that hold no code and cannot play, and that a submission has read."""
    read = {path.name for each in students for path in each.seen.borrowed & each.seen.read}
    ungraded = [each.submission for each in students if each.error and each.submission.lender]
    files = [entry for submission in ungraded for entry in submission.entries]
    return {file for file in files if file.name in read and not is_code(file)}


def _reports_folder(table_file: Path) -> Path:
    return table_file.with_name(f"{table_file.stem}-reports")


def _page_files(table_file: Path, students: list[StudentRecord]) -> list[Path]:
    """Return the paths of the leaderboard, and then of the reports."""
    leaderboard_file = table_file.with_name(f"{table_file.stem}-leaderboard.html")
    report_files = [_reports_folder(table_file) / report_name(each.name) for each in students]
    return [leaderboard_file, *report_files]


def _write(
    book: Gradebook, students: list[StudentRecord], skipped: list[str], table_file: Path
) -> Path:
    """Write the table and the pages. Return where the table went, which differs if it is open."""
    pages = [leaderboard(book, _reports_folder(table_file).name, skipped)]
    pages += progress(reports(students, book), "Reports", len(students))
    table = to_csv(book.grades)
    page_files = _page_files(table_file, students)
    files = dict(zip(page_files, pages, strict=True))

    # Earlier pages may be another class's. They must be neither lost, nor sent out by mistake.
    folder = _reports_folder(table_file)
    earlier_pages = {page_files[0], *folder.glob("*.html")}
    if would_change(files) or not earlier_pages <= set(files):
        set_aside(sorted(earlier_pages), table_file.parent, folder / "earlier")

    to_keep = []
    if would_change({table_file: table}):
        to_keep.append(table_file)  # a teacher may have added marks to it
    renamed = write_atomically(files | {table_file: table}, to_keep)
    return renamed.get(table_file, table_file)


def _write_partial(book: Gradebook, table_file: Path) -> None:
    """Write the rows that were done before Ctrl-C, in a file of their own."""
    file = table_file.with_name(f"{table_file.stem}-partial.csv")
    notes = "Partial: the grading was stopped. " + book.grades["notes"]
    grades = book.grades.assign(notes=notes.str.strip())
    write_atomically({file: to_csv(grades)}, [file])
    warnings.warn(f"Stopped. The rows so far are in {file}.", stacklevel=3)
