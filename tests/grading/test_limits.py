"""What is wrong with the machine is never a student's fault."""

import ctypes
import errno
import os
import sys
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

import ttt_data as ttt
from ttt_data.agents import process as agent_process
from ttt_data.agents import resource_usage

pytestmark = pytest.mark.programs
FIRST = "def choose(board): return board.index('.')\n"
has_quotas = pytest.mark.skipif(sys.platform == "win32", reason="quotas have no errno there")
is_wine = sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version")
not_under_wine = pytest.mark.skipif(is_wine, reason="it gives a child the parent's processor time")


def grade_one(code, **options):
    Path("class").mkdir(exist_ok=True)
    Path("class/kim.py").write_text(code)
    return ttt.grade("class", board="2x2x2", **options).iloc[0]


@has_quotas
def test_a_quota_stops_the_grading_and_is_in_no_row():
    code = (
        f"import os\ndef choose(board): raise OSError({errno.EDQUOT}, os.strerror({errno.EDQUOT}))"
    )
    with pytest.raises(OSError, match="quota"):
        grade_one(code)


@has_quotas
@pytest.mark.parametrize(
    "code", ["raise OSError('800 requested and 0 written')", "import os; os._exit(1)"]
)
def test_a_quota_is_noticed_whatever_a_library_calls_it(code, monkeypatch):
    assert grade_one(code)["error"]

    def over_quota(**_):
        raise OSError(errno.EDQUOT, os.strerror(errno.EDQUOT))

    monkeypatch.setattr("tempfile.TemporaryFile", over_quota)
    with pytest.raises(OSError, match="quota"):
        grade_one(code)


@not_under_wine
@pytest.mark.parametrize("platform", ["linux", "darwin"] if sys.platform == "linux" else ["darwin"])
def test_waiting_for_a_processor_is_not_sleeping(platform, monkeypatch):
    """The clock allows less than the work takes, as it would on a very busy machine."""
    monkeypatch.setattr(agent_process, "CLOCK_FACTOR", 0.025)  # half a second
    if platform == "darwin":
        monkeypatch.setattr(resource_usage, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(psutil, "cpu_percent", lambda interval: 100)
    works = """import threading, time
def work():
    while time.thread_time() < 1.5: pass
worker = threading.Thread(target=work)
worker.start()
worker.join()
"""
    assert grade_one(works + FIRST, timeout=20)["error"] == ""
    assert "slept or waited" in grade_one("import time; time.sleep(99)", timeout=20)["error"]


@not_under_wine
def test_the_memory_limit_holds_where_a_childs_share_cannot_be_read(monkeypatch):
    def deny(process):  # as macOS does
        raise psutil.AccessDenied(process.pid)

    monkeypatch.setattr(psutil.Process, "memory_full_info", deny)
    hoards = """import subprocess, sys, time
subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"])
time.sleep(1)
hoard = bytearray(b"x") * 400_000_000
time.sleep(99)
"""
    assert "over 300 MB" in grade_one(hoards, memory=300, timeout=4)["error"]


def test_words_about_a_full_disk_stop_nothing():
    words = os.strerror(errno.ENOSPC)
    assert grade_one(f"print({words!r})\n" + FIRST)["error"] == ""
    assert words in grade_one(f"raise OSError({words!r})")["error"]
