"""memtui's own archive, for the files of tools that have none. What was private stays private."""

import re
from collections import Counter
from itertools import count

from memtui.layouts.protocol import Place
from memtui.layouts.workspace import Workspace
from memtui.model.machine import Machine, is_outside
from memtui.model.memory import Memory
from memtui.model.paths import ARCHIVE_FOLDER, PRIVATE_ARCHIVE_FOLDER
from memtui.model.snapshot import StoreContext

ARCHIVE_FOLDERS = (ARCHIVE_FOLDER, PRIVATE_ARCHIVE_FOLDER)
_ASKED_SINGLY = 4
# A number keeps apart the versions of one file.
_NUMBERED = r"/(?:\d+/)?(.+)"
_SHELVED = re.compile(rf"(?:{'|'.join(map(re.escape, ARCHIVE_FOLDERS))}){_NUMBERED}")


def path_before_archive(path: str, machine: Machine | None = None) -> str:
    """The path that a file had before it was archived; for any other file, its own."""
    if found := _SHELVED.fullmatch(path):
        return found[1]
    if (
        machine
        and is_outside(path)
        and (found := re.fullmatch(re.escape(machine.to_store_path(machine.archive)) + _NUMBERED, path))
    ):
        top, _, rest = found[1].partition("/")
        return f"~/{rest}" if top == "home" else re.sub(r"^/(\w)%/", r"\1:/", f"/{rest}")
    return path


class ArchiveFolder:
    def __init__(self, context: StoreContext) -> None:
        self._context = context
        self._is_private: dict[str, bool] = {}
        self._questions: Counter[str] = Counter()

    def path_for(self, name: str, source: str, version: int = 1) -> str:
        """Where `name` lies in the archive that suits the file `source`."""
        number = f"{version}/" if version > 1 else ""
        if is_outside(name):
            machine = self._context.machine
            inner = (
                f"home/{name[2:]}"
                if name.startswith("~/")
                else f"disk/{name.replace(':', '%', 1).lstrip('/')}"
            )
            return f"{machine.to_store_path(machine.archive)}/{number}{inner}"
        return f"{PRIVATE_ARCHIVE_FOLDER if self.is_private(source) else ARCHIVE_FOLDER}/{number}{name}"

    def is_private(self, path: str) -> bool:
        if path not in self._is_private:
            folder = path.rpartition("/")[0]
            self._questions[folder] += 1
            paths = {path}
            if folder and self._questions[folder] > _ASKED_SINGLY:  # a tidy may archive a whole folder
                paths.update(self._context.files.walk(folder))
            private = self._context.private_files(paths)
            self._is_private.update({name: name in private for name in paths})
        return self._is_private[path]

    def would_publish(self, source: str, destination: str) -> bool:
        return self.is_private(source) and not self._context.surely_private_files([destination])

    def put(self, memory: Memory, name: str, workspace: Workspace) -> Place:
        paths = (self.path_for(name, memory.path, version) for version in count(1))
        path = next(path for path in paths if not workspace.exists(path))
        if memory.is_entry:
            workspace.write(path, memory.text)
        else:
            workspace.put(path, workspace.read(memory.path))
        return Place(path)
