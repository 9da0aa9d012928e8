"""The facts that several health rules need, each worked out once."""

import posixpath
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from memtui.layouts.misloads.gathering import misloads_in
from memtui.layouts.registry import layouts_of
from memtui.model.codebase import Codebase, RemovedFile
from memtui.model.finding import Finding
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.weights import loaded_memories
from memtui.queries.health.entries import IndexEntry, entries_of
from memtui.queries.health.file_tree import FileTree
from memtui.text.links import Pointer, resolve_link, wiki_name
from memtui.text.outline import outline_of_file

_ENTRY_CHARACTERS = 150


class CheckContext:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.context = snapshot.context
        self.layouts = {layout.name: layout for layout in layouts_of(snapshot)}
        self._entries: dict[str, Sequence[IndexEntry]] = {}

    @cached_property
    def current(self) -> list[Memory]:
        """Every memory except archives, logs and indexes."""
        return [
            memory
            for memory in self.snapshot.memories
            if not memory.is_archived and memory.kind != "log" and memory.layer is not Layer.INDEX
        ]

    @cached_property
    def in_use(self) -> list[Memory]:
        """The current memories that are active and that an agent can load."""
        loads = (Load.ALWAYS, Load.ON_DEMAND)
        return [memory for memory in self.current if memory.status is Status.ACTIVE and memory.load in loads]

    @cached_property
    def set_aside_from(self) -> Mapping[str, str]:
        """The file of entries, such as a ledger, that each on-demand file was made from, by its path."""
        homes = {}
        for memory in self.in_use:
            if memory.is_entry or memory.layer is Layer.POLICY:
                continue
            home = self.layouts[memory.layout].archiver.start_up_file_of(memory)
            if any(other.is_entry for other in self.snapshot.by_path.get(home, ())):
                homes[memory.path] = home
        return homes

    @cached_property
    def _sizes_set_aside(self) -> Mapping[str, int]:
        sizes: Counter[str] = Counter()
        for path, home in self.set_aside_from.items():
            sizes[home] += len(self.context.content(path) or "")
        return sizes

    def size_of_log(self, path: str) -> int:
        """Count the characters of a file of entries, with those of the entries that were set aside."""
        return len(self.context.content(path) or "") + self._sizes_set_aside.get(path, 0)

    @cached_property
    def misloads(self) -> list[Finding]:
        return misloads_in(self.context)

    @cached_property
    def readers(self) -> Mapping[str, set[str]]:
        """The names of the profiles that load each memory at start-up, by the memory's ref."""
        readers: dict[str, set[str]] = {}
        for profile in self.snapshot.profiles:
            for memory in loaded_memories(self.snapshot, profile):
                readers.setdefault(memory.ref, set()).add(profile.name)
        return readers

    @cached_property
    def indexes(self) -> list[Memory]:
        return [
            memory
            for memory in self.snapshot.memories
            if memory.layer is Layer.INDEX and not memory.is_archived
        ]

    def entries_in(self, index: Memory) -> Sequence[IndexEntry]:
        if index.text not in self._entries:
            self._entries[index.text] = entries_of(index.text)
        return self._entries[index.text]

    @cached_property
    def hooks(self) -> Mapping[str, str]:
        """What an index that is not generated says about each file that it lists, by the file's path."""
        hooks: dict[str, str] = {}
        for index in self.indexes:
            if not self.layouts[index.layout].is_generated(index.path):
                for entry in self.entries_in(index):
                    hooks.setdefault(self.target_of(entry.links[0], index.path), entry.hook)
        return hooks

    def has_room_for(self, index_path: str, new_entries: int) -> bool:
        """Tell whether an index would stay well within its limits. A full one may omit topics on purpose."""
        new_lines = ("x" * _ENTRY_CHARACTERS + "\n") * new_entries
        text = (self.context.content(index_path) or "") + new_lines
        share = self.context.config.budgets.warn_percent / 100
        caps = [
            cap for profile in self.snapshot.profiles if profile.loads(index_path) for cap in profile.caps
        ]
        return all(cap.unit.measure(text) < share * cap.amount for cap in caps)

    def is_generated_line(self, path: str, line: int) -> bool:
        """Tell whether a line is in a region that a tool writes. The tool would undo a fix there."""
        source = self.snapshot.parsed_files[path].source
        if not source or "<" not in source.content:
            return False
        regions = outline_of_file(source.content).regions_and_markers
        return any(region.is_generated and line - 1 in region.lines for region in regions)

    def may_have_broken_links(self, index: Memory) -> bool:
        """Return False if a quick look shows that every link is to a memory file next to the index."""
        if "[[" in index.text or "]: " in index.text:
            return True
        folder = index.path[: index.path.rfind("/") + 1]
        targets = re.findall(r"\]\(([^)\n]*)", index.text)
        return any(folder + target not in self.snapshot.parsed_files for target in targets)

    @cached_property
    def _by_name(self) -> Mapping[str, list[Memory]]:
        by_name: dict[str, list[Memory]] = {}
        for memory in self.current:
            if not memory.is_entry:
                names = (memory.path.rpartition("/")[2], memory.id, memory.title, *memory.aliases)
                for name in set(map(wiki_name, names)):
                    by_name.setdefault(name, []).append(memory)
        return by_name

    def named(self, name: str) -> Sequence[Memory]:
        """Return the memories that a wiki link or a bare file name could mean."""
        return self._by_name.get(wiki_name(name), ())

    def target_of(self, link: Pointer, from_path: str) -> str:
        """Return the path that a link leads to, or "" if nothing is there."""
        if link.is_wiki:
            memories = self.named(link.target)
            return memories[0].path if memories else ""
        # Agents often write a link from the project's root, so try that too.
        for path in (resolve_link(link.target, from_path), posixpath.normpath(link.target), link.target):
            if path in self.snapshot.parsed_files or self.context.files.exists(path):
                return path
        return ""

    def removal_of(self, path: str) -> tuple[RemovedFile | None, str]:
        """Return how git removed a missing file, if it did, and the file's new path, if it has one."""
        removed_files = self._removed_files
        exists = self.context.files.exists
        if path not in removed_files or exists(path):
            return None, ""
        new_path = removed_files[path].to
        seen = {path}
        while new_path in removed_files and new_path not in seen and not exists(new_path):
            seen.add(new_path)
            new_path = removed_files[new_path].to
        if not new_path or not exists(new_path):
            return removed_files[path], ""
        return removed_files[path], new_path

    @cached_property
    def codebase(self) -> Codebase | None:
        return self.context.history.codebase()

    @cached_property
    def file_tree(self) -> FileTree | None:
        return FileTree(self.codebase) if self.codebase else None

    @cached_property
    def _removed_files(self) -> Mapping[str, RemovedFile]:
        """The removed files that were in the store's folder, by their paths from there."""
        if not self.codebase:
            return {}
        folder = self.codebase.store_folder
        removed = {}
        for path, removal in self.codebase.history().removed.items():
            if path.startswith(folder):
                new_path = removal.to.removeprefix(folder) if removal.to.startswith(folder) else ""
                removed[path.removeprefix(folder)] = RemovedFile(removal.commit, new_path)
        return removed


def location_of(memory: Memory, line: int = 0) -> str:
    return f"{memory.path}:{line or memory.line}"


def finding_about(memory: Memory, rule: str, message: str, offset: int = 0, **fields: Any) -> Finding:
    """Make a finding about a memory, `offset` lines below its first line."""
    return Finding(rule, memory.path, memory.line + offset, message, subject=memory.ref, **fields)
