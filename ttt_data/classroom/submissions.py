"""Which entries of a folder are submissions, and which file of each plays."""

import re
from dataclasses import dataclass
from pathlib import Path

from ttt_data.system.plain_text import printable

MAX_SUBMISSIONS = 1000
MODELS = (".joblib", ".pkl")
NEAR_MISSES = (".ipynb", ".zip", ".h5", ".keras", ".pt")  # handed in, so they must not vanish


@dataclass(frozen=True)
class Submission:
    name: str
    file: Path | None
    problem: str = ""  # why there is no file


def find_submissions(folder: Path, function: str, ignore: Path | None) -> list[Submission]:
    """Files of one name, such as a .joblib and its .json, are one submission."""
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no folder {str(folder)!r}.")
    groups: dict[tuple[str, bool], list[Path]] = {}
    for entry in sorted(entry for entry in folder.iterdir() if _is_visible(Path(entry.name))):
        if entry.is_dir() and entry.resolve() != ignore:
            files = [file for file in entry.rglob("*") if _is_visible(file.relative_to(folder))]
            groups[entry.name, True] = sorted(files)
        elif entry.suffix.lower() in (".py", ".json", *MODELS, *NEAR_MISSES):
            groups.setdefault((entry.stem, False), []).append(entry)
    if not 1 <= len(groups) <= MAX_SUBMISSIONS:
        raise ValueError(
            f"{folder} has {len(groups):,} submissions, and needs from 1 to {MAX_SUBMISSIONS:,}. "
            "Each is a .py, .joblib or .json, or a folder that holds one."
        )
    found: dict[str, Submission] = {}
    for (name, _), files in groups.items():
        name = printable(name)
        while name.lower() in found:  # each needs a report of its own, on any file system
            name += "+"
        found[name.lower()] = _choose(name, files, function)
    return list(found.values())


def _choose(name: str, files: list[Path], function: str) -> Submission:
    def ending(*suffixes: str) -> list[Path]:
        return [file for file in files if file.suffix.lower() in suffixes and file.is_file()]

    try:
        sources = {file: file.read_text("utf-8-sig", errors="replace") for file in ending(".py")}
    except OSError as error:
        return Submission(
            name, None, f"{Path(error.filename).name} cannot be read: {error.strerror}."
        )
    defines = rf"(?m)^(def {function}\b|{function}\s*[=:]|from \S+ import .*\b{function}\b)"
    playing = [file for file, source in sources.items() if re.search(defines, source)]
    # Of several, the one that no other file imports.
    imported = re.findall(r"(?m)^\s*(?:from|import) (\w+)", "\n".join(sources.values()))
    playing = [file for file in playing if file.stem not in imported] or playing
    candidates = playing or ending(*MODELS) or ending(".json") or ending(".py")
    if len(candidates) == 1:
        return Submission(name, candidates[0].resolve())
    listed = ", ".join(file.name for file in candidates[:5])
    several = f"It has several files that could play, or none that defines {function}: {listed}."
    return Submission(name, None, several if candidates else "It holds no .py, .joblib or .json.")


def _is_visible(path: Path) -> bool:
    return not any(name.startswith((".", "__")) or name == "venv" for name in path.parts)
