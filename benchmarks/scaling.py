"""Time and peak memory of the large jobs, each in a process of its own (Linux and macOS)."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TTT = [sys.executable, "-m", "ttt_data"]
SOLVE = "from ttt_data.judge.solver import *; solve(Rules(4, 4, 4))"
WRITE = """
import pandas as pd, ttt_data as ttt
games = ttt.play_games("U", "U", {rows})
ttt.to_frame(games[: {rows} // 7]).head({rows}).to_csv("one-hot-{rows}.csv", index=False)
lists = [" ".join(str(cell + 1) for cell in game if cell >= 0) for game in games.moves.tolist()]
pd.Series(lists, name="moves").to_csv("games-{rows}.csv", index=False)
"""


def measure(name, command, folder):
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{name} failed.")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(f"| {name} | {time.perf_counter() - start:.1f} s | {megabytes:,.0f} MB |", flush=True)


def main(folder):
    def ttt(arguments):
        measure(f"`ttt {arguments}`", TTT + arguments.split(), folder)

    print("| job | time | peak memory |\n|---|---|---|")
    ttt("train classic")
    for games in (500_000, 5_000_000, 10_000_000):
        ttt(f"train classic --games {games}")
    for recipe in ("rollout", "q-learning", "dqn", "double-dqn", "rollout --board 3x4x3"):
        ttt(f"train {recipe}")
    for rows in (100_000, 1_000_000):
        subprocess.run([sys.executable, "-c", WRITE.format(rows=rows)], cwd=folder, check=True)
        ttt(f"check one-hot-{rows}.csv")
        ttt(f"check games-{rows}.csv")
    measure("solve 4x4x4", [sys.executable, "-c", SOLVE], folder)
    ttt("score P-4x4x4")
    ttt("beat P-4x4x4")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
