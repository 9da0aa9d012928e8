"""Read a store's files, and remember those that have not changed."""

import errno
import os
import stat
import time
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from datetime import date
from functools import lru_cache
from pathlib import Path

from memtui.errors import Refused
from memtui.model.listing import paths_below, with_path
from memtui.model.machine import is_outside
from memtui.model.paths import AUDIT, BOOKMARKS, HOME, LOCAL, STATE
from memtui.model.ports import Unreadable
from memtui.model.project_files import Listing, ProjectFiles
from memtui.store.local_files import count_other_links, stand_in_folder
from memtui.store.mounts import other_repository
from memtui.store.project_listing import MAX_FOLDERS, list_project
from memtui.store.signature import SeenFile, Signature, is_settled, signature_of
from memtui.store.writing.targets import writable_path
from memtui.text.content import Text

MAX_FILE_SIZE = 32 * 1024 * 1024
MAX_FILES = 200_000
# One audit entry can hold a file of the largest size twice, and each of its lines has a mark.
_MAX_RECORD_SIZE = 8 * MAX_FILE_SIZE
_DEEPEST_RECURSION = 50
_RECORD_FOLDERS = (AUDIT, BOOKMARKS, f"{LOCAL}/private")
_TOO_MANY_FOLDERS = (
    f"the search for memory stopped here, after {MAX_FOLDERS:,} folders; "
    "open a subfolder instead, or run `git init`, since a repository is searched in full"
)


