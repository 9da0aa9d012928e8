"""What git knows about the code that the memories speak of. Paths here start at the top of the checkout."""

from collections.abc import Collection, Mapping
from typing import Protocol

from memtui.frozen import frozen
from memtui.model.commit import Commit


@frozen
class RemovedFile:
    commit: Commit
    to: str
    """The file's new path. Empty if it was deleted."""
    is_exact: bool = False
    """No other new file of that commit could be the renamed one."""
    is_untraced: bool = False
    """It looks deleted, but the clone lacks what git needs in order to tell whether it was renamed."""


@frozen(kw_only=True)
class CodeHistory:
    """What the commits up to HEAD did."""

    files: frozenset[str] = frozenset()
    """The files, links and submodules that HEAD has."""
    removed: dict[str, RemovedFile]
    """The last time that each file was deleted or renamed."""
    merges: dict[int, Commit]
    """The commit that merged each pull request, by its number."""
    is_shallow: bool = False
    lacks_contents: bool = False
    """Some old versions of files are missing."""
    lacks_most_contents: bool = False
    lacks_trees: bool = False
    """Even the lists of old commits' files are missing."""


@frozen(kw_only=True)
class Definitions:
    """How one kind of name, such as a make target, is defined."""

    name: str
    globs: tuple[str, ...]
    """The files that define such names."""
    pattern: str
    """A regular expression for the start of a line that defines one. Its last matched group is the name."""


@frozen
class RemovedName:
    commit: Commit
    path: str


class Codebase(Protocol):
    """The repository that a store is in."""

    @property
    def store_folder(self) -> str:
        """The store's own folder, with "/" at its end. Empty if the store is at the top."""

    def history(self) -> CodeHistory: ...

    def new_files(self) -> Collection[str]:
        """List the files that HEAD may lack: those that are staged, and the untracked ones."""

    def exists(self, path: str) -> bool: ...

    def ignored(self, paths: Collection[str]) -> Collection[str]:
        """Return the paths that git ignores, whether they exist or not."""

    def content(self, path: str) -> str | None:
        """Return a file's text, or None if it cannot be read."""

    def removed_names(self, definitions: Definitions) -> Mapping[str, RemovedName]:
        """Return the last commit that took out a line which defined each name. It may be defined again."""
