"""The code in someone's notebook."""

import json
import re
from pathlib import Path

# Cells that begin with these still hold Python. Kaggle's notebooks write their agent to a file.
PYTHON_MAGICS = ("%%time", "%%capture", "%%writefile")


def code_cells(path: Path) -> list[str]:
    """As plain Python: lines such as %matplotlib and !pip do nothing."""
    try:
        cells = json.loads(path.read_bytes())["cells"]
        sources = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ValueError(f"{path.name} is cut short, or is no notebook. Save it again.") from None
    return [
        re.sub(r"(?m)^([ \t]*)(%%?[a-z]|![^=]).*", r"\1pass", source)
        if source.startswith(PYTHON_MAGICS) or not source.startswith("%%")
        else ""
        for source in sources
    ]
