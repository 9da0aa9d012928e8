"""Read a store's files, and remember those that have not changed."""

import errno
import os
import stat
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from pathlib import Path

from memtui.model.config import AUDIT, BOOKMARKS, HOME, LOCAL, STATE
from memtui.model.ports import Unreadable
from memtui.model.text import Text
from memtui.store.mounts import other_repository

MAX_FILE_SIZE = 32 * 1024 * 1024

MAX_FILES = 200_000
_FOLDERS_SEARCHED, _LEVELS_SEARCHED = 2000, 4
_NOT_THE_PROJECTS = {
    "node_modules",
    "vendor",
    "venv",
    "target",
    "dist",
    "build",
    "third_party",
    "__pycache__",
}
_Signature = tuple[int, int, int, int]


class DiskFiles:
    """One look at the disk: each file and folder is asked for once, so answers stay the same."""

    def __init__(self, root: Path, earlier: "DiskFiles | None" = None) -> None:
        self._root, self._home = str(root), os.path.expanduser("~")
        self._other = other_repository(root)
        self._real_folders: dict[str, str] = {}
        self._reals: dict[str, str] = {}
        self._subfolders: list[str] | None = None
        self._earlier: dict[str, tuple[_Signature, Text]] = earlier._seen if earlier else {}
        self._seen: dict[str, tuple[_Signature, Text]] = {}
        self._listings: dict[str, list[str]] = {}
        self._skipped: dict[str, str] = {}
        self._room = MAX_FILES

    def _full(self, path: str) -> str:
        if self._other and f"{path}/".startswith(STATE + "/"):
            return os.path.join(self._other, path[len(STATE) + 1 :])
        return os.path.join(self._home, path[2:]) if path.startswith("~/") else os.path.join(self._root, path)

    def read(self, path: str) -> Text | None:
        if path not in self._seen:
            try:
                self._seen[path] = self._load(path)
            except (FileNotFoundError, NotADirectoryError):
                if os.path.islink(self._full(path)):
                    raise Unreadable(f"{path} is a link to nothing; mend or remove the link") from None
                return None
            except (OSError, ValueError) as error:
                if getattr(error, "errno", None) == errno.ELOOP:
                    raise Unreadable(f"{path} is a link that leads back to itself; remove it") from None
                cause = getattr(error, "strerror", None) or error
                raise Unreadable(f"{path} cannot be read ({cause}); check its permissions") from None
        return self._seen[path][1]

    def _load(self, path: str) -> tuple[_Signature, Text]:
        status = os.stat(self._full(path))
        signature = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        if (known := self._earlier.get(path)) and known[0] == signature:
            return known
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(f"{path} is not an ordinary file; move it out of the store")
        # One audit entry can hold a file of the largest size twice, and each of its lines has a mark.
        limit = MAX_FILE_SIZE * (8 if path.startswith((AUDIT, BOOKMARKS, f"{LOCAL}/private")) else 1)
        if status.st_size > limit:
            raise Unreadable(f"{path} is over {limit // 2**20} MB; split it")
        with open(self._full(path), "rb") as file:
            return signature, Text.decode(file.read(), _day_of(status.st_mtime))

    def walk(self, folder: str) -> Sequence[str]:
        if folder not in self._listings:
            self._listings[folder] = sorted(self._collect(folder))
        return self._listings[folder]

    def real(self, path: str) -> str:
        if path not in self._reals:
            full = self._full(path)
            folder, name = os.path.split(full)
            if folder not in self._real_folders:
                self._real_folders[folder] = os.path.realpath(folder)
            real = (
                os.path.realpath(full)
                if os.path.islink(full)
                else os.path.join(self._real_folders[folder], name)
            )
            is_inside = real.startswith(os.path.join(self._root, ""))
            self._reals[path] = (
                real[len(os.path.join(self._root, "")) :].replace(os.sep, "/") if is_inside else path
            )
        return self._reals[path]

    def find(self, name: str) -> Sequence[str]:
        if self._subfolders is None:
            self._subfolders = _project_folders(self._root)
        return [path for folder in self._subfolders if os.path.isfile(self._full(path := f"{folder}/{name}"))]

    def skipped(self) -> Mapping[str, str]:
        return self._skipped

    def _collect(self, top: str) -> list[str]:
        """Links are followed last, so that a folder is known by its real name."""
        found: list[str] = []
        visited: dict[str, str] = {}
        waiting = deque([top])
        while waiting:
            folder = waiting.popleft()
            real = os.path.realpath(self._full(folder))
            if visited.setdefault(real, folder) != folder or (
                folder != top and _is_above(real, self._full(top))
            ):
                self._skipped[folder] = "this link leads to a folder that is read already; remove the link"
                continue
            try:
                with os.scandir(real) as listing:
                    for entry in listing:
                        path = f"{folder}/{entry.name}" if folder else entry.name
                        if entry.name == ".git" or (entry.name == HOME and not folder):
                            continue
                        if not (os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()):
                            found.append(path)
                        else:
                            waiting.append(path) if entry.is_symlink() else waiting.appendleft(path)
                        self._room -= 1
                        if self._room < 0:
                            self._skipped[top] = (
                                f"over {MAX_FILES:,} files; the rest are not read. Move some out"
                            )
                            return found[:-1]
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                self._skipped[folder] = (
                    f"this folder cannot be read ({error.strerror}); check its permissions"
                )
        return found

    def exists(self, path: str) -> bool:
        return os.path.exists(self._full(path))


def _is_above(folder: str, inner: str) -> bool:
    return Path(os.path.realpath(inner)).is_relative_to(folder)


def _day_of(seconds: float) -> date | None:
    try:
        return date.fromtimestamp(seconds)
    except (ValueError, OverflowError, OSError):
        return None


def _project_folders(root: str) -> list[str]:
    """Shallowest first. Another repository inside this one is not part of it."""
    folders = [""]
    for folder in folders:
        if folder.count("/") < _LEVELS_SEARCHED - 1 and len(folders) < _FOLDERS_SEARCHED:
            with suppress(OSError), os.scandir(os.path.join(root, folder)) as listing:
                names = sorted(
                    e.name for e in listing if e.is_dir(follow_symlinks=False) and e.name[0] != "."
                )
                inner = (
                    f"{folder}/{name}".lstrip("/") for name in names if name not in _NOT_THE_PROJECTS | {"~"}
                )
                folders += [path for path in inner if not os.path.exists(os.path.join(root, path, ".git"))]
    return folders[1:]


def is_searched(path: str) -> bool:
    """Whether `find` looks where this file lies."""
    folders = path.split("/")[:-1]
    return len(folders) <= _LEVELS_SEARCHED and not any(
        f[0] == "." or f in _NOT_THE_PROJECTS for f in folders
    )
