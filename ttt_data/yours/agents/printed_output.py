"""What an agent prints: the first few lines are shown, and the rest only counted."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

from ttt_data.system.plain_text import printable

SHOWN_LINES, SHOWN_LETTERS = 5, 500


class _Drain(io.BytesIO):
    def write(self, content: Any) -> int:
        return len(content)


class OutputCapture(io.TextIOWrapper):
    def __init__(self) -> None:
        super().__init__(_Drain(), "utf-8")  # a real stream, with all that an agent may expect
        self.start, self.lines = "", 0

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), ()  # another process starts afresh

    def write(self, text: str) -> int:
        if self.lines < SHOWN_LINES and len(self.start) < SHOWN_LETTERS:
            self.start += text[:SHOWN_LETTERS]
        self.lines += text.count("\n")
        return len(text)

    @contextmanager
    def capturing(self) -> Iterator[None]:
        with redirect_stdout(self), redirect_stderr(self):
            yield

    def summary(self) -> str:
        shown = printable(self.start).splitlines()[:SHOWN_LINES]
        more = self.lines - len(shown)
        return "\n".join([*shown, f"... and {more:,} more lines"] if more > 0 else shown)

    def report(self, name: str) -> None:
        if self.start.strip():
            print(f"{name} printed:\n{self.summary()}", file=sys.stderr)
