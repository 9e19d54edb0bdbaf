"""Find the reports that an earlier grading left, so that none is sent out by mistake."""

import re
from collections.abc import Collection
from html import unescape
from pathlib import Path

from ttt_data.grading.html_pages import report_name

# How each of our pages begins and ends.
OUR_PAGE = re.compile(
    r'<!doctype html><html lang="en">[^\n]*?<title>(?P<name>.*?)</title>'
    r'.*<p class="key">Board \S+, seed \d+\.[^<]*</p></html>',
    re.DOTALL,
)


def stale_reports(folder: Path, current: Collection[Path]) -> list[Path]:
    """Return the reports in this folder that we wrote, other than the `current` ones."""
    current_names = {file.name for file in current}
    others = [file for file in sorted(folder.glob("*.html")) if file.name not in current_names]
    return [file for file in others if _is_our_report(file)]


def _is_our_report(file: Path) -> bool:
    """Return whether a file is a page of ours under the name that we gave it, and so no copy."""
    try:
        page = OUR_PAGE.fullmatch(file.read_text("utf-8"))
    except (OSError, UnicodeError):
        return False
    if page is None:
        return False
    name = report_name(unescape(page["name"]))
    # It has a number if the earlier one was open in another program.
    without_number = re.sub(r"^([^.]*)-\d+\.", r"\1.", file.name)
    return name in (file.name, without_number)
