"""Copy folders and open archives, within a limit of size and without what tools leave behind."""

import errno
import os
import re
import shutil
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO
from unicodedata import normalize
from zipfile import ZipFile, ZipInfo

ARCHIVE_ENDING = re.compile(r"\.(zip|tar\.gz|tgz|tar)$", re.IGNORECASE)
CLUTTER = ["__MACOSX", "__pycache__", "venv", "site-packages", "node_modules"]
CLUTTER += ["Thumbs.db", "desktop.ini"]
MACHINE_FAULTS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EMFILE)  # not the student's
UTF8_FLAG = 0x800  # set in a zip for a name that is in UTF-8


@dataclass
class SizeLimit:
    """Counts what is written for one submission, and refuses more than is allowed."""

    max_bytes: int = 1_000_000_000
    max_files: int = 10_000
    n_bytes: int = 0
    n_files: int = 0

    def add(self, size: int, source: Path) -> None:
        """Count one more file, which comes from this folder or archive."""
        self.n_bytes += size
        self.n_files += 1
        if self.n_bytes > self.max_bytes or self.n_files > self.max_files:
            limit = f"{self.max_bytes // 10**6:,} MB and {self.max_files:,} files"
            raise ValueError(f"{source.name} is too large: the limit is {limit}.")


def absolute(path: str | os.PathLike[str]) -> Path:
    """Return a path from the root, with no "..". A link keeps the name by which code knows it."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def is_visible(name: str) -> bool:
    """Return whether a file or folder is neither hidden nor left behind by some tool."""
    return not (name.startswith(".") or name in CLUTTER)


def is_archive(path: Path) -> bool:
    """Return whether a file is named as a .zip or a .tar.gz is."""
    return bool(ARCHIVE_ENDING.search(path.name)) and not path.is_dir()


def walk_files(folder: Path) -> Iterator[Path]:
    """Yield the files in a folder and in its visible subfolders, in a fixed order."""
    for place, subfolders, names in os.walk(folder, followlinks=True):
        subfolders[:] = sorted(name for name in subfolders if is_visible(name))
        for name in sorted(names):
            file = Path(place, name)
            if file.is_file():
                yield file


def visible_files(folder: Path) -> list[Path]:
    """Return the files in and below a folder that a person put there."""
    return [file for file in walk_files(folder) if is_visible(file.name)]


def copy(source: Path, target: Path, limit: SizeLimit) -> None:
    """Copy a file, or all that a folder holds."""
    files = walk_files(source) if source.is_dir() else [source]
    for file in files:
        limit.add(file.stat().st_size, source)
        destination = target / normalize("NFC", str(file.relative_to(source)))
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, destination)


def extract(archive: Path, folder: Path, limit: SizeLimit) -> None:
    """Unpack an archive. Only plain files are written, and none outside the folder."""
    try:
        for name, size, content in _members(archive):
            name = normalize("NFC", name)  # macOS writes an accent apart from its letter
            parts = PurePosixPath(name.replace("\\", "/")).parts  # as some Windows tools write it
            # A colon would name another drive on Windows.
            parts = tuple(part.replace(":", "_") for part in parts if part.strip("/."))
            if not parts or not all(is_visible(part) for part in parts[:-1]):
                continue
            limit.add(size, archive)
            file = folder.joinpath(*parts)
            file.parent.mkdir(parents=True, exist_ok=True)
            with file.open("wb") as output:
                shutil.copyfileobj(content, output)
    except ValueError:
        raise
    except Exception as error:  # each kind of damage, and a password, has an error of its own
        if getattr(error, "errno", None) in MACHINE_FAULTS:
            raise
        reason = getattr(error, "strerror", None) or " ".join(str(error).split())
        raise ValueError(
            f"{archive.name} cannot be opened: {reason:.100}. Pack it again."
        ) from None


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    """Yield the name, size and content of each plain file in an archive."""
    if archive.suffix.lower() == ".zip":
        with ZipFile(archive) as zip_file:
            for info in zip_file.infolist():
                if not info.filename.endswith(("/", "\\")):
                    with zip_file.open(info) as content:
                        yield _name_in_zip(info), info.file_size, content
        return
    with tarfile.open(archive) as tar_file:
        for member in tar_file:
            stream = tar_file.extractfile(member) if member.isfile() else None
            if stream:
                yield member.name, member.size, stream


def _name_in_zip(info: ZipInfo) -> str:
    """Return a member's name. macOS writes it in UTF-8, but does not set the flag that says so."""
    if not info.flag_bits & UTF8_FLAG:
        with suppress(UnicodeError):
            return info.filename.encode("cp437").decode("utf-8")
    return info.filename
