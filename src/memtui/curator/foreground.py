"""Run a program that has the terminal, in such a way that a signal handler can stop it."""

import signal
import subprocess
from threading import Timer

STOPPED = -signal.SIGTERM
"""The status of a program that `stop_foreground` ended."""
_SECONDS_TO_CLEAN_UP = 3

_running: list[subprocess.Popen[bytes]] = []


def run_foreground(command: list[str]) -> int:
    """Run a program to its end, and return its status."""
    with subprocess.Popen(command) as program:
        _running.append(program)
        try:
            status = program.wait()
            return status if program in _running else STOPPED
        finally:
            _running.clear()
            program.kill()


def stop_foreground() -> None:
    """Ask the running program, if there is one, to end. It is killed if it does not."""
    if _running:
        program = _running.pop()
        program.terminate()
        timer = Timer(_SECONDS_TO_CLEAN_UP, program.kill)
        timer.daemon = True
        timer.start()
