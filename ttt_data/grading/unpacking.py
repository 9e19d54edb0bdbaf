"""Give a submission a folder of its own, and find the file that plays in it."""

import errno
import os
import re
import shutil
from pathlib import Path
from zipfile import ZipFile

from ttt_data.grading.submissions import CLUTTER, CODE, MODELS, Submission, is_visible
from ttt_data.yours.agents.notebooks import code_cells

MAX_BYTES, MAX_FILES = 1_000_000_000, 10_000
OUR_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE)
STARTER = r"""(?m)^def \w+\((\w+)\):\s+(""\".*""\"\s+)?return \1\.index\(["']\.["']\)\s*\Z"""


def unpack(submission: Submission, folder: Path, function: str) -> tuple[Path, list[str]]:
    """The copy that plays, and notes on that choice. A ValueError says why there is none."""
    try:
        own = [copy for entry in submission.entries for copy in _copy(entry, folder)]
        for entry in submission.borrowed:
            _copy(entry, folder / entry.name if entry.is_dir() else folder)
        archives = [file for file in own if file.suffix.lower() == ".zip"]
        for archive in archives if not _candidates(own, function) else []:
            own += _unzip(archive)
        ranks = _candidates(own, function)
    except OSError as error:
        if error.errno in OUR_FAULTS:
            raise
        name = Path(error.filename or "A file").name
        raise ValueError(f"{name} cannot be read: {error.strerror}.") from None

    def listed(files: list[Path]) -> str:
        return ", ".join(file.relative_to(folder).as_posix() for file in files[:5])

    if not ranks:
        kinds = f" None of these can play: {listed(own)}." * bool(own)
        raise ValueError(f"It holds no .py, .ipynb, .joblib or .json, loose or in a .zip.{kinds}")
    if len(ranks[0]) > 1:
        raise ValueError(
            f"It has several files that could play: {listed(ranks[0])}. "
            f"Keep one, or define {function} in just one."
        )
    file, notes = ranks[0][0], []
    used = _source(file) if file.suffix.lower() in CODE else f"{file.stem}.json"  # or its twin
    if others := [other for rank in ranks[1:] for other in rank if other.name not in used]:
        untouched = ", though it is the untouched starter" * _is_starter(file)
        notes.append(f"{listed([file])} played{untouched}. Also handed in: {listed(others)}.")
    if submission.borrowed and file.suffix.lower() in CODE:
        names = ", ".join(entry.name for entry in submission.borrowed[:5])
        notes.append(f"It was given a copy of what it names in the class folder: {names}.")
    return file, notes


def _candidates(files: list[Path], function: str) -> list[list[Path]]:
    """The files that could play, in ranks, the best first."""

    def ending(*suffixes: str) -> list[Path]:
        return [file for file in files if file.suffix.lower() in suffixes]

    def having(pattern: str, suffix: str) -> list[Path]:
        return [file for file in ending(suffix) if re.search(f"(?m)^({pattern})", _source(file))]

    defines = rf"def {function}\b|{function}\s*[=:]"
    scripts = having(defines, ".py") or having(r"def \w+\(\s*obs", ".py")  # or one for Kaggle
    # Of several, one that builds on the others goes first, and the starter last.
    imported = re.findall(r"(?m)^\s*(?:from|import) (\w+)", "\n".join(map(_source, scripts)))
    order = {file: (_is_starter(file), file.stem in imported) for file in scripts}
    ranks = [[file for file in scripts if order[file] == key] for key in sorted({*order.values()})]
    ranks += [having(rf"{defines}|def \w+\(\s*obs", ".ipynb")]
    if not any(ranks):
        ranks += [having(rf"from \S+ import .*\b{function}\b", ".py")]
    ranks += [ending(*MODELS), ending(".json")]
    return [*filter(None, ranks)] or [*filter(None, [ending(".py"), ending(".ipynb")])]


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
    """A file, or all that a folder holds. Gives the copies that are not hidden."""
    if not entry.is_dir():
        _check_size(entry, [entry.stat().st_size])
        return [Path(shutil.copyfile(entry, folder / entry.name))]
    copies, sizes = list[Path](), list[int]()
    for place, folders, names in os.walk(entry, followlinks=True):
        folders[:] = sorted(name for name in folders if is_visible(Path(name)))
        target = folder / Path(place).relative_to(entry)
        target.mkdir(exist_ok=True)
        for file in filter(Path.is_file, (Path(place, name) for name in sorted(names))):
            sizes.append(file.stat().st_size)
            _check_size(entry, sizes)
            copies.append(Path(shutil.copyfile(file, target / file.name)))
    return [*filter(is_visible, copies)]


def _unzip(file: Path) -> list[Path]:
    """Beside itself. `extract` keeps every path inside that folder, and makes no links."""
    try:
        with ZipFile(file) as archive:
            members = [
                member
                for member in archive.infolist()
                if not re.search(
                    rf"(^|/)({'|'.join(CLUTTER[:2])}|venv|\.\w[^/]*)/", member.filename
                )
            ]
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
