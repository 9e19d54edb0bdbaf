"""Pick the file that plays, where nobody has said which."""

import json
import re
from pathlib import Path

from ttt_data.agents.archives import is_archive
from ttt_data.players.json_format import MODEL_SUFFIXES, holds_a_player

CODE_SUFFIXES = (".py", ".ipynb")
PLAYABLE_SUFFIXES = (*CODE_SUFFIXES, *MODEL_SUFFIXES, ".json")  # from the likeliest down
MAX_TEXT_BYTES = 1_000_000  # a larger file is no code that was saved under the wrong ending
KAGGLE_AGENT = r"def \w+\(\s*obs"
# The function that the assignment hands out, which takes the first empty square.
STARTER = r"""(?m)^def \w+\((\w+)\):\s+(""\".*""\"\s+)?return \1\.index\(["']\.["']\)\s*\Z"""


def is_code(file: Path) -> bool:
    """Return whether a file is a .py or a notebook."""
    return file.suffix.lower() in CODE_SUFFIXES


def is_model(file: Path) -> bool:
    """Return whether a file is a model that can play by itself."""
    suffix = file.suffix.lower()
    return suffix in MODEL_SUFFIXES or (suffix == ".json" and holds_a_player(file))


def split_function_name(location: str) -> tuple[str, str]:
    """Split "agent.py:choose" into its file and "choose". With no function, the name is ""."""
    file, _, function = location.rpartition(":")
    if is_code(Path(file)) or is_archive(Path(file)):
        return file, function
    return location, ""


def code_cells(path: Path) -> list[str]:
    """Return the text of each code cell of a notebook."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        return ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(f"{path.name} is cut short, or is no notebook. Save it again.") from None


def source_of(file: Path) -> str:
    """Return the text of a notebook's cells or of another small file, or "" if it has none."""
    try:
        if file.suffix.lower() == ".ipynb":
            return "\n".join(code_cells(file))
        if file.stat().st_size < MAX_TEXT_BYTES or is_code(file):
            # Without its zero bytes, a file in UTF-16 shows its code too.
            return file.read_text("utf-8-sig", errors="ignore").replace("\0", "")
    except (OSError, ValueError):  # running it will say why
        pass
    return ""


def defines_agent(source: str, function: str) -> bool:
    """Return whether some code defines this function, or an agent for ConnectX."""
    definition = rf"def {function}\b|{function}\s*(:.*)?=|from \S+ import .*\bas {function}\b"
    return bool(re.search(f"(?m)^({definition}|{KAGGLE_AGENT})", source))


def is_starter(source: str) -> bool:
    """Return whether some code is the function that was handed out, and no other."""
    return bool(re.search(STARTER, source)) and source.count("def ") == 1


def likeliest_files(files: list[Path], function: str) -> list[Path]:
    """Return the file that most likely plays. There may be none, or several that tie."""
    sources = {file: source_of(file) for file in files if is_code(file)}
    agents = [file for file in sources if defines_agent(sources[file], function)]
    agents = agents or [file for file in sources if re.search(rf"\b{function}\b", sources[file])]
    imported = re.findall(r"(?:import|from) \.?(\w+)", " ".join(sources[file] for file in agents))

    def rank(file: Path) -> tuple[int, ...]:
        source = sources.get(file, "")
        return (
            # Any other is tried if there is nothing better, to tell the student what is wrong.
            not (file in agents or is_model(file)),
            file in agents and is_starter(source),
            PLAYABLE_SUFFIXES.index(file.suffix.lower()),
            not re.search(rf"\b{function}\b", source),
            not (file.name == "main.py" and re.search(KAGGLE_AGENT, source)),  # as on Kaggle
            file.stem in imported,
        )

    ranks = {file: rank(file) for file in files if file.suffix.lower() in PLAYABLE_SUFFIXES}
    best = min(ranks.values(), default=None)
    return [file for file in ranks if ranks[file] == best]
