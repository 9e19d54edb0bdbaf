"""Show a progress bar for long work, in a terminal or a notebook."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar, cast

Item = TypeVar("Item")

DELAY_SECONDS = 1  # quicker work shows no bar
NOTEBOOK_BAR_CHARACTERS = 80


def progress(
    items: Iterable[Item],
    label: str,
    total: int | None = None,
    size: Callable[[Item], int] | None = None,
) -> Iterable[Item]:
    """Return the items, wrapped so that a loop over them shows a bar. TQDM_DISABLE=1 hides it.

    Each item counts as 1 towards `total`, or as `size(item)` if that function is given.
    """
    if not _can_show_a_bar():
        return items
    from tqdm import tqdm

    options: dict[str, Any] = {"desc": label, "total": total, "leave": False}
    if in_notebook():
        options.update(file=_NotebookLine(), position=0, ncols=NOTEBOOK_BAR_CHARACTERS)

    if size is None:
        return cast(Iterable[Item], tqdm(items, delay=DELAY_SECONDS, **options))
    bar = tqdm(delay=DELAY_SECONDS, **options)
    return _advance_by_size(items, size, bar)


def in_notebook() -> bool:
    """Return whether this code runs in a notebook's kernel."""
    ipython = sys.modules.get("IPython")  # a notebook has imported it already
    if ipython is None:
        return False
    return hasattr(ipython.get_ipython(), "kernel")


def _can_show_a_bar() -> bool:
    if os.environ.get("TQDM_DISABLE"):
        return False
    if in_notebook():
        return True
    return sys.stderr is not None and sys.stderr.isatty()


def _advance_by_size(
    items: Iterable[Item], size: Callable[[Item], int], bar: Any
) -> Iterator[Item]:
    with bar:
        for item in items:
            bar.update(size(item))
            yield item


class _NotebookLine:
    """One line of a cell's output, as a file for tqdm. Unlike a widget, it leaves no trace."""

    encoding = "utf-8"

    def __init__(self) -> None:
        self._display_handle: Any = None

    def write(self, text: str) -> None:
        """Replace the line with this text. Blank text removes it."""
        line = text.strip()
        content = {"text/plain": line} if line else {}
        if self._display_handle is not None:
            self._display_handle.update(content, raw=True)
        elif content:
            display = sys.modules["IPython"].display.display
            self._display_handle = display(content, raw=True, display_id=True)

    def flush(self) -> None:
        """Do nothing, as each write shows at once."""
