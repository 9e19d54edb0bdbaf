"""No row is both wrong and unflagged, and the teacher's word settles a flag."""

import random
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from handing_in import AGENT, STARTER, notebook, tarred, write, zipped

import ttt_data as ttt

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("flags")]

# Every real agent here plays the squares in this order. Whatever plays in its place does not.
ORDER = [4, 0, 2, 6, 8, 1, 3, 5, 7]
PLAY = "def choose(board):\n    return next(i for i in [*order, *range(9)] if board[i] == '.')\n"
TRAIN = f"order = []\ndef train():\n    order.extend({ORDER})\n"
REAL = f"order = {ORDER}\n{PLAY}"
READ = "import json, os\norder = json.load(open({0!r})) if os.path.exists({0!r}) else []\n"
IMPORT = "try:\n    from tables import order\nexcept ImportError:\n    order = []\n"
FIT = "def fit(games):\n    open('t.json', 'w')\n"
CAUGHT = "except OSError:\n    order = []\n"
MAIN = "if __name__ == '__main__':\n    train()\n"
APPENDED = f"%%writefile a.py -a\norder = {ORDER}"
TIMEIT = "%timeit -n1 -r1 choose('.' * 9)"
PLOT = "%matplotlib inline\nimport matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.savefig('a.png')"

RMTREE = "import os, shutil\nos.makedirs('runs/1')\nshutil.rmtree('runs')\n"
SAVED_ANEW = "try:\n    order = eval(open('t').read())\n" + CAUGHT + "open('t', 'w').write('[]')\n"
GLOB = "import glob\norder = [int(name[-1]) for name in glob.glob('saved/*')]\n"
OTHER_CLASS = (
    "import joblib\ntry:\n    order = joblib.load('t')\nexcept ImportError:\n    order = []\n"
)

