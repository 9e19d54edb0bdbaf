"""Keep the finished runs of a sweep on disk, so that they are not repeated.

A run's file is named after a hash of all that decides its result: its settings, its inputs and the
version of the code.
"""

import io
import json
import pickle
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

import joblib
import pandas as pd
from pandas.util import hash_pandas_object

from ttt_data.experiments.recipes import Plan
from ttt_data.players.json_format import to_json
from ttt_data.players.player import Player
from ttt_data.system.packages import library_versions
from ttt_data.system.storage import write_atomically

Rows = list[dict[str, Any]]  # a run's scores, with a row for each generation

# We notice a change in these packages: by their version, or for our own, by its source.
TRACKED_PACKAGES = {"builtins", "copyreg", "numpy", "pandas", "scipy", "sklearn", "ttt_data"}


def hash_code_on_disk() -> str:
    """Return a hash of this package's source files and of its libraries' versions.

    A cached run is valid for one version of the code, so that editing a learner shows its effect.
    """
    package = Path(__file__).parents[1]
    sources = [path.read_bytes() for path in sorted(package.rglob("*.py"))]
    return str(joblib.hash([library_versions(), sources]))


# After an edit on disk, a running process goes on with the code that it imported.
IMPORTED_CODE_HASH = hash_code_on_disk()


def cache_files(
    folder: Path, plans: list[Plan], judge_gamma: float | None, code_hash: str
) -> dict[int, Path]:
    """Return the file for each run's scores, by the index of its plan.

    A run that uses the user's own code has none, because we would not notice an edit to it.
    """
    files = {}
    for index, plan in enumerate(plans):
        try:
            _TrackedCodePickler(io.BytesIO()).dump([plan.learn, plan.settings])
            inputs = {name: _content_of(value) for name, value in plan.inputs.items()}
        except (pickle.PicklingError, TypeError, ValueError):
            continue
        folder.mkdir(parents=True, exist_ok=True)  # fail now, not after the first run
        run_hash = joblib.hash([plan.settings, inputs, judge_gamma, code_hash])
        files[index] = folder / f"{run_hash}.json"
    return files


def read_cached(files: dict[int, Path]) -> dict[int, Rows]:
    """Return the scores in the cache files, by run. A missing or damaged file is left out."""
    scores = {}
    for index, file in files.items():
        with suppress(OSError, ValueError):
            scores[index] = json.loads(file.read_bytes())
    return scores


def write_cached(file: Path, rows: Rows) -> None:
    """Save the scores of a finished run."""
    write_atomically({file: json.dumps(rows).encode()})


def _content_of(run_input: Player | pd.DataFrame) -> Any:
    """Return what a player or a dataset holds. The name of its file does not matter."""
    if isinstance(run_input, Player):
        return to_json(run_input)
    return hash_pandas_object(run_input).to_numpy()


class _TrackedCodePickler(pickle.Pickler):
    """A pickler that refuses any class or function from outside the tracked packages.

    Pickling visits all that an object holds, so it finds even a function deep inside a pipeline.
    """

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType):
            package = value.__module__.partition(".")[0]
            if package not in TRACKED_PACKAGES:
                raise pickle.PicklingError(value)
        return NotImplemented  # which means: pickle it in the usual way
