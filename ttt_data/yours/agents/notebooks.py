"""Read the Python code in a user's notebook."""

import json
import re
from pathlib import Path

# Cells that begin with these still hold Python. Kaggle's notebooks write their agent to a file.
PYTHON_CELL_MAGICS = ("%%time", "%%capture", "%%writefile")
# A line such as "%matplotlib inline" or "!pip install x", but not one that starts with "!=".
MAGIC_LINE = re.compile(r"^(?P<indent>[ \t]*)(%%?[a-z]|![^=]).*", re.MULTILINE)


def code_cells(path: Path) -> list[str]:
    """Return the source of each code cell, as plain Python."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(f"{path.name} is cut short, or is no notebook. Save it again.") from None
    return [_without_magics(source) for source in sources]


def _without_magics(source: str) -> str:
    """Replace each magic line with `pass`, and empty a cell in another language, such as %%bash."""
    if source.startswith("%%") and not source.startswith(PYTHON_CELL_MAGICS):
        return ""
    return MAGIC_LINE.sub(r"\g<indent>pass", source)
