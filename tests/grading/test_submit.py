"""What `ttt submit` packs is graded without a guess, however it arrives."""

import subprocess
import sys
import warnings
from pathlib import Path
from zipfile import ZipFile

import pytest
from common import FORMATS
from handing_in import AGENT, STARTER, notebook, tarred, write, zipped

import ttt_data as ttt

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("submit")]

PROJECT = {
    "src/agent.py": "from tools import last\n" + STARTER + "def best(b):\n    return last(b) + 1\n",
    "src/tools.py": "KEY = 'data/private.txt'\nmark = open('data/mark' + '.txt').read()\n"
    "last = lambda b: b.rindex(mark)\n",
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
    assert grades["review"]["di"] and "packed: data/mark.txt" in grades["notes"]["di"]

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


@pytest.mark.parametrize("path", ["q.json", "/home/al/q.json"])
def test_a_missing_file_is_told_to_the_student_and_needs_no_flag(path, run):
    write(".", {"agent.py": f"import os\nif os.path.exists({path!r}): open({path!r})\n" + AGENT})
    assert "q.json, which is missing" in run("submit", "agent.py")
    assert "q.json, which is missing" in Path("submission-report.html").read_text("utf-8")
    [row] = ttt.grade("submission.zip").to_dict("records")
    assert row["review"] == "" and "q.json" in row["notes"]


def test_a_packed_row_is_flagged_if_its_result_differs(run, monkeypatch):
    code = "import os\n" + AGENT.replace("return", "return board.index('.') if os.getenv('B') else")
    write(".", {"agent.py": code})
    run("submit", "agent.py")
    monkeypatch.setenv("B", "1")
    assert "plays differently" in ttt.grade("submission.zip")["review"][0]


UNSEEN = "import os\nif not os.access('t.txt', os.R_OK): choose = lambda board: board.index('.')\n"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("open('table.json')\n" + AGENT, "FileNotFoundError('table.json')"),
        ("def choose(board): pass", "cannot be graded"),
        ("open('../outside.txt')\n" + AGENT, "outside.txt, which your teacher will not have"),
        ("open({project!r} + '/t.txt')\n" + AGENT, "t.txt, which your teacher will not have"),
        ("import sys; sys.path.append('..'); import far\n" + AGENT, "far.py, which your teacher"),
        (AGENT + UNSEEN, "does not play from the zip as it does here"),
    ],
)
def test_nothing_is_packed_unless_the_zip_is_enough(code, words, run, monkeypatch):
    write(".", {"outside.txt": "", "far.py": "", "project/t.txt": ""})
    monkeypatch.chdir("project")
    write(".", {"agent.py": code.format(project=str(Path.cwd()))})
    assert words in run("submit", "agent.py", status=2)
    assert not Path("submission.zip").exists()


def test_a_file_that_is_read_unseen_can_be_named(run):
    write(".", {"agent.py": AGENT + UNSEEN, "t.txt": ""})
    run("submit", "agent.py", "t.txt")
    assert "t.txt" in packed()


def test_a_notebook_is_packed_with_what_it_reads_and_overwrites_nothing(run):
    reads = "import tools, glob\n[open(name) for name in glob.glob('../data/*.txt')]"
    files = {"nb/a.ipynb": notebook(reads, "%%writefile out.py\n" + AGENT), "nb/out.py": "# mine"}
    write(".", files | {"nb/tools.py": "", "data/q.txt": "", "data/secret.json": ""})
    assert "missing" not in run("submit", "nb/a.ipynb")
    assert set(packed()) == {"ttt-submission.json", "nb/a.ipynb", "nb/tools.py", "data/q.txt"}
    assert Path("nb/out.py").read_text() == "# mine"


