"""Write files whole or not at all, and keep a folder for one run at a time.

New content goes to a temporary file first, which is then renamed to its real name. A rename is
atomic: it happens completely or not at all, so a crash never leaves half a file.
"""

import os
import shutil
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from ttt_data.system.signals import orderly_termination

PathLike = str | os.PathLike[str]

SHARING_VIOLATION = 32  # Windows' error code for a file that is in use


# Paths and free names.


def as_path(path: PathLike) -> Path:
    """Return a user's file or folder name as a Path, with any ~ expanded."""
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"{path!r:.80} is not the name of a file or folder.")
    return Path(path).expanduser()


def numbered_paths(path: Path) -> Iterator[Path]:
    """Yield `path`, then path-2, path-3 and so on, with the number before any suffix."""
    yield path
    stem, dot, suffix = path.name.partition(".")
    for number in count(2):
        yield path.with_name(f"{stem}-{number}{dot}{suffix}")


def fallback_path(open_path: Path, taken: Collection[Path] = ()) -> Path:
    """Return a free name to use in place of a file that another program holds open, and warn."""
    free = _free_path(open_path, taken)
    warnings.warn(
        f"{open_path} is open in another program, so the new one is {free}.", stacklevel=4
    )
    return free


def _free_path(path: Path, taken: Collection[Path]) -> Path:
    """Return the first of the numbered paths that does not exist and is not in `taken`."""
    return next(name for name in numbered_paths(path) if not name.exists() and name not in taken)


def _temporary_path(path: Path) -> Path:
    """Return a random hidden name beside `path`. A rename is atomic only within one disk."""
    return path.resolve().with_name(f".{os.urandom(8).hex()}.part")


# Checks to make before long work, so that its results will not be lost.


def is_open_elsewhere(path: Path) -> bool:
    """Return whether a program holds the file so that it cannot be replaced, as Excel does."""
    try:
        # Renaming a file to itself changes nothing, but needs the same right as replacing it.
        path.resolve().replace(path.resolve())
    except OSError as error:
        is_in_use = getattr(error, "winerror", None) == SHARING_VIOLATION
        return is_in_use and path.is_file()
    return False


def check_closed(paths: Iterable[Path]) -> None:
    """Raise a ValueError if another program holds any of these files open."""
    for path in paths:
        if is_open_elsewhere(path):
            raise ValueError(f"{path} is open in another program. Close it, and try again.")


def check_writable(paths: Collection[Path]) -> None:
    """Raise an error unless all these files can be written. Missing folders are created."""
    check_closed(paths)
    for path in paths:
        with _temporary_file(path, b"0"):
            pass


# Writing files.


def write_atomically(
    files: Mapping[Path, bytes | None], back_up: Collection[Path] = ()
) -> dict[Path, Path]:
    """Write all these files, and delete those whose content is None; or else change nothing.

    An old file whose path is in `back_up` is not lost, but moved aside to a numbered name.

    A file that another program holds open stays as it is, and its new content goes to a numbered
    name. The result maps the path of each such file to that name.
    """
    files = dict(files)
    fallback_paths = {}
    open_paths = [path for path in files if is_open_elsewhere(path)]
    for path in open_paths:
        content = files.pop(path)
        if content is None:
            warnings.warn(f"{path} is out of date, but open in another program.", stacklevel=3)
        else:
            fallback = fallback_path(path, taken=files)
            files[fallback] = content
            fallback_paths[path] = fallback

    # Write every temporary file, and only then rename them all.
    with orderly_termination(), ExitStack() as cleanup:
        temporaries = {
            path: cleanup.enter_context(_temporary_file(path, content))
            for path, content in files.items()
            if content is not None
        }
        backups = _rename_all(files, temporaries, back_up)

    for path, backup in backups.items():
        if path in back_up:
            warnings.warn(f"{path} was in the way, and is now {backup}.", stacklevel=3)
        else:
            _remove(backup)
    return fallback_paths


