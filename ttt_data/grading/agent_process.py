"""Start a submission's process, send it requests, and stop it if it goes past a limit.

This guards against accidents. It is no sandbox: a submission can do whatever its user can.
"""

import errno
import json
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any

import psutil

from ttt_data.grading.agent_server import Reply, command
from ttt_data.grading.resource_usage import ProcessFamily
from ttt_data.grading.settings import GradingSettings

POLL_SECONDS = 0.03  # between two checks of its time
MEMORY_POLL_SECONDS = 0.09  # between two checks of its memory, which cost more
# Limits are in processor time, which a busy machine does not change. An agent may also sleep, for
# this many times as long. To wait for its turn on a busy machine is not to sleep.
CLOCK_FACTOR = 5
MAX_STEP_SECONDS = 0.5  # a longer gap between two checks means that we were held up ourselves
STARTUP_SECONDS = 120  # for our own imports, which do not count against the student
FULL_DISK_ERRORS = (errno.ENOSPC,) if sys.platform == "win32" else (errno.ENOSPC, errno.EDQUOT)
DISK_TEST_BYTES = 100_000


class Stopped(Exception):
    """The process crashed or went past a limit, and is gone. The message follows the word "It"."""


class AgentProcess:
    """The grader's handle on an `AgentServer`. The process starts at the first request."""

    def __init__(self, file: Path, settings: GradingSettings, cancelled: threading.Event) -> None:
        self.file = file
        self.settings = settings
        self._cancelled = cancelled
        self._process: psutil.Popen | None = None
        self._next_memory_check = 0.0

    @property
    def is_running(self) -> bool:
        """Whether the process has started, and has not been stopped since."""
        return self._process is not None

    def ask(self, request: str, *arguments: Any, limit: str = "timeout", spare: float = 0) -> Reply:
        """Send a request, and wait for the reply.

        `limit` names the setting that bounds the wait. "timeout" is for all that the process has
        done since it started, and "move_time" is for this request alone. It gets `spare`
        seconds more.
        """
        process = self._process or self._start()
        seconds = getattr(self.settings, limit)
        if limit == "timeout":
            cpu_deadline = self._startup_cpu_seconds + seconds
        else:
            cpu_deadline = self._family.cpu_seconds() + seconds + spare
        clock_limit = CLOCK_FACTOR * max(seconds + spare, 1)

        message = json.dumps([request, arguments, clock_limit]) + "\n"
        with suppress(OSError):  # it has died, as the wait will show
            os.write(process.stdin.fileno(), message.encode())
        line = self._wait_for_reply(process, cpu_deadline, clock_limit, limit, seconds)

        for number in FULL_DISK_ERRORS:
            if os.strerror(number) in line:  # no fault of the student's
                raise OSError(number, os.strerror(number), str(self.file.parent))
        # Messages must not name the temporary folder, which is gone when anyone reads them.
        folder_in_json = json.dumps(f"{self.file.parent}{os.sep}").strip('"')
        reply = dict(json.loads(line.replace(folder_in_json, "")))
        if any(reply.get(trouble) for trouble in ("error", "notes", "failures", "fault")):
            self._check_disk()
        return reply

    def close(self) -> None:
        """End the process, and all that it has started."""
        process = self._process
        if process is None:
            return
        self._process = None
        if sys.platform != "win32":  # its whole group, with those whose parent has gone
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGKILL)
        self._family.kill()
        process.wait()
        process.stdin.close()

    def _start(self) -> psutil.Popen:
        own_temporary_folder = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(self.file.parent))
        repeatable = {"PYTHONHASHSEED": "0", "OMP_NUM_THREADS": "1", "MPLBACKEND": "agg"}
        process = psutil.Popen(
            command(self.settings, self.file),
            cwd=self.file.parent,
            env=os.environ | own_temporary_folder | repeatable,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._process = process
        self._family = ProcessFamily(process)
        self._replies = SimpleQueue[str]()
        reader = threading.Thread(target=_read, args=(process.stdout, self._replies), daemon=True)
        reader.start()
        try:
            self._wait_for_reply(process, STARTUP_SECONDS, STARTUP_SECONDS, "", STARTUP_SECONDS)
        except Stopped as fault:  # before any of the student's code has run
            raise OSError(f"Nothing can be graded: the grader's own process {fault}.") from None
        self._startup_cpu_seconds = self._family.cpu_seconds()
        return process

    def _wait_for_reply(
        self,
        process: psutil.Popen,
        cpu_deadline: float,
        clock_limit: float,
        limit: str,
        seconds: float,
    ) -> str:
        """Return the next line from the process, or stop it at the first limit that it passes."""
        option = f" (--{limit.replace('_', '-')} {seconds:g})" if limit else ""
        slept = 0.0
        last_check = time.monotonic()
        while not self._cancelled.is_set():
            line = ""
            with suppress(Empty):
                line = self._replies.get(timeout=POLL_SECONDS)
            if self._is_over_memory_limit():
                fault = f"used over {self.settings.memory:g} MB of memory (--memory)"
            elif self._family.cpu_seconds() > cpu_deadline:
                fault = f"ran out of its {seconds:g} s, since it loops or is too slow{option}"
            elif line.endswith("\n"):
                return line
            elif process.poll() is not None:
                self._check_disk()
                fault = _describe_exit(process.returncode)
            elif slept > clock_limit:
                fault = f"ran out of time, since it slept or waited for {clock_limit:g} s{option}"
            else:
                now = time.monotonic()
                if self._family.is_asleep():
                    slept += min(now - last_check, MAX_STEP_SECONDS)
                last_check = now
                continue
            self.close()
            raise Stopped(fault)
        raise CancelledError

    def _check_disk(self) -> None:
        """Raise an OSError if the disk is full. Libraries tell that in many words of their own."""
        try:
            with tempfile.TemporaryFile(dir=self.file.parent) as file:
                file.write(bytes(DISK_TEST_BYTES))
        except OSError as error:
            if error.errno in FULL_DISK_ERRORS:
                raise OSError(error.errno, error.strerror, str(self.file.parent)) from None

    def _is_over_memory_limit(self) -> bool:
        if time.monotonic() < self._next_memory_check:
            return False
        is_over = self._family.uses_more_memory_than(self.settings.memory * 1e6)
        self._next_memory_check = time.monotonic() + MEMORY_POLL_SECONDS
        return is_over


def _describe_exit(status: int) -> str:
    if sys.platform != "win32" and status == -signal.SIGKILL:
        return "was ended by the system, perhaps because the machine ran out of memory"
    return f"crashed or exited, with status {status}"


def _read(stream: IO[bytes], replies: "SimpleQueue[str]") -> None:
    with stream:
        for line in stream:
            replies.put(line.decode())
