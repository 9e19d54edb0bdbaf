"""Us and the peers side by side, on one core: python benchmarks/speed.py PEERS_PYTHON"""

import json
import os
import platform
import statistics
import subprocess
import sys
import time
from pathlib import Path

from threadpoolctl import threadpool_limits
from timing import best_time

import ttt_data as ttt
from ttt_data.experiments.recipes import make_plan
from ttt_data.game.graph import position_graph
from ttt_data.game.rules import TIC_TAC_TOE, O, Rules, X
from ttt_data.judge.exact import worst_case_loss
from ttt_data.opponents.solver import solve
from ttt_data.system.packages import library_versions

WORK = {
    "random": "random 3x3 game, of 2 million",
    "trained": "game of L against S, of 2 million",
    "few": "game of L against S, of 50,000",
    "large": "random 5x5x4 game",
    "solve": "solve 3x3 from nothing",
    "worst": "exact worst case of U, positions listed already",
    "cold": "exact worst case of U, from nothing",
    "q": "Q-learning until unbeatable",
    "move": "`ttt move P BOARD`, whole process",
}


def game(x, o, count):
    return best_time(lambda: ttt.play_games(x, o, count)) / count


def solve_from_nothing():
    position_graph.cache_clear()
    solve.cache_clear()
    solve(Rules())


def worst_case(cold):
    if cold:
        position_graph.cache_clear()
    return [worst_case_loss(ttt.load("U"), seat, TIC_TAC_TOE) for seat in (X, O)]


def q_learning(seed):
    start, seconds = time.perf_counter(), 0
    for generation in make_plan("q-learning", seed=seed, generations=40).generations():
        seconds += time.perf_counter() - start
        if ttt.weaknesses(generation.player).unbeatable:
            return seconds
        start = time.perf_counter()
    raise RuntimeError("Q-learning stayed beatable.")


def process(*command):
    return best_time(lambda: subprocess.run(command, check=True, capture_output=True), 20)


def ours():
    u, large = ttt.load("U"), ttt.load("U", board="5x5x4")
    return {
        "random": game(u, u, 2_000_000),
        "trained": game(ttt.load("L"), ttt.load("S"), 2_000_000),
        "few": game(ttt.load("L"), ttt.load("S"), 50_000),
        "large": game(large, large, 200_000),
        "solve": best_time(solve_from_nothing, 20),
        "worst": best_time(lambda: worst_case(cold=False), 50),
        "cold": best_time(lambda: worst_case(cold=True), 50),
        "q": statistics.median(map(q_learning, range(3))),
        "move": process(Path(sys.executable).with_name("ttt"), "move", "P", "XX.OO...."),
    }


def duration(seconds):
    unit, size = next(
        u for u in [("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9)] if seconds >= u[1]
    )
    return f"{seconds / size:.3g} {unit}"


def factor(ratio):
    if ratio < 1:
        return f"{1 / ratio:.2g}x as long"
    return f"{ratio:,.0f}x" if ratio >= 10 else f"{ratio:.2g}x"


def processor():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = [line.split(": ")[1] for line in lines if line.startswith("model name")]
    return names[0] if names else platform.processor()


def main(peers_python):
    if hasattr(os, "sched_setaffinity"):  # the peers' process inherits the one core
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    print("Timing the peers, which takes a few minutes.", file=sys.stderr)
    peers = json.loads(
        subprocess.check_output([peers_python, Path(__file__).with_name("peers.py")])
    )
    peers["times"]["move"] = {"`import numpy`": process(sys.executable, "-c", "import numpy")}
    with threadpool_limits(1):
        times = ours()
    peers["times"] |= {"few": peers["times"]["trained"], "cold": peers["times"]["worst"]}
    print("| work | ours | peer | its time | ratio |\n|---|---|---|---|---|")
    for key, work in WORK.items():
        for peer, seconds in peers["times"][key].items():
            row = [
                work,
                duration(times[key]),
                peer,
                duration(seconds),
                factor(seconds / times[key]),
            ]
            print(f"| {' | '.join(row)} |")
    versions = library_versions() | peers["versions"] | {"Python": platform.python_version()}
    print(f"\nOne core of {processor()}.", ", ".join(map(" ".join, versions.items())))


if __name__ == "__main__":
    main(*sys.argv[1:])
