"""Start an agent's process, send it requests, and stop it if it goes past a limit.

This guards against accidents. It is no sandbox: the code can do whatever its user can.
"""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
import weakref
from concurrent.futures import CancelledError
from contextlib import suppress
from itertools import count
from queue import Empty, SimpleQueue
from typing import IO, Any

import cloudpickle
import psutil

from ttt_data.agents.faults import FULL_DISK_ERRORS
from ttt_data.agents.job import Job, Seen
from ttt_data.agents.resource_usage import ProcessFamily
from ttt_data.system.progress import progress

# With -P, a random.py in the folder does not shadow the real one. With -B, no __pycache__ is left.
COMMAND = [sys.executable, "-PB", "-c", "from ttt_data.agents.server import main; main()"]

POLL_SECONDS = 0.03  # between two checks of its time
MEMORY_POLL_SECONDS = 0.09  # between two checks of its memory, which cost more
# Limits are in processor time, which a busy machine does not change. An agent may also sleep, for
# this many times as long. To wait for its turn on a busy machine is not to sleep.
CLOCK_FACTOR = 5
MAX_STEP_SECONDS = 0.5  # a longer gap between two checks means that we were held up ourselves
STARTUP_SECONDS = 120  # for our own imports, which do not count against the agent
DISK_TEST_BYTES = 100_000


class Stopped(ValueError):
    """The process crashed or went past a limit, and is gone. `fault` can follow the word "It"."""

    def __init__(self, fault: str) -> None:
        super().__init__(f"It {fault}.")
        self.fault = fault


class AgentProcess:
    """Our handle on an `AgentServer`. `close()` ends it, and so does losing this handle."""

    def __init__(self, job: Job, cancelled: threading.Event | None = None) -> None:
        self.seen = Seen()  # as of its latest reply
        self._job = job
        self._cancelled = cancelled
        self._next_memory_check = 0.0

        self._scratch = tempfile.mkdtemp()
        own_folders = dict.fromkeys(("TMPDIR", "TEMP", "TMP", "IPYTHONDIR"), self._scratch)
        repeatable = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "MPLBACKEND": "agg"}
        self._process = psutil.Popen(
            COMMAND,
            cwd=job.folders[0],
            env=os.environ | own_folders | repeatable,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._family = ProcessFamily(self._process)
        self.close = weakref.finalize(self, _end, self._process, self._family, self._scratch)
        self._replies = SimpleQueue[Any]()
        arguments = (self._process.stdout, self._replies)
        threading.Thread(target=_read, args=arguments, daemon=True).start()

        try:
            self._exchange(job, STARTUP_SECONDS, STARTUP_SECONDS, f"{STARTUP_SECONDS} s", "")
        except Stopped as stop:  # before any of the agent's code has run
            raise OSError(f"No code can be run: our own process {stop.fault}.") from None
        self._startup_cpu_seconds = self._family.cpu_seconds()

    def ask(self, request: str, *arguments: Any, limit: str = "timeout", spare: float = 0) -> Any:
        """Send a request, and return its result or raise its error.

        `limit` names the setting that bounds the wait. "timeout" is for all that the process has
        done since it started, and "move_time" is for this request alone, which gets `spare`
        seconds more.
        """
        seconds = getattr(self._job, limit)
        start = self._startup_cpu_seconds if limit == "timeout" else self._family.cpu_seconds()
        clock_limit = CLOCK_FACTOR * max(seconds + spare, 1)
        option = f" (--{limit.replace('_', '-')} {seconds:g})"

        message = (request, arguments, clock_limit + 10)
        deadline = start + seconds + spare
        result, error, self.seen = self._exchange(
            message, deadline, clock_limit, f"{seconds:g} s", option
        )
        if error or self.seen.doubts:
            self.check_disk()
        if error:
            raise error
        return result

    def check_disk(self) -> None:
        """Raise an OSError if the disk is full. Libraries tell that in many words of their own."""
        try:
            with tempfile.TemporaryFile(dir=self._scratch) as file:
                file.write(bytes(DISK_TEST_BYTES))
        except OSError as error:
            if error.errno in FULL_DISK_ERRORS:
                raise OSError(error.errno, error.strerror, tempfile.gettempdir()) from None

    def _exchange(
        self, message: Any, cpu_deadline: float, clock_limit: float, allowed: str, option: str
    ) -> Any:
        """Send a message and return the reply, or end the process at the first limit it passes."""
        try:
            with suppress(OSError):  # it has died, as the wait will show
                self._process.stdin.write(cloudpickle.dumps(message))
                self._process.stdin.flush()
            return self._wait_for_reply(cpu_deadline, clock_limit, allowed, option)
        except BaseException:  # also after Ctrl-C, or its next reply would be this one
            self.close()
            raise

    def _wait_for_reply(
        self, cpu_deadline: float, clock_limit: float, allowed: str, option: str
    ) -> Any:
        slept = 0.0
        last_check = time.monotonic()
        # A class that is being graded has one bar for all.
        checks = count() if self._cancelled else progress(count(), f"Running {self._job.file.name}")
        for _ in checks:
            reply = None
            with suppress(Empty):
                reply = self._replies.get(timeout=POLL_SECONDS)
            if self._cancelled and self._cancelled.is_set():
                raise CancelledError
            if self._is_over_memory_limit():
                raise Stopped(f"used over {self._job.memory:g} MB of memory (--memory)")
            if self._family.cpu_seconds() > cpu_deadline:
                raise Stopped(f"ran out of its {allowed}, since it loops or is too slow{option}")
            if reply:
                return reply
            if self._process.poll() is not None:
                self.check_disk()
                raise Stopped(_describe_exit(self._process.returncode))

            now = time.monotonic()
            if self._family.is_asleep():
                slept += min(now - last_check, MAX_STEP_SECONDS)
            last_check = now
            if slept > clock_limit:
                waited = f"slept or waited for {clock_limit:g} s"
                raise Stopped(f"ran out of time, since it {waited}{option}")

    def _is_over_memory_limit(self) -> bool:
        if time.monotonic() < self._next_memory_check:
            return False
        is_over = self._family.uses_more_memory_than(self._job.memory * 1e6)
        self._next_memory_check = time.monotonic() + MEMORY_POLL_SECONDS
        return is_over


def _end(process: psutil.Popen, family: ProcessFamily, scratch: str) -> None:
    """End a process and all that it has started, and delete its temporary folder."""
    with suppress(OSError):
        if sys.platform != "win32":  # its whole group, with those whose parent has gone
            os.killpg(process.pid, signal.SIGKILL)
    family.kill()
    process.wait()
    with suppress(OSError):
        process.stdin.close()
    shutil.rmtree(scratch, ignore_errors=True)


def _describe_exit(status: int) -> str:
    if sys.platform != "win32" and status == -signal.SIGKILL:
        return "was ended by the system, perhaps because the machine ran out of memory"
    return f"crashed or exited, with status {status}"


def _read(stream: IO[bytes], replies: "SimpleQueue[Any]") -> None:
    with stream, suppress(EOFError, pickle.UnpicklingError):  # it has ended
        while True:
            replies.put(pickle.load(stream))
