"""Clean up as after Ctrl-C when told to stop (SIGTERM), or when the terminal closes (SIGHUP)."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

# Looked up by name, because Windows has no SIGHUP.
STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]


class Terminated(BaseException):
    """A stop signal has arrived. Its number is the only argument.

    This is not a SystemExit, because those are caught wherever users' code runs.
    """


@contextmanager
def orderly_termination() -> Iterator[None]:
    """Make a stop signal run every `finally` inside this block before it ends the process."""
    handled_signals = _signals_without_a_handler()
    for number in handled_signals:
        signal.signal(number, _raise_terminated)
    try:
        yield
    except Terminated as termination:
        received = termination.args[0]
        if received not in handled_signals:  # an outer block handles it
            raise
        # The clean-up is done, so let the signal end the process as it normally would.
        signal.signal(received, signal.SIG_DFL)
        signal.raise_signal(received)
    finally:
        for number in handled_signals:
            signal.signal(number, signal.SIG_DFL)


def _signals_without_a_handler() -> list[signal.Signals]:
    """Return the stop signals that we may take over. The program around us keeps its handlers."""
    if threading.current_thread() is not threading.main_thread():
        return []  # only the main thread may set a handler
    return [number for number in STOP_SIGNALS if signal.getsignal(number) is signal.SIG_DFL]


def _raise_terminated(number: int, _frame: object) -> None:
    raise Terminated(number)
