"""Give a submission a folder of its own, and decide which of its files plays.

The teacher's word comes first, then the student's manifest. With neither we pick the likeliest
file, and record each reason to doubt that choice.
"""

import filecmp
import shutil
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ttt_data.yours.submissions.archives import (
    ARCHIVE_ENDING,
    MACHINE_FAULTS,
    SizeLimit,
    copy,
    extract,
    is_archive,
    visible_files,
    walk_files,
)
from ttt_data.yours.submissions.candidates import is_starter, likeliest_files, rival_files
from ttt_data.yours.submissions.manifest import MANIFEST_NAME, Manifest, checksum, read_manifest
from ttt_data.yours.submissions.named_files import find_working_folder

MAX_DEPTH = 4  # of archives within archives
MAX_LISTED = 5  # files in one message


@dataclass
class Choice:
    """The file that plays, in the submission's own folder."""

    file: Path
    root: Path  # the folder that holds all that it may use
    working_folder: Path  # the one in which it is run
    manifest: Manifest | None = None
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    prefix: str = ""  # "./" tells a loose file from a packed one of the same name

    @property
    def label(self) -> str:
        """The file's path, as the student knows it."""
        return self.prefix + self.file.relative_to(self.root).as_posix()


def unpack(
    entries: Mapping[Path, str],
    folder: Path,
    function: str,
    plays: str = "",
    borrowed: Mapping[Path, str] | None = None,
) -> Choice:
    """Copy a submission into an empty folder, and choose. A ValueError says why nothing plays.

    `entries` maps each file or folder to its path in the copy. So does `borrowed`, for files that
    the code may use but that never play. `plays` names the file, if the teacher has.
    """
    limit = SizeLimit()
    try:
        for source, name in entries.items():
            copy(source, folder / name, limit)
        unopened = _open_archives(folder, limit)
        files = visible_files(folder)
        for source, name in (borrowed or {}).items():
            if not (folder / name).exists():
                copy(source, folder / name, limit)

        manifests = [file for file in files if file.name == MANIFEST_NAME]
        if plays:
            return _named_choice(plays, files, folder, manifests, function)
        if manifests:
            return _declared_choice(manifests, files, folder, function)
        return _likeliest_choice(files, folder, function, unopened)
    except OSError as error:
        if error.errno in MACHINE_FAULTS:
            raise
        name = Path(error.filename or "A file").name
        raise ValueError(f"{name} cannot be read: {error.strerror}.") from None


def _open_archives(folder: Path, limit: SizeLimit) -> list[str]:
    """Unpack every archive, and those inside it. Return a sentence for each that stays shut."""
    tried: set[Path] = set()
    problems = []
    for depth in range(MAX_DEPTH + 1):
        archives = [file for file in visible_files(folder) if is_archive(file)]
        for archive in [archive for archive in archives if archive not in tried]:
            tried.add(archive)
            try:
                if depth == MAX_DEPTH:
                    raise ValueError(f"{archive.name} lies inside too many other archives.")
                _open_archive(archive, limit)
            except ValueError as error:
                problems.append(str(error))
    return problems


def _open_archive(archive: Path, limit: SizeLimit) -> None:
    """Unpack an archive beside itself, or in a folder of its own if it must not mix with others."""
    own_folder = archive.with_name(ARCHIVE_ENDING.sub("", archive.name))
    while own_folder.exists():
        own_folder = own_folder.with_name(f"{own_folder.name}+")
    try:
        extract(archive, own_folder, limit)
    except ValueError:
        shutil.rmtree(own_folder, ignore_errors=True)
        raise

    moves = {file: archive.parent / file.relative_to(own_folder) for file in walk_files(own_folder)}
    if any(file.name == MANIFEST_NAME or _would_clash(file, moves[file]) for file in moves):
        return
    # Its folder steps aside, since kim.zip often holds a folder kim.
    aside = own_folder.with_name(f".{own_folder.name}.unpacked")
    if moves:
        own_folder.rename(aside)
    for file, target in moves.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        (aside / file.relative_to(own_folder)).replace(target)
    shutil.rmtree(aside, ignore_errors=True)


def _would_clash(file: Path, target: Path) -> bool:
    if any(folder.is_file() for folder in target.parents):
        return True
    return target.exists() and not filecmp.cmp(file, target, shallow=False)


