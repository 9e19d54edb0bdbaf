"""Read a class as a course site hands it out: in one zip, and with the students' files renamed."""

import re
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from ttt_data.agents.archives import SizeLimit, extract, is_archive, is_visible, walk_files
from ttt_data.agents.candidates import PLAYABLE_SUFFIXES, is_code, source_of
from ttt_data.agents.manifest import MANIFEST_NAME

MAX_CLASS_BYTES = 20_000_000_000
MAX_CLASS_FILES = 200_000

# As in "kimjo_LATE_104_9005_agent.py". What was typed into the site has no number of its own.
CANVAS_FILE = r"_(\d+_(?P<original>.+)|(text|link)\.html)"
CANVAS_NAME = re.compile(r"(?P<name>.+?)(?P<late>_LATE|_late)?_(?P<id>\d+)" + CANVAS_FILE)
# As in "LATE_anon_Ab3xZ_9005_agent.py", where the grading is anonymous.
ANONYMOUS_NAME = re.compile(r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[0-9A-Za-z]{5}))" + CANVAS_FILE)
# What Canvas adds to a name that it has had before: a number, and later a UUID.
ADDED_NUMBER = re.compile(r"-(\d\d?|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")
# As in the folder "Kim Jo_104_assignsubmission_file_", or that with "agent.py" added to it.
MOODLE_NAME = re.compile(
    r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_(file|onlinetext)(_(?P<original>.*))?"
)


@dataclass(frozen=True)
class Owner:
    """The student to whom a course site says that an entry belongs."""

    name: str
    id: str
    is_late: bool = field(default=False, compare=False)


@contextmanager
def open_class(path: Path) -> Iterator[Path]:
    """Give the folder that holds the submissions. A class's zip is unpacked for the time being."""
    if not path.exists():
        raise FileNotFoundError(f"There is no folder or .zip {str(path)!r}.")
    if not (path.is_dir() or is_archive(path)):
        raise ValueError(f"{path} is no folder or .zip. To grade one file, put it in a folder.")
    archive = _sole_download_in(path) if path.is_dir() else path
    if archive is None:
        yield path
        return

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as temporary:
        folder = Path(temporary, archive.stem)
        folder.mkdir()
        extract(archive, folder, SizeLimit(MAX_CLASS_BYTES, MAX_CLASS_FILES))
        folder = _without_wrappers(folder)
        if (folder / MANIFEST_NAME).is_file():  # one student's zip, and so a class of one
            class_of_one = Path(tempfile.mkdtemp(dir=temporary))
            folder.rename(class_of_one / archive.stem)
            folder = class_of_one
        yield folder


def find_owners(entries: Collection[Path]) -> dict[Path, tuple[Owner, str]]:
    """Return the owner and the original name of each entry that a course site has named."""
    moodle = _matches(MOODLE_NAME, entries)
    canvas = _matches(CANVAS_NAME, [entry for entry in entries if entry not in moodle])
    canvas |= _matches(ANONYMOUS_NAME, entries)
    canvas_owners = {owner for owner, _ in canvas.values()}
    if len({owner.id for owner in canvas_owners}) < len(canvas_owners):
        return moodle  # the numbers are no ids, as in kim_2026_1_agent.py and bo_2026_1_agent.py
    return moodle | _without_added_numbers(canvas)


def _without_added_numbers(canvas: dict[Path, tuple[Owner, str]]) -> dict[Path, tuple[Owner, str]]:
    """Undo the "-1" that Canvas adds to a file that it has had before, unless code names it."""
    code: dict[Owner, str] = defaultdict(str)
    for entry, (owner, _) in canvas.items():
        code[owner] += source_of(entry) if is_code(entry) else ""

    restored = {}
    for entry, (owner, name) in canvas.items():
        restored[entry] = (owner, name if name in code[owner] else ADDED_NUMBER.sub("", name))
    return restored


def _matches(pattern: re.Pattern[str], entries: Collection[Path]) -> dict[Path, tuple[Owner, str]]:
    found = {}
    for entry in entries:
        match = pattern.fullmatch(normalize("NFC", entry.name))
        if match:
            original = "" if entry.is_dir() else (match["original"] or "").strip(".") or entry.name
            is_late = bool(match.groupdict().get("late"))
            found[entry] = (Owner(match["name"], match["id"], is_late), original)
    return found


def _sole_download_in(folder: Path) -> Path | None:
    """Return the zip from a course site, if a folder holds that and no other work."""
    entry = _sole_entry(folder)
    if entry is None or entry.suffix.lower() != ".zip":
        return None
    try:
        with ZipFile(entry) as archive:
            names = {Path(part) for name in archive.namelist() for part in name.split("/")[:2]}
    except (BadZipFile, OSError):  # its row will say so
        return None
    owners = {owner for owner, _ in find_owners(names).values()}
    return entry if len(owners) > 1 else None


def _without_wrappers(folder: Path) -> Path:
    """Go down through the folders that hold nothing but one other folder."""
    entry = _sole_entry(folder)
    return _without_wrappers(entry) if entry and entry.is_dir() else folder


def _sole_entry(folder: Path) -> Path | None:
    """Return the only work in a folder, unless a course site has named it as one student's."""
    entries = [each for each in folder.iterdir() if is_visible(each.name) and not is_document(each)]
    return entries[0] if len(entries) == 1 and not find_owners(entries) else None


def is_document(entry: Path) -> bool:
    """Return whether an entry is no work: a roster, say, or the last grades or their reports."""
    if not entry.is_dir():
        return entry.suffix.lower() in (".csv", ".html", ".md", ".xlsx", ".yml")
    return entry.name.endswith("-reports") and not any(
        file.suffix.lower() in PLAYABLE_SUFFIXES or is_archive(file) for file in walk_files(entry)
    )
