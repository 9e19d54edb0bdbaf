"""The processor time and the memory of a process, together with all that it starts."""

import faulthandler
import math
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil

# Where the system does not tell whether a process waits for its turn, we take it to do so if ...
BUSY_PERCENT = 90  # ... the machine is this busy,
TURN_SECONDS = 2  # and the process has had some processor time this recently.
WINDOWS_CLOCK_FACTOR = 20  # for the last resort, which has only the clock to go by there


class ProcessFamily:
    """A process and its descendants. Any of them may end at any moment."""

    def __init__(self, parent: psutil.Process) -> None:
        self._parent = parent
        self._seconds = {parent: 0.0}  # kept by process, so that one that has ended still counts
        self._last_worked = -math.inf  # when their processor time was last seen to grow

    def cpu_seconds(self) -> float:
        """Return the processor time that they have used so far."""
        before = sum(self._seconds.values())
        for process in self._seconds:
            with suppress(psutil.Error):
                times = process.cpu_times()
                self._seconds[process] = times.user + times.system
        total = sum(self._seconds.values())
        if total > before:
            self._last_worked = time.monotonic()
        return total

    def is_asleep(self) -> bool:
        """Return whether they all wait by choice, and none for its turn on a processor or disk."""
        if sys.platform == "linux":
            return not any(_has_work_to_do(process) for process in self._seconds)
        is_working = time.monotonic() - self._last_worked < TURN_SECONDS
        return not (is_working and psutil.cpu_percent(interval=0.1) > BUSY_PERCENT)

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


@contextmanager
def last_resort(seconds: float) -> Iterator[None]:
    """End this process if a `with` block takes so much processor time.

    That is for when the other side is gone, and a library's loop keeps us from noticing.
    """
    if seconds == math.inf:
        yield
    elif sys.platform == "win32":
        faulthandler.dump_traceback_later(WINDOWS_CLOCK_FACTOR * seconds, exit=True, file=2)
        yield
        faulthandler.cancel_dump_traceback_later()
    else:
        signal.setitimer(signal.ITIMER_PROF, seconds)  # whose signal ends the process
        yield
        signal.setitimer(signal.ITIMER_PROF, 0)


def _has_work_to_do(process: psutil.Process) -> bool:
    """Return whether any thread of a process runs, is ready to, or waits for a disk. Linux only."""
    with suppress(psutil.Error):
        statuses = (psutil.Process(thread.id).status() for thread in process.threads())
        return any(each in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP) for each in statuses)
    return False


def _resident_memory(process: psutil.Process) -> int:
    return int(process.memory_info().rss)


def _own_share_of_memory(process: psutil.Process) -> int:
    try:
        memory = process.memory_full_info()
    except psutil.AccessDenied:  # as always on macOS, where child processes share little anyway
        return _resident_memory(process)
    return int(memory.pss if sys.platform == "linux" else memory.uss)
