"""Wrap an output stream, so that a failure to print does not end a long run."""

import errno
import io
import os
from typing import Any, TextIO

CLOSED_PIPE_ERRORS = (errno.EPIPE, errno.EINVAL)  # Windows reports a closed pipe as EINVAL


class PipeSafeStream:
    """A text stream that survives a closed pipe, and escapes characters that it cannot encode.

    A pipe closes when its reader has had enough, as in `ttt train classic | head -1`.
    """

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")

    def write(self, text: str) -> int:
        """Write the text, or drop it if the pipe is closed. Return its length."""
        try:
            self._stream.write(text)
        except OSError as error:
            self._handle_error(error)
        return len(text)

    def flush(self) -> None:
        """Flush the stream, unless the pipe is closed."""
        try:
            self._stream.flush()
        except OSError as error:
            self._handle_error(error)

    def _handle_error(self, error: OSError) -> None:
        """Discard all further output if the pipe is closed. Raise any other error."""
        if error.errno not in CLOSED_PIPE_ERRORS:
            raise error
        null_device = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null_device, self._stream.fileno())

    def __getattr__(self, name: str) -> Any:
        """Leave all else, such as `isatty`, to the wrapped stream."""
        return getattr(self._stream, name)
