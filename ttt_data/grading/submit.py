"""Pack a student's agent into the zip to hand in, and grade that zip as the teacher will."""

import os
import tempfile
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from ttt_data.grading.agent_process import AgentProcess
from ttt_data.grading.grade import run_class
from ttt_data.grading.gradebook import make_gradebook
from ttt_data.grading.reports import reports
from ttt_data.grading.runner import open_runner
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.grading.student_wording import for_student
from ttt_data.grading.submissions import Submission
from ttt_data.judge.pairings import MatchResult
from ttt_data.system.storage import check_writable, write_atomically
from ttt_data.yours.submissions.candidates import PLAYABLE_SUFFIXES
from ttt_data.yours.submissions.code_doubts import NAMES_OUTSIDE
from ttt_data.yours.submissions.manifest import MANIFEST_NAME, Manifest
from ttt_data.yours.submissions.named_files import split_function_name
from ttt_data.yours.submissions.packing import data_left_out, files_to_pack, pack


@dataclass(frozen=True)
class Receipt:
    """What was packed, and how it was graded."""

    zip_file: Path
    report_file: Path
    packed: list[str]
    row: dict[Any, Any]  # of the table of grades
    notes: list[str]
    doubts: list[str]  # why it may play worse than its author expects


def submit(location: str, more: list[Path], settings: GradingSettings, out: Path) -> Receipt:
    """Write the zip and its report. If the agent cannot be graded, write nothing and say why."""
    file_name, function = split_function_name(location)
    file = _existing(Path(file_name))
    if file.suffix.lower() not in PLAYABLE_SUFFIXES or file.is_dir():
        raise ValueError(f"{file_name} cannot play. Name a .py, .ipynb, .joblib or .json file.")
    if out.suffix.lower() != ".zip":
        raise ValueError(f"{out} must end in .zip.")
    report_file = out.with_name(f"{out.stem}-report.html")
    check_writable([out, report_file])

    own_output = [out.resolve(), report_file.resolve()]
    files = files_to_pack(file, [_existing(path) for path in more], leave_out=own_output)
    trial = _try_loading(files, function, settings)
    manifest = Manifest(
        file=trial.file,
        function=trial.function,
        board=settings.board,
        checksums={},
        # The student sees what the others do to the grade. This one would show only later.
        accepted=[doubt for doubt in trial.doubts if not doubt.startswith(NAMES_OUTSIDE)],
        **vars(settings.convention) | trial.convention,
    )
    content = pack(files, manifest)

    with tempfile.TemporaryDirectory() as folder:
        zip_copy = Path(folder, out.name)
        zip_copy.write_bytes(content)
        student = StudentRecord(Submission(out.stem, {zip_copy: out.name}))
        results: list[MatchResult] = []
        run_class([student], results, settings)
    _refuse_if_failed(student)
    book = make_gradebook([student], results, settings)
    [report] = reports([student], book)

    doubts = list(student.doubts)
    left_out = data_left_out(files, leave_out=own_output)
    if left_out:
        doubts.append(
            f"Not packed: {', '.join(left_out)}. If your agent reads such a file, name it after "
            f"{file.name} in the command."
        )
    [row] = book.grades.to_dict("records")
    notes = [note for note in trial.notes if note not in student.notes] + [row["notes"]]
    for doubt in doubts:
        notes[-1] = notes[-1].replace(doubt, "").strip()  # they are shown apart

    to_keep = [out] if out.exists() and not _is_submission(out) else []
    renamed = write_atomically({out: content, report_file: report}, to_keep)
    return Receipt(
        zip_file=renamed.get(out, out),
        report_file=renamed.get(report_file, report_file),
        packed=list(files),
        row=row,
        notes=[for_student(note) for note in notes if note],
        doubts=doubts,
    )


def _existing(path: Path) -> Path:
    """Return a path from the root. A link keeps its name, since the code knows it by that."""
    if not path.expanduser().exists():
        raise FileNotFoundError(f"There is no file {str(path)!r}.")
    return Path(os.path.normpath(path.expanduser().absolute()))


def _try_loading(files: dict[str, Path], function: str, settings: GradingSettings) -> StudentRecord:
    """Load the agent, to learn its function and convention. Refuse if the function is in doubt."""
    entries = {file: name for name, file in files.items()}
    student = StudentRecord(Submission("", entries), next(iter(files)), function)
    with open_runner(settings) as runner:
        runner.map(partial(runner.unpack_and_test, test=_load), [student], "Loading")
    if student.function_doubt:
        raise ValueError(
            f"No new zip was made, since it is not clear which function is your agent. In a trial, "
            f"{student.function_doubt} Name yours, as in: ttt submit {student.file}:FUNCTION"
        )
    _refuse_if_failed(student)
    return student


def _load(student: StudentRecord, process: AgentProcess) -> None:
    student.note_reply(process.ask("load"))
    student.note_reply(process.ask("find_convention"))


def _refuse_if_failed(student: StudentRecord) -> None:
    if student.error:
        reasons = for_student(" ".join([student.error, *student.doubts]))
        raise ValueError(f"No new zip was made, since your agent cannot be graded. {reasons}")


def _is_submission(file: Path) -> bool:
    """Return whether a zip is one that we packed, which may be replaced."""
    try:
        with ZipFile(file) as archive:
            return MANIFEST_NAME in archive.namelist()
    except (BadZipFile, OSError):
        return False
