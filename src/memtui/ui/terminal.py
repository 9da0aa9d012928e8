"""Lend the terminal to another program."""

from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from textual.app import App, SuspendNotSupported

from memtui.model.errors import Refused

Result = TypeVar("Result")


def with_terminal(app: App[Any], job: Callable[[], Result]) -> Result:
    """An exception that passed through `App.suspend` would leave the app suspended, so none does."""
    stack = ExitStack()
    with suppress(SuspendNotSupported):
        stack.enter_context(app.suspend())
    try:
        return job()
    except KeyboardInterrupt:
        raise Refused("interrupted") from None
    finally:
        stack.close()
