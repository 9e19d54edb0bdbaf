"""One progress bar for all long work."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar, cast

Item = TypeVar("Item")


def progress(
    items: Iterable[Item],
    label: str,
    total: int | None = None,
    size: Callable[[Item], int] | None = None,
) -> Iterable[Item]:
    """A bar in a terminal or notebook, once a second has passed. TQDM_DISABLE=1 hides it.

    `size` says how much of the total an item is, if not 1.
    """
    if os.environ.get("TQDM_DISABLE") or not (
        in_notebook() or (sys.stderr and sys.stderr.isatty())
    ):
        return items
    from tqdm import tqdm

    place = {"file": _NotebookLine(), "position": 0, "ncols": 80} if in_notebook() else {}
    bar = tqdm(None if size else items, label, total, leave=False, delay=1, **place)
    return _counting(items, size, bar) if size else cast(Iterable[Item], bar)


def _counting(items: Iterable[Item], size: Callable[[Item], int], bar: Any) -> Iterator[Item]:
    with bar:
        for item in items:
            bar.update(size(item))
            yield item


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython and ipython.get_ipython(), "kernel")


class _NotebookLine:
    """One line of a cell's output, as a file for tqdm. Unlike a widget, it leaves no trace."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._output: Any = None

    def write(self, text: str) -> None:
        content = {"text/plain": text.strip()} if text.strip() else {}
        if self._output:
            self._output.update(content, raw=True)
        elif content:
            self._output = sys.modules["IPython"].display.display(
                content, raw=True, display_id=True
            )

    def flush(self) -> None:
        """Each write shows at once."""
