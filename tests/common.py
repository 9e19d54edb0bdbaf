"""What tests in several folders use."""

import math
from dataclasses import replace
from pathlib import Path

import ttt_data as ttt

ROOT = Path(__file__).parents[1]
FORMATS = ROOT / "tests" / "formats"
FIRST_EMPTY = replace(ttt.load("simple", gamma=math.inf), name="First")
TINY = {
    "classic": {"games": 300, "layers": 8, "epochs": 3},
    "monte-carlo": {"games": 300, "generations": 2, "layers": 8, "epochs": 3},
    "rollout": {"generations": 2, "layers": 8, "epochs": 2},
    "coached": {"games": 40, "generations": 2, "layers": 8},
    "q-learning": {"games": 500, "generations": 2},
    "dqn": {"games": 200, "generations": 2},
    "double-dqn": {"games": 200, "generations": 2},
}


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def status(page, text):
    page.locator(".ttt-status", has_text=text).wait_for()


def take(page, noun, *numbers):
    for number in numbers:
        status(page, "Your move")
        page.get_by_role("button", name=f"{noun} {number}, free").click()
