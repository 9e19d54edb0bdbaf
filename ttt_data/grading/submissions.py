"""Sort the entries of a class folder into submissions. Each belongs to one, or is skipped."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ttt_data.grading.downloads import Owner, find_owners, is_document
from ttt_data.system.plain_text import printable
from ttt_data.yours.submissions.archives import is_archive, is_visible
from ttt_data.yours.submissions.named_files import files_needed_by, is_code

MAX_SUBMISSIONS = 1000
MAX_LISTED = 5  # files in one message


@dataclass
class Submission:
    """What one student handed in."""

    name: str
    # Each file or folder, with its name in the student's own folder. A folder's content is "".
    entries: dict[Path, str]
    id: str = ""  # from the course site
    borrowed: dict[Path, str] = field(default_factory=dict)  # what its code names, of the others
    doubts: list[str] = field(default_factory=list)


def find_submissions(folder: Path, ignore: Path | None) -> tuple[list[Submission], list[str]]:
    """Return the submissions, and the names of the entries that are none."""
    everything = sorted(folder.resolve().iterdir())
    entries = [entry for entry in everything if is_visible(entry.name)]
    entries = [each for each in entries if each.name != "__init__.py" and each.resolve() != ignore]

    owners = find_owners(entries)
    loose_entries = [entry for entry in entries if entry not in owners]
    loose = _group_by_name(loose_entries)
    if len(loose) > 2 * MAX_SUBMISSIONS:  # refuse before reading them all
        raise _wrong_count_error(folder, len(loose))
    for submission in loose:
        _lend_files(submission, loose_entries)

    borrowed = {entry for submission in loose for entry in submission.borrowed}
    data_files = {entry for entry in borrowed if not _may_play(entry)}
    no_work = data_files | {entry for entry in loose_entries if is_document(entry)}
    submissions = _group_by_owner(owners)
    submissions += [each for each in loose if not no_work.issuperset(each.entries)]
    if not 1 <= len(submissions) <= MAX_SUBMISSIONS:
        raise _wrong_count_error(folder, len(submissions))
    submissions.sort(key=lambda submission: min(submission.entries))
    _give_distinct_names(submissions)

    taken = {entry for submission in submissions for entry in submission.entries}
    skipped = [printable(entry.name) for entry in everything if entry not in taken]
    return submissions, skipped


def _group_by_owner(owners: dict[Path, tuple[Owner, str]]) -> list[Submission]:
    """Put together all that a course site holds of each student, under the original names."""
    groups: dict[Owner, Submission] = {}
    for entry, (owner, original) in owners.items():
        submission = groups.setdefault(owner, Submission(owner.name, {}, owner.id))
        if original in submission.entries.values():  # neither may replace the other
            original = f"{entry.stem}/{original}"
        submission.entries[entry] = original
    return list(groups.values())


def _group_by_name(entries: list[Path]) -> list[Submission]:
    """Put files that differ only in their endings together. A folder stays by itself."""
    groups: dict[tuple[str, bool], Submission] = {}
    for entry in entries:
        name = entry.name if entry.is_dir() else re.sub(r"\.(py|tar)$", "", entry.stem)
        submission = groups.setdefault((name, entry.is_dir()), Submission(name, {}))
        submission.entries[entry] = "" if entry.is_dir() else entry.name
    return list(groups.values())


def _lend_files(submission: Submission, entries: list[Path]) -> None:
    """Give loose files what they need from beside them. That may be a classmate's, so doubt it."""
    own_files = [entry for entry in submission.entries if entry.is_file()]
    others = [entry for entry in entries if entry not in submission.entries]
    suffixes = {file.suffix.lower() for file in own_files}
    if suffixes - {".json"} == {".joblib"}:
        # One may define the model's class. If that one is used, loading the model will say so.
        submission.borrowed = {entry: entry.name for entry in others if entry.suffix == ".py"}
        return

    needed = {path for file in own_files for path in files_needed_by(file, file.parent)}
    needed |= {folder for path in needed for folder in path.parents}
    submission.borrowed = {entry: entry.name for entry in others if entry in needed}
    if submission.borrowed:
        names = ", ".join(list(submission.borrowed.values())[:MAX_LISTED])
        submission.doubts.append(f"It was given a copy of {names}, from the class's folder.")


def _may_play(entry: Path) -> bool:
    """Return whether an entry gets a row of its own, even if another submission uses it."""
    is_model = entry.suffix.lower() in (".joblib", ".json")
    return entry.is_dir() or is_code(entry) or is_archive(entry) or is_model


def _give_distinct_names(submissions: list[Submission]) -> None:
    """Add + to a name that is taken, since each needs a report of its own on any file system."""
    for submission in submissions:
        submission.name = unicodedata.normalize("NFC", printable(submission.name))
    counts = Counter(submission.name.lower() for submission in submissions)

    taken = set()
    for submission in submissions:
        if counts[submission.name.lower()] > 1 and not submission.id:
            submission.doubts.append("Another submission has the same name.")
        while submission.name.lower() in taken:
            submission.name += "+"
        taken.add(submission.name.lower())


def _wrong_count_error(folder: Path, count: int) -> ValueError:
    return ValueError(
        f"{folder.resolve().name} has {count:,} submissions, and needs from 1 to "
        f"{MAX_SUBMISSIONS:,}. Each is a .py, .ipynb, .joblib or .json, or a folder or .zip that "
        "holds one."
    )
