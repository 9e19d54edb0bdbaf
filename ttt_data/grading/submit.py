"""Pack a student's agent into the zip to hand in, and prove that the zip is enough."""

import io
import os
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ttt_data.agents.archives import SizeLimit, absolute, copy, is_visible, visible_files
from ttt_data.agents.candidates import PLAYABLE_SUFFIXES, is_code, split_function_name
from ttt_data.agents.loading import among_copies
from ttt_data.agents.manifest import MANIFEST_NAME, Manifest, checksum
from ttt_data.grading.examining import Result, examine, result_of, run
from ttt_data.grading.reports import trial_report
from ttt_data.grading.review import for_student
from ttt_data.grading.runner import Runner, open_runner
from ttt_data.grading.settings import GradingSettings
from ttt_data.grading.student_record import StudentRecord
from ttt_data.grading.submissions import Submission
from ttt_data.grading.swiss_tournament import play_landmarks
from ttt_data.system.storage import check_writable, set_aside, would_change, write_atomically

USUAL_ZIP = Path("submission.zip")
EARLIER_FOLDER = "earlier-submissions"


@dataclass(frozen=True)
class Receipt:
    """What was packed, and how it was graded."""

    zip_file: Path
    report_file: Path
    packed: list[str]
    student: StudentRecord
    scores: list[list[str]]  # a table, with its headings


def submit(location: str, more: list[Path], settings: GradingSettings, out: Path | None) -> Receipt:
    """Write the zip and its report. If the zip would not do, write nothing and say why."""
    file_name, function = split_function_name(location)
    file = _existing(Path(file_name))
    if file.suffix.lower() not in PLAYABLE_SUFFIXES or file.is_dir():
        raise ValueError(f"{file_name} cannot play. Name a .py, .ipynb, .joblib or .json file.")
    zip_file = out or USUAL_ZIP
    if zip_file.suffix.lower() != ".zip":
        raise ValueError(f"{zip_file} must end in .zip.")
    report_file = zip_file.with_name(f"{zip_file.stem}-report.html")
    check_writable([zip_file, report_file])

    named = [_existing(path) for path in more]
    named = [each for path in named for each in (visible_files(path) if path.is_dir() else [path])]
    named = [path for path in named if path not in (zip_file.absolute(), report_file.absolute())]

    with open_runner(settings) as runner:
        [(student, content, packed)] = runner.map(
            lambda _: _pack_and_check(file, function, named, runner), [file], "Checking"
        )
        points = play_landmarks(student, runner) if settings.is_final else {}

    student.submission.name = zip_file.stem
    report, scores = trial_report(student, points, settings)
    files = {zip_file: content, report_file: report}
    unnamed = {report_file: report} if out else files  # what the user named is theirs to replace
    if would_change(unnamed):
        set_aside(unnamed, zip_file.parent, zip_file.parent / EARLIER_FOLDER)
    renamed = write_atomically(files)
    zip_file, report_file = (renamed.get(path, path) for path in files)
    return Receipt(zip_file, report_file, packed, student, scores)


def _pack_and_check(
    file: Path, function: str, named: list[Path], runner: Runner
) -> tuple[StudentRecord, bytes, list[str]]:
    """Run the agent, pack it, and run the zip elsewhere. Return that run, the zip and its names."""
    at_home, files = _run_at_home(file, function, named, runner)
    result = result_of(at_home)
    content = _pack(files, at_home, result)

    zip_copy = runner.new_folder() / USUAL_ZIP
    zip_copy.write_bytes(content)
    elsewhere = StudentRecord(Submission("", {zip_copy: zip_copy.name}), runner.settings.job())
    examine(elsewhere, runner)
    _refuse_reads_outside(elsewhere.seen.read, elsewhere.job.root)

    if elsewhere.error or result_of(elsewhere).differs_from(result):
        again, _ = _run_at_home(file, function, named, runner)
        if elsewhere.error or not result_of(again).differs_from(result):
            raise _refusal(
                "your agent does not play from the zip as it does here",
                elsewhere,
                f"If it needs more files, name them after {file.name} in the command. "
                "None can lie in a hidden folder.",
            )
        # It differs from itself too, as a search does that watches the clock.
        result = Result(result.figures, runner.settings.rules.cells)

    at_home.causes |= elsewhere.causes  # the student is about to be shown these too
    content = _pack(files, at_home, result)
    elsewhere.notes = at_home.notes + elsewhere.notes
    elsewhere.doubts = []
    return elsewhere, content, list(files)


