"""Figures as people read them: shares, and tables of text."""

from collections.abc import Sequence
from html import escape
from typing import Any

Rows = Sequence[Sequence[str]]  # the headings first


def percent(share: float) -> str:
    """Never rounds to 0% or 100%, since "never loses" and "rarely loses" are different claims."""
    if share in (0, 1):
        return f"{share:.0%}"
    if not 0.00005 <= share < 0.99995:
        return "<0.01%" if share < 0.5 else ">99.99%"
    return f"{share:.1%}" if 0.001 <= share <= 0.999 else f"{share:.2%}"


def text_table(rows: Rows) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.rjust, row, widths)) for row in rows)


def html_table(rows: Rows) -> str:
    head, *body = ([escape(cell) for cell in row] for row in rows)
    lines = "".join(f"<tr><th>{'<td>'.join(row)}" for row in body)
    return f"<table><thead><tr><th>{'<th>'.join(head)}</thead>{lines}</table>"


def column_names(table: Any, names: Any) -> list[str]:
    """One name or several of a DataFrame's columns, as a list. Refuses those that it lacks."""
    import pandas as pd  # here, since a score can do without it

    if not isinstance(table, pd.DataFrame):
        raise ValueError(f"This needs a DataFrame of scores, not {type(table).__name__}.")
    listed = list(names) if pd.api.types.is_list_like(names) else [names]
    for name in listed:
        if name not in list(table):
            raise ValueError(f"The table has no column {name!r:.80}. It has: {list(table)}.")
    return listed
