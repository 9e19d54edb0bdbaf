"""Whose each entry of a class folder is. Every one belongs to a submission, or is skipped."""

import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ttt_data.system.plain_text import printable

MAX_SUBMISSIONS = 1000
CODE, MODELS = (".py", ".ipynb"), (".joblib", ".pkl")
PAPERWORK = (".csv", ".html", ".md", ".xlsx")  # such as a roster, or the last grades
CLUTTER = ("__MACOSX", "__pycache__", "__init__.py", "venv", "Thumbs.db", "desktop.ini")


@dataclass(frozen=True)
class Submission:
    name: str
    entries: list[Path]  # a folder, or the files of one name, such as a .joblib and its .json
    borrowed: list[Path]  # the other entries of the class folder that its code names


def find_submissions(folder: Path, ignore: Path | None) -> tuple[list[Submission], list[str]]:
    """The submissions, and the names of the entries that are none."""
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no folder {str(folder)!r}.")
    everything = sorted(folder.iterdir())
    entries = [entry for entry in everything if is_visible(entry) and entry.resolve() != ignore]
    groups: dict[tuple[str, bool], list[Path]] = {}
    for entry in entries:
        stem = entry.name if entry.is_dir() else re.sub(r"\.(py|tar)$", "", entry.stem)
        groups.setdefault((stem, entry.is_dir()), []).append(entry)
    if len(groups) > 2 * MAX_SUBMISSIONS:
        raise _miscount(folder, len(groups))

    borrowed = {key: _named_by(group, entries) for key, group in groups.items()}
    lent = {entry for each in borrowed.values() for entry in each if not _may_play(entry)}
    found: dict[str, Submission] = {}
    for key, group in groups.items():
        if all(
            entry in lent or (entry.suffix.lower() in PAPERWORK and not key[1]) for entry in group
        ):
            continue
        name = printable(key[0])
        while name.lower() in found:  # each needs a report of its own, on any file system
            name += "+"
        found[name.lower()] = Submission(name, group, borrowed[key])
    if not 1 <= len(found) <= MAX_SUBMISSIONS:
        raise _miscount(folder, len(found))
    taken = {entry for submission in found.values() for entry in submission.entries}
    return [*found.values()], [printable(each.name) for each in everything if each not in taken]


def is_visible(entry: Path) -> bool:
    return not (entry.name.startswith(".") or entry.name in CLUTTER)


def _may_play(entry: Path) -> bool:
    """If so it gets a row, even if another submission uses it."""
    return entry.is_dir() or entry.suffix.lower() in (*CODE, ".joblib", ".json", ".zip")


def _named_by(own: list[Path], entries: list[Path]) -> list[Path]:
    """What loose files need from beside them: the modules that they import, and files by name."""
    if [file.suffix.lower() for file in own if file.suffix.lower() != ".json"] == [".joblib"]:
        return [entry for entry in entries if entry.suffix == ".py"]  # one may define its classes
    needed = list(own)
    for file in needed:  # which grows meanwhile
        with suppress(OSError):  # its row will say so
            source = file.read_text("utf-8", "replace") if file.suffix.lower() in CODE else ""
            imports = " ".join(re.findall(r"\b(?:from|import) ([\w, ]+)", source))
            modules = re.findall(r"\w+", imports)
            names = {*re.findall(r"(?<=[\"'/\\])[^\"'/\\\n]+(?=[\"'/\\])", source), *modules}
            names |= {f"{module}.py" for module in modules}
            needed += [entry for entry in entries if entry.name in names and entry not in needed]
    return needed[len(own) :]


def _miscount(folder: Path, count: int) -> ValueError:
    return ValueError(
        f"{folder} has {count:,} submissions, and needs from 1 to {MAX_SUBMISSIONS:,}. "
        "Each is a .py, .ipynb, .joblib or .json, or a folder or .zip that holds one."
    )
