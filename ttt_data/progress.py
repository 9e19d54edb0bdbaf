"""One progress bar for all long work."""

import os
import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Item], label: str, total: int | None = None) -> Iterable[Item]:
    """A bar in a terminal or notebook, once a second has passed. TQDM_DISABLE=1 hides it."""
    is_watched = "ipykernel" in sys.modules or (sys.stderr and sys.stderr.isatty())
    if not is_watched or os.environ.get("TQDM_DISABLE"):
        return items
    from tqdm.auto import tqdm

    bar: Iterable[Item] = tqdm(items, label, total, leave=False, delay=1)
    return bar
