"""Files are written whole or not at all."""

import os
from collections.abc import Mapping
from pathlib import Path

PathLike = str | os.PathLike[str]


def write_whole(files: Mapping[Path, bytes]) -> None:
    """Write every file under a passing name, and only then move them all into place.

    Ctrl-C or a full disk while writing thus leaves the earlier files as they were.
    """
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            if path.is_dir():
                raise ValueError(f"{path} is a folder. Give the name of a file.")
            target = path.resolve()
            drafts[target] = target.with_name(f".{os.urandom(8).hex()}.part")
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                drafts[target].write_bytes(content)
            except OSError as error:
                raise OSError(error.errno, error.strerror, str(path)) from error
        for target, draft in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts.values():
            if draft.parent.is_dir():
                draft.unlink(missing_ok=True)
