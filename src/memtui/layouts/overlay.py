"""Files that are kept somewhere else, such as on a branch, shown as if they were in the store."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from memtui.model.ports import Files
from memtui.text.content import Text


@dataclass(frozen=True)
class ExternalFiles:
    paths: Collection[str]
    read: Callable[[str], Text | None]
    hides: Callable[[str], bool] = lambda _: False
    """Whether a file on disk is only a stale copy."""
    is_external: bool = False
    """They are read from a folder outside the project, so they are private."""


class Overlay:
    def __init__(self, base: Files, layer: ExternalFiles) -> None:
        self._base, self._layer = base, layer
        self._folders = {path[:end] for path in layer.paths for end, c in enumerate(path) if c == "/"}

    def read(self, path: str) -> Text | None:
        if path in self._layer.paths:
            return self._layer.read(path)
        return None if self._layer.hides(path) else self._base.read(path)

    def walk(self, folder: str) -> Sequence[str]:
        if folder not in self._folders:
            return self._base.walk(folder)
        own = (path for path in self._layer.paths if path.startswith(folder + "/"))
        return sorted({*own, *(path for path in self._base.walk(folder) if not self._layer.hides(path))})

    def exists(self, path: str) -> bool:
        return path in self._layer.paths or path in self._folders or self._base.exists(path)

    def real(self, path: str) -> str:
        return self._base.real(path)

    def other_names(self, path: str) -> int:
        return self._base.other_names(path)

    def find(self, name: str) -> Sequence[str]:
        return self._base.find(name)

    def skipped(self) -> Mapping[str, str]:
        return self._base.skipped()