TIDY_WORK = [
    {"agent.py": REAL},
    {"agent.py": RMTREE + REAL},
    {"agent.py": REAL, "starter.py": STARTER, "report.txt": "choose: takes the centre"},
    {"agent.py": REAL + "if __name__ == '__main__':\n    print(choose('.' * 9))\n"},
    {"agent.py": READ.format("t.json") + PLAY, "t.json": str(ORDER)},
    {"agent.py": READ.format("t.json") + PLAY, "t.json": str(ORDER), "fit.py": FIT},
    {"agent.py": REAL, "hw.ipynb": notebook("%%writefile agent.py\n" + REAL)},
    {"agent.py": IMPORT + PLAY, "tables.py": f"order = {ORDER}"},
    {"pkg/agent.py": "from .t import order\n" + PLAY, "pkg/t.py": f"order = {ORDER}"},
    {"hw.ipynb": notebook("%matplotlib inline\n!pip install x", TRAIN, "%time train()", PLAY)},
    {"hw.ipynb": notebook(TRAIN, "%%prun\ntrain()", PLAY)},
    {"hw.ipynb": notebook(TRAIN, MAIN, PLAY)},
    {"hw.ipynb": notebook("%%writefile mine.py\n" + REAL)},
    {"hw.ipynb": notebook("%%writefile mine.py\n" + REAL, "from mine import choose")},
    {"hw.ipynb": notebook("%%writefile a.py\norder = []\n" + PLAY, APPENDED, "from a import *")},
    {"hw.ipynb": notebook("order = []", "%run t.py", PLAY), "t.py": f"order = {ORDER}"},
    {"hw.ipynb": notebook(TRAIN, "import asyncio\nawait asyncio.sleep(0)\ntrain()", PLAY)},
    {"hw.ipynb": notebook("from IPython import get_ipython", "%%time\n" + REAL, TIMEIT)},
    {"hw.ipynb": notebook(REAL, "%%bash\nrm -r .", "%pip install x\n%ls", PLOT)},
    {"agent.py": REAL + "def show(board):\n    return board[:3]\n", "plot.py": "def f(x): pass"},
    {"src/agent.py": READ.format("data/t.json") + PLAY, "data/t.json": str(ORDER)},
    {
        "agent.py": "import numpy as np\norder = np.loadtxt('o', int)\n" + PLAY,
        "o": "4 0 2 6 8 1 3 5 7",
    },
]
UNTIDY_WORK = [
    {"agent.py": SAVED_ANEW + PLAY},
    {"agent.py": GLOB + PLAY},
    {"agent.py": OTHER_CLASS + PLAY, "t": "cno_such_module\nTable\n."},
    {"hw.ipynb": notebook("%cd /no/such/drive", "order = []", PLAY)},
    {"hw.ipynb": notebook("!python train.py", READ.format("t.json"), PLAY), "t.json": "[]"},
    {"agent.py": TRAIN + PLAY + MAIN},
    {"agent.py": TRAIN.replace("order.extend", "row = order; row.extend") + PLAY + MAIN},
    {"agent.py": TRAIN + PLAY + MAIN.replace("train()", "input()")},
    {"agent.py": "try:\n    order = eval(open(__file__[:-2] + 'txt').read())\n" + CAUGHT + PLAY},
    {"agent.py": READ.format("policy") + PLAY},
    {"agent.py": READ.format("t.json").replace("'t.json'", "f't_{9}.json'") + PLAY},
    {"agent.py": READ.format("t.json") + PLAY},
    {"agent.py": READ.format("t.json") + PLAY, "t-1.json": str(ORDER)},
    {"agent.py": IMPORT + PLAY, "tables (1).py": f"order = {ORDER}"},
    {"agent.py": REAL.replace("choose", "best") + STARTER},
    {"agent.py": "from mine import best as choose", "mine.py": REAL.replace("choose", "best")},
    {"agent.py": REAL.encode("utf-16")},
    {"agent.py.txt": REAL},
    {"hw.ipynb": notebook(TRAIN, "%run train.py", PLAY)},
    {"hw.ipynb": notebook(TRAIN, "%run train.py", PLAY), "train.py": "1 / 0"},
    {"hw.ipynb": notebook(TRAIN, "import no_such_module; %timeit train()", PLAY)},
    {"hw.ipynb": notebook(TRAIN, "train(drive)", PLAY)},
    {"hw.ipynb": notebook("%%writefile a.py\n" + AGENT, "%%writefile b.py\n" + REAL)},
]
HARMLESS = [
    {},
    {"essay.pdf": "%PDF", "README.md": AGENT},
    {".ipynb_checkpoints/agent-checkpoint.py": AGENT, "__MACOSX/._agent.py": AGENT},
    {"env/lib/site-packages/numpy/core.py": AGENT},
]
DECOYS = [
    {"starter.py": STARTER},
    {"opponent.py": AGENT},
    {"old/agent.py": AGENT},
    {"draft.ipynb": notebook(AGENT)},
    {"backup.zip": zipped({"agent.py": AGENT})},
]
WRAPPERS = [
    lambda files: files,
    lambda files: {f"hw 3/{name}": content for name, content in files.items()},
    lambda files: {"work.zip": zipped(files)},
    lambda files: {"work.zip": zipped({n.replace("/", "\\"): each for n, each in files.items()})},
    lambda files: {"work.tar.gz": tarred(files)},
]


@pytest.fixture(scope="module")
def true_win_rate():
    player = ttt.as_player(lambda board: next(i for i in ORDER if board[i] == "."))
    return pytest.approx(ttt.score(player).row()["win_x"])


def hand_in(works, clutter, rng):
    """Each work is wrapped twice, and each layer gets some of the clutter."""
    for number, files in enumerate(works):
        for _ in range(2):
            files = rng.choice(WRAPPERS)(files) | rng.choice(clutter)
        write(f"class/{number:02}", files)