def _named_choice(
    plays: str, files: list[Path], folder: Path, manifests: list[Path], function: str
) -> Choice:
    """Return the file that the teacher named, by its whole path or by the end of it."""
    plays = plays.replace("\\", "/")
    declared = []
    for path in manifests:
        with suppress(ValueError):  # the teacher's word stands in for a damaged one
            declared.append((path, read_manifest(path)))
    if declared and all(manifest == declared[0][1] for _, manifest in declared):
        path, manifest = declared[0]
        if plays == manifest.file:
            choice = _declared_choice([path], files, folder, function)
            return replace(choice, doubts=[], notes=choice.notes + choice.doubts)

    matches = [file for file in files if file.as_posix().endswith(f"/{plays}")]
    if folder / plays in files:
        matches = [folder / plays]
    if len(matches) != 1:
        listed = _listed(matches or files, folder)
        raise ValueError(f"No single file of it is called {plays}. It has: {listed}.")

    [file] = matches
    choice = Choice(file, folder, find_working_folder(file, folder))
    for path, manifest in declared:
        if file == path.parent / manifest.file:
            choice.manifest = manifest
        elif choice.label == manifest.file:
            choice.prefix = "./"
    return choice


def _declared_choice(
    manifests: list[Path], files: list[Path], folder: Path, function: str
) -> Choice:
    """Return the file that the manifest names, among just the files that were packed with it."""
    manifest = read_manifest(manifests[0])
    if any(read_manifest(other) != manifest for other in manifests[1:]):
        declared = [path.parent / read_manifest(path).file for path in manifests]
        raise ValueError(f"It has several packed submissions: {_listed(declared, folder)}.")

    root = manifests[0].parent
    present = {file.relative_to(root).as_posix(): file for file in walk_files(root)}
    if manifest.file not in present:
        raise ValueError(f"{manifest.file} was packed, but is missing. Run ttt submit again.")
    file = present[manifest.file]

    packed = {name: present[name] for name in manifest.checksums if name in present}
    intact = {name for name in packed if checksum(packed[name]) == manifest.checksums[name]}
    changed = [root / name for name in manifest.checksums if name not in intact]
    others = [other for other in files if other not in [*packed.values(), *manifests]]
    others = [other for other in others if checksum(other) not in manifest.checksums.values()]
    packed_names = {Path(name).name for name in manifest.checksums}
    versions = [each for each in others if each.name in packed_names and not is_starter(each)]
    rivals = rival_files(file, others, function, root)
    for name in present.keys() - packed.keys():
        present[name].unlink()  # the student's own check ran without it

    choice = Choice(file, root, find_working_folder(file, root), manifest)
    if changed:
        choice.doubts.append(f"Changed or removed since it was packed: {_listed(changed, root)}.")
    if versions:
        listed = _listed(versions, folder)
        choice.doubts.append(
            f"The packed files played, but another version is beside them: ./{listed}."
        )
    elif rivals:
        choice.notes.append(f"Not packed by ttt submit, so not used: {_listed(rivals, folder)}.")
    return choice


def _likeliest_choice(
    files: list[Path], folder: Path, function: str, unopened: list[str]
) -> Choice:
    likeliest = likeliest_files(files, function)
    if not likeliest and unopened:
        raise ValueError(unopened[0])
    if not likeliest:
        message = "It holds no .py, .ipynb, .joblib or .json, loose or in a .zip."
        if files:
            message += f" None of these can play: {_listed(files, folder)}."
        raise ValueError(message)
    if len(likeliest) > 1:
        raise ValueError(
            f"It has several files that could play: {_listed(likeliest, folder)}. "
            "Pack the one that plays with ttt submit."
        )

    [file] = likeliest
    choice = Choice(file, folder, find_working_folder(file, folder), doubts=unopened)
    rivals = rival_files(file, files, function, choice.working_folder)
    if rivals:
        listed = _listed(rivals, folder)
        choice.doubts.append(f"{choice.label} played, but the submission also has {listed}.")
    if choice.working_folder != file.parent:
        choice.doubts.append(f"{choice.label} was run from a folder above it, to find its files.")
    return choice


def _listed(files: list[Path], folder: Path) -> str:
    names = [file.relative_to(folder).as_posix() for file in files[:MAX_LISTED]]
    if len(files) > MAX_LISTED:
        names.append(f"and {len(files) - MAX_LISTED:,} more")
    return ", ".join(names)
