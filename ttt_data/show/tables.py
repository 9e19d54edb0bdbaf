"""Format shares and tables for people to read, and check which columns a table has."""

import math
from collections.abc import Sequence
from html import escape
from typing import Any

Rows = Sequence[Sequence[str]]  # the headings first


def percent(share: float) -> str:
    """Return a share as a percentage, with a second decimal if it is near 0% or 100%.

    It never rounds to 0% or 100%, since "never loses" and "rarely loses" are different claims.
    A missing share, NaN, gives "-".
    """
    if math.isnan(share):
        return "-"
    if share in (0, 1):
        return f"{share:.0%}"
    if 0.001 <= share <= 0.999:
        return f"{share:.1%}"
    if 0.00005 <= share < 0.99995:
        return f"{share:.2%}"
    return "<0.01%" if share < 0.5 else ">99.99%"


def text_table(rows: Rows) -> str:
    """Return the rows as plain text, with each column aligned to the right."""
    columns = zip(*rows, strict=True)
    widths = [max(map(len, column)) for column in columns]

    lines = []
    for row in rows:
        padded = [text.rjust(width) for text, width in zip(row, widths, strict=True)]
        lines.append("  ".join(padded))
    return "\n".join(lines)


def html_table(rows: Rows) -> str:
    """Return the rows as an HTML table. The first row and the first column are headings."""
    headings, *body_rows = rows
    # HTML lets the end tags of rows and cells be left out.
    head = "<tr><th>" + "<th>".join(map(escape, headings))
    body = "".join("<tr><th>" + "<td>".join(map(escape, row)) for row in body_rows)
    return f"<table><thead>{head}</thead>{body}</table>"


def column_names(table: Any, names: Any) -> list[str]:
    """Check that a DataFrame has this column or these columns, and return them as a list."""
    import pandas as pd  # imported late, since printing a score does not need it

    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"This needs a DataFrame of scores, not {type(table).__name__}.")

    wanted = list(names) if pd.api.types.is_list_like(names) else [names]
    present = list(table.columns)
    for name in wanted:
        if name not in present:
            raise ValueError(f"The table has no column {name!r:.80}. It has: {present}.")
    return wanted
