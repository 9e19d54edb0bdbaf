"""Find the reasons why a saved model may play differently here than it did for its author."""

import gc
from pathlib import Path
from types import FunctionType


def model_doubts(file: Path, warned: list[str]) -> list[str]:
    """Return a sentence for each doubt about a model that was just loaded, with these warnings."""
    # A model that another scikit-learn saved gets a warning too, but plays as it did.
    doubts = [message for message in warned if "was saved under scikit-learn" not in message]

    folder = file.resolve().parent
    functions = [each for each in gc.get_objects() if type(each) is FunctionType]
    sources = {function.__code__.co_filename for function in functions}
    beside = [script for script in folder.glob("*.py") if script.stem != file.stem]
    used = sorted(script.name for script in beside if str(script) in sources)
    if used:
        doubts.append(f"Its model was opened with code from {', '.join(used)}.")
    return doubts
