"""What every notebook tells its reader, and what the README says of them all."""

import re

import pytest
from common import ROOT
from notebook_cells import Notebook

NAMES = sorted(path.stem for path in ROOT.glob("notebooks/*.ipynb"))


def prose(name):
    return "\n".join(cell.source for cell in Notebook(name).cells if cell.cell_type == "markdown")


def section(page, heading):
    [text] = re.findall(
        rf"^## {re.escape(heading)}\n(.*?)(?=^## |\Z)", page, re.DOTALL | re.MULTILINE
    )
    return text


def list_numbers(text):
    return re.findall(r"^(\d+)\. ", text, re.MULTILINE)


def minutes(name):
    [number] = re.findall(r"\*\*It takes\*\* about (\d+) minutes", prose(name))
    return int(number)


@pytest.mark.parametrize("name", NAMES)
def test_it_opens_with_a_question_and_what_to_expect(name):
    _title, question, rest = Notebook(name).cells[0].source.split("\n\n", 2)
    assert re.fullmatch(r"\*\*.+\?\*\*", question)
    assert re.findall(r"\*\*(You will learn|It builds on|It takes)\*\*", rest) == [
        "You will learn",
        "It builds on",
        "It takes",
    ]


@pytest.mark.parametrize("name", NAMES)
def test_it_ends_with_a_summary_three_answered_questions_and_an_exercise(name):
    text = prose(name)
    headings = re.findall(r"^## (.*)", text, re.MULTILINE)
    assert headings[-3:] == ["Summary", "Check your understanding", "Your turn"]
    assert list_numbers(section(text, "Check your understanding")) == ["1", "2", "3"]

    title = text.splitlines()[0].removeprefix("# ")
    solutions = (ROOT / "notebooks/solutions.md").read_text("utf-8")
    assert list_numbers(section(solutions, title)) == ["1", "2", "3"]


def test_the_readmes_hours_are_those_of_the_notebooks():
    readme = " ".join((ROOT / "README.md").read_text("utf-8").split())
    assert "first two notebooks take about an hour, and the whole course eight to nine" in readme
    assert round((minutes("1-data") + minutes("2-generations")) / 60) == 1
    assert 8 <= sum(map(minutes, NAMES)) / 60 <= 9
