"""Grading again into the same place."""

from pathlib import Path

import pytest

import ttt_data as ttt


@pytest.mark.programs
def test_grading_another_class_sets_the_first_ones_pages_aside_and_loses_nothing():
    for folder, name, move in [("a", "al", "index"), ("a", "bo", "index"), ("b", "al", "rindex")]:
        Path(folder).mkdir(exist_ok=True)
        Path(f"{folder}/{name}.py").write_text(f"def choose(board): return board.{move}('.')")
    ttt.grade("a", board="2x2x2", out="grades.csv")
    Path("grades-reports/notes.txt").write_text("mine")
    pages = {file: file.read_bytes() for file in Path().rglob("*.html")}

    ttt.grade("a", board="2x2x2", out="grades.csv")
    assert not Path("grades-reports/earlier").exists()  # nothing changed

    with pytest.warns(UserWarning, match="is now"):
        ttt.grade("b", board="2x2x2", out="grades.csv")
    assert {file.name for file in Path("grades-reports").glob("*.*")} == {"al.html", "notes.txt"}
    for file, content in pages.items():
        assert ("grades-reports/earlier/1" / file).read_bytes() == content
