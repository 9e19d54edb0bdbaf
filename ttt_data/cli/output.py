"""Standard output that never costs the work."""

import errno
import io
import os
from typing import Any, TextIO


class Forgiving:
    """Goes on when its reader has gone, as `head` does, and escapes what it cannot encode."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

    def write(self, text: str) -> int:
        try:
            self._stream.write(text)
        except OSError as error:
            self._forgive(error)
        return len(text)

    def flush(self) -> None:
        try:
            self._stream.flush()
        except OSError as error:
            self._forgive(error)

    def _forgive(self, error: OSError) -> None:
        """Discard the rest if the pipe is closed, which Windows reports as EINVAL."""
        if error.errno not in (errno.EPIPE, errno.EINVAL):
            raise error
        os.dup2(os.open(os.devnull, os.O_WRONLY), self._stream.fileno())

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
