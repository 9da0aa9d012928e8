"""Name a module's functions without importing it, so that the app takes keys sooner.

A type checker is shown the real module:

    if TYPE_CHECKING:
        from memtui.ui.features.queue import deciding
    else:
        deciding = LateModule("memtui.ui.features.queue.deciding")
"""

from collections.abc import Callable
from importlib import import_module
from threading import Event
from typing import Any

_late_names: list[str] = []
_all_imported = Event()


class LateModule:
    """Stands in for a module, which is imported when one of its functions or classes is first called."""

    def __init__(self, name: str) -> None:
        self._name = name
        _late_names.append(name)

    def __getattr__(self, function_name: str) -> Callable[..., Any]:
        def call(*args: Any, **kwargs: Any) -> Any:
            return getattr(import_module(self._name), function_name)(*args, **kwargs)

        return call


def import_late_modules(pause: Callable[[], None] = lambda: None) -> None:
    """Import every module that has a stand-in, so that no later key waits for one.

    `pause` is called before each, and may block to let other work go first.
    """
    for name in _late_names:
        pause()
        import_module(name)
    _all_imported.set()


def are_late_modules_imported() -> bool:
    return _all_imported.is_set()
