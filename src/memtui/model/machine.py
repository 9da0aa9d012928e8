"""Where a store lies on this machine, and how a path outside it is written."""

import posixpath
from collections.abc import Mapping, Sequence
from dataclasses import field
from functools import lru_cache
from string import ascii_letters
from typing import Protocol

from memtui.frozen import frozen
from memtui.model.paths import STATE


def is_outside(path: str) -> bool:
    """Tell whether a store path leads out of the store. Such a file is the user's, and so is private."""
    return path.startswith(("~/", "/")) or (path[1:3] == ":/" and path[0] in ascii_letters)


def is_within(path: str, folder: str) -> bool:
    """Tell whether an absolute path is the folder, or lies below it."""
    return f"{path}/".startswith(folder.rstrip("/") + "/")


class Environment(Protocol):
    """The environment variables, by which a user may move a tool's home folder."""

    def value(self, variable: str) -> str:
        """Return the variable's value, or "" if it is not set."""

    def folder(self, variable: str, default: str) -> str:
        """Return the absolute folder that the variable names, or else `default` below the home folder."""

    def finds_program(self, name: str) -> bool:
        """Tell whether a program of this name is on the PATH."""


class MachineFiles(Protocol):
    """Any file on this machine, by its absolute path. It serves to find memory, and not to read a store."""

    def glob(self, folder: str, pattern: str) -> Sequence[str]:
        """List the paths below `folder` that match, sorted."""

    def is_folder(self, path: str) -> bool: ...

    def content(self, path: str) -> str:
        """Return the file's text, or "" if it cannot be read."""

    def first_lines(self, path: str, count: int) -> Sequence[str]:
        """Return the start of a file that may be too large to read whole."""


@frozen(kw_only=True)
class Machine:
    """The folders around a store. Every path here is absolute, and written with `/`."""

    root: str
    home: str
    checkout: str
    """The top of the store's git work tree, or the root if there is none."""
    is_in_git: bool = True
    repository: str
    """The same as `checkout`, except in a linked worktree, where it is the main one."""
    archive: str
    """memtui's archive of the user's own files."""
    settings: str
    """Where programs keep the user's settings."""
    environment: Environment
    files: MachineFiles
    state_repository: str = ""
    """The other repository that holds the agents' state, if there is one."""
    folder_answers: Mapping[str, bool] = field(default_factory=dict)
    """For each folder outside the project that the person was asked about, whether it may be used."""

    def real_path(self, path: str) -> str:
        """Return a path as a preview shows it: for a file in the state repository, where it really is."""
        if self.state_repository and path.startswith(STATE + "/"):
            return self.to_store_path(self.state_repository + path.removeprefix(STATE))
        return path

    def to_store_path(self, absolute: str, *names: str) -> str:
        """Shorten an absolute path: relative to the root if it is inside, or else starting with `~/`.

        With `names`, it is a folder, and they lead on from there.
        """
        return _shortened(absolute, names, self.root, self.home)

    def locate(self, path: str, beside: str = "") -> str:
        """Return the absolute form of a store path, or of a path that is relative to the file `beside`."""
        if path.startswith("~/"):
            return posixpath.normpath(posixpath.join(self.home, path[2:]))
        if is_outside(path):
            return posixpath.normpath(path)
        base = posixpath.dirname(self.locate(beside)) if beside else self.root
        return posixpath.normpath(posixpath.join(base, path))


@lru_cache(maxsize=4096)  # each layout asks for the same few paths again and again
def _shortened(absolute: str, names: tuple[str, ...], root: str, home: str) -> str:
    absolute = posixpath.normpath(posixpath.join(absolute, *names))
    for folder, short_form in ((root, ""), (home, "~/")):
        prefix = folder.rstrip("/") + "/"
        if absolute.startswith(prefix):
            return short_form + absolute.removeprefix(prefix)
    return "" if absolute == root else absolute
