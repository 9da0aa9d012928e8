"""Run a program that has the terminal, in such a way that a signal handler can stop it."""

import signal
import subprocess
from contextlib import suppress
from threading import Event

STOPPED = -signal.SIGTERM
"""The status of a program that `stop_foreground` ended."""
_SECONDS_TO_CLEAN_UP = 3
_SECONDS_BETWEEN_LOOKS = 0.1

_stop = Event()


def run_foreground(command: list[str]) -> int:
    """Run a program to its end, and return its status."""
    _stop.clear()
    with subprocess.Popen(command) as program:
        # A signal that reaches another thread does not interrupt a plain wait.
        while not _stop.is_set():
            with suppress(subprocess.TimeoutExpired):
                return program.wait(_SECONDS_BETWEEN_LOOKS)
        program.terminate()
        with suppress(subprocess.TimeoutExpired):
            program.wait(_SECONDS_TO_CLEAN_UP)
        program.kill()
    return STOPPED


def stop_foreground() -> None:
    """Ask the running program, if there is one, to end. It is killed if it does not."""
    _stop.set()
