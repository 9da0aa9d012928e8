"""Read a store's files, and remember those that have not changed."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path

from memtui.model.ports import Unreadable
from memtui.model.text import Text

MAX_FILE_SIZE = 32 * 1024 * 1024

_Signature = tuple[int, int, int, int]


class DiskFiles:
    """One look at the disk: each file and folder is asked for once, so answers stay the same."""

    def __init__(self, root: Path, earlier: "DiskFiles | None" = None) -> None:
        self._root = str(root)
        self._earlier: dict[str, tuple[_Signature, Text]] = earlier._seen if earlier else {}
        self._seen: dict[str, tuple[_Signature, Text]] = {}
        self._listings: dict[str, list[str]] = {}

    def _full(self, path: str) -> str:
        return os.path.join(self._root, path)

    def read(self, path: str) -> Text | None:
        if path not in self._seen:
            try:
                self._seen[path] = self._load(path)
            except (FileNotFoundError, NotADirectoryError):
                if os.path.islink(self._full(path)):
                    raise Unreadable(f"{path} is a link to nothing; mend or remove the link") from None
                return None
            except (OSError, ValueError) as error:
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
        if status.st_size > MAX_FILE_SIZE:
            raise Unreadable(f"{path} is over {MAX_FILE_SIZE // 2**20} MB; split it")
        with open(self._full(path), "rb") as file:
            return signature, Text.decode(file.read())

    def walk(self, folder: str) -> Sequence[str]:
        if folder not in self._listings:
            found: list[str] = []
            self._collect(folder, found, set())
            self._listings[folder] = sorted(found)
        return self._listings[folder]

    def _collect(self, folder: str, found: list[str], visited: set[str]) -> None:
        real = os.path.realpath(self._full(folder))
        if real in visited:  # a loop of links, or a second way into one folder
            return
        visited.add(real)
        try:
            with os.scandir(real) as listing:
                entries = sorted(listing, key=lambda entry: entry.is_symlink())
        except OSError:
            return
        for entry in entries:
            if entry.name == ".git":
                continue
            if os.path.isdir(entry.path) if entry.is_symlink() else entry.is_dir():
                self._collect(f"{folder}/{entry.name}", found, visited)
            else:
                found.append(f"{folder}/{entry.name}")

    def exists(self, path: str) -> bool:
        return os.path.exists(self._full(path))


def find_root(start: Path, markers: Sequence[str]) -> Path | None:
    return next((f for f in (start, *start.parents) if any(os.path.isdir(f / m) for m in markers)), None)