class DiskFiles:
    """One look at the disk. Each file and folder is read only once, so the answers stay the same."""

    def __init__(self, root: Path, earlier: Mapping[str, SeenFile] = {}) -> None:
        """Start a look. A file in `earlier` is not read again unless it has changed."""
        self._root = os.path.join(root, "")
        self._home = os.path.expanduser("~")
        self._state_repository = other_repository(root)
        self._started_ns = time.time_ns()
        self._earlier = earlier
        self.seen: dict[str, SeenFile] = {}
        self._signatures: dict[str, Signature | None] = {}
        self._missing: set[str] = set()
        self._existence: dict[str, bool] = {}
        self._folder_existence: dict[str, bool] = {}
        self._real_folders: dict[str, str] = {}
        self._real_paths: dict[str, str] = {}
        self._project_listing: Listing | None = None
        self._written_since: frozenset[str] = frozenset()
        """The files that may be newer than `_project_listing`."""
        self._listings: dict[str, list[str]] = {}
        self._skipped: dict[str, str] = {}
        self._entries_listed = 0

    def _full(self, path: str) -> str:
        """Return where a store's path lies on disk. It runs for every file, so it uses plain strings."""
        if self._state_repository and f"{path}/".startswith(STATE + "/"):
            return os.path.join(self._state_repository, path[len(STATE) + 1 :])
        if path.startswith("~/"):
            return os.path.join(self._home, path[2:])
        if is_outside(path):
            return path
        return self._root + path

    # The `Files` protocol

    def read(self, path: str) -> Text | None:
        if path in self._missing:
            return None
        if path not in self.seen:
            try:
                self.seen[path] = self._load(path)
            except (FileNotFoundError, NotADirectoryError):
                if os.path.islink(self._full(path)):
                    raise Unreadable(f"{path} is a link to nothing; fix or remove the link") from None
                self._missing.add(path)
                return None
            except (OSError, ValueError) as error:
                if getattr(error, "errno", None) == errno.ELOOP:
                    raise Unreadable(f"{path} is a link that leads back to itself; remove it") from None
                cause = getattr(error, "strerror", None) or error
                raise Unreadable(f"{path} cannot be read ({cause}); check its permissions") from None
        return self.seen[path].text

    def _load(self, path: str) -> SeenFile:
        status = os.stat(self._full(path))
        signature = signature_of(status)
        earlier = self._earlier.get(path)
        if earlier and earlier.signature == signature:
            return earlier
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable(f"{path} is not an ordinary file; move it out of the store")
        limit = MAX_FILE_SIZE
        if status.st_size > limit and self._is_record(path):
            limit = _MAX_RECORD_SIZE
        if status.st_size > limit:
            raise Unreadable(f"{path} is over {limit // 2**20} MB; split it")
        with open(self._full(path), "rb", buffering=0) as file:
            return SeenFile(signature, Text.decode(file.read(), _day_of(status.st_mtime_ns // 10**9)))

    def signature(self, path: str) -> Signature | None:
        """Return a file's signature without reading it, or None if it has none."""
        if path not in self._signatures:
            try:
                self._signatures[path] = signature_of(os.stat(self._full(path)))
            except (OSError, ValueError):
                self._signatures[path] = None
        return self._signatures[path]

    def is_settled(self, signature: Signature) -> bool:
        return is_settled(signature, self._started_ns)

    def _is_record(self, path: str) -> bool:
        stand_in = stand_in_folder(Path(self._root))
        return path.startswith(_RECORD_FOLDERS) or Path(self._full(path)).is_relative_to(stand_in)

    def exists(self, path: str) -> bool:
        if path not in self._existence:
            full_path = self._full(path)
            self._existence[path] = self._is_in_a_folder(full_path) and os.path.exists(full_path)
        return self._existence[path]

    def _is_in_a_folder(self, full_path: str) -> bool:
        """Tell whether a path's folder exists. Layouts ask for many files of tools that are not in use."""
        folder = full_path.rpartition("/")[0] + "/"
        if folder not in self._folder_existence:
            self._folder_existence[folder] = os.path.exists(folder)
        return self._folder_existence[folder]

    def real(self, path: str) -> str:
        if path not in self._real_paths:
            real = self._resolve(self._full(path))
            if real.startswith(self._root):
                self._real_paths[path] = real.removeprefix(self._root).replace(os.sep, "/")
            elif is_outside(path) and os.path.islink(self._full(path)):
                self._real_paths[path] = self._outside_path(real)
            else:
                self._real_paths[path] = path
        return self._real_paths[path]

    def _outside_path(self, full_path: str) -> str:
        """Return the store's name for a file outside it. People link several tools' user files to one."""
        home = os.path.join(os.path.realpath(self._home), "")
        name = "~/" + full_path.removeprefix(home) if full_path.startswith(home) else full_path
        return name.replace(os.sep, "/")

    def _resolve(self, full_path: str) -> str:
        """Follow links, as `realpath` does, but resolve each folder only once."""
        folder, name = os.path.split(full_path)
        if self._is_in_a_folder(full_path) and os.path.islink(full_path):
            return os.path.realpath(full_path)
        return os.path.join(self._real_folder(folder), name)

    def _real_folder(self, full_path: str) -> str:
        if full_path not in self._real_folders:
            has_plain_name = os.path.basename(full_path) not in ("", ".", "..")
            if has_plain_name and full_path.count("/") < _DEEPEST_RECURSION:
                self._real_folders[full_path] = self._resolve(full_path)
            else:
                self._real_folders[full_path] = os.path.realpath(full_path)
        return self._real_folders[full_path]

    def is_link_to_outside(self, path: str) -> bool:
        return not is_outside(path) and not self._resolve(self._full(path)).startswith(self._root)

    def other_names(self, path: str) -> int:
        return count_other_links(Path(self._root), Path(self._full(path)))

    def is_writable(self, path: str) -> bool:
        try:
            target = writable_path(Path(self._root), path)
        except Refused:
            return False
        return not target.exists() or os.access(target, os.W_OK)

    def project(self) -> ProjectFiles:
        if self._project_listing is None:
            self._project_listing, stopped_at = list_project(Path(self._root))
            if stopped_at:
                self._skipped[stopped_at] = _TOO_MANY_FOLDERS
        return ProjectFiles(self._project_listing, self.exists, added=self._written_since)

    def skipped(self) -> Mapping[str, str]:
        return self._skipped

    def walk(self, folder: str) -> Sequence[str]:
        if folder not in self._listings:
            self._listings[folder] = sorted(self._files_below(folder))
        return self._listings[folder]

    def _files_below(self, top: str) -> Iterator[str]:
        if _is_missing(self._full(top)):
            return
        first_names: dict[str, str] = {}
        waiting = deque([top])
        while waiting:
            folder = waiting.popleft()
            real = self._real_folder(self._full(folder))
            is_repeat = first_names.setdefault(real, folder) != folder
            if is_repeat or (folder != top and _is_above(real, self._full(top))):
                self._skipped[folder] = "this link leads to a folder that is read already; remove the link"
                continue
            is_behind_link = real != os.path.normpath(self._full(folder))
            for path, is_folder, is_link in self._entries(folder, real):
                self._entries_listed += 1
                if self._entries_listed > MAX_FILES:
                    self._skipped[top] = f"over {MAX_FILES:,} files; the rest are not read. Move some out"
                    return
                if is_folder and is_link:
                    waiting.append(path)  # links go last, so that a folder is known by its real name
                elif is_folder:
                    waiting.appendleft(path)
                else:
                    if not is_link and not is_behind_link:
                        self._real_paths[path] = path  # this saves `real` a call to the system
                    yield path

    def _entries(self, folder: str, real: str) -> Iterator[tuple[str, bool, bool]]:
        """Yield the path of each entry of a folder, whether it is a folder, and whether it is a link."""
        prefix = f"{folder}/" if folder else ""
        try:
            with os.scandir(real) as listing:
                for entry in listing:
                    path = prefix + entry.name
                    if entry.name == ".git" or path == HOME:
                        continue
                    if entry.is_symlink():
                        yield path, os.path.isdir(entry.path), True
                    else:
                        yield path, entry.is_dir(), False
        except (FileNotFoundError, NotADirectoryError):
            return
        except OSError as error:
            self._skipped[folder] = f"this folder cannot be read ({error.strerror}); check its permissions"

    # From one look to the next

    def after(self, changed: Collection[str]) -> "DiskFiles":
        """Start a new look, trusting that only these files have changed. Ask `are_plain_files` first."""
        later = copy(self)
        later._earlier = self.seen
        later.seen = dict(self.seen)
        later._signatures = dict(self._signatures)
        later._missing = set()
        later._existence = {}
        later._folder_existence = {}
        later._real_paths = dict(self._real_paths)
        later._listings = dict(self._listings)
        later._written_since = frozenset(filter(later.exists, {*self._written_since, *changed}))
        for path in changed:
            later.seen.pop(path, None)
            later._signatures.pop(path, None)
            later._real_paths.pop(path, None)
            is_there = os.path.lexists(self._full(path))
            for folder, listing in later._listings.items():
                if _is_listed_under(folder, path):
                    later._listings[folder] = with_path(listing, path, is_there)
        return later

    def are_plain_files(self, paths: Iterable[str]) -> bool:
        """Tell whether `after` can follow these: none is or was a folder, and the store has no links."""
        if list(self._real_paths) != list(self._real_paths.values()):
            return False
        return not any(self._listed_below(path) or os.path.isdir(self._full(path)) for path in paths)

    def is_current(self, paths: Iterable[str]) -> bool:
        """Tell whether a new look would find these files, and the names in these folders, the same."""
        now = DiskFiles(Path(self._root), self.seen)
        try:
            return all(self._is_same_in(now, path) for path in paths)
        except Unreadable:
            return False

    def _is_same_in(self, now: "DiskFiles", path: str) -> bool:
        listed = self._listed_below(path)
        if listed or os.path.isdir(self._full(path)):
            return listed == set(now.walk(path))
        if path in self._signatures:
            return now.signature(path) == self._signatures[path]
        text = self.seen[path].text if path in self.seen else None
        # A .gitkeep is written but never read, so it would always look new.
        return now.read(path) is text or path.endswith("/.gitkeep")

    def _listed_below(self, folder: str) -> set[str]:
        """Return the files below a folder that any walk has found."""
        paths: set[str] = set()
        for listing in self._listings.values():
            paths.update(paths_below(folder, listing))
        return paths

    def settled(self) -> dict[str, SeenFile]:
        """Return the files that are safe to cache: their next edit is sure to change their signature."""
        all_seen = self.seen.copy()  # another thread may be reading more files
        return {path: seen for path, seen in all_seen.items() if self.is_settled(seen.signature)}


def _is_listed_under(folder: str, path: str) -> bool:
    """Tell whether a walk of `folder` covers `path`. The folder "" is the store's root."""
    if path.startswith(folder + "/"):
        return True
    return not folder and not path.startswith((HOME, "~/", "/"))


def _is_missing(full_path: str) -> bool:
    """Tell whether nothing is there. A folder that may not be entered is not missing."""
    try:
        os.lstat(full_path)
    except OSError as error:
        return error.errno in (errno.ENOENT, errno.ENOTDIR)
    return False


def _is_above(folder: str, inner: str) -> bool:
    return Path(os.path.realpath(inner)).is_relative_to(folder)


@lru_cache(maxsize=256)  # a checkout gives many files the same time
def _day_of(seconds: int) -> date | None:
    try:
        return date.fromtimestamp(seconds)
    except (ValueError, OverflowError, OSError):
        return None
