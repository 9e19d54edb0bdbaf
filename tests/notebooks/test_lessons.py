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
    assert "notebooks take under an hour and a half, and the whole course about eleven" in readme
    assert 60 < minutes("1-data") + minutes("2-generations") < 90
    assert round(sum(map(minutes, NAMES)) / 60) == 11


def test_the_readme_lists_each_notebook_with_its_question():
    readme = (ROOT / "README.md").read_text("utf-8")
    for name in NAMES:
        title, question, _ = Notebook(name).cells[0].source.split("\n\n", 2)
        assert f"| [{title[2:]}](notebooks/{name}.ipynb) | {question.strip('*')} |" in readme


@pytest.mark.parametrize("name", [name for name in NAMES if int(name.split("-")[0]) <= 6])
def test_the_first_part_has_three_kinds_of_exercise(name):
    headings = re.findall(r"^### (.*)", section(prose(name), "Your turn"), re.MULTILINE)
    assert headings[:3] == ["Predict a result", "Write some code", "Find the bug"]
