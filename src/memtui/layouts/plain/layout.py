"""The base of a layout that is a table of roles."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from memtui.layouts.archive_folder import SHELVES, unshelved
from memtui.layouts.document import Document
from memtui.layouts.plain.archiver import PlainShelf, original_file
from memtui.layouts.plain.role import Entries, Role, read_role
from memtui.layouts.protocol import Layout
from memtui.model.caps import Cap, cap_named
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.paths import ON_DEMAND
from memtui.model.profile import Cut, LoadedFile, tokens_of
from memtui.model.snapshot import Reading
from memtui.text.content import Text


class PlainLayout(Layout):
    log_archive: ClassVar[str] = ""
    shelf_type: ClassVar[type[PlainShelf]] = PlainShelf

    @abstractmethod
    def role(self, path: str) -> Role | None: ...

    @property
    def own_folders(self) -> Sequence[str]:
        return ()

    def refine(self, reading: Reading, document: Document) -> Reading:
        """Add what the tool's own header says."""
        return reading

    @cached_property
    def folders(self) -> Sequence[str]:
        machine = self.setting.machine
        has_private = any(map(is_outside, (*self.own_folders, *self.single_files)))
        return (
            *self.own_folders,
            *SHELVES,
            ON_DEMAND,
            *([machine.spell(machine.shelf)] if has_private else []),
        )

    @cached_property
    def shelf(self) -> PlainShelf:
        def has_entries(path: str) -> bool:
            return (role := self.role(path)) is not None and role.entries is not Entries.FILE

        return self.shelf_type(self.setting, has_entries, self.log_archive)

    def _role_anywhere(self, path: str) -> Role | None:
        original = unshelved(path, self.setting.machine)
        if original == path and not path.startswith(ON_DEMAND + "/"):
            return self.role(path)
        role = self.role(original_file(original.removeprefix(ON_DEMAND + "/")))
        load = Load.ON_DEMAND if original == path else Load.ARCHIVE
        return role and replace(role, load=load, entries=Entries.FILE)

    def claims(self, path: str) -> bool:
        return self._role_anywhere(path) is not None

    def read(self, path: str, text: Text) -> Reading:
        role = self._role_anywhere(path)
        assert role
        return self.refine(*read_role(self.name, path, text, role, self.setting.today))

    def likely_paths(self, name: str) -> Sequence[str]:
        return [name.removeprefix(f"{self.name}:").partition("#")[0]]

    def content(self, path: str) -> str | None:
        """None if it is not there, or is not the store's to read."""
        return self.setting.content(path) if self.setting.config.home_files or not is_outside(path) else None

    def cap(self, name: str, tools_own: str = "") -> Cap:
        return cap_named(f"{self.name}.{name}", self.setting.config.caps, tools_own)

    def loaded(self, path: str, layer: Layer, text: str, note: str = "") -> LoadedFile:
        return LoadedFile(
            path, layer, Text(text).size, tokens_of(text), text, self.setting.files.real(path), note
        )

    def whole_files(self, paths: Iterable[str], layer: Layer) -> list[LoadedFile]:
        return [self.loaded(path, layer, text) for path in paths if (text := self.content(path)) is not None]


def lost_lines(path: str, text: str, start: int, end: int, first_line: int = 1) -> list[Cut]:
    """The lines that the characters from `start` to `end` fall in."""
    begin = text.rfind("\n", 0, start) + 1
    number = first_line + text.count("\n", 0, begin)
    finish = len(text) if (found := text.find("\n", max(start, end - 1))) < 0 else found
    lines = text[begin:finish].split("\n") if text[start:end].strip() else []
    return [
        Cut(path, number + offset, line.rstrip("\r")) for offset, line in enumerate(lines) if line.strip()
    ]