def test_a_final_gets_no_rating_and_no_place(run):
    write(".", {"agent.py": "def choose(board): return 3"})
    printed = run("submit", "agent.py", "--board", "4x5x3-gravity", "--count-from", 0)
    page = Path("submission-report.html").read_text("utf-8")
    assert "medium" in printed and "Rating" not in printed + page and "Place" not in page
    assert "most boards" not in page and "column 4, is full" in page
    assert ttt.grade("submission.zip", board="4x5x3-gravity")["review"][0] == ""


@pytest.mark.parametrize("version", [1, 2])
def test_zips_of_each_version_still_grade(version):
    [row] = ttt.grade(FORMATS / "submissions" / f"{version}.zip").to_dict("records")
    assert (row["review"], row["function"]) == ("", "best")
    assert row["win_x"] == pytest.approx(ttt.score(ttt.as_player(lambda b: b.rindex("."))).as_x.win)


def test_a_model_goes_with_its_json_and_another_zip_is_kept(run):
    ttt.export("L", "models/mine.joblib")
    write(".", {"submission.zip": zipped({"essay.txt": ""})})
    run("submit", "models/mine.joblib")
    assert set(packed()) == {"ttt-submission.json", "mine.joblib", "mine.json"}
    assert set(packed("earlier-submissions/1/submission.zip")) == {"essay.txt"}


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


def test_an_agent_that_saves_over_its_table_leaves_the_students_files_as_they_were(run):
    saves = "import json\nfirst = json.load(open('t.json'))\nopen('t.json', 'w').write('0')\n"
    write(".", {"agent.py": saves + "open('run.log', 'w')\n" + AGENT, "t.json": "4"})
    run("submit", "agent.py")
    assert Path("t.json").read_text() == "4" and packed()["t.json"] == b"4"
    assert not Path("run.log").exists()


def test_a_notebook_finds_a_file_that_it_uses_without_opening_it():
    renames = "import os\nos.replace('new.txt', 'now.txt')\ncell = int(open('now.txt').read())"
    choose = "def choose(board):\n    return cell if board[cell] == '.' else board.index('.')"
    write(".", {"hw.ipynb": notebook(renames, choose), "new.txt": "4", "now.txt": "8"})
    assert ttt.load("hw.ipynb").move("." * 9) == 4
    assert Path("now.txt").read_text() == "8"


def test_a_hidden_file_is_packed_only_if_it_is_named(run):
    reads = "import os\nkey = open('.env').read() if os.path.exists('.env') else ''\n"
    write(".", {"agent.py": reads + AGENT, ".env": "secret"})
    run("submit", "agent.py")
    assert ".env" not in packed()
    run("submit", "agent.py", ".env")
    assert ".env" in packed()


def test_a_warning_that_the_student_saw_is_no_flag_and_nor_is_another_seed(run):
    guard = "if __name__ == '__main__':\n    input()\n"
    varies = (
        "import random\ndef choose(b):\n    return random.choice([b.index('.'), b.rindex('.')])\n"
    )
    trains = "import random\norder = random.sample(range(9), 9)\n"
    trains += "def choose(b):\n    return next(i for i in order if b[i] == '.')\n"
    write("ml-packages", {"al.py": varies + guard, "bo.py": trains})
    Path("class").mkdir()
    for name in ("al", "bo"):
        run("submit", f"ml-packages/{name}.py", "--out", f"{name}.zip")
        Path(f"{name}.zip").rename(f"class/{name}.zip")
    assert ttt.grade("class", seed=1)["review"].tolist() == ["", ""]


def test_a_model_is_packed_with_its_own_script_and_no_other(run):
    trains = """import joblib, numpy as np
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.tree import DecisionTreeClassifier
def doubled(x): return 2 * x
model = make_pipeline(FunctionTransformer(doubled), DecisionTreeClassifier())
joblib.dump(model.fit(np.eye(18)[:9], np.arange(1, 10) % 9), "model.joblib")
"""
    write(".", {"model.py": trains, "private.py": ""})
    subprocess.run([sys.executable, "model.py"], check=True)
    run("submit", "model.joblib")
    assert set(packed()) == {"ttt-submission.json", "model.joblib", "model.py"}
