"""Give a submission a folder of its own, and decide which of its files plays.

The teacher's word comes first, then the student's manifest. With neither we pick the likeliest.
"""

import filecmp
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from ttt_data.agents.archives import (
    ARCHIVE_ENDING,
    MACHINE_FAULTS,
    SizeLimit,
    copy,
    extract,
    is_archive,
    visible_files,
    walk_files,
)
from ttt_data.agents.candidates import (
    defines_agent,
    is_model,
    is_starter,
    likeliest_files,
    source_of,
)
from ttt_data.agents.job import Job, NotFound, Seen
from ttt_data.agents.manifest import MANIFEST_NAME, Manifest, checksum, read_manifest
from ttt_data.system.storage import numbered_paths

MAX_DEPTH = 4  # of archives within archives
MAX_LISTED = 5  # files in one message
# Archives and models that only a student's own code can open, and that may hold the real work.
CLOSED_SUFFIXES = (".7z", ".rar", ".bz2", ".xz", ".pt", ".pth", ".h5", ".keras", ".onnx")


@dataclass
class Choice:
    """The file that plays, in the submission's own folder."""

    file: Path
    root: Path  # the folder that holds all that it may use
    manifest: Manifest | None = None
    others: list[Path] = field(default_factory=list)  # the files that it was picked among
    doubts: list[str] = field(default_factory=list)  # that it is the file that was meant
    notes: list[str] = field(default_factory=list)
    prefix: str = ""  # "./" tells a loose file from a packed one of the same name

    @property
    def label(self) -> str:
        """The file's path, as the student knows it."""
        return self.prefix + self.file.relative_to(self.root).as_posix()

    def job(self, job: Job) -> Job:
        """Return the job for this file. It runs in its own folder, or failing that in one above."""
        folders = [folder for folder in self.file.parents if folder.is_relative_to(self.root)]
        job = replace(job, file=self.file, root=self.root, folders=tuple(folders))
        if self.manifest is None:
            return job
        function = job.function or self.manifest.function
        convention = self.manifest.convention
        return replace(job, function=function, convention=convention, may_guess=False, lender=None)

    def unused_work(self, seen: Seen, function: str) -> list[str]:
        """Return a sentence on the other agents, and one on the models, that a run did not use."""
        used = {*seen.read, *seen.written}
        used |= {file.with_suffix(twin) for file in used for twin in (".json", ".joblib")}
        unused = [file for file in self.others if file not in used]
        models = [file for file in unused if is_model(file) or file.suffix in CLOSED_SUFFIXES]

        own_source = source_of(self.file).strip()
        rivals = []
        for file in self.others:
            is_part = file in seen.written or str(file) == seen.defined_in
            # A notebook may hold a copy of the file that plays, under %%writefile.
            source = source_of(file).replace(own_source or "\0", "")
            is_handed_out = file.name == "starter.py" and is_starter(source)
            is_work = file.suffix != ".md" and not is_handed_out
            if is_work and not is_part and defines_agent(source, function):
                rivals.append(file)

        doubts = []
        if rivals:
            listed = _listed(rivals, self.root)
            doubts.append(f"{self.label} played, but there is an agent in {listed} too.")
        if models:
            doubts.append(f"Nothing opened {_listed(models, self.root)}.")
        return doubts


def unpack(entries: Mapping[Path, str], folder: Path, function: str, plays: str = "") -> Choice:
    """Copy a submission into an empty folder, and choose. A ValueError says why nothing plays.

    `entries` maps each file or folder to its path in the copy. `plays` names the file, if the
    teacher has.
    """
    limit = SizeLimit()
    try:
        for source, name in entries.items():
            copy(source, folder / name, limit)
        unopened = _open_archives(folder, limit)
        files = visible_files(folder)

        manifests = [file for file in files if file.name == MANIFEST_NAME]
        if plays:
            return _named_choice(plays, files, folder, manifests)
        if manifests:
            return _declared_choice(manifests, files, folder)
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
    with tempfile.TemporaryDirectory() as name:
        content = Path(name)
        extract(archive, content, limit)
        target = archive.parent
        for file in walk_files(content):
            if file.name == MANIFEST_NAME or _would_clash(file, target / file.relative_to(content)):
                own_folder = archive.with_name(ARCHIVE_ENDING.sub("", archive.name))
                target = next(path for path in numbered_paths(own_folder) if not path.exists())
                break
        copy(content, target, SizeLimit())


def _would_clash(file: Path, target: Path) -> bool:
    if any(folder.is_file() for folder in target.parents):
        return True
    return target.exists() and not filecmp.cmp(file, target, shallow=False)


def _named_choice(plays: str, files: list[Path], folder: Path, manifests: list[Path]) -> Choice:
    """Return the file that the teacher named, by its whole path or by the end of it."""
    plays = plays.replace("\\", "/")
    prefix = "./" if manifests and plays.startswith("./") else ""
    matches = [file for file in files if file.as_posix().endswith(f"/{plays}")]

    # The teacher's word stands in for a manifest that is damaged, and chooses among several.
    for manifest in manifests:
        with suppress(ValueError):
            declared = read_manifest(manifest).file
            is_named = plays == declared or matches == [manifest.parent / declared]
            if is_named and (len(manifests) == 1 or plays != declared):
                return replace(_declared_choice([manifest], files, folder), doubts=[])

    if folder / plays in files:
        matches = [folder / plays]
    if len(matches) != 1:
        listed = _listed(matches or files, folder)
        raise NotFound(f"No single file of it is called {plays}. It has: {listed}.")
    return Choice(matches[0], folder, prefix=prefix)


def _declared_choice(manifests: list[Path], files: list[Path], folder: Path) -> Choice:
    """Return the file that the manifest names, among just the files that were packed with it."""
    manifest = read_manifest(manifests[0])
    if any(read_manifest(other) != manifest for other in manifests[1:]):
        declared = [path.parent / read_manifest(path).file for path in manifests]
        raise ValueError(f"It has several packed submissions: {_listed(declared, folder)}.")

    root = manifests[0].parent
    packed = {root / name: digest for name, digest in manifest.checksums.items()}
    choice = Choice(root / manifest.file, root, manifest)
    if choice.file not in files:
        raise ValueError(f"{manifest.file} was packed, but is missing. Run ttt submit again.")

    changed = [file for file in packed if not file.is_file() or checksum(file) != packed[file]]
    if changed:
        choice.notes.append(f"Changed or removed since it was packed: {_listed(changed, root)}.")

    names = {file.name for file in packed}
    namesakes = [file for file in files if file.name in names and file not in packed]
    versions = [file for file in namesakes if checksum(file) not in packed.values()]
    if versions := [file for file in versions if not is_starter(source_of(file))]:
        listed = _listed(versions, folder)
        choice.doubts.append(
            f"The packed files played, but another version is beside them: ./{listed}."
        )

    for file in set(walk_files(root)) - set(packed):
        file.unlink()  # the student's own check ran without it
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
    others = [other for other in files if other != file and not is_archive(other)]
    return Choice(file, folder, others=others, doubts=unopened)


def _listed(files: list[Path], folder: Path) -> str:
    names = [file.relative_to(folder).as_posix() for file in files[:MAX_LISTED]]
    if len(files) > MAX_LISTED:
        names.append(f"and {len(files) - MAX_LISTED:,} more")
    return ", ".join(names)
