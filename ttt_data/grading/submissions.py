"""Sort the entries of a class folder into submissions. Each belongs to one, or is skipped."""

import re
from dataclasses import dataclass
from pathlib import Path

from ttt_data.system.plain_text import printable

MAX_SUBMISSIONS = 1000
CODE_SUFFIXES = (".py", ".ipynb")
MODEL_SUFFIXES = (".joblib", ".pkl")
DOCUMENT_SUFFIXES = (".csv", ".html", ".md", ".xlsx")  # such as a roster, or the last grades
CLUTTER = ("__MACOSX", "__pycache__", "__init__.py", "venv", "Thumbs.db", "desktop.ini")
# Text between quotes or slashes, which may be the name of a file.
POSSIBLE_FILE_NAME = r"""(?<=["'/\\])[^"'/\\\n]+(?=["'/\\])"""


@dataclass(frozen=True)
class Submission:
    """What one student handed in."""

    name: str
    entries: list[Path]  # a folder, or the files of one name, such as a .joblib and its .json
    borrowed: list[Path]  # the other entries of the class folder that its code names


def find_submissions(folder: Path, ignore: Path | None) -> tuple[list[Submission], list[str]]:
    """Return the submissions, and the names of the entries that are none."""
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no folder {str(folder)!r}.")
    everything = sorted(folder.iterdir())
    entries = [entry for entry in everything if is_visible(entry) and entry.resolve() != ignore]
    groups = _group_by_name(entries)
    if len(groups) > 2 * MAX_SUBMISSIONS:  # refuse before reading them all
        raise _wrong_count_error(folder, len(groups))

    candidates = [Submission(name, group, _files_needed(group, entries)) for name, group in groups]
    borrowed = {entry for candidate in candidates for entry in candidate.borrowed}
    data_files = {entry for entry in borrowed if not _may_play(entry)}
    submissions: dict[str, Submission] = {}
    for candidate in candidates:
        if all(entry in data_files or _is_document(entry) for entry in candidate.entries):
            continue
        name = printable(candidate.name)
        while name.lower() in submissions:  # each needs a report of its own, on any file system
            name += "+"
        submissions[name.lower()] = Submission(name, candidate.entries, candidate.borrowed)
    if not 1 <= len(submissions) <= MAX_SUBMISSIONS:
        raise _wrong_count_error(folder, len(submissions))

    taken = {entry for submission in submissions.values() for entry in submission.entries}
    skipped = [printable(entry.name) for entry in everything if entry not in taken]
    return list(submissions.values()), skipped


def is_visible(entry: Path) -> bool:
    """Return whether an entry is neither hidden nor left behind by some tool."""
    return not (entry.name.startswith(".") or entry.name in CLUTTER)


def _group_by_name(entries: list[Path]) -> list[tuple[str, list[Path]]]:
    """Put files that differ only in their endings together. A folder stays by itself."""
    groups: dict[tuple[str, bool], list[Path]] = {}
    for entry in entries:
        name = entry.name if entry.is_dir() else re.sub(r"\.(py|tar)$", "", entry.stem)
        groups.setdefault((name, entry.is_dir()), []).append(entry)
    return [(name, group) for (name, _), group in groups.items()]


def _is_document(entry: Path) -> bool:
    return entry.suffix.lower() in DOCUMENT_SUFFIXES and not entry.is_dir()


def _may_play(entry: Path) -> bool:
    """Return whether an entry gets a row of its own, even if another submission uses it."""
    return entry.is_dir() or entry.suffix.lower() in (*CODE_SUFFIXES, ".joblib", ".json", ".zip")


def _files_needed(own: list[Path], entries: list[Path]) -> list[Path]:
    """Return the entries that loose files need from beside them, directly or through another."""
    suffixes = [file.suffix.lower() for file in own if file.suffix.lower() != ".json"]
    if suffixes == [".joblib"]:
        return [entry for entry in entries if entry.suffix == ".py"]  # one may define its classes
    needed: list[Path] = []
    unread = list(own)
    while unread:
        names = _names_in_code(unread.pop(0))
        new = [entry for entry in entries if entry.name in names and entry not in own + needed]
        needed += new
        unread += new
    return needed


def _names_in_code(file: Path) -> set[str]:
    """Return the names of the files and folders that some code may import or open."""
    if file.suffix.lower() not in CODE_SUFFIXES:
        return set()
    try:
        source = file.read_text("utf-8", "replace")
    except OSError:  # its row will say so
        return set()
    imports = " ".join(re.findall(r"\b(?:from|import) ([\w, ]+)", source))
    modules = re.findall(r"\w+", imports)
    module_files = [f"{module}.py" for module in modules]
    return {*modules, *module_files, *re.findall(POSSIBLE_FILE_NAME, source)}


def _wrong_count_error(folder: Path, count: int) -> ValueError:
    return ValueError(
        f"{folder} has {count:,} submissions, and needs from 1 to {MAX_SUBMISSIONS:,}. "
        "Each is a .py, .ipynb, .joblib or .json, or a folder or .zip that holds one."
    )
