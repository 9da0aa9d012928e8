"""The base of a layout that is a table of roles."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from memtui.layouts.archive_folder import ARCHIVE_FOLDERS, path_before_archive
from memtui.layouts.document import Document
from memtui.layouts.plain.archiver import PlainArchiver, original_file
from memtui.layouts.plain.role import Entries, Role, read_role
from memtui.layouts.protocol import Layout
from memtui.model.caps import Cap, cap_named
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.paths import ON_DEMAND
from memtui.model.profile import Cut, LoadedFile, tokens_of
from memtui.model.snapshot import ParsedFile
from memtui.text.content import Text


class PlainLayout(Layout):
    log_archive: ClassVar[str] = ""
    archiver_type: ClassVar[type[PlainArchiver]] = PlainArchiver

    @abstractmethod
    def role(self, path: str) -> Role | None: ...

    @property
    def own_folders(self) -> Sequence[str]:
        return ()

    def refine(self, parsed_file: ParsedFile, document: Document) -> ParsedFile:
        """Add what the tool's own header says."""
        return parsed_file

    @cached_property
    def folders(self) -> Sequence[str]:
        machine = self.context.machine
        has_private = any(map(is_outside, (*self.own_folders, *self.single_files)))
        return (
            *self.own_folders,
            *ARCHIVE_FOLDERS,
            ON_DEMAND,
            *([machine.to_store_path(machine.archive)] if has_private else []),
        )

    @cached_property
    def archiver(self) -> PlainArchiver:
        def has_entries(path: str) -> bool:
            return (role := self.role(path)) is not None and role.entries is not Entries.FILE

        return self.archiver_type(self.context, has_entries, self.log_archive)

    def _role_anywhere(self, path: str) -> Role | None:
        original = path_before_archive(path, self.context.machine)
        if original == path and not path.startswith(ON_DEMAND + "/"):
            return self.role(path)
        role = self.role(original_file(original.removeprefix(ON_DEMAND + "/")))
        load = Load.ON_DEMAND if original == path else Load.ARCHIVE
        return role and replace(role, load=load, entries=Entries.FILE)

    def claims(self, path: str) -> bool:
        return self._role_anywhere(path) is not None

    def read(self, path: str, text: Text) -> ParsedFile:
        role = self._role_anywhere(path)
        assert role
        return self.refine(*read_role(self.name, path, text, role, self.context.today))

    def likely_paths(self, name: str) -> Sequence[str]:
        return [name.removeprefix(f"{self.name}:").partition("#")[0]]

    def content(self, path: str) -> str | None:
        """None if it is not there, or is not the store's to read."""
        return self.context.content(path) if self.context.config.home_files or not is_outside(path) else None

    def cap(self, name: str, tools_own: str = "") -> Cap:
        return cap_named(f"{self.name}.{name}", self.context.config.caps, tools_own)

    def loaded(self, path: str, layer: Layer, text: str, note: str = "") -> LoadedFile:
        return LoadedFile(
            path, layer, Text(text).size, tokens_of(text), text, self.context.files.real(path), note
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
