"""Grading again into the same place."""

import shutil
from pathlib import Path

import pytest

import ttt_data as ttt


@pytest.mark.programs
def test_grading_again_deletes_our_old_reports_and_nothing_else():
    Path("class").mkdir()
    for name in ("al", "bo & co-1", "cy"):
        Path(f"class/{name}.py").write_text("def choose(board): return board.index('.')")
    ttt.grade("class", board="2x2x2", out="grades.csv")
    reports = Path("grades-reports")
    shutil.copy(reports / "cy.html", reports / "cy-to-keep.html")
    shutil.copy(reports / "al.html", reports / "al-2.html")  # as if al.html had been open
    with (reports / "cy.html").open("a") as report:
        report.write("<p>Well done!</p>")
    (reports / "letter.html").write_bytes(b"<title>letter</title>\xff")
    (reports / "folder.html").mkdir()

    Path("class/bo & co-1.py").unlink()
    Path("class/cy.py").unlink()
    ttt.grade("class", board="2x2x2", out="grades.csv")
    left = {file.stem for file in reports.iterdir()}
    assert left == {"al", "cy", "cy-to-keep", "letter", "folder"}
