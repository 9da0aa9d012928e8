"""Where a store lies on this machine, and how a path outside it is written."""

import posixpath
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from memtui.model.paths import STATE

_OUTSIDE = re.compile(r"~/|/|[A-Za-z]:/")


def is_outside(path: str) -> bool:
    """Such a file is private: it is the user's, not the project's."""
    return _OUTSIDE.match(path) is not None


@dataclass(frozen=True)
class Machine:
    """Every path here is absolute, with `/`."""

    root: str
    home: str
    checkout: str
    """The top of its git work tree, or else the root."""
    repository: str
    """The same, but for a linked worktree the main one."""
    claude: str
    claude_project: str
    """Set if the environment names this project's folder under Claude Code's."""
    codex: str
    archive: str
    """memtui's archive of the user's own files."""
    settings: str
    """Where programs keep the user's settings."""
    state_repository: str = ""
    """The other repository that holds the agents' state, if there is one."""
    folder_answers: Mapping[str, bool] = field(default_factory=dict)
    """For each folder outside the project that the person was asked about, whether it may be used."""

    def real_path(self, path: str) -> str:
        """Return a path as a preview shows it: for a file in the state repository, where it really is."""
        if self.state_repository and path.startswith(STATE + "/"):
            return self.to_store_path(self.state_repository + path.removeprefix(STATE))
        return path

    def to_store_path(self, absolute: str) -> str:
        absolute = posixpath.normpath(absolute)
        for folder, prefix in ((self.root, ""), (self.home, "~/")):
            if absolute.startswith(folder.rstrip("/") + "/"):
                return prefix + absolute[len(folder.rstrip("/")) + 1 :]
        return "" if absolute == self.root else absolute

    def locate(self, path: str, beside: str = "") -> str:
        """The absolute form of a store path, or of a path that the file `beside` gives."""
        if path.startswith("~/"):
            return posixpath.normpath(posixpath.join(self.home, path[2:]))
        base = posixpath.dirname(self.locate(beside)) if beside else self.root
        return posixpath.normpath(path if is_outside(path) else posixpath.join(base, path))

    def folders_above(self, top: str = "") -> list[str]:
        """From `top`, or from the file system's root, down to the store's parent."""
        parts = self.root.split("/")
        folders = ["/".join(parts[:count]) for count in range(1, len(parts))]
        return [folder for folder in folders if len(folder) >= len(top)]
