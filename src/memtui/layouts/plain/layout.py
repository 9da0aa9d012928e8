"""The base of a layout that only needs to give each path a role."""

from abc import abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from memtui.layouts.archive_folder import ARCHIVE_FOLDERS, ArchiveFolder, path_before_archive
from memtui.layouts.document import Document
from memtui.layouts.plain.archiver import PlainArchiver, original_file
from memtui.layouts.plain.role import Entries, Role, read_role
from memtui.layouts.protocol import Layout
from memtui.model.caps import Cap
from memtui.model.layer import Layer, Load
from memtui.model.machine import is_outside
from memtui.model.paths import ON_DEMAND
from memtui.model.profile import Cut, LoadedFile
from memtui.model.snapshot import ParsedFile, StoreContext
from memtui.text.content import Text
from memtui.text.frontmatter import Header, read_header


class PlainLayout(Layout):
    """It parses the files, and keeps the archive and the on-demand entries under `.memtui/`."""

    archiver_type: ClassVar[type[PlainArchiver]] = PlainArchiver
    log_archive: ClassVar[str] = ""
    """The folder for old daily logs, if the tool should still find them."""

    # For a subclass to fill in

    @abstractmethod
    def role(self, path: str) -> Role | None:
        """Return what the file at this path is, or None if it is not the tool's."""

    @property
    def own_folders(self) -> Sequence[str]:
        """The tool's folders, without those that memtui adds."""
        return ()

    def refine(self, parsed_file: ParsedFile, document: Document) -> ParsedFile:
        """Add what the tool's own header says."""
        return parsed_file

    # What follows from that

    @cached_property
    def folders(self) -> Sequence[str]:
        folders = [*self.own_folders, *ARCHIVE_FOLDERS, ON_DEMAND]
        if any(map(is_outside, (*self.own_folders, *self.single_files))):
            machine = self.context.machine
            folders.append(machine.to_store_path(machine.archive))
        return tuple(folders)

    @property
    def archiver(self) -> PlainArchiver:
        # Not cached: it refers to the layout, and that cycle would keep every file's text in memory.
        return self.archiver_type(self.context, self._has_entries, self._archive_folder, self.log_archive)

    @cached_property
    def _archive_folder(self) -> ArchiveFolder:
        return ArchiveFolder(self.context)

    def _has_entries(self, path: str) -> bool:
        role = self.role(path)
        return role is not None and role.entries is not Entries.FILE

    def _role_anywhere(self, path: str) -> Role | None:
        """Return a path's role, also for what memtui has moved to its archive or its on-demand folder."""
        original = path_before_archive(path, self.context.machine)
        is_archived = original != path
        if not is_archived and not path.startswith(ON_DEMAND + "/"):
            return self.role(path)
        role = self.role(original_file(original.removeprefix(ON_DEMAND + "/")))
        if not role:
            return None
        return replace(role, load=Load.ARCHIVE if is_archived else Load.ON_DEMAND, entries=Entries.FILE)

    def claims(self, path: str) -> bool:
        return self._role_anywhere(path) is not None

    def read(self, path: str, text: Text) -> ParsedFile:
        role = self._role_anywhere(path)
        assert role
        parsed_file, document = read_role(self.name, path, text, role, self.context.today)
        return self.refine(parsed_file, document)

    # For a subclass to use

    def content(self, path: str) -> str | None:
        return content_of(self.context, path)

    def header_of(self, path: str) -> Header:
        """Return a file's header. It is empty if `path` is, or if there is no such file."""
        content = self.content(path) if path else None
        return read_header(content or "")

    def cap(self, default: Cap, tool_setting: str = "") -> Cap:
        """Return one of `caps`, with the amount that the config or the tool's own setting gives it."""
        return default.in_force(self.context.config.caps, tool_setting)

    def loaded(self, path: str, layer: Layer, text: str, note: str = "") -> LoadedFile:
        """Return a part of a profile: the text that the agent gets from this file."""
        return LoadedFile.of(path, layer, text, real=self.context.files.real(path), note=note)

    def whole_files(self, paths: Iterable[str], layer: Layer) -> list[LoadedFile]:
        """Return the parts of a profile for files that load uncut, leaving out those that are missing."""
        files = []
        for path in paths:
            content = self.content(path)
            if content is not None:
                files.append(self.loaded(path, layer, content))
        return files


def content_of(context: StoreContext, path: str) -> str | None:
    """Return a file's text, or None if it is missing or `home_files: false` puts it out of reach."""
    if not context.config.home_files and is_outside(path):
        return None
    return context.content(path)


def cut_lines(path: str, text: str, start: int, end: int) -> list[Cut]:
    """List the lines that lose characters when `text[start:end]` is cut."""
    if not text[start:end].strip():
        return []
    first_line_start = text.rfind("\n", 0, start) + 1
    last_line_end = text.find("\n", end - 1)
    if last_line_end < 0:
        last_line_end = len(text)
    lines = text[first_line_start:last_line_end].split("\n")
    first_number = text.count("\n", 0, first_line_start) + 1
    return [
        Cut(path, number, line.rstrip("\r"))
        for number, line in enumerate(lines, first_number)
        if line.strip()
    ]
