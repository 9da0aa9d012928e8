"""The base of a layout with auto memory. It reads and writes the notes, and keeps their index up to date."""

import posixpath
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import ClassVar

from memtui.errors import Refused
from memtui.layouts.archiver import Place
from memtui.layouts.auto_memory.archiver import AutoMemoryArchiver
from memtui.layouts.auto_memory.folder import INDEX, MemoryFolder
from memtui.layouts.auto_memory.index import Topics, line_pointing_to, updated_index, with_line_raised
from memtui.layouts.auto_memory.topics import as_topic, write_topic
from memtui.layouts.document import Document
from memtui.layouts.plain.archiver import PlainArchiver
from memtui.layouts.plain.layout import PlainLayout
from memtui.layouts.plain.role import Role
from memtui.layouts.protocol import Draft, without_unchanged
from memtui.layouts.workspace import Workspace
from memtui.model.hubs import was_folded
from memtui.model.layer import Layer, Load
from memtui.model.memory import Memory
from memtui.model.snapshot import ParsedFile
from memtui.text.titles import index_labels


class AutoMemoryLayout(PlainLayout):
    archiver_type: ClassVar[type[PlainArchiver]] = AutoMemoryArchiver

    @property
    @abstractmethod
    def note_folders(self) -> Sequence[MemoryFolder]:
        """The tool's folders of notes. They need not exist yet."""

    def first_cut_line(self, path: str, index: str) -> int | None:
        """Return the line at which the tool stops reading an index, or None if it reads all of it."""
        return None

    # Reading

    def folder_holding(self, path: str) -> MemoryFolder | None:
        return next((folder for folder in self.note_folders if folder.holds(path)), None)

    def role_in_notes(self, path: str) -> Role | None:
        """Return the role of an index or a topic, or None for any other file."""
        folder = self.folder_holding(path)
        if not folder or not path.endswith(".md"):
            return None
        if path == folder.index:
            return Role(Layer.INDEX, Load.ALWAYS)
        return _topic_role(folder.workstream)

    def refine(self, parsed_file: ParsedFile, document: Document) -> ParsedFile:
        if len(parsed_file.memories) != 1 or parsed_file.memories[0].is_entry:
            return parsed_file
        memory = parsed_file.memories[0]
        if memory.layer is Layer.WORKSTREAM:
            memory = as_topic(memory, document)
        elif memory.layer is Layer.INDEX:
            folder = self.folder_holding(memory.path)  # none holds an archived copy
            memory = replace(memory, title=f"{INDEX} of {folder.workstream}" if folder else INDEX)
        return replace(parsed_file, memories=(memory,))

    def add_titles(self, parsed_files: dict[str, ParsedFile]) -> None:
        own = [
            memory for file in parsed_files.values() for memory in file.memories if memory.layout == self.name
        ]
        untitled = [topic for topic in own if topic.fallback_title]
        if not untitled:
            return
        labels: dict[str, str] = {}
        # A note keeps its title when its entry is folded out of the index.
        for hub in filter(was_folded, own):
            labels.update(index_labels(hub.body, posixpath.dirname(hub.path)))
        for folder in self.note_folders:
            labels.update(index_labels(self.content(folder.index) or "", folder.path))
        for topic in untitled:
            title = labels.get(topic.path, topic.fallback_title)
            if title != topic.title:
                titled = replace(topic, title=title)
                parsed_files[topic.path] = replace(parsed_files[topic.path], memories=(titled,))

    # Writing

    def _folders_in_use_first(self) -> list[MemoryFolder]:
        return sorted(self.note_folders, key=lambda folder: not self.context.files.exists(folder.index))

    def suggest_workstream(self, memory: Memory) -> str:
        return next((folder.workstream for folder in self._folders_in_use_first() if not folder.subagent), "")

    def folder_for(self, draft: Draft) -> MemoryFolder | None:
        """Return the folder of the draft's workstream, if it is a note and the tool has that folder."""
        if draft.layer is Layer.WORKSTREAM:
            for folder in self._folders_in_use_first():
                if folder.workstream.casefold() == draft.justification.workstream.casefold():
                    return folder
        return None

    def place_note(self, draft: Draft, workspace: Workspace) -> Place:
        folder = self.folder_for(draft)
        assert folder
        return write_topic(self.context, folder, draft, workspace)

    # The index

    def index_of(self, memory: Memory) -> str:
        folder = self.folder_holding(memory.path)
        if folder and memory.layer is Layer.WORKSTREAM:
            return folder.index
        return ""

    def raise_line(self, memory: Memory, line: int, workspace: Workspace) -> None:
        folder = self.folder_holding(memory.path)
        if not folder:
            raise Refused(f"{memory.path} has no line in an index")
        index = workspace.content(folder.index)
        line = line or line_pointing_to(index, folder.within(memory.path), memory)
        if not line:
            raise Refused(f"{folder.index} has no line for it; `memtui fix --rule orphan` adds one")
        workspace.write(folder.index, with_line_raised(index, line, self.first_cut_line(folder.index, index)))

    def finish(self, before: Sequence[Memory], after: Sequence[Memory], workspace: Workspace) -> None:
        old, new = without_unchanged(before, after)
        for folder in self.note_folders:
            index = workspace.content(folder.index)
            updated = updated_index(index, _topics_in(folder, old), _topics_in(folder, new))
            if updated != index:
                workspace.write(folder.index, updated)


@cache
def _topic_role(workstream: str) -> Role:
    return Role(Layer.WORKSTREAM, Load.ON_DEMAND, workstream=workstream)


def _topics_in(folder: MemoryFolder, memories: Sequence[Memory]) -> Topics:
    topics = [memory for memory in memories if memory.layer is Layer.WORKSTREAM and not memory.is_archived]
    return {folder.within(topic.path): topic for topic in topics if folder.holds(topic.path)}
