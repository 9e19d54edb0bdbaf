"""Time and peak memory of the large jobs, each in a process of its own (Linux and macOS)."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

TTT = [sys.executable, "-m", "ttt_data"]
SOLVE = "from ttt_data.opponents.solver import *; solve(Rules(4, 4, 4))"
WRITE = """
import pandas as pd, ttt_data as ttt
games = ttt.play_games("U", "U", {rows})
ttt.to_frame(games[: {rows} // 7]).head({rows}).to_csv("one-hot-{rows}.csv", index=False)
lists = [" ".join(str(cell + 1) for cell in game if cell >= 0) for game in games.moves.tolist()]
pd.Series(lists, name="moves").to_csv("games-{rows}.csv", index=False)
"""
MINIMAX = """
import random
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]
def values(board):
    mark = "X" if board.count("X") == board.count("O") else "O"
    return {n: -value(board[:n] + mark + board[n + 1 :]) for n in range(9) if board[n] == "."}
def value(board):
    if any(board[a] == board[b] == board[c] != "." for a, b, c in LINES):
        return -1
    return max(values(board).values(), default=0)
def choose(board):
    found = values(board)
    return random.choice([n for n in found if found[n] == max(found.values())])
"""
# For a final: medium with some random moves, slowed down to 10 ms a move.
FINALIST = """
import random, time, ttt_data
PLAYER = ttt_data.load("medium", board="connect-four", randomness={randomness})
def agent(obs, config):
    done = time.process_time() + 0.01
    cell = PLAYER.move([".XO"[mark] for mark in obs.board], seed=random.randrange(2**32))
    while time.process_time() < done:
        pass
    return cell % 7
"""
ROOT = Path(__file__).parents[1]
# A class is these over and over: five functions, one of them random, and two models.
SUBMISSIONS = [
    *sorted(ROOT.glob("data/example-class/*.py")),
    ROOT / "models/L.joblib",
    ROOT / "models/P.json",
]


def measure(name, command, folder):
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"| {name} | {time.perf_counter() - start:.1f} s | {megabytes:,.0f} MB |", flush=True)


def write_final(folder, size):
    folder.mkdir()
    for number in range(size):
        (folder / f"{number}.py").write_text(FINALIST.format(randomness=number / size / 2))


def main(folder):
    def ttt(arguments):
        measure(f"`ttt {arguments}`", TTT + arguments.split(), folder)

    print("| job | time | peak memory |\n|---|---|---|")
    ttt("train classic")
    for games in (500_000, 5_000_000, 10_000_000):
        ttt(f"train classic --games {games}")
    for recipe in ("monte-carlo", "rollout", "q-learning", "dqn", "double-dqn"):
        ttt(f"train {recipe}")
    for board in ("3x4x3", "4x4x4-gravity"):
        ttt(f"train rollout --board {board}")
    for rows in (100_000, 1_000_000):
        subprocess.run([sys.executable, "-c", WRITE.format(rows=rows)], cwd=folder, check=True)
        ttt(f"check one-hot-{rows}.csv")
        ttt(f"check games-{rows}.csv")
    (folder / "minimax.py").write_text(MINIMAX)
    ttt("score minimax.py:choose")
    for size in (30, 300):
        (folder / f"class-of-{size}").mkdir()
        for number, file in zip(range(size), cycle(SUBMISSIONS)):
            shutil.copy(file, folder / f"class-of-{size}" / f"{number}{file.suffix}")
        ttt(f"grade class-of-{size}")
    for size in (30, 120):
        write_final(folder / f"final-of-{size}", size)
        ttt(f"grade final-of-{size} --board connect-four")
    ttt("score U --board 4x4x4-gravity --json")
    measure("solve 4x4x4", [sys.executable, "-c", SOLVE], folder)
    ttt("score P-4x4x4")
    ttt("beat P-4x4x4")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