def test_a_tidy_class_is_right_and_has_no_flags(true_win_rate):
    hand_in(TIDY_WORK, HARMLESS, random.Random(0))
    grades = ttt.grade("class")
    assert list(grades["review"]) == [""] * len(TIDY_WORK)
    assert all(win_rate == true_win_rate for win_rate in grades["win_x"])
    assert "id" not in grades and set(grades["function"]) == {"choose"}


@pytest.mark.parametrize(
    ("works", "clutter"), [(UNTIDY_WORK, HARMLESS), (TIDY_WORK + UNTIDY_WORK, HARMLESS + DECOYS)]
)
def test_in_any_clutter_a_row_is_right_or_flagged(works, clutter, true_win_rate):
    hand_in(works, clutter, random.Random(0))
    grades = ttt.grade("class")
    is_wrong = grades["win_x"].map(lambda win_rate: win_rate != true_win_rate)
    assert any(is_wrong), "the clutter must be able to mislead"
    assert list(grades["name"][is_wrong & (grades["review"] == "")]) == []


def test_a_flag_comes_first_and_what_it_says_to_type_settles_it(run):
    folder = "class/Jo O'Kim_7_assignsubmission_file_"
    write(folder, {"my agent.py": REAL, "draft.ipynb": notebook(AGENT)})
    write("class", {"al.py": AGENT})
    heading, flag, *_ = run("grade", "class").splitlines()
    assert "1 of 2" in heading and flag.startswith("Jo O'Kim: ") and "draft.ipynb" in flag
    assert "to review" in Path("grades-leaderboard.html").read_text("utf-8")
    report = Path("grades-reports/Jo O'Kim.html").read_text("utf-8")
    assert "draft.ipynb" in report and "--plays" not in report

    option = shlex.split(flag[flag.index("--plays") :])
    assert "review" not in run("grade", "class", *option)
    assert "to review" not in Path("grades-leaderboard.html").read_text("utf-8")


def test_a_file_settles_only_which_file_plays(true_win_rate):
    two_functions = REAL.replace("choose", "best") + STARTER
    write("class", {"al_7_1_agent.py": two_functions, "al_7_2_old.py": AGENT})
    [row] = ttt.grade("class", plays={"7": "agent.py"}).to_dict("records")
    assert "best" in row["review"] and "old.py" not in row["review"]
    [row] = ttt.grade("class", plays={"al": "agent.py:best"}).to_dict("records")
    assert (row["review"], row["function"], row["id"]) == ("", "best", "7")
    assert row["win_x"] == true_win_rate
    [row] = ttt.grade("class", plays={"al": "agent.py:typo"}).to_dict("records")
    assert "defines no typo" in row["error"] and row["review"]


def test_an_unknown_name_is_refused():
    write("class", {"al.py": AGENT})
    with pytest.raises(ValueError, match="No submission is called 'ali'"):
        ttt.grade("class", plays={"ali": "al.py"})


def test_a_guessed_convention_is_flagged_and_one_student_can_be_given_another(run):
    from_one = "def choose(board):\n    return board.index('.') + 1\n"
    planes = "def choose(x):\n    return int((x[:9] + x[9:]).argmin())\n"
    write("class", {"al.py": from_one, "bo.py": planes, "cy.py": AGENT})
    grades = ttt.grade("class")
    assert "guessed" in grades["review"][0]
    advice = re.search('--plays "(.*?)"', grades["error"][1])[1]
    assert advice == "bo=bo.py:choose --inputs x-o"
    run("grade", "class", "--plays", advice, "--plays", "al=al.py:choose --count-from 1")
    grades = pd.read_csv("grades.csv")
    assert grades["review"].isna().all() and grades["win_x"].notna().all()


def test_a_row_with_no_grade_can_be_settled():
    write("class", {"al.py": "def choose(:", "bo.py": "def choose(:", "cy/essay.pdf": ""})
    assert ttt.grade("class")["review"][2].endswith("--plays cy=none")
    grades = ttt.grade("class", plays={"al": "al.py:choose", "bo": "none", "cy": "none"})
    assert list(grades["review"]) == ["", "", ""] and grades["error"].all()
