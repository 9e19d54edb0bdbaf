"""A class as it comes from a download: who gets a row, and which file plays."""

import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from handing_in import AGENT, STARTER, notebook, tarred, write, zipped

import ttt_data as ttt
from ttt_data.agents.archives import SizeLimit, extract
from ttt_data.agents.job import Seen
from ttt_data.agents.unpacking import unpack
from ttt_data.grading.downloads import open_class
from ttt_data.grading.submissions import find_submissions


def submissions_in(path="class"):
    with open_class(Path(path)) as folder:
        submissions, _ = find_submissions(folder)
    return [(each.name, each.id, sorted(each.entries.values())) for each in submissions]


def unpacked(plays=""):
    submission = find_submissions(Path("class"))[0][0]
    folder = Path("own/work").resolve()
    folder.mkdir(parents=True)
    choice = unpack(submission.entries, folder, "choose", plays)
    unused = choice.unused_work(Seen(), "choose")
    return choice.label, " ".join(submission.doubts + choice.doubts + unused)


@pytest.mark.parametrize(
    ("files", "plays", "doubt"),
    [
        ({"agent.py": AGENT, "notes.md": AGENT, "essay.pdf": "%PDF"}, "agent.py", ""),
        ({"a.py": AGENT, "starter.py": STARTER}, "a.py", ""),
        ({"a.ipynb": notebook(AGENT), "starter.py": STARTER}, "a.ipynb", ""),
        ({"a.ipynb": notebook(AGENT), "b.py": STARTER}, "a.ipynb", "b.py"),
        ({"a.zip": zipped({"a.py": AGENT}), "starter.py": STARTER}, "a.py", ""),
        ({"a.zip": "no zip", "starter.py": STARTER}, "starter.py", "a.zip cannot be opened"),
        ({"a.7z": "", "starter.py": STARTER}, "starter.py", "a.7z"),
        ({"a.py.txt": AGENT, "starter.py": STARTER}, "starter.py", "a.py.txt"),
        ({"agent.py": AGENT, ".ipynb_checkpoints/agent-checkpoint.py": STARTER}, "agent.py", ""),
        ({"agent.py": AGENT, "env/lib/site-packages/numpy.py": STARTER}, "agent.py", ""),
        ({"mine.py": STARTER, "m/L.joblib": ""}, "m/L.joblib", "mine.py"),
        ({"mine.py": AGENT, "L.joblib": ""}, "mine.py", "Nothing opened L.joblib"),
        ({"L.joblib": "", "L.json": "", "train.py": ""}, "L.joblib", ""),
        ({"a.tar.gz": tarred({"main.py": "def act(obs, config): pass"})}, "main.py", ""),
        ({"a.zip": zipped({"b.zip": zipped({"src\\a.py": AGENT})})}, "src/a.py", ""),
    ],
)
def test_the_definition_plays_and_other_candidates_are_doubts(files, plays, doubt):
    write("class/kim", files)
    file, doubts = unpacked()
    assert file == plays and doubt in doubts and bool(doubts) == bool(doubt)


def test_two_agents_are_no_guess():
    write("class/kim", {"first.py": AGENT, "second.py": AGENT})
    with pytest.raises(ValueError, match=r"several files that could play: first\.py, second\.py"):
        unpacked()


def test_the_teacher_may_name_a_file_by_the_end_of_its_path():
    write("class/kim", {"hw/first.py": AGENT, "hw/second.py": AGENT})
    assert unpacked(plays="second.py") == ("hw/second.py", "")


@pytest.mark.programs
def test_every_entry_has_a_row_or_is_listed_as_skipped():
    handed_in = ["__al.py", "bo.py.txt", "cy.tar.gz", "di.7z", "ed.pth", "fay.pdf", "gus.py"]
    others = [".DS_Store", "cache.pkl", "grades.csv", "submission_metadata.yml"]
    write("class", dict.fromkeys(handed_in + others, ""))
    write("class", {"gus.py": "open('cache.pkl')", "gus.pdf": ""})
    grades = ttt.grade("class", board="2x2x2")
    assert list(grades["name"]) == ["__al", "bo", "cy", "di", "ed", "fay", "gus"]
    assert grades.attrs["skipped"] == others


@pytest.mark.programs
def test_a_loose_file_gets_only_what_it_asks_for():
    listing = "import os\nassert not os.access('bo.py', os.R_OK)\n"
    write("class", {"al.py": "import tools\n" + listing + AGENT, "tools.py": "open('data/w.npy')"})
    write("class", {"bo.py": AGENT, "data/w.npy": ""})
    al = ttt.grade("class", board="2x2x2").iloc[0]
    assert al["error"] == "" and "a copy of tools.py, w.npy" in al["review"]


