"""Pick the file that plays where nobody has said which, and name every other that might."""

import re
from pathlib import Path

from ttt_data.players.json_format import holds_a_player
from ttt_data.yours.submissions.archives import is_archive
from ttt_data.yours.submissions.named_files import files_needed_by, is_code, source_of

MODEL_SUFFIXES = (".joblib", ".pkl")
PLAYABLE_SUFFIXES = (".py", ".ipynb", *MODEL_SUFFIXES, ".json")  # from the likeliest down
# Archives and models that we cannot open, and that may hold the real work.
CLOSED_SUFFIXES = (".7z", ".rar", ".gz", ".bz2", ".xz", ".pt", ".pth", ".h5", ".keras", ".onnx")
MAX_TEXT_BYTES = 1_000_000  # a larger file is no code that was saved under the wrong ending
KAGGLE_AGENT = r"def \w+\(\s*obs"
ANY_FUNCTION = r"def \w+\(\s*[\w*]|\blambda\b"
# The function that the assignment hands out, which takes the first empty square.
STARTER = r"""(?m)^def \w+\((\w+)\):\s+(""\".*""\"\s+)?return \1\.index\(["']\.["']\)\s*\Z"""


def likeliest_files(files: list[Path], function: str) -> list[Path]:
    """Return the file that most likely plays. There may be none, or several that tie."""
    code_files = [file for file in files if is_code(file)]
    agents = [file for file in code_files if _defines_agent(file, function)]
    if not agents:
        agents = _with_line(code_files, rf"from \S+ import .*\b{function}\b")
    candidates = agents + [file for file in files if _is_model(file)]
    if not candidates:  # trying one will tell the student what is wrong with it
        candidates = code_files or [file for file in files if file.suffix.lower() == ".json"]
    imported = {needed for file in agents for needed in files_needed_by(file, file.parent)}

    def rank(file: Path) -> tuple[int, ...]:
        is_kaggle_entry = file.name == "main.py" and bool(_with_line([file], KAGGLE_AGENT))
        return (
            is_starter(file),
            PLAYABLE_SUFFIXES.index(file.suffix.lower()),
            not _with_line([file], _definition_of(function)),
            not is_kaggle_entry,
            file in imported,
        )

    ranks = {file: rank(file) for file in candidates}
    return [file for file in candidates if ranks[file] == min(ranks.values())]


def rival_files(played: Path, files: list[Path], function: str, folder: Path) -> list[Path]:
    """Return the other files that the student may have meant. `folder` is where the code runs."""
    used = set(files_needed_by(played, folder))
    if played.suffix.lower() in MODEL_SUFFIXES:
        used |= {played.with_suffix(".json"), played.with_suffix(".py")}
    used |= {file.with_suffix(".json") for file in used if file.suffix.lower() in MODEL_SUFFIXES}
    # A path may be put together from pieces, as in HERE / "models" / "L.joblib".
    all_code = "\n".join(source_of(file) for file in [played, *used])

    # The code that trains a model or a table, and saves it for the agent, is no agent itself.
    saved = [file.name for file in [played, *used] if file.is_file() and not is_code(file)]
    trainers = [file for file in files if any(name in source_of(file) for name in saved)]
    tools = {*trainers, *(path for file in trainers for path in files_needed_by(file, folder))}
    tools |= {file for file in files if file.name.startswith("test_")}
    if is_starter(played):
        tools = set()

    def is_rival(file: Path) -> bool:
        if not is_code(file):
            is_named = file in used or file.name in all_code
            return not is_named and _may_hold_work(file, function)
        source = source_of(file)
        if played.suffix == ".py":  # a notebook may have written it
            source = source.replace(f"%%writefile {played.name}\n{source_of(played).strip()}", "#")
        if re.search(_definition_of(function), source) or "\0" in source:  # as UTF-16 has
            return True
        if file in used or file in tools:
            return played.name != "main.py" and bool(re.search(KAGGLE_AGENT, source))
        is_damaged = file.suffix.lower() == ".ipynb" and not source
        return is_damaged or bool(re.search(rf"\b{function}\b|{ANY_FUNCTION}", source))

    return [file for file in files if file != played and is_rival(file)]


def _definition_of(function: str) -> str:
    return rf"\bdef {function}\b|\b{function}\s*[=:]|from \S+ import .*\bas {function}\b"


def _defines_agent(file: Path, function: str) -> bool:
    return bool(_with_line([file], f"{_definition_of(function)}|{KAGGLE_AGENT}"))


def _with_line(files: list[Path], pattern: str) -> list[Path]:
    """Return the files in whose code some line begins with the pattern."""
    return [file for file in files if re.search(f"(?m)^({pattern})", source_of(file))]


def is_starter(file: Path) -> bool:
    """Return whether a file holds the function that was handed out, and no other."""
    source = source_of(file)
    return bool(re.search(STARTER, source)) and source.count("def ") == 1


def _is_model(file: Path) -> bool:
    if file.suffix.lower() == ".json":
        return holds_a_player(file)
    return file.suffix.lower() in MODEL_SUFFIXES


def _may_hold_work(file: Path, function: str) -> bool:
    """Return whether a file is a model, cannot be looked into, or is code such as agent.py.txt."""
    if _is_model(file):
        return True
    if is_archive(file):  # it was opened, or is a doubt already
        return False
    if file.suffix.lower() in CLOSED_SUFFIXES:
        return True
    if file.suffix.lower() == ".md" or file.stat().st_size > MAX_TEXT_BYTES:
        return False
    text = file.read_text("utf-8", errors="replace")
    return bool(re.search(rf"def {function}\(|{KAGGLE_AGENT}", text))
