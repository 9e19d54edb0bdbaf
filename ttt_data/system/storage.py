"""Files are written whole or not at all, and a folder belongs to one run at a time."""

import os
import shutil
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from ttt_data.system.signals import orderly_termination

PathLike = str | os.PathLike[str]

SHARING_VIOLATION = 32  # Windows' error for a file that is in use


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike):
        raise ValueError(f"{path!r:.80} is not the name of a file or folder.")
    return Path(path).expanduser()


def is_open_elsewhere(path: Path) -> bool:
    """Whether a program has it open so that it cannot be replaced, as Excel does on Windows."""
    try:
        path.resolve().replace(path.resolve())  # changes nothing, but needs the same right
    except OSError as error:
        return getattr(error, "winerror", None) == SHARING_VIOLATION and path.is_file()
    return False


def check_closed(paths: Iterable[Path]) -> None:
    """To be called before the work whose results will replace these files."""
    for path in paths:
        if is_open_elsewhere(path):
            raise ValueError(f"{path} is open in another program. Close it, and try again.")


def check_writable(paths: Collection[Path]) -> None:
    """The same, and that their folders exist and take files."""
    check_closed(paths)
    for path in paths:
        if path.is_dir():
            raise ValueError(f"{path} is a folder. Give the name of a file.")
        with _blaming(path), ExitStack() as tidy:
            tidy.callback(_remove, draft := _passing_name(path))
            _write_draft(draft, b"0", path)


def fallback_path(held: Path, taken: Collection[Path] = ()) -> Path:
    """Where to save what was meant for a file that is held open. A warning says so."""
    free = _free_name(held, taken)
    warnings.warn(f"{held} is open in another program, so the new one is {free}.", stacklevel=4)
    return free


def write_atomically(
    files: Mapping[Path, bytes | None], spare: Collection[Path] = ()
) -> dict[Path, Path]:
    """Write all of these files, and delete those whose content is None; or else change nothing.

    What the paths in `spare` hold now is not lost, but moved aside under a free name. A file
    that is held open stays, and its new content takes a free name. Gives those names, by path.
    """
    files, renamed = dict(files), {}
    for path in [*filter(is_open_elsewhere, files)]:
        if (content := files.pop(path)) is None:
            warnings.warn(f"{path} is out of date, but open in another program.", stacklevel=3)
        else:
            renamed[path] = fallback_path(path, files)
            files[renamed[path]] = content
    _write_all(files, spare)
    return renamed


def _write_all(files: Mapping[Path, bytes | None], spare: Collection[Path]) -> None:
    with orderly_termination(), ExitStack() as tidy:
        drafts = {}
        for path, content in files.items():
            if path.is_dir():
                raise ValueError(f"{path} is a folder. Give the name of a file.")
            if content is not None:
                drafts[path] = _passing_name(path)
                tidy.callback(_remove, drafts[path])
                with _blaming(path):
                    _write_draft(drafts[path], content, path)
        if len(files) == len(drafts) == 1 and not spare:
            [(path, draft)] = drafts.items()
            with _blaming(path):
                draft.replace(path.resolve())  # one step, with no moment at which it is missing
            return
        earlier = _swap_in(files, drafts, spare)
    for path, moved in earlier.items():
        if path in spare:
            warnings.warn(f"{path} was in the way, and is now {moved}.", stacklevel=4)
        else:
            _remove(moved)


def _swap_in(
    paths: Collection[Path], drafts: dict[Path, Path], spare: Collection[Path]
) -> dict[Path, Path]:
    """Gives where each earlier file went. If any step fails, they all come back."""
    earlier = {}
    with ExitStack() as undo:
        for path in paths:
            target = path.resolve() if path in drafts else path
            with _blaming(path):
                if target.exists():
                    earlier[path] = (
                        _free_name(target, paths) if path in spare else _passing_name(target)
                    )
                    undo.callback(_move_back, earlier[path], target)
                    target.replace(earlier[path])
                else:
                    undo.callback(_remove, target)
                if path in drafts:
                    drafts[path].replace(target)
        undo.pop_all()
    return earlier


def numbered_paths(path: Path) -> Iterator[Path]:
    """`path`, then path-2, path-3, ... with the number before any suffix."""
    stem, dot, suffix = path.name.partition(".")
    return (path.with_name(f"{stem}-{n}{dot}{suffix}") if n > 1 else path for n in count(1))


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """The first free one of path, path-2, ... Creating it is what claims it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for folder in numbered_paths(path):
        with suppress(FileExistsError):
            folder.mkdir()
            break
    try:
        yield folder
    finally:
        with suppress(OSError):
            folder.rmdir()  # only if nothing came of it


@contextmanager
def locked_folder(folder: Path) -> Iterator[None]:
    """Create the folder and keep other runs out. The claim ends with the process, come what may."""
    from filelock import FileLock, Timeout

    is_new, lock = not folder.exists(), FileLock(folder / ".running", timeout=0)
    try:
        with _blaming(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with suppress(Timeout):
                lock.acquire()
        if not lock.is_locked:
            raise ValueError(f"Another run is writing to {folder}. Choose another folder, or wait.")
        yield
    finally:
        if lock.is_locked:
            _remove(folder / ".running")
            lock.release()
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # only if nothing came of it


def _write_draft(draft: Path, content: bytes, path: Path) -> None:
    draft.parent.mkdir(parents=True, exist_ok=True)
    with draft.open("xb") as file:
        if path.exists():
            shutil.copymode(path, draft)
        file.write(content)
        file.flush()
        os.fsync(file.fileno())  # or a power cut could leave the new name on an empty file


def _free_name(path: Path, taken: Collection[Path]) -> Path:
    return next(name for name in numbered_paths(path) if not name.exists() and name not in taken)


def _passing_name(path: Path) -> Path:
    return path.resolve().with_name(f".{os.urandom(8).hex()}.part")


def _move_back(moved: Path, target: Path) -> None:
    if moved.exists():
        moved.replace(target)


def _remove(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    """An error names the user's file, and not our passing one."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
