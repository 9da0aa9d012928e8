"""Read a store's files, and remember those that have not changed."""

import errno
import operator
import os
import stat
import time
from bisect import bisect_left
from collections import deque
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from datetime import date
from pathlib import Path

from memtui.model.machine import is_outside
from memtui.model.paths import AUDIT, BOOKMARKS, HOME, LOCAL, STATE
from memtui.model.ports import Unreadable
from memtui.store.mounts import other_repository
from memtui.store.writing import late_lines
from memtui.text.content import Text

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
Signature = tuple[int, int, int, int]


class DiskFiles:
    """One look at the disk: each file and folder is asked for once, so answers stay the same."""

    def __init__(self, root: Path, earlier: Mapping[str, tuple[Signature, Text]] = {}) -> None:
        """A file in `earlier` is not read again unless it has changed."""
        self._root, self._home = os.path.join(root, ""), os.path.expanduser("~")
        self._other = other_repository(root)
        self._started = time.time_ns()
        self._real_folders: dict[str, str] = {}
        self._reals: dict[str, str] = {}
        self._subfolders: list[str] | None = None
        self._earlier = earlier
        self.seen: dict[str, tuple[Signature, Text]] = {}
        self._listings: dict[str, list[str]] = {}
        self._skipped: dict[str, str] = {}
        self._room = MAX_FILES

    def after(self, changed: Collection[str]) -> "DiskFiles":
        """A new look, on the word that only these files can have changed."""
        later = copy(self)
        later._earlier, later.seen, later._reals = self.seen, dict(self.seen), dict(self._reals)
        later._listings = dict(self._listings)
        for path in changed:
            later.seen.pop(path, None)
            later._reals.pop(path, None)
            is_there = os.path.lexists(self._full(path))
            for folder, listing in later._listings.items():
                position = bisect_left(listing, path)
                is_listed = listing[position : position + 1] == [path]
                if is_listed != is_there and (
                    path.startswith(folder + "/") or not (folder or path.startswith((HOME, "~/", "/")))
                ):
                    later._listings[folder] = (
                        listing[:position] + [path] * is_there + listing[position + is_listed :]
                    )
        return later

    def are_files(self, paths: Iterable[str]) -> bool:
        """Whether `after` can follow a change to these: none is or was a folder, or lies behind a link."""
        links = map(operator.ne, self._reals, self._reals.values())
        folders = (f"{path}/" for path in paths)
        return not any(links) and not any(
            os.path.isdir(self._full(folder))
            or any(_below(folder, listing) for listing in self._listings.values())
            for folder in folders
        )

    def is_current(self, paths: Iterable[str]) -> bool:
        """Whether a new look would find these files, and the names in these folders, the same."""
        now = DiskFiles(Path(self._root), self.seen)

        def is_same(path: str) -> bool:
            listed = {name for listing in self._listings.values() for name in _below(f"{path}/", listing)}
            if listed or os.path.isdir(self._full(path)):
                return listed == set(now.walk(path))
            return now.read(path) is self.seen.get(path, (None, None))[1] or path.endswith("/.gitkeep")

        try:
            return all(map(is_same, paths))
        except Unreadable:
            return False

    def settled(self) -> dict[str, tuple[Signature, Text]]:
        """Those whose next edit is sure to change their signature: the clock has ticked since their last."""
        coarse, fine = self._started - 2 * 10**9, self._started - 2 * 10**7
        return {
            path: seen
            for path, seen in self.seen.items()
            if seen[0][1] < (fine if seen[0][1] % 10**9 else coarse)
        }

    def _full(self, path: str) -> str:
        if self._other and f"{path}/".startswith(STATE + "/"):
            return os.path.join(self._other, path[len(STATE) + 1 :])
        return (
            os.path.join(self._home, path[2:])
            if path.startswith("~/")
            else path
            if is_outside(path)
            else self._root + path
        )

    def read(self, path: str) -> Text | None:
        if path not in self.seen:
            try:
                self.seen[path] = self._load(path)
            except (FileNotFoundError, NotADirectoryError):
                if os.path.islink(self._full(path)):
                    raise Unreadable(f"{path} is a link to nothing; mend or remove the link") from None
                return None
            except (OSError, ValueError) as error:
                if getattr(error, "errno", None) == errno.ELOOP:
                    raise Unreadable(f"{path} is a link that leads back to itself; remove it") from None
                cause = getattr(error, "strerror", None) or error
                raise Unreadable(f"{path} cannot be read ({cause}); check its permissions") from None
        return self.seen[path][1]

    def _load(self, path: str) -> tuple[Signature, Text]:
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
        with open(self._full(path), "rb", buffering=0) as file:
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
            is_inside = real.startswith(self._root)
            self._reals[path] = real[len(self._root) :].replace(os.sep, "/") if is_inside else path
        return self._reals[path]

    def other_names(self, path: str) -> int:
        return late_lines.other_names(Path(self._root), Path(self._full(path)))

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
            is_plain = real == os.path.normpath(self._full(folder))
            try:
                with os.scandir(real) as listing:
                    for entry in listing:
                        path = f"{folder}/{entry.name}" if folder else entry.name
                        if entry.name == ".git" or (entry.name == HOME and not folder):
                            continue
                        if not (os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir()):
                            found.append(path)
                            if is_plain and not entry.is_symlink():
                                self._reals[path] = path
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


def _below(folder: str, listing: Sequence[str]) -> Sequence[str]:
    """`folder` ends with a slash, which sorts just before 0."""
    return listing[bisect_left(listing, folder) : bisect_left(listing, folder[:-1] + "0")]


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
