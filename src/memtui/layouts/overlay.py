"""Files that are kept somewhere else, such as on a branch, shown as if they were in the store."""

from collections.abc import Callable, Collection, Mapping, Sequence

from memtui.frozen import frozen
from memtui.model.ports import Files
from memtui.model.project_files import ProjectFiles
from memtui.text.content import Text


@frozen
class ExternalFiles:
    paths: Collection[str]
    """The store paths under which they are shown."""
    read: Callable[[str], Text | None]
    hides: Callable[[str], bool] = lambda _: False
    """Tells whether a file on disk is only a stale copy."""
    is_private: bool = False
    """They are read from a folder outside the project."""


class Overlay:
    """The `Files` of a store, with external files laid over them."""

    def __init__(self, base: Files, external: ExternalFiles) -> None:
        self._base = base
        self._external = external
        self._folders = {folder for path in external.paths for folder in parent_folders(path)}

    def read(self, path: str) -> Text | None:
        if path in self._external.paths:
            return self._external.read(path)
        return None if self._external.hides(path) else self._base.read(path)

    def walk(self, folder: str) -> Sequence[str]:
        if folder not in self._folders:
            return self._base.walk(folder)
        external = {path for path in self._external.paths if path.startswith(folder + "/")}
        on_disk = {path for path in self._base.walk(folder) if not self._external.hides(path)}
        return sorted(external | on_disk)

    def exists(self, path: str) -> bool:
        return path in self._external.paths or path in self._folders or self._base.exists(path)

    def real(self, path: str) -> str:
        return self._base.real(path)

    def is_link_to_outside(self, path: str) -> bool:
        return self._base.is_link_to_outside(path)

    def other_names(self, path: str) -> int:
        return self._base.other_names(path)

    def is_writable(self, path: str) -> bool:
        return self._base.is_writable(path)

    def project(self) -> ProjectFiles:
        return self._base.project()

    def skipped(self) -> Mapping[str, str]:
        return self._base.skipped()


def parent_folders(path: str) -> list[str]:
    """List every folder that a path lies in: `a` and `a/b` for `a/b/c.md`."""
    return [path[:end] for end, character in enumerate(path) if character == "/"]
