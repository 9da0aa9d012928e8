"""Describe this machine for the layouts, which do no I/O themselves."""

import os
import shutil
import sys
from functools import lru_cache
from itertools import islice
from pathlib import Path

from memtui.frozen import frozen
from memtui.model.machine import Machine
from memtui.store.config.consent import answers_for
from memtui.store.git.checkouts import checkout_of, project_of
from memtui.store.mounts import other_repository
from memtui.text.content import Text

# By platform: the variable that names the folder, and its default below the home folder.
_SETTINGS_FOLDERS = {"win32": ("APPDATA", "AppData/Roaming"), "darwin": ("", "Library/Application Support")}
_DATA_FOLDERS = {"win32": ("LOCALAPPDATA", "AppData/Local")}


@frozen
class ProcessEnvironment:
    """The `Environment` of this process."""

    home: Path

    def value(self, variable: str) -> str:
        return os.environ.get(variable, "")

    def folder(self, variable: str, default: str) -> str:
        written = self.value(variable)
        return _absolute(written) if written else _below(self.home, default)

    def finds_program(self, name: str) -> bool:
        return shutil.which(name) is not None


def _absolute(folder: str) -> str:
    return os.path.abspath(os.path.expanduser(folder)).replace(os.sep, "/")


@lru_cache(maxsize=64)  # each layout asks for its tool's folder again and again
def _below(home: Path, name: str) -> str:
    return _absolute(os.path.join(home, name))


@frozen
class DiskMachineFiles:
    """The `MachineFiles` on disk."""

    def glob(self, folder: str, pattern: str) -> list[str]:
        return [path.as_posix() for path in sorted(Path(folder).glob(pattern))]

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def content(self, path: str) -> str:
        try:
            return Text.decode(Path(path).read_bytes()).content
        except OSError:
            return ""

    def first_lines(self, path: str, count: int) -> list[str]:
        try:
            with open(path, encoding="utf-8-sig", errors="replace") as file:
                return list(islice(file, count))
        except OSError:
            return []


def describe_machine(root: Path) -> Machine:
    """Return the folders around the store at `root`."""
    home = Path(os.path.expanduser("~"))
    environment = ProcessEnvironment(home)
    data = environment.folder(*_DATA_FOLDERS.get(sys.platform, ("XDG_DATA_HOME", ".local/share")))
    settings = environment.folder(*_SETTINGS_FOLDERS.get(sys.platform, ("XDG_CONFIG_HOME", ".config")))
    checkout = checkout_of(root)
    project = project_of(root)
    state = other_repository(root)
    return Machine(
        root=root.as_posix(),
        home=home.as_posix(),
        checkout=(checkout or root).as_posix(),
        is_in_git=checkout is not None,
        repository=project.as_posix(),
        archive=Path(data, "memtui", "archive").as_posix(),
        settings=settings,
        environment=environment,
        files=DiskMachineFiles(),
        state_repository=state.as_posix() if state else "",
        folder_answers=answers_for(project),
    )
