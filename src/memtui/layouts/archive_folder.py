"""memtui's own archive, for the files of tools that have none. What was private stays private."""

import re
from collections import Counter

from memtui.layouts.archiver import Place
from memtui.layouts.workspace import Workspace
from memtui.model.machine import Machine, is_outside
from memtui.model.memory import Memory
from memtui.model.paths import ARCHIVE_FOLDER, PRIVATE_ARCHIVE_FOLDER
from memtui.model.snapshot import StoreContext
from memtui.text.regex import Regex

ARCHIVE_FOLDERS = (ARCHIVE_FOLDER, PRIVATE_ARCHIVE_FOLDER)
_MOST_ASKED_ONE_BY_ONE = 4
# What follows an archive folder: a number that keeps the versions of one file apart, and the original path.
_VERSION_AND_PATH = r"/(?:\d+/)?(.+)"
_ARCHIVED_PATH = Regex(rf"(?:{'|'.join(map(re.escape, ARCHIVE_FOLDERS))}){_VERSION_AND_PATH}")


def archive_folders(context: StoreContext) -> list[str]:
    """List the archives, with the one outside the project if the config lets memtui read there."""
    machine = context.machine
    outside = [machine.to_store_path(machine.archive)] if context.config.home_files else []
    return [*ARCHIVE_FOLDERS, *outside]


def path_before_archive(path: str, machine: Machine | None = None) -> str:
    """Return the path that a file had before it was archived. For any other file, return its own."""
    if match := _ARCHIVED_PATH.fullmatch(path):
        return match[1]
    if machine and is_outside(path):
        user_archive = machine.to_store_path(machine.archive)
        if match := re.fullmatch(re.escape(user_archive) + _VERSION_AND_PATH, path):
            return _decode_outside_path(match[1])
    return path


def _encode_outside_path(path: str) -> str:
    """Return a relative form of a path outside the store: `home/x` for `~/x`, and `disk/C%/x` for `C:/x`."""
    if path.startswith("~/"):
        return "home/" + path.removeprefix("~/")
    return "disk/" + path.replace(":", "%", 1).lstrip("/")


def _decode_outside_path(encoded: str) -> str:
    top, _, rest = encoded.partition("/")
    if top == "home":
        return f"~/{rest}"
    return re.sub(r"^/(\w)%/", r"\1:/", f"/{rest}")


class ArchiveFolder:
    """Chooses among three archives: the shared one, this clone's, and the user's outside the project."""

    def __init__(self, context: StoreContext) -> None:
        self._context = context
        self._is_private: dict[str, bool] = {}
        self._questions_by_folder: Counter[str] = Counter()

    def path_for(self, name: str, source: str, version: int = 1) -> str:
        """Return where `name` lies in the archive that suits text from the file `source`."""
        if is_outside(name):
            machine = self._context.machine
            folder = machine.to_store_path(machine.archive)
            name = _encode_outside_path(name)
        elif self.is_private(source):
            folder = PRIVATE_ARCHIVE_FOLDER
        else:
            folder = ARCHIVE_FOLDER
        if version > 1:
            return f"{folder}/{version}/{name}"
        return f"{folder}/{name}"

    def is_private(self, path: str) -> bool:
        if path not in self._is_private:
            folder = path.rpartition("/")[0]
            self._questions_by_folder[folder] += 1
            paths = {path}
            # Git is slow, and a tidy may archive a whole folder. After a few files, ask about all of them.
            if folder and self._questions_by_folder[folder] > _MOST_ASKED_ONE_BY_ONE:
                paths.update(self._context.files.walk(folder))
            private = self._context.private_files(paths)
            self._is_private.update({name: name in private for name in paths})
        return self._is_private[path]

    def would_publish(self, source: str, destination: str) -> bool:
        """Tell whether text from `source` is private, and would not be so in `destination`."""
        return self.is_private(source) and not self._context.surely_private_files([destination])

    def free_path(self, name: str, source: str, workspace: Workspace) -> str:
        """Return the path for `name` in the archive, beside any earlier versions."""
        version = 1
        while workspace.exists(self.path_for(name, source, version)):
            version += 1
        return self.path_for(name, source, version)

    def put(self, memory: Memory, name: str, workspace: Workspace) -> Place:
        """Copy a memory into the archive as `name`."""
        path = self.free_path(name, memory.path, workspace)
        if memory.is_entry:
            workspace.write(path, memory.text)
        else:
            workspace.put(path, workspace.read(memory.path))
        return Place(path)
