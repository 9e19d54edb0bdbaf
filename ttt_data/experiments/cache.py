"""Finished runs of a sweep, kept under a key made of all that decides their result."""

import io
import json
import pickle
from pathlib import Path
from types import FunctionType
from typing import Any

import joblib
from pandas.util import hash_pandas_object

from ttt_data.experiments.recipes import Plan
from ttt_data.players.json_format import to_json
from ttt_data.players.player import Player
from ttt_data.system.version import library_versions

# Code that is known by its version, or for our own, by its source.
KNOWN_CODE = {"builtins", "copyreg", "numpy", "pandas", "scipy", "sklearn", "ttt_data"}


def code_on_disk() -> str:
    """Kept runs are for one version of the code, so that editing a learner shows its effect."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return str(joblib.hash([library_versions(), [source.read_bytes() for source in sources]]))


CODE_IN_USE = code_on_disk()  # a process that outlives an edit goes on with what it imported


def key_of(plan: Plan, judge_gamma: float | None) -> str | None:
    """None if the result depends on the user's own code, which can change unseen."""
    try:
        _KnownCodeOnly(io.BytesIO()).dump(plan.settings)
        # Players count by what they hold, not by the name of their file.
        inputs = {
            name: to_json(value)
            if isinstance(value, Player)
            else hash_pandas_object(value).to_numpy()
            for name, value in plan.inputs.items()
        }
    except (pickle.PicklingError, TypeError, ValueError):
        return None
    return str(joblib.hash([plan.settings, inputs, judge_gamma]))


def read_kept(file: Path | None) -> list[dict[str, Any]] | None:
    try:
        return list(json.loads(file.read_bytes())) if file else None
    except (OSError, ValueError):
        return None


class _KnownCodeOnly(pickle.Pickler):
    def reducer_override(self, thing: Any) -> Any:
        is_code = isinstance(thing, type | FunctionType)
        if is_code and thing.__module__.partition(".")[0] not in KNOWN_CODE:
            raise pickle.PicklingError(thing)
        return NotImplemented
