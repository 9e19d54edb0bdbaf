"""Users' text stays text, wherever it is written."""

import re
from typing import Any


def printable(text: str) -> str:
    """Without the codes that would steer a terminal. Line breaks and tabs stay."""
    return re.sub("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\N{REPLACEMENT CHARACTER}", text)


def no_formula(value: Any) -> Any:
    """A spreadsheet would run a cell that starts like a formula."""
    is_risky = isinstance(value, str) and value.lstrip().startswith(tuple("=+-@"))
    return f"'{value}" if is_risky else value


def to_csv(table: Any) -> bytes:
    """A DataFrame, for a spreadsheet."""
    safe = {name: table[name].map(no_formula) for name in table.select_dtypes(exclude="number")}
    return for_excel(table.assign(**safe).to_csv(index=False))


def for_excel(text: str) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark. ASCII needs none, so scripts meet none."""
    return text.encode("ascii" if text.isascii() else "utf-8-sig", errors="replace")
