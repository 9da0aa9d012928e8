"""Run the app so that a signal ends it cleanly and restores the terminal."""

import asyncio
import io
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from memtui.curator.foreground import stop_foreground
from memtui.streams import Output
from memtui.text.display import visible
from memtui.ui.app import MemtuiApp
from memtui.ui.terminal import is_terminal_lent

_SHELL_OFFSET = 128
"""A shell reports a program that signal N ended with the status 128 + N."""


def run_until_stopped(app: MemtuiApp) -> int:
    """Run the app, and return the exit status. A write that has begun is always finished."""

    def stop(number: int, _frame: object) -> None:
        if number == signal.SIGINT and is_terminal_lent():  # ctrl+c was meant for the editor or the prompt
            stop_foreground()
            return
        if app.signal_status:
            return
        app.signal_status = _SHELL_OFFSET + number
        stop_foreground()
        try:
            asyncio.get_running_loop().call_soon_threadsafe(app.exit)
        except RuntimeError:  # the app has not started yet, or has ended
            app.exit()

    for member in signal.Signals:  # by name, because Windows has no SIGHUP
        if member.name in ("SIGTERM", "SIGHUP", "SIGINT"):
            signal.signal(member, stop)
    with _protect_terminal():
        app.run()
    for path in app.unapplied_drafts:
        print(visible(f"A draft was not applied. Your text is kept in this file:\n{path}"), file=sys.stderr)
    return app.signal_status or app.return_code or 0


@contextmanager
def _protect_terminal() -> Iterator[None]:
    """Survive a terminal that closes, and put back the settings that a stopped editor leaves behind."""
    if sys.platform == "win32":
        yield
        return
    import termios

    # Without this, Textual would wait for ever to write to a terminal that has closed.
    output = io.BufferedWriter(Output(sys.stderr.fileno(), "w", closefd=False))
    sys.stderr = io.TextIOWrapper(output, sys.stderr.encoding, sys.stderr.errors, line_buffering=True)
    sys.__stderr__ = sys.stderr  # type: ignore[misc]  # Textual draws on this one
    settings = termios.tcgetattr(sys.stdin)
    try:
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(sys.stdin, termios.TCSANOW, settings)
