"""Give a submission a folder of its own, and find the file that plays in it."""

import errno
import os
import re
import shutil
from pathlib import Path
from zipfile import ZipFile

from ttt_data.grading.submissions import CODE_SUFFIXES, MODEL_SUFFIXES, Submission, is_visible
from ttt_data.yours.agents.notebooks import code_cells

MAX_BYTES = 1_000_000_000
MAX_FILES = 10_000
MAX_LISTED = 5  # files in one message
MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE)  # not the student's
CLUTTER_FOLDER = r"(^|/)(__MACOSX|__pycache__|venv|\.\w[^/]*)/"
# The function that the assignment hands out, which takes the first empty square.
STARTER = r"""(?m)^def \w+\((\w+)\):\s+(""\".*""\"\s+)?return \1\.index\(["']\.["']\)\s*\Z"""


def unpack(submission: Submission, folder: Path, function: str) -> tuple[Path, list[str]]:
    """Return the copy that plays, and notes on that choice. A ValueError says why there is none."""
    try:
        files = _copy_submission(submission, folder, function)
        ranks = _rank_candidates(files, function)
    except OSError as error:
        if error.errno in MACHINE_FAULTS:
            raise
        name = Path(error.filename or "A file").name
        raise ValueError(f"{name} cannot be read: {error.strerror}.") from None

    def listed(files: list[Path]) -> str:
        return ", ".join(file.relative_to(folder).as_posix() for file in files[:MAX_LISTED])

    if not ranks:
        message = "It holds no .py, .ipynb, .joblib or .json, loose or in a .zip."
        if files:
            message += f" None of these can play: {listed(files)}."
        raise ValueError(message)
    best, *lower_ranks = ranks
    if len(best) > 1:
        raise ValueError(
            f"It has several files that could play: {listed(best)}. "
            f"Keep one, or define {function} in just one."
        )

    [file] = best
    is_code = file.suffix.lower() in CODE_SUFFIXES
    mentioned = _source(file) if is_code else f"{file.stem}.json"  # a model uses its .json
    unused = [other for rank in lower_ranks for other in rank if other.name not in mentioned]
    notes = []
    if unused:
        though = ", though it is the untouched starter" if _is_starter(file) else ""
        notes.append(f"{listed([file])} played{though}. Also handed in: {listed(unused)}.")
    if submission.borrowed and is_code:
        names = ", ".join(entry.name for entry in submission.borrowed[:MAX_LISTED])
        notes.append(f"It was given a copy of what it names in the class folder: {names}.")
    return file, notes


def _copy_submission(submission: Submission, folder: Path, function: str) -> list[Path]:
    """Copy and unzip a submission into the folder. Return its own files there."""
    files = []
    for entry in submission.entries:
        files += _copy(entry, folder)
    for entry in submission.borrowed:
        _copy(entry, folder / entry.name if entry.is_dir() else folder)
    if not _rank_candidates(files, function):
        for archive in _ending_in(files, ".zip"):
            files += _unzip(archive)
    return files


def _rank_candidates(files: list[Path], function: str) -> list[list[Path]]:
    """Return the files that could play, in groups from the likeliest down."""
    scripts = _ending_in(files, ".py")
    notebooks = _ending_in(files, ".ipynb")
    defines_function = rf"def {function}\b|{function}\s*[=:]"
    defines_kaggle_agent = r"def \w+\(\s*obs"

    agents = _with_line(scripts, defines_function) or _with_line(scripts, defines_kaggle_agent)
    # Of several, one that builds on the others goes first, and the starter last.
    sources = "\n".join(_source(file) for file in agents)
    imported = re.findall(r"(?m)^\s*(?:from|import) (\w+)", sources)
    order = {file: (_is_starter(file), file.stem in imported) for file in agents}
    ranks = []
    for key in sorted(set(order.values())):
        ranks.append([file for file in agents if order[file] == key])

    ranks.append(_with_line(notebooks, f"{defines_function}|{defines_kaggle_agent}"))
    if not any(ranks):
        ranks.append(_with_line(scripts, rf"from \S+ import .*\b{function}\b"))
    ranks.append(_ending_in(files, *MODEL_SUFFIXES))
    ranks.append(_ending_in(files, ".json"))
    if not any(ranks):
        ranks = [scripts, notebooks]
    return [rank for rank in ranks if rank]


def _ending_in(files: list[Path], *suffixes: str) -> list[Path]:
    return [file for file in files if file.suffix.lower() in suffixes]


def _with_line(files: list[Path], pattern: str) -> list[Path]:
    """Return the files in whose code some line begins with the pattern."""
    return [file for file in files if re.search(f"(?m)^({pattern})", _source(file))]


def _source(file: Path) -> str:
    if file.suffix.lower() == ".py":
        return file.read_text("utf-8-sig", errors="replace")
    try:
        return "\n".join(code_cells(file))
    except ValueError:  # which its row will say, if nothing else plays
        return ""


def _is_starter(file: Path) -> bool:
    return file.suffix == ".py" and bool(re.search(STARTER, _source(file)))


def _copy(entry: Path, folder: Path) -> list[Path]:
    """Copy a file, or all that a folder holds. Return the copies that are not hidden."""
    if not entry.is_dir():
        _check_size(entry, [entry.stat().st_size])
        return [Path(shutil.copyfile(entry, folder / entry.name))]
    copies = []
    sizes = []
    for place, subfolders, names in os.walk(entry, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if is_visible(Path(name)))
        target = folder / Path(place).relative_to(entry)
        target.mkdir(exist_ok=True)
        for name in sorted(names):
            file = Path(place, name)
            if file.is_file():
                sizes.append(file.stat().st_size)
                _check_size(entry, sizes)
                copies.append(Path(shutil.copyfile(file, target / name)))
    return [copy for copy in copies if is_visible(copy)]


def _unzip(file: Path) -> list[Path]:
    """Unpack a zip beside itself. `extract` keeps every path in that folder, and makes no links."""
    try:
        with ZipFile(file) as archive:
            members = archive.infolist()
            members = [each for each in members if not re.search(CLUTTER_FOLDER, each.filename)]
            _check_size(file, [member.file_size for member in members])
            files = [Path(archive.extract(member, file.parent)) for member in members]
    except (OSError, ValueError):
        raise
    except Exception as error:  # each kind of damage, and a password, has an error of its own
        raise ValueError(f"{file.name} cannot be opened: {error!s:.100}. Zip it again.") from None
    return sorted({file for file in files if file.is_file() and is_visible(file)})


def _check_size(entry: Path, sizes: list[int]) -> None:
    if len(sizes) > MAX_FILES or sum(sizes) > MAX_BYTES:
        limit = f"{MAX_BYTES // 10**6:,} MB and {MAX_FILES:,} files"
        raise ValueError(f"{entry.name} is too large: the limit is {limit}.")