def _run_at_home(
    file: Path, function: str, named: list[Path], runner: Runner
) -> tuple[StudentRecord, dict[str, Path]]:
    """Run the agent among its own files. Return that run, and what to pack, by name."""
    project = Path.cwd() if file.is_relative_to(Path.cwd()) else file.parent
    job = replace(runner.settings.job(), function=function)
    job = among_copies(file, job, project, runner.new_folder())
    originals = job.lender or job.root
    for path in named:
        if path.is_relative_to(originals):  # it may be read unseen
            copy(path, job.root / path.relative_to(originals), SizeLimit())

    student = StudentRecord(Submission("", {}), job)
    run(student, runner)
    if student.error:
        raise _refusal("your agent cannot be graded", student)
    if "function" in student.causes:
        advice = f"Name yours, as in: ttt submit {file.name}:FUNCTION"
        raise _refusal("it is not clear which function is your agent", student, advice)

    def original(path: Path) -> Path:
        return originals / path.relative_to(job.root) if path.is_relative_to(job.root) else path

    read = {original(path) for path in student.seen.read} - set(named)
    _refuse_reads_outside(read - {file}, project)
    # A hidden file, such as .env, often holds a password. So it is packed only if it is named.
    visible = [
        path for path in read - {file} if all(map(is_visible, path.relative_to(project).parts))
    ]
    files = [path for path in dict.fromkeys([file, *named, *sorted(visible)]) if path.is_file()]
    folders = [path.parent for path in files]
    working_folder = original(student.job.folders[0])
    if is_code(file) and len(files) > 1 and working_folder.is_relative_to(project):
        folders.append(working_folder)  # since its paths may start from there
    root = Path(os.path.commonpath(folders))
    return student, {path.relative_to(root).as_posix(): path for path in files}


def _pack(files: dict[str, Path], student: StudentRecord, result: Result) -> bytes:
    """Return the content of the zip. The first of the files is the one that plays."""
    files = {name: file for name, file in files.items() if file.name != MANIFEST_NAME}
    limit = SizeLimit()
    for file in files.values():
        limit.add(file.stat().st_size, student.job.file)
    manifest = Manifest(
        file=next(iter(files)),
        function=student.seen.function,
        board=str(student.job.rules),
        **vars(student.job.convention),
        checksums={name: checksum(file) for name, file in files.items()},
        accepted=list(student.causes),
        figures=result.figures,
        tolerance=result.tolerance,
    )

    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        # A bare ZipInfo has a fixed date, so the same files give the same zip.
        archive.writestr(ZipInfo(MANIFEST_NAME), manifest.to_bytes(), ZIP_DEFLATED)
        for name, file in files.items():
            archive.writestr(ZipInfo(name), file.read_bytes(), ZIP_DEFLATED)
    return content.getvalue()


def _existing(path: Path) -> Path:
    """Return the path from the root of a file or folder that the student has named."""
    full_path = absolute(path.expanduser())
    if not full_path.exists():
        raise FileNotFoundError(f"There is no file {str(path)!r}.")
    return full_path


def _refuse_reads_outside(read: set[Path], project: Path) -> None:
    for path in sorted(read):
        if not path.is_relative_to(project):
            raise ValueError(
                f"No new zip was made, since your agent reads {path}, which your teacher will not "
                "have. Keep its files in the folder in which you run ttt submit, and give their "
                'paths from there, as in "data/table.json".'
            )


def _refusal(reason: str, student: StudentRecord, advice: str = "") -> ValueError:
    words = [f"No new zip was made, since {reason}.", student.error, *student.causes.values()]
    return ValueError(for_student(" ".join(filter(None, [*words, advice]))))
