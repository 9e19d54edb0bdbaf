"""Write users' text so that a terminal or a spreadsheet shows it, and never runs it."""

import re
from typing import Any

# Control characters other than tab and line feed, and surrogates, which cannot be encoded.
UNPRINTABLE = "[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]"
FORMULA_STARTS = ("=", "+", "-", "@")


def printable(text: str) -> str:
    """Replace the characters that could control a terminal. Line breaks and tabs stay."""
    return re.sub(UNPRINTABLE, "\N{REPLACEMENT CHARACTER}", text)


def escape_formula(value: Any) -> Any:
    """Put a quote before text that starts like a formula, or a spreadsheet would run it."""
    if isinstance(value, str) and value.lstrip().startswith(FORMULA_STARTS):
        return f"'{value}"
    return value


def to_csv(table: Any) -> bytes:
    """Return a DataFrame as the content of a CSV file that is safe to open in a spreadsheet."""
    text_columns = table.select_dtypes(exclude="number").columns
    escaped_columns = {name: table[name].map(escape_formula) for name in text_columns}
    text = table.assign(**escaped_columns).to_csv(index=False)
    return encode_for_excel(text)


def encode_for_excel(text: str) -> bytes:
    """Encode text so that Excel reads it correctly.

    Excel reads UTF-8 only after a byte-order mark. That mark can trip up scripts, so plain ASCII,
    which does not need it, goes without.
    """
    encoding = "ascii" if text.isascii() else "utf-8-sig"
    return text.encode(encoding, errors="replace")
