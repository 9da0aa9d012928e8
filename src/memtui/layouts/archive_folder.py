"""memtui's own archive, for the files of tools that have none. What was private stays private."""

import re
from collections import Counter
from itertools import count

from memtui.layouts.protocol import Place
from memtui.layouts.workspace import Workspace
from memtui.model.machine import Machine, is_outside
from memtui.model.memory import Memory
from memtui.model.paths import PRIVATE_SHELF, SHELF
from memtui.model.snapshot import Setting

SHELVES = (SHELF, PRIVATE_SHELF)
_ASKED_SINGLY = 4
# A number keeps apart the versions of one file.
_NUMBERED = r"/(?:\d+/)?(.+)"
_SHELVED = re.compile(rf"(?:{'|'.join(map(re.escape, SHELVES))}){_NUMBERED}")


def unshelved(path: str, machine: Machine | None = None) -> str:
    """The path that a file had before it was archived; for any other file, its own."""
    if found := _SHELVED.fullmatch(path):
        return found[1]
    if (
        machine
        and is_outside(path)
        and (found := re.fullmatch(re.escape(machine.spell(machine.shelf)) + _NUMBERED, path))
    ):
        top, _, rest = found[1].partition("/")
        return f"~/{rest}" if top == "home" else re.sub(r"^/(\w)%/", r"\1:/", f"/{rest}")
    return path


class Shelving:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._is_private: dict[str, bool] = {}
        self._questions: Counter[str] = Counter()

    def path_for(self, name: str, source: str, version: int = 1) -> str:
        """Where `name` lies in the archive that suits the file `source`."""
        number = f"{version}/" if version > 1 else ""
        if is_outside(name):
            machine = self._setting.machine
            inner = (
                f"home/{name[2:]}"
                if name.startswith("~/")
                else f"disk/{name.replace(':', '%', 1).lstrip('/')}"
            )
            return f"{machine.spell(machine.shelf)}/{number}{inner}"
        return f"{PRIVATE_SHELF if self.is_private(source) else SHELF}/{number}{name}"

    def is_private(self, path: str) -> bool:
        if path not in self._is_private:
            folder = path.rpartition("/")[0]
            self._questions[folder] += 1
            paths = {path}
            if folder and self._questions[folder] > _ASKED_SINGLY:  # a tidy may archive a whole folder
                paths.update(self._setting.files.walk(folder))
            private = self._setting.private_files(paths)
            self._is_private.update({name: name in private for name in paths})
        return self._is_private[path]

    def put(self, memory: Memory, name: str, workspace: Workspace) -> Place:
        paths = (self.path_for(name, memory.path, version) for version in count(1))
        path = next(path for path in paths if not workspace.exists(path))
        if memory.is_entry:
            workspace.write(path, memory.text)
        else:
            workspace.put(path, workspace.read(memory.path))
        return Place(path)
