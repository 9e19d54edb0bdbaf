"""A submission's process, which is stopped if it takes too much time or memory.

This guards against accidents. It is no sandbox: a submission can do whatever its user can.
"""

import errno
import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

import psutil

from ttt_data.grading.agent_server import GradingSettings, Reply, command

TICK = 0.03  # seconds between two looks at its time and memory
# Limits are in processor time, which a busy machine does not change. The clock gets this many
# times as long, and stops an agent that sleeps.
PATIENCE = 5
STARTING = 120  # seconds on the clock for our own imports, which are not counted


class Stopped(Exception):
    """It crashed or went past a limit, and its process is gone. The text follows "It"."""


class AgentProcess:
    """Starts when it is asked something."""

    def __init__(self, file: Path, exam: GradingSettings, is_over: threading.Event) -> None:
        self.file, self.exam, self._is_over = file, exam, is_over
        self._process: psutil.Popen | None = None
        self._looked = 0.0

    @property
    def is_running(self) -> bool:
        return self._process is not None

    def ask(self, request: str, *arguments: Any, limit: str = "timeout") -> Reply:
        """The `timeout` is for all that it has done since it started; `move_time` for one move."""
        process, seconds = self._process or self._start(), getattr(self.exam, limit)
        before = self._ready if limit == "timeout" else self._seconds_used()
        patience, option = PATIENCE * max(seconds, 1), f"--{limit.replace('_', '-')} {seconds:g}"
        with suppress(OSError):  # it has died, as the wait will show
            os.write(
                process.stdin.fileno(), f"{json.dumps([request, arguments, patience])}\n".encode()
            )
        line = self._wait(process, before + seconds, patience, option)
        if os.strerror(errno.ENOSPC) in line:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), str(self.file.parent))
        folder = json.dumps(f"{self.file.parent}{os.sep}")[1:-1]  # which is gone when anyone reads
        return dict(json.loads(line.replace(folder, "")))

    def _seconds_used(self) -> float:
        for member in self._family:
            with suppress(psutil.Error):
                self._family[member] = sum(member.cpu_times()[:2])
        return sum(self._family.values())

    def close(self) -> None:
        if not (process := self._process):
            return
        self._process = None
        if sys.platform != "win32":  # its whole group, with those whose parent has gone
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        for member in self._family:
            with suppress(psutil.Error):
                member.kill()
        process.wait()
        process.stdin.close()

    def _start(self) -> psutil.Popen:
        own = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.file.parent))
        steady = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "MPLBACKEND": "agg"}
        self._process = process = psutil.Popen(
            command(self.exam, self.file),
            cwd=self.file.parent,
            env=os.environ | own | steady,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._family: dict[psutil.Process, float] = {process: 0}  # with each one's seconds
        self._replies = SimpleQueue[str]()
        threading.Thread(target=_read, args=(process.stdout, self._replies), daemon=True).start()
        try:
            self._wait(process, STARTING, STARTING, "")
        except Stopped as fault:  # before any of the student's code has run
            raise OSError(f"Nothing can be graded: the grader's own process {fault}.") from None
        self._ready = self._seconds_used()
        return process

    def _wait(self, process: psutil.Popen, deadline: float, patience: float, option: str) -> str:
        began = time.monotonic()
        while not self._is_over.is_set():
            line = ""
            with suppress(Empty):
                line = self._replies.get(timeout=TICK)
            if self._memory() > self.exam.memory * 1e6:
                fault = f"used over {self.exam.memory:g} MB of memory (--memory)"
            elif self._seconds_used() > deadline:
                fault = f"ran out of time, since it loops or is too slow ({option})"
            elif line.endswith("\n"):
                return line
            elif (status := process.poll()) is not None:
                fault = f"crashed or exited, with status {status}"
            elif time.monotonic() - began > patience:
                fault = f"ran out of time, since it slept or waited for {patience:g} s ({option})"
            else:
                continue
            self.close()
            raise Stopped(fault)
        raise CancelledError

    def _memory(self) -> float:
        """Of all its processes. What they share counts once, which is slower to find out."""
        if time.monotonic() < self._looked + 3 * TICK:
            return 0
        with suppress(psutil.Error):
            children = next(iter(self._family)).children(recursive=True)
            self._family |= {child: 0 for child in children if child not in self._family}
        used = self._add_up(lambda member: member.memory_info().rss)
        if used > self.exam.memory * 1e6 and len(self._family) > 1:
            key = "pss" if sys.platform == "linux" else "uss"
            used = self._add_up(lambda member: getattr(member.memory_full_info(), key))
        self._looked = time.monotonic()
        return used

    def _add_up(self, measure: Any) -> float:
        total = 0
        for member in self._family:
            with suppress(psutil.Error):
                total += measure(member)
        return total


def _read(stream: Any, replies: "SimpleQueue[str]") -> None:
    with stream:
        for line in stream:
            replies.put(line.decode())
