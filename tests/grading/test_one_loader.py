"""`score`, `submit` and `grade` give the same figures for the same agent, at the same gamma."""

import json
import math
import subprocess
import sys
from pathlib import Path

import pytest
from common import ROOT
from handing_in import AGENT, notebook, write

import ttt_data as ttt

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("one loader")]
MEASURES = ["win_x", "win_o", "worst_case_loss_x", "worst_case_loss_o", "optimal_share"]

BEST = (ROOT / "tests" / "plain.py").read_text() + (
    "\ndef best(board): return min(free(board), key=lambda cell: value(after(board, cell)))\n"
)
OWN_CLASS = """import pickle
class Player:
    def move(self, board): return board.rindex(self.empty)
if __name__ == "__main__":
    player = Player()
    player.empty = "."
    pickle.dump(player, open("player.bin", "wb"))
choose = pickle.load(open("player.bin", "rb")).move
"""
REMEMBERS = """turns = 0
def choose(board):
    global turns
    turns = 0 if board.count(".") >= 8 else turns + 1
    return board.index(".") if turns % 2 else board.rindex(".")
"""
# Each agent's code, and whether its score can be exact.
AGENTS = {
    "plain.py": (AGENT, True),
    "chances.py": ("def choose(board): return [n / 45 for n in range(1, 10)]", True),
    "own_class.py": (OWN_CLASS, True),
    "wraps.py": ("import ttt_data\nchoose = ttt_data.load('S')", True),
    "fails.py": ("def choose(board): return board.index('.', 1)", True),
    "cells.ipynb": (notebook("1 / 0", "%%writefile out.py\n" + AGENT), True),
    "dice.py": (BEST + "import random\nchoose = lambda board: random.choice(free(board))", False),
    "remembers.py": (REMEMBERS, False),
    "new_generator.py": (
        BEST + "from numpy.random import default_rng\n"
        "choose = lambda board: free(board)[0] if default_rng().random() < 1e-9 else best(board)",
        False,
    ),
    "secret.py": (
        BEST + "import secrets\n"
        "choose = lambda board: best(board) if secrets.randbelow(10**9) else free(board)[0]",
        False,
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    for name, (code, _) in AGENTS.items():
        write(folder / Path(name).stem, {name: code})
    subprocess.run([sys.executable, "own_class.py"], cwd=folder / "own_class", check=True)
    return folder


@pytest.fixture(scope="module")
def grades(folder):
    settings = [(math.inf, 0), (2, 7)]
    return {each: ttt.grade(folder, gamma=each[0], seed=each[1]) for each in settings}


@pytest.mark.parametrize("name", AGENTS)
def test_every_command_gives_the_same_figures(name, folder, grades, run, capsys):
    file = folder / Path(name).stem / name
    rows = {}
    for (gamma, seed), table in grades.items():
        rows[gamma] = table.set_index("name").loc[file.stem]
        printed = run("score", file, "--json", "--gamma", gamma, "--seed", seed)
        scored = json.loads(printed.splitlines()[0])
        assert scored["exact"] == rows[gamma]["exact"] == AGENTS[name][1]
        seats = [
            scored[seat][key] for key in ("win", "worst_case_loss") for seat in ("as_x", "as_o")
        ]
        assert [*seats, scored["optimal_share"]] == pytest.approx(list(rows[gamma][MEASURES]))

    assert f"{rows[math.inf]['win_o']:.1%}" in run("submit", file)
    packed = ttt.grade("submission.zip").iloc[0]
    assert list(packed[MEASURES]) == pytest.approx(list(rows[math.inf][MEASURES]))
    assert packed["review"] == ""
