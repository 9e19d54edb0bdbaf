"""A class as it comes from a download: who gets a row, and which file plays."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest

from ttt_data.grading.submissions import find_submissions
from ttt_data.grading.unpacking import unpack

STARTER = "def choose(board):\n    return board.index('.')\n"
AGENT = "def choose(board):\n    return board.rindex('.')\n"
NOTEBOOK = json.dumps({"cells": [{"cell_type": "code", "source": ["%time 1\n", AGENT]}]})


def write(files):
    for name, text in files.items():
        Path("class", name).parent.mkdir(parents=True, exist_ok=True)
        Path("class", name).write_text(text)


def unpacked():
    [submission], _ = find_submissions(Path("class"), None)
    (folder := Path("own/work")).mkdir(parents=True)
    file, notes = unpack(submission, folder, "choose")
    return file.relative_to(folder).as_posix(), " ".join(notes)


@pytest.mark.parametrize(
    ("files", "plays", "noted"),
    [
        ({"agent.py": AGENT, "play.py": "from agent import choose\ninput()"}, "agent.py", ""),
        (
            {
                "a.py": AGENT,
                "starter.py": STARTER,
                "test.py": "import a\nfrom starter import choose",
            },
            "a.py",
            "starter.py",
        ),
        ({"agent.py": AGENT, ".ipynb_checkpoints/agent-checkpoint.py": STARTER}, "agent.py", ""),
        (
            {"mine.py": STARTER, "m/L.joblib": ""},
            "mine.py",
            "untouched starter. Also handed in: m/L",
        ),
        ({"mine.py": AGENT + "open('L.joblib')", "L.joblib": ""}, "mine.py", ""),
        ({"L.joblib": "", "L.json": "", "train.py": ""}, "L.joblib", ""),
        ({"work.ipynb": NOTEBOOK, "1-data.ipynb": "{"}, "work.ipynb", ""),
        ({"main.py": "def act(obs, config): pass", "search.py": ""}, "main.py", ""),
    ],
)
def test_the_definition_plays_and_other_candidates_are_named(files, plays, noted):
    write({f"kim/{name}": text for name, text in files.items()})
    file, notes = unpacked()
    assert file == plays and noted in notes and bool(notes) == bool(noted)


def test_two_agents_are_no_guess():
    write({"kim/first.py": AGENT, "kim/second.py": AGENT})
    with pytest.raises(ValueError, match=r"several files that could play: first\.py, second\.py"):
        unpacked()


def test_every_entry_has_a_row_or_is_listed_as_skipped():
    handed_in = ["__al.py", "bo.py.txt", "cy.tar.gz", "di.7z", "ed.pth", "fay.pdf", "gus.py"]
    others = [".DS_Store", "cache.pkl", "grades.csv"]
    write(dict.fromkeys(handed_in + others, "") | {"gus.py": "open('cache.pkl')", "gus.pdf": ""})
    submissions, skipped = find_submissions(Path("class"), None)
    assert [each.name for each in submissions] == ["__al", "bo", "cy", "di", "ed", "fay", "gus"]
    assert skipped == others


def test_a_loose_file_gets_only_what_it_names():
    write({"al.py": "import tools\n" + AGENT, "tools.py": "open('data/w.npy')", "bo.py": AGENT})
    write({"data/w.npy": ""})
    (folder := Path("own")).mkdir()
    _, [note] = unpack(find_submissions(Path("class"), None)[0][0], folder, "choose")
    found = {file.relative_to(folder).as_posix() for file in folder.rglob("*.*")}
    assert found == {"al.py", "tools.py", "data/w.npy"} and "tools.py, data" in note


@pytest.mark.parametrize("place", ["kim.zip", "kim/upload.zip"])
def test_a_zip_is_opened_inside_its_own_folder(place):
    write({place: ""})
    with ZipFile(Path("class", place), "w") as archive:
        archive.writestr("project/agent.py", AGENT)
        archive.writestr("__MACOSX/project/._agent.py", AGENT)
        archive.writestr("../notes.txt", "")
    assert unpacked() == ("project/agent.py", "")
    assert [*Path().rglob("notes.txt")] == [Path("own/work/notes.txt")]


def test_a_zip_that_is_too_large_or_damaged_is_refused(monkeypatch):
    monkeypatch.setattr("ttt_data.grading.unpacking.MAX_BYTES", 10_000)
    write({"kim.zip": "no zip"})
    with pytest.raises(ValueError, match="cannot be opened"):
        unpacked()
    with ZipFile("class/kim.zip", "w", compression=8) as archive:
        archive.writestr("agent.py", " " * 20_000)
    with pytest.raises(ValueError, match="too large"):
        unpack(find_submissions(Path("class"), None)[0][0], Path("own/work"), "choose")
    assert not Path("own/work/agent.py").exists()
