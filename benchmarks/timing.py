"""Shared by our side and the peers', so that both are timed alike."""

import time


def best_time(work, repeats=5):
    """Seconds for the quickest of several runs. The first run takes any compiling."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)
