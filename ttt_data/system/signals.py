"""Being told to stop (SIGTERM), or losing the terminal (SIGHUP), cleans up as Ctrl-C does."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

ENDINGS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


class Terminated(BaseException):
    """Not a SystemExit, since those are caught wherever users' code runs."""


@contextmanager
def orderly_termination() -> Iterator[None]:
    """Within this, those signals run every `finally` before they end the process."""
    is_main = threading.current_thread() is threading.main_thread()
    # For any others, the program around us has its own plans.
    ours = [number for number in ENDINGS if is_main and signal.getsignal(number) is signal.SIG_DFL]

    def stop(number: int, _: object) -> None:
        raise Terminated(number)

    for number in ours:
        signal.signal(number, stop)
    try:
        yield
    except Terminated as ending:
        if ending.args[0] not in ours:
            raise
        signal.signal(ending.args[0], signal.SIG_DFL)
        signal.raise_signal(ending.args[0])
    finally:
        for number in ours:
            signal.signal(number, signal.SIG_DFL)
