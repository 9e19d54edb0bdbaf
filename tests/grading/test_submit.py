"""What `ttt submit` packs is graded without a guess, however it arrives."""

import warnings
from pathlib import Path
from zipfile import ZipFile

import pytest
from handing_in import AGENT, STARTER, notebook, tarred, write, zipped

import ttt_data as ttt

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("submit")]

PROJECT = {
    "src/agent.py": "from tools import last\n" + STARTER + "def best(b):\n    return last(b) + 1\n",
    "src/tools.py": "mark = open('data/mark.txt').read()\nlast = lambda b: b.rindex(mark)\n",
    "data/mark.txt": ".",
    "data/private.txt": "",
    "src/draft.py": STARTER,
}


def packed(path="submission.zip"):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_the_zip_gets_the_students_grade_however_it_is_wrapped(run):
    write(".", PROJECT)
    printed = run("submit", "src/agent.py:best")
    expected = ttt.score(ttt.as_player(lambda board: board.rindex("."))).row()
    assert f"{expected['win_x']:.1%}" in printed
    assert f"{expected['win_x']:.1%}" in Path("submission-report.html").read_text("utf-8")
    files = packed()
    assert set(files) == {"ttt-submission.json", "src/agent.py", "src/tools.py", "data/mark.txt"}

    content = Path("submission.zip").read_bytes()
    write("class", {"al_1_9_submission-2.zip": content, "al_1_10_starter.py": STARTER})
    write("class", {"bo.zip": zipped({"hw/mine.zip": content, "hw/agent.py": STARTER})})
    write("class/cy/submission (1)", files)  # as Safari unpacks it
    write("class/di", files | {"data/mark.txt": "X"})
    grades = ttt.grade("class", function="other", inputs="grid").set_index("name")
    for name in ("al", "bo", "cy"):
        row = grades.loc[name]
        assert (row["review"], row["file"], row["function"]) == ("", "src/agent.py", "best")
        assert row["win_x"] == pytest.approx(expected["win_x"])
    assert "Changed or removed since it was packed: data/mark.txt" in grades["review"]["di"]

    [row] = ttt.grade("submission.zip", board="3x3x3-misere").to_dict("records")
    assert "another board" in row["review"]
    assert ttt.score(ttt.load("submission.zip")).row()["win_x"] == pytest.approx(expected["win_x"])


def test_a_newer_file_beside_the_zip_is_flagged_and_either_can_be_named(run):
    write(".", {"agent.py": AGENT})
    run("submit", "agent.py")
    newer = AGENT.replace("return", "return 4 if board[4] == '.' else")
    write("class/al", {"submission.zip": Path("submission.zip").read_bytes(), "agent.py": newer})
    [flagged] = ttt.grade("class").to_dict("records")
    assert "./agent.py" in flagged["review"] and "al=agent.py:choose" in flagged["review"]
    [accepted] = ttt.grade("class", plays={"al": "agent.py:choose"}).to_dict("records")
    assert accepted["review"] == "" and accepted["win_x"] == flagged["win_x"]
    [loose] = ttt.grade("class", plays={"al": "./agent.py"}).to_dict("records")
    assert loose["file"] == "./agent.py" and loose["win_x"] != flagged["win_x"]


@pytest.mark.parametrize(("path", "is_flagged"), [("q.json", False), ("/home/al/q.json", True)])
def test_only_a_doubt_whose_effect_the_student_has_not_seen_is_flagged(path, is_flagged, run):
    code = f"import os\nif os.path.exists({path!r}): open({path!r})\n" + AGENT
    write(".", {"agent.py": code, "q_9.json": "{}"})
    printed = run("submit", "agent.py")
    assert path in printed and "Not packed: q_9.json" in printed
    [row] = ttt.grade("submission.zip").to_dict("records")
    assert bool(row["review"]) == is_flagged and path in row["review"] + row["notes"]


@pytest.mark.parametrize(
    ("code", "words"),
    [
        (AGENT + AGENT.replace("choose", "best"), "also defines best"),
        ("open('table.json')\n" + AGENT, "FileNotFoundError('table.json')"),
        ("def choose(board): pass", "cannot be graded"),
    ],
)
def test_nothing_is_packed_in_doubt_or_after_an_error(code, words, run):
    write(".", {"agent.py": code})
    assert words in run("submit", "agent.py", status=2)
    assert not Path("submission.zip").exists()


def test_a_model_goes_with_its_json_and_another_zip_is_kept(run):
    ttt.export("L", "models/mine.joblib")
    write(".", {"submission.zip": zipped({"essay.txt": ""})})
    run("submit", "models/mine.joblib")
    assert set(packed()) == {"ttt-submission.json", "mine.joblib", "mine.json"}
    assert set(packed("submission-2.zip")) == {"essay.txt"}


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": AGENT},
        {"a.ipynb": notebook("%%writefile out.py\n" + AGENT)},
        {"a.zip": zipped({"hw/agent.py": AGENT})},
        {"a.tar.gz": tarred({"main.py": AGENT})},
    ],
)
def test_score_takes_what_grade_does(files):
    write(".", files)
    [name] = files
    with warnings.catch_warnings(action="error"):
        player = ttt.load(name)
    assert player.move("X.......O") == 7
    assert [file.name for file in Path().iterdir()] == [name]


@pytest.mark.parametrize("later", ["def wins(board, mark):", "def sparring(obs, config):"])
def test_a_later_function_does_not_replace_a_kaggle_agent_in_silence(later):
    agent = "def my_agent(obs, config):\n    return max(c for c in range(7) if not obs.board[c])"
    write(".", {"a.ipynb": notebook(agent, later + "\n    return 0")})
    with warnings.catch_warnings(record=True, action="always") as caught:
        player = ttt.load("a.ipynb", board="connect-four")
    assert "my_agent" in str(caught[0].message)
    assert player.name == ("my_agent" if "wins" in later else "sparring")
