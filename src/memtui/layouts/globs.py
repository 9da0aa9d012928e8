"""Any other folder, as the config's `globs` describe it."""

import re
from collections.abc import Iterable, Sequence
from typing import Self

from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import Entries, Role
from memtui.layouts.plain.spelling import write_file, write_section
from memtui.layouts.protocol import Draft, Place
from memtui.layouts.workspace import Workspace
from memtui.model.config import HOME, Glob
from memtui.model.desk import Paper
from memtui.model.globs import compiled
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.model.profile import Profile
from memtui.model.snapshot import Setting


def _folder(glob: Glob) -> str | None:
    """The part before any wildcard. None if it names one file."""
    fixed = re.split(r"[*?]", glob.pattern)[0]
    return None if fixed == glob.pattern else fixed.rpartition("/")[0]


def _workstream(glob: Glob) -> str:
    usual = (_folder(glob) or glob.profile).rpartition("/")[2]
    return glob.workstream or (usual if glob.layer == Layer.WORKSTREAM else "")


class GlobLayout(PlainLayout):
    name = "files"
    markers = ()

    @classmethod
    def detect(cls, setting: Setting) -> Self | None:
        return cls(setting) if setting.config.globs else None

    @property
    def own_folders(self) -> Sequence[str]:
        return list(
            dict.fromkeys(
                folder for glob in self.setting.config.globs if (folder := _folder(glob)) is not None
            )
        )

    @property
    def single_files(self) -> Sequence[str]:
        return [glob.pattern for glob in self.setting.config.globs if _folder(glob) is None]

    def _glob_of(self, path: str) -> Glob | None:
        if is_outside(path) or path.startswith((HOME + "/", self.setting.config.folder + "/")):
            return None
        return next(
            (glob for glob in self.setting.config.globs if compiled(glob.pattern).fullmatch(path)), None
        )

    def role(self, path: str) -> Role | None:
        glob = self._glob_of(path)
        return (
            Role(Layer(glob.layer), Load(glob.load), Entries(glob.entries), _workstream(glob))
            if glob
            else None
        )

    def profiles(self, memories: Sequence[Memory], papers: Sequence[Paper]) -> Iterable[Profile]:
        always = {
            path: glob for path in self.paths() if (glob := self._glob_of(path)) and glob.load == Load.ALWAYS
        }
        for name in dict.fromkeys(glob.profile for glob in self.setting.config.globs):
            own = ((path, Layer(glob.layer)) for path, glob in always.items() if glob.profile == name)
            yield self.profile(
                name, (file for path, layer in own for file in self.whole_files([path], layer))
            )

    def own_workstream(self, memory: Memory) -> str:
        return next(
            (_workstream(glob) for glob in self.setting.config.globs if glob.layer == Layer.WORKSTREAM), ""
        )

    def destinations(self, draft: Draft) -> Sequence[str]:
        """A glob, if a new file or section would match it."""
        return [
            glob.pattern
            for glob in self.setting.config.globs
            if glob.layer == draft.layer
            and glob.load != Load.ARCHIVE
            and (
                draft.layer is not Layer.WORKSTREAM
                or _workstream(glob).casefold() == draft.grounds.workstream.casefold()
            )
            and (
                glob.entries != Entries.FILE
                if _folder(glob) is None
                else self._glob_of(f"{_folder(glob)}/x.md".lstrip("/")) is glob
            )
        ]

    def options(self, draft: Draft) -> set[str]:
        return {"section"} if draft.placing.into in self.single_files else set()

    def place(self, draft: Draft, workspace: Workspace) -> Place:
        folder = _folder(
            next(glob for glob in self.setting.config.globs if glob.pattern == draft.placing.into)
        )
        return (
            write_section(workspace, draft.placing.into, draft)
            if folder is None
            else write_file(workspace, folder, draft)
        )
