"""Sort the entries of a class folder into submissions. Each belongs to one, or is skipped."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ttt_data.agents.archives import is_visible
from ttt_data.grading.downloads import Owner, find_owners, is_document
from ttt_data.system.plain_text import printable

MAX_SUBMISSIONS = 1000


@dataclass
class Submission:
    """What one student handed in."""

    name: str
    # Each file or folder, with its name in the student's own folder. A folder's content is "".
    entries: dict[Path, str]
    id: str = ""  # from the course site
    is_late: bool = False  # as the course site says
    lender: Path | None = None  # for loose files: the class's folder, which may hold their others
    doubts: list[str] = field(default_factory=list)


def find_submissions(folder: Path) -> tuple[list[Submission], list[str]]:
    """Return the submissions, and the names of the entries that are none."""
    everything = sorted(folder.resolve().iterdir())
    entries = [each for each in everything if is_visible(each.name) and each.name != "__init__.py"]

    owners = find_owners(entries)
    loose = _group_by_name([entry for entry in entries if entry not in owners])
    submissions = _group_by_owner(owners)
    submissions += [each for each in loose if not all(map(is_document, each.entries))]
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
        submission.is_late |= owner.is_late
        if original in submission.entries.values():  # neither may replace the other
            original = f"{entry.stem}/{original}"
        submission.entries[entry] = original
    return list(groups.values())


def _group_by_name(entries: list[Path]) -> list[Submission]:
    """Put files that differ only in their endings together. A folder stays by itself."""
    groups: dict[str | Path, Submission] = {}
    for entry in entries:
        if entry.is_dir():
            groups[entry] = Submission(entry.name, {entry: ""})
            continue
        name = re.sub(r"\.(py|tar)$", "", entry.stem)
        submission = groups.setdefault(name, Submission(name, {}, lender=entry.parent))
        submission.entries[entry] = entry.name
    return list(groups.values())


def _give_distinct_names(submissions: list[Submission]) -> None:
    """Add its id, or else +, to a name that is taken, since each needs a report of its own."""
    for submission in submissions:
        submission.name = unicodedata.normalize("NFC", printable(submission.name))
    counts = Counter(submission.name.lower() for submission in submissions)

    taken = set()
    for submission in submissions:
        is_shared = counts[submission.name.lower()] > 1
        if is_shared and submission.id:
            submission.name += f" ({submission.id})"
        elif is_shared:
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
