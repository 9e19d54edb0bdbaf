"""Pack an agent, the files that it needs and a manifest into one zip."""

import io
import os
import re
from dataclasses import replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from ttt_data.yours.submissions.archives import SizeLimit, is_visible, walk_files
from ttt_data.yours.submissions.candidates import MODEL_SUFFIXES
from ttt_data.yours.submissions.code_doubts import DATA_FILE, MAX_LISTED
from ttt_data.yours.submissions.manifest import MANIFEST_NAME, Manifest, checksum
from ttt_data.yours.submissions.named_files import (
    files_needed_by,
    is_code,
    paths_named_by,
    source_of,
)

READS_A_FILE = re.compile(r"\b(open|load|read_\w+)\(")


def files_to_pack(file: Path, more: list[Path], leave_out: list[Path]) -> dict[str, Path]:
    """Return the agent's file and all that goes with it, each under its path in the zip.

    The agent's own file comes first. `more` are files and folders that the student has named.
    """
    working_folder = Path.cwd()
    named = [file, *more]
    if not is_code(file) and file.with_suffix(".py").is_file():  # it defines the model's class
        named.append(file.with_suffix(".py"))
    needed = [path for each in named for path in files_needed_by(each, working_folder)]

    files = [path for path in named + needed if path.is_file()]
    folders = [path for path in more if path.is_dir()]
    files += [each for folder in folders for each in walk_files(folder) if is_visible(each.name)]
    # A path may be put together from pieces, as in HERE / "data" / "table.json".
    endings = tuple(f"/{path}" for each in files for path in paths_named_by(each))
    for folder in [path for path in needed if path.is_dir()]:
        files += [each for each in walk_files(folder) if each.as_posix().endswith(endings)]
    models = [each for each in files if each.suffix.lower() in MODEL_SUFFIXES]
    files += [each.with_suffix(".json") for each in models if each.with_suffix(".json").is_file()]

    files = [each for each in dict.fromkeys(files) if each.resolve() not in leave_out]
    files = [each for each in files if each.name != MANIFEST_NAME]
    limit = SizeLimit()
    for each in files:
        limit.add(each.stat().st_size, file)
    root = Path(os.path.commonpath([each.parent for each in files]))
    return {each.relative_to(root).as_posix(): each for each in files}


def data_left_out(files: dict[str, Path], leave_out: list[Path]) -> list[str]:
    """Return some data files near the agent that are not packed, if its code reads any files."""
    if not any(READS_A_FILE.search(source_of(file)) for file in files.values()):
        return []
    folder = next(iter(files.values())).parent
    nearby = sorted([*folder.glob("*.*"), *folder.glob("*/*.*")])
    nearby = [file for file in nearby if file not in files.values() and file not in leave_out]
    paths = [file.relative_to(folder) for file in nearby if DATA_FILE.fullmatch(file.name)]
    return [path.as_posix() for path in paths if all(map(is_visible, path.parts))][:MAX_LISTED]


def pack(files: dict[str, Path], manifest: Manifest) -> bytes:
    """Return the content of the zip. Its manifest is this one, with the files' checksums."""
    checksums = {name: checksum(file) for name, file in files.items()}
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        # A bare ZipInfo has a fixed date, so the same files give the same zip.
        note = replace(manifest, checksums=checksums).to_bytes()
        archive.writestr(ZipInfo(MANIFEST_NAME), note, ZIP_DEFLATED)
        for name, file in files.items():
            archive.writestr(ZipInfo(name), file.read_bytes(), ZIP_DEFLATED)
    return content.getvalue()
