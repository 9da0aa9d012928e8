"""A store's files as one commit has them."""

import posixpath
from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping, Sequence

from memtui.store.disk import is_searched
from memtui.text.content import Text

_LINK = "120000"


class TreeFiles:
    def __init__(self, listing: str, fetch: Callable[[Collection[str]], Mapping[str, Text]]) -> None:
        """`listing` is from `git ls-tree -r -z`. `fetch` gives at least the blobs that it is asked for."""
        rows = (row.partition("\t") for row in listing.split("\0") if row)
        described = {path: about.split() for about, _, path in rows}
        self._blobs = {path: about[2] for path, about in described.items() if about[1] == "blob"}
        self._links = {path for path, about in described.items() if about[0] == _LINK}
        self._paths = sorted(self._blobs)
        self._fetch = fetch

    def _text(self, path: str) -> Text | None:
        return self._fetch([self._blobs[path]]).get(self._blobs[path]) if path in self._blobs else None

    def _below(self, folder: str) -> list[str]:
        if not folder:
            return self._paths
        return self._paths[bisect_left(self._paths, folder + "/") : bisect_left(self._paths, folder + "0")]

    def read(self, path: str) -> Text | None:
        return self._text(self.real(path))

    def walk(self, folder: str) -> Sequence[str]:
        paths = self._below(folder)
        self._fetch([self._blobs[path] for path in paths if path.endswith((".md", ".mdc"))])  # in one call
        return paths

    def exists(self, path: str) -> bool:
        return path in self._blobs or bool(self._below(path))

    def real(self, path: str) -> str:
        target = self._text(path) if path in self._links else None
        return posixpath.normpath(posixpath.join(posixpath.dirname(path), target.content)) if target else path

    def other_names(self, path: str) -> int:
        return 0

    def find(self, name: str) -> Sequence[str]:
        return [path for path in self._paths if path.endswith(f"/{name}") and is_searched(path)]

    def skipped(self) -> Mapping[str, str]:
        return {}
