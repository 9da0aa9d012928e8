"""Lend the terminal to another program."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from threading import Event
from typing import Any, TypeVar

from textual.app import App, SuspendNotSupported

Result = TypeVar("Result")

_lent = Event()


def is_terminal_lent() -> bool:
    return _lent.is_set()


def with_terminal(app: App[Any], job: Callable[[], Result]) -> Result:
    """Suspend the app, run `job` with the terminal to itself, and resume the app."""
    # Not a `with` block: an exception that passed through `App.suspend` would leave the app suspended.
    stack = ExitStack()
    with suppress(SuspendNotSupported):
        stack.enter_context(app.suspend())
    _lent.set()
    try:
        return job()
    finally:
        _lent.clear()
        stack.close()
