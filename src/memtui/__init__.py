"""Review and curate the Markdown memory of AI agents.

The supported API is what this module exports. It is imported on first use, so that the command starts fast.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from memtui.curator.curator import Curator
    from memtui.errors import MemtuiError

__all__ = ["Curator", "MemtuiError"]

_HOMES = {"Curator": "memtui.curator.curator", "MemtuiError": "memtui.errors"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'memtui' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
