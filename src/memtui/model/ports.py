"""The read-only view of the outside that pure code is given."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from memtui.model.text import Text


class Unreadable(Exception):
    """The file is there, but its text cannot be had. The message says why, and the mend."""


class Files(Protocol):
    """Paths are relative to the store, with `/`."""

    def read(self, path: str) -> Text | None:
        """None if there is no such file. The same object for as long as the file is unchanged."""

    def walk(self, folder: str) -> Sequence[str]:
        """Every file below `folder`, sorted."""

    def exists(self, path: str) -> bool: ...


@dataclass(frozen=True)
class Commit:
    sha: str
    time: datetime
    author: str
    subject: str


class History(Protocol):
    """Version control. Without it, every answer is empty."""

    def ignored(self, paths: Collection[str]) -> frozenset[str]: ...

    def commits(self, path: str, limit: int) -> Sequence[Commit]: ...

    def text_at(self, commit: Commit, path: str) -> Text | None: ...