@contextmanager
def _temporary_file(path: Path, content: bytes) -> Iterator[Path]:
    """Write a hidden file beside `path`, with its permissions. Remove it after, if still there."""
    _check_not_a_folder(path)
    temporary = _temporary_path(path)
    try:
        with _errors_naming(path):
            temporary.parent.mkdir(parents=True, exist_ok=True)
            with temporary.open("xb") as file:
                if path.exists():
                    shutil.copymode(path, temporary)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file
        yield temporary
    finally:
        _remove(temporary)


def _rename_all(
    paths: Collection[Path], temporaries: dict[Path, Path], back_up: Collection[Path]
) -> dict[Path, Path]:
    """Move each old file aside, and any temporary file into its place.

    Return where each old file went. If any step fails, all the steps so far are undone.
    """
    backups = {}
    with ExitStack() as undo:
        for path in paths:
            _check_not_a_folder(path)
            # Writing follows a symbolic link. Deleting removes the link itself.
            target = path.resolve() if path in temporaries else path
            # A single file takes one rename, with no moment at which it is missing.
            takes_one_rename = len(paths) == 1 and path in temporaries and path not in back_up

            with _errors_naming(path):
                if not target.exists():
                    undo.callback(_remove, target)
                elif not takes_one_rename:
                    backup = _free_path(target, paths) if path in back_up else _temporary_path(path)
                    backups[path] = backup
                    undo.callback(_restore, backup, target)
                    target.replace(backup)

                if path in temporaries:
                    temporaries[path].replace(target)
        undo.pop_all()  # every step worked, so there is nothing to undo
    return backups


def _restore(backup: Path, target: Path) -> None:
    if backup.exists():
        backup.replace(target)


def _check_not_a_folder(path: Path) -> None:
    if path.is_dir():
        raise ValueError(f"{path} is a folder. Give the name of a file.")


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _errors_naming(path: Path) -> Iterator[None]:
    """Make any OSError in this block name the user's file, and not our temporary one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error


def set_aside(files: Collection[Path], base: Path, earlier: Path) -> None:
    """Move those of the files that exist into a new numbered folder in `earlier`, and say so.

    Each keeps its path relative to `base`, so that links between them still work.
    """
    existing = [file for file in files if file.is_file()]
    if not existing:
        return
    folder = next(earlier / str(n) for n in count(1) if not (earlier / str(n)).exists())
    for file in existing:
        new_path = folder / file.relative_to(base)
        new_path.parent.mkdir(parents=True, exist_ok=True)
        file.rename(new_path)
    names = ", ".join(file.name for file in existing[:3]) + (", ..." if len(existing) > 3 else "")
    warnings.warn(f"What was there before is now in {folder}: {names}", stacklevel=3)


def would_change(files: Mapping[Path, bytes]) -> bool:
    """Return whether writing these files would replace one that holds something else."""
    return any(path.is_file() and path.read_bytes() != content for path, content in files.items())


# Folders for runs.


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Create the first free folder of path, path-2 and so on. Remove it after, if still empty."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for folder in numbered_paths(path):
        # Creating the folder is what claims it, so two runs can never get the same one.
        with suppress(FileExistsError):
            folder.mkdir()
            break
    try:
        yield folder
    finally:
        _remove_if_empty(folder)


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Create the folder and keep other runs out. Even a crash of the process frees the lock."""
    from filelock import FileLock, Timeout

    is_new = not folder.exists()
    lock_file = folder / ".running"
    lock = FileLock(lock_file, timeout=0)
    try:
        with _errors_naming(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with suppress(Timeout):
                lock.acquire()
        if not lock.is_locked:
            raise ValueError(f"Another run is writing to {folder}. Choose another folder, or wait.")
        yield
    finally:
        if lock.is_locked:
            _remove(lock_file)
            lock.release()
        if is_new:
            _remove_if_empty(folder)


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()  # refuses a folder that holds anything
