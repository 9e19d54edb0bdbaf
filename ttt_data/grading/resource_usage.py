"""The processor time and the memory of a process, together with all that it starts."""

import sys
from collections.abc import Callable
from contextlib import suppress

import psutil


class ProcessFamily:
    """A process and its descendants. Any of them may end at any moment."""

    def __init__(self, parent: psutil.Process) -> None:
        self._parent = parent
        self._seconds = {parent: 0.0}  # kept by process, so that one that has ended still counts

    def cpu_seconds(self) -> float:
        """Return the processor time that they have used so far."""
        for process in self._seconds:
            with suppress(psutil.Error):
                times = process.cpu_times()
                self._seconds[process] = times.user + times.system
        return sum(self._seconds.values())

    def uses_more_memory_than(self, limit: float) -> bool:
        """Return whether they now hold more than `limit` bytes. What they share counts once."""
        self._find_new_members()
        used = self._total(_resident_memory)
        if used > limit and len(self._seconds) > 1:
            used = self._total(_own_share_of_memory)  # slower to find out
        return used > limit

    def kill(self) -> None:
        """End them all."""
        for process in self._seconds:
            with suppress(psutil.Error):
                process.kill()

    def _find_new_members(self) -> None:
        with suppress(psutil.Error):
            for child in self._parent.children(recursive=True):
                self._seconds.setdefault(child, 0.0)

    def _total(self, measure: Callable[[psutil.Process], int]) -> int:
        total = 0
        for process in self._seconds:
            with suppress(psutil.Error):
                total += measure(process)
        return total


def _resident_memory(process: psutil.Process) -> int:
    return int(process.memory_info().rss)


def _own_share_of_memory(process: psutil.Process) -> int:
    memory = process.memory_full_info()
    return int(memory.pss if sys.platform == "linux" else memory.uss)