CANVAS = ["jokim_LATE_7_91_agent-1.py", "jokim_LATE_7_92_q_1_2.json", "lisam_8_text.html"]
MOODLE = [
    "Jo Kim_7_assignsubmission_file_/agent.py",
    "Jo Kim_7_assignsubmission_onlinetext_/a.html",
]
MOODLE += ["Zoë Li_8_assignsubmission_file_agent.py"]


@pytest.mark.parametrize("place", ["class", "download.zip", "zip in a folder"])
def test_canvas_files_are_grouped_under_their_original_names(place):
    files = dict.fromkeys(CANVAS, "")
    write("class", files)
    write(".", {"download.zip": zipped({f"hw3/{name}": "" for name in CANVAS})})
    write("zip in a folder", {"submissions.zip": zipped(files), "roster.csv": ""})
    assert submissions_in(place) == [
        ("jokim", "7", ["agent.py", "q_1_2.json"]),
        ("lisam", "8", ["lisam_8_text.html"]),
    ]


def test_earlier_reports_are_no_submission_but_work_in_a_folder_of_such_a_name_is():
    reports = {"old-reports/al.html": "", "old-reports/earlier/1/al.html": ""}
    write("class", reports | {"al.py": "", "bo-reports/agent.py": "", "bo-reports/plot.html": ""})
    assert [name for name, _, _ in submissions_in()] == ["al", "bo-reports"]
    write("download", reports | {"submissions.zip": zipped(dict.fromkeys(CANVAS, ""))})
    assert [name for name, _, _ in submissions_in("download")] == ["jokim", "lisam"]


def test_canvas_names_that_are_anonymous_late_or_uploaded_many_times():
    uuid = "0f8fad5b-d9cb-469f-a165-70867728950e"
    names = [f"LATE_anon_Zz9xA_11_agent-{uuid}.py", "anon_Zz9xA_12_t.json", "anon_12345_13_a.py"]
    write("class", dict.fromkeys(names, ""))
    assert submissions_in() == [
        ("anon_Zz9xA", "Zz9xA", ["agent.py", "t.json"]),
        ("anon_12345", "12345", ["a.py"]),
    ]
    submissions, _ = find_submissions(Path("class"))
    assert [each.is_late for each in submissions] == [True, False]


def test_two_students_of_one_name_are_told_apart_and_accents_are_composed():
    names = ["Zoe\u0308_7_assignsubmission_file_/a.py", "Zo\u00eb_8_assignsubmission_file_/a.py"]
    write(".", {"download.zip": zipped(dict.fromkeys(names, ""))})
    assert [name for name, _, _ in submissions_in("download.zip")] == ["Zoë (7)", "Zoë (8)"]


def test_moodle_folders_and_files_are_grouped():
    write(".", {"download.zip": zipped(dict.fromkeys(MOODLE, ""))})
    [kim, li] = submissions_in("download.zip")
    assert kim[:2] == ("Jo Kim", "7") and li == ("Zoë Li", "8", ["agent.py"])


def test_numbers_that_students_share_are_no_ids():
    write("class", {"al_2026_1_agent.py": "", "bo_2026_1_agent.py": ""})
    assert [name for name, _, _ in submissions_in()] == ["al_2026_1_agent", "bo_2026_1_agent"]


def test_one_name_on_two_submissions_is_a_doubt():
    write("class", {"kim/agent.py": AGENT, "Kim.py": STARTER})
    submissions, _ = find_submissions(Path("class"))
    assert len(submissions) == 2 and all(each.doubts for each in submissions)


def test_a_zip_is_opened_inside_its_own_folder():
    files = {"hw/agent.py": AGENT, "__MACOSX/hw/._agent.py": AGENT, "../notes.txt": ""}
    write("class", {"kim.zip": zipped(files)})
    assert unpacked() == ("hw/agent.py", "")
    assert [*Path().rglob("notes.txt")] == [Path("own/work/notes.txt")]


def test_a_name_from_macos_is_read_as_utf8():
    write(".", {"a.zip": zipped({"Zo??.py": ""}).replace(b"Zo??", "Zoë".encode())})
    extract(Path("a.zip"), Path("out"), SizeLimit())
    assert [file.name for file in Path("out").iterdir()] == ["Zoë.py"]


def test_a_zip_that_is_too_large_is_refused_before_it_is_written():
    with ZipFile("kim.zip", "w", compression=8) as archive:
        archive.writestr("agent.py", " " * 20_000)
    with pytest.raises(ValueError, match="too large"):
        extract(Path("kim.zip"), Path("out"), SizeLimit(max_bytes=10_000))
    assert not Path("out/agent.py").exists()


@pytest.mark.parametrize(
    ("manifest", "words"), [("{", "damaged"), (json.dumps({"version": 99}), "Upgrade")]
)
def test_a_manifest_that_cannot_be_read_is_not_guessed_around(manifest, words):
    write("class/kim", {"agent.py": AGENT, "ttt-submission.json": manifest})
    with pytest.raises(ValueError, match=words):
        unpacked()
