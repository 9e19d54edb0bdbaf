"""The same ConnectX agents play here and in Kaggle's own kaggle-environments."""

import json
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import ttt_data as ttt

pytestmark = [pytest.mark.programs, pytest.mark.xdist_group("kaggle")]

KAGGLE_PACKAGES = Path(sys.prefix) / "kaggle"

# It runs in a process of its own, since to import it is to import all of Kaggle's games.
PLAY_ON_KAGGLE = """
import json, sys
from pathlib import Path
sys.path.append(sys.argv[1])
from kaggle_environments import make

games = {}
for name, (files, settings) in json.load(sys.stdin).items():
    try:
        steps = make("connectx", settings).run(files)
    except TypeError:  # a column of 3.0 passes its check, and then stops the whole game
        games[name] = {"statuses": ["CRASHED", "CRASHED"]}
        continue
    games[name] = {
        "columns": [step[ply % 2].action for ply, step in enumerate(steps[1:])],
        "rewards": [side.reward for side in steps[-1]],
        "statuses": [side.status for side in steps[-1]],
    }
Path("games.json").write_text(json.dumps(games))
"""

PICK = """
def pick(board, number, columns=7):
    free = [column for column in range(columns) if board[column] == 0]
    return free[number % len(free)]
"""
AGENTS = {
    "plain": """
def agent(obs, config):
    return pick(obs.board, obs.step * obs.step // 3 + obs.mark, config.columns)
""",
    "one_argument": """
def agent(observation):
    return pick(observation["board"], 5 * observation["step"] // 2)
""",
    "config_with_a_default": """
def agent(obs, config=None):
    return pick(obs.board, obs.step // config.inarow)
""",
    "counts_in_a_global": """
turns = 0
def agent(obs, config):
    global turns
    turns += 1
    return pick(obs.board, turns * turns, config.columns)
""",
    "counts_in_a_default": """
def agent(obs, config, seen=[]):
    seen.append(obs.board)
    return pick(obs.board, 3 * len(seen))
""",
    "counts_in_a_class": """
class Memory:
    turns = 0
def agent(obs, config):
    Memory.turns += 2
    return pick(obs.board, Memory.turns)
""",
    "keeps_its_first_mark": """
marks = []
def agent(obs, config):
    marks.append(obs.mark)
    return pick(obs.board, marks[0] * len(marks))
""",
    "reuses_a_tree": """
node = {"number": 1}
def agent(obs, config):
    global node
    child = node.setdefault(tuple(obs.board), {"number": 5 * node["number"] % 23})
    node = child
    return pick(obs.board, node["number"])
""",
    "seeds_a_generator": """
import random
rng = random.Random(7)
def agent(obs, config):
    return pick(obs.board, rng.randrange(100))
""",
    "writes_to_its_arguments": """
def agent(obs, config):
    config.calls = config.get("calls", 0) + 1
    obs.column = pick(obs.board, obs.step + config.calls)
    obs.board[obs.column] = obs.mark
    return obs["column"]
""",
    "plays_a_full_column": """
def agent(obs, config):
    return 6 if obs.step > 3 else obs.step
""",
    "raises": """
def agent(obs, config):
    return [0, 1, 2, 3, 4, 5][obs.step]
""",
}
REPORTS_ITS_ARGUMENTS = """
import json, pathlib
def agent(obs, config):
    if obs.step == 3:
        pathlib.Path("arguments.json").write_text(json.dumps([obs, config]))
    return pick(obs.board, obs.step)
"""
ANSWERS = ["column", "np.int64(column)", "float(column)", "[column]", "np.eye(7)[column]"]
BOARDS = {"connect-four": {}, "4x5x3-gravity": {"rows": 4, "columns": 5, "inarow": 3}}

MATCHES = [("connect-four", name, "plain") for name in AGENTS]
MATCHES += [("connect-four", "plain", name) for name in AGENTS if name != "plain"]
MATCHES += [(board, "counts_in_a_global", "counts_in_a_global") for board in BOARDS]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a file for each agent, and what Kaggle made of them."""
    if not KAGGLE_PACKAGES.is_dir():
        pytest.skip("Needs kaggle-environments, which make test-programs installs.")
    folder = tmp_path_factory.mktemp("kaggle")
    sources = AGENTS | {"reports": REPORTS_ITS_ARGUMENTS}
    for number, answer in enumerate(ANSWERS):
        sources[f"answer{number}"] = (
            "import numpy as np\ndef agent(obs, config):\n"
            f"    column = pick(obs.board, obs.step)\n    return {answer}\n"
        )
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(PICK + source)

    others = [("connect-four", "plain", name) for name in sources if name not in AGENTS]
    requests = {
        f"{board} {x} {o}": ([str(folder / f"{x}.py"), str(folder / f"{o}.py")], BOARDS[board])
        for board, x, o in MATCHES + others
    }
    command = [sys.executable, "-c", PLAY_ON_KAGGLE, KAGGLE_PACKAGES]
    subprocess.run(command, input=json.dumps(requests), text=True, cwd=folder, check=True)
    return folder


def game_on_kaggle(folder, board, x, o):
    return json.loads((folder / "games.json").read_text())[f"{board} {x} {o}"]


def games_here(folder, board, x, o, n_games):
    players = {
        name: ttt.load(f"{folder / name}.py", board=board, allow_failures=True) for name in (x, o)
    }
    return ttt.play_games(players[x], players[o], n_games)


@pytest.mark.parametrize(("board", "x", "o"), MATCHES)
def test_each_game_here_is_the_game_on_kaggle(folder, board, x, o):
    expected = game_on_kaggle(folder, board, x, o)
    columns = expected["columns"]
    if expected["statuses"] != ["DONE", "DONE"]:
        columns = columns[:-1]  # the last was no move
    x_reward, o_reward = (-1 if reward is None else reward for reward in expected["rewards"])
    winner = (x_reward > o_reward) - (x_reward < o_reward)

    games = games_here(folder, board, x, o, n_games=3)
    for moves in games.moves:
        assert (moves[moves >= 0] % games.rules.columns).tolist() == columns
    assert games.winners.tolist() == [winner] * 3


def test_obs_and_config_hold_all_that_they_do_on_kaggle(folder):
    games_here(folder, "connect-four", "plain", "reports", n_games=1)
    here = json.loads(Path("arguments.json").read_text())
    assert here == json.loads((folder / "arguments.json").read_text())


@pytest.mark.parametrize("number", range(len(ANSWERS)), ids=ANSWERS)
def test_a_warning_is_given_for_just_the_moves_that_kaggle_rejects(folder, number):
    match = ("connect-four", "plain", f"answer{number}")
    is_rejected = game_on_kaggle(folder, *match)["statuses"] != ["DONE", "DONE"]
    with warnings.catch_warnings(record=True, action="always") as caught:
        games_here(folder, *match, n_games=2)
    assert sum("Kaggle would reject" in str(each.message) for each in caught) == is_rejected
