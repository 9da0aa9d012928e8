"""The read-only view of the outside that pure code is given."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Protocol

from memtui.text.content import Text


class Unreadable(Exception):
    """The file is there, but its text cannot be had. The message says why, and the mend."""


class Files(Protocol):
    """Paths are relative to the store, with `/`."""

    def read(self, path: str) -> Text | None:
        """None if there is no such file. The same object for as long as the file is unchanged."""

    def walk(self, folder: str) -> Sequence[str]:
        """Every file below `folder`, sorted."""

    def exists(self, path: str) -> bool: ...

    def real(self, path: str) -> str:
        """Where its links lead, if that is inside the store; otherwise `path`."""

    def other_names(self, path: str) -> int:
        """Count the file's other hard links, less those that memtui keeps for itself."""

    def find(self, name: str) -> Sequence[str]:
        """The files of that name in the project's own subfolders, a few levels deep."""

    def skipped(self) -> Mapping[str, str]:
        """Each folder that a walk could not go through, with why and the mend."""


@dataclass(frozen=True)
class Commit:
    sha: str
    time: datetime
    author: str
    subject: str


@dataclass(frozen=True)
class CommittedEdit:
    path: str
    base: Commit
    """One that has the file as it was."""
    by: str
    """Empty if it is not committed."""
    only_adds: bool


@dataclass(frozen=True)
class RemovedFile:
    commit: Commit
    to: str
    """Empty if it was deleted."""


OWN_REF = "memtui"


@dataclass(frozen=True)
class Note:
    ref: str
    commit: str
    text: str


@dataclass(frozen=True)
class Unshared:
    """Why a file is taken to be private."""

    reason: str
    is_certain: bool = True
    """False if git could not say. Text from the file is then private, and text written to it is not."""


class History(Protocol):
    """Version control. Without it, there are no commits."""

    def unshared(self, paths: Collection[str]) -> Mapping[str, Unshared]:
        """Return those whose text git does not share, or cannot answer for, each with the reason."""

    def is_tracked(self, path: str) -> bool: ...

    def commits(self, path: str, limit: int) -> Sequence[Commit]: ...

    def timeline(self, paths: Collection[str]) -> Sequence[Commit]:
        """The commits of this branch that touch those files or folders, oldest first."""

    def files_at(self, commit: Commit) -> Files: ...

    def resolve(self, name: str) -> Commit | None:
        """What a branch, a tag or a hash names."""

    def fork_point(self, commit: Commit) -> Commit:
        """Where this branch left that commit's."""

    def branch_files(self, branch: str) -> Files | None: ...

    def notes(self) -> Sequence[Note]: ...

    def holding(self, text: str) -> Sequence[Commit]:
        """The commits, on any branch, that add or remove this text."""

    def text_at(self, commit: Commit, path: str) -> Text | None: ...

    def rewrites(self, folder: str) -> Sequence[CommittedEdit]:
        """Each time that a committed file below `folder` was changed or removed, committed or not."""

    def removed_files(self) -> Mapping[str, RemovedFile]:
        """By path, the last time that each file was deleted or renamed."""

    def last_before(self, moment: datetime) -> Commit | None:
        """The store's last commit before `moment`, or else its first."""

    def changed_since(self, commit: Commit) -> frozenset[str]:
        """The files that differ from it now, those that git does not track included."""
