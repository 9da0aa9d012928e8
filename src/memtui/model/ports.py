"""The interfaces through which code that does no I/O reads files and asks git."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime
from enum import StrEnum
from typing import Protocol

from memtui.frozen import frozen
from memtui.model.codebase import Codebase
from memtui.model.commit import Commit as Commit
from memtui.model.origins import Blame, FileHistory
from memtui.model.project_files import ProjectFiles
from memtui.text.content import Text


class Unreadable(Exception):
    """The file exists, but cannot be read. The message says why, and how to fix it."""


class Files(Protocol):
    """A store's files. Paths are relative to the store, and written with `/`."""

    def read(self, path: str) -> Text | None:
        """Return the file's text, or None if there is no file. An unchanged file gives the same object."""

    def walk(self, folder: str) -> Sequence[str]:
        """List every file below `folder`, sorted."""

    def exists(self, path: str) -> bool: ...

    def real(self, path: str) -> str:
        """Return the path that its links lead to. For a link that leaves the store, return `path`."""

    def is_link_to_outside(self, path: str) -> bool:
        """Tell whether a path in the store leads out of it, through a link."""

    def other_names(self, path: str) -> int:
        """Count the file's other hard links, less those that memtui keeps for itself."""

    def is_writable(self, path: str) -> bool:
        """Tell whether the file is neither read-only, nor behind a link that leaves the store."""

    def project(self) -> ProjectFiles:
        """Return all the project's files, at any depth. The first call may run git."""

    def skipped(self) -> Mapping[str, str]:
        """Return each folder that `walk` could not read, with the reason and the fix."""


@frozen
class CommittedEdit:
    """One time that a committed file was changed or removed."""

    path: str
    base: Commit
    """A commit that has the file as it was before."""
    by: str
    """Who made the change, and in which commit. Empty if it is not committed."""
    only_adds: bool


OWN_REF = "memtui"


@frozen
class Note:
    ref: str
    commit: str
    text: str


@frozen
class Unshared:
    """Why a file is taken to be private."""

    reason: str
    is_certain: bool = True
    """False if git could not say. Text from the file is then private, and text written to it is not."""


@frozen
class ProjectNames:
    """What identifies a repository, wherever its folder is."""

    branches: frozenset[str] = frozenset()
    remotes: frozenset[str] = frozenset()
    """Their addresses."""


class Presence(StrEnum):
    """Whether git has a commit, or else why it cannot tell."""

    FOUND = "found"
    ABSENT = "absent"
    SHALLOW = "this clone is shallow"
    NO_ANSWER = "git has no history here"


class History(Protocol):
    """A store's version control. Without git, there are simply no commits."""

    def unshared(self, paths: Collection[str]) -> Mapping[str, Unshared]:
        """Return the paths whose text git does not share, or cannot answer for, each with the reason."""

    def is_tracked(self, path: str) -> bool: ...

    def is_link(self, path: str) -> bool:
        """Tell whether git records the path as a symbolic link, however it was checked out."""

    def project_names(self) -> ProjectNames: ...

    def commits(self, path: str, limit: int) -> Sequence[Commit]: ...

    def file_histories(self, paths: Collection[str]) -> Mapping[str, FileHistory]:
        """Return the first and last commit of each committed file, in whichever repository holds it."""

    def blame(self, texts: Mapping[str, str]) -> Iterable[tuple[str, Blame]]:
        """Yield each text's path with the origins of its lines. An uncommitted file is left out."""

    def added_in(self, path: str) -> Commit | None:
        """Return the commit that added the file, or None if it is not committed."""

    def staged_since(self, commit: Commit) -> frozenset[str]:
        """List the files that differ between this commit and git's index."""

    def is_unborn(self) -> bool:
        """Tell whether this is a repository whose branch has no commit yet."""

    def timeline(self, paths: Collection[str]) -> Sequence[Commit]:
        """List the commits of this branch that touch those files or folders, oldest first."""

    def files_at(self, commit: Commit) -> Files: ...

    def resolve(self, name: str) -> Commit | None:
        """Return the commit that a branch, a tag or a hash names."""

    def find_commits(self, names: Sequence[str]) -> Mapping[str, Presence]:
        """Tell for each hash or tag whether it names a commit. Nothing is fetched."""

    def fork_point(self, commit: Commit) -> Commit:
        """Return the commit at which the current branch left that commit's history."""

    def branch_files(self, branch: str) -> Files | None: ...

    def notes(self, refs: Sequence[str]) -> Sequence[Note]:
        """List the git notes in these refs below `refs/notes/`. One that ends with `/` is a prefix."""

    def commits_with_text(self, text: str) -> Sequence[Commit]:
        """List the commits, on any branch, that add or remove this text."""

    def text_at(self, commit: Commit, path: str) -> Text | None: ...

    def committed_blobs(self, paths: Collection[str]) -> Mapping[str, str]:
        """Return the name of the blob that HEAD has for each of these files."""

    def blob_texts(self, blobs: Collection[str]) -> Mapping[str, Text]:
        """Return the text of each of these blobs that this clone has."""

    def texts_at(self, commit: Commit, paths: Collection[str]) -> Mapping[str, Text | None]:
        """Return these files as a commit has them, or None. One that a partial clone lacks is left out."""

    def commits_after(self, sha: str) -> Mapping[str, Sequence[Commit]]:
        """List, for each file, the commits since this one that changed it, newest first."""

    def rewrites(self, folder: str) -> Sequence[CommittedEdit]:
        """List each time that a committed file below `folder` was changed or removed, even if uncommitted."""

    def codebase(self) -> Codebase | None:
        """Return the whole repository as it is now, or None if there is no commit."""

    def last_before(self, moment: datetime) -> Commit | None:
        """Return the store's last commit before `moment`, or its first commit if there is none."""

    def changed_since(self, commit: Commit) -> frozenset[str]:
        """List the files that now differ from the commit, including untracked ones."""
