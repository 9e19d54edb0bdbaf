"""Capture what an agent prints. The first few lines are shown, and the rest are only counted."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from ttt_data.system.plain_text import printable

MAX_SHOWN_LINES = 5
MAX_KEPT_CHARACTERS = 500  # of one write. With this many in all, later writes are not kept.


class _DiscardingBuffer(io.BytesIO):
    """A binary stream that throws away whatever is written to it."""

    def write(self, content: Any) -> int:
        return len(content)


class OutputCapture(io.TextIOWrapper):
    """A stand-in for `sys.stdout` that keeps the start of the output, and counts its lines.

    It is a real text stream, because an agent may use `sys.stdout.buffer` or `reconfigure`.
    """

    def __init__(self) -> None:
        super().__init__(_DiscardingBuffer(), encoding="utf-8")
        self._kept_text = ""
        self._n_lines = 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()  # a copy that is pickled for another process starts empty

    def write(self, text: str) -> int:
        """Count the lines of the text, and keep it if there is still room."""
        if self._n_lines < MAX_SHOWN_LINES and len(self._kept_text) < MAX_KEPT_CHARACTERS:
            self._kept_text += text[:MAX_KEPT_CHARACTERS]
        self._n_lines += text.count("\n")
        return len(text)

    @contextmanager
    def capturing(self) -> Iterator[None]:
        """Send standard output and standard error here, within a `with` block."""
        with redirect_stdout(self), redirect_stderr(self):
            yield

    def summary(self) -> str:
        """Return the first few lines, and how many more there were."""
        lines = printable(self._kept_text).splitlines()[:MAX_SHOWN_LINES]
        n_more = self._n_lines - len(lines)
        if n_more > 0:
            lines.append(f"... and {n_more:,} more lines")
        return "\n".join(lines)

    def report(self, name: str) -> None:
        """Print the summary to standard error, if the agent called `name` has printed anything."""
        if self._kept_text.strip():
            print(f"{name} printed:\n{self.summary()}", file=sys.stderr)
