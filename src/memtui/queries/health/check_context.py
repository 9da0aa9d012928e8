"""What several rules need to know, worked out once."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from memtui.layouts.loaded_lines import loaded_lines
from memtui.layouts.native.index import generated_lines
from memtui.layouts.registry import detect_layouts
from memtui.model.finding import Finding
from memtui.model.layer import Layer, Load, Status
from memtui.model.memory import Memory
from memtui.model.ports import RemovedFile
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.weights import loaded_memories
from memtui.text.links import Pointer, links_in, resolved


@dataclass(frozen=True)
class IndexLine:
    index: Memory
    number: int
    text: str
    links: tuple[Pointer, ...]
    is_generated: bool

    @property
    def hook(self) -> str:
        """What it says after its last link."""
        return self.text.rpartition(self.links[-1].written)[2].strip(" \r\n—–:-") if self.links else ""


class CheckContext:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.context = snapshot, snapshot.context
        self.layouts = {layout.name: layout for layout in detect_layouts(snapshot.context)}

    @cached_property
    def kept(self) -> list[Memory]:
        """All but archives and logs, which are history, and indexes."""
        return [
            m
            for m in self.snapshot.memories
            if not m.is_archived and m.kind != "log" and m.layer is not Layer.INDEX
        ]

    @cached_property
    def live(self) -> list[Memory]:
        """Those that an agent may read and believe."""
        return [m for m in self.kept if m.status is Status.ACTIVE and m.load in (Load.ALWAYS, Load.ON_DEMAND)]

    @cached_property
    def readers(self) -> Mapping[str, frozenset[str]]:
        """By ref, for what loads at start-up."""
        readers: dict[str, set[str]] = {}
        for profile in self.snapshot.profiles:
            for memory in loaded_memories(self.snapshot, profile):
                readers.setdefault(memory.ref, set()).add(profile.name)
        return {ref: frozenset(names) for ref, names in readers.items()}

    def are_apart(self, first: Memory, second: Memory) -> bool:
        """Each is for readers who never get the other, as with the histories of two agents."""
        ours, theirs = (self.readers.get(memory.ref) for memory in (first, second))
        return bool(
            ours
            and theirs
            and ours.isdisjoint(theirs)
            and first.own_provenance
            and first.layout == second.layout
        )

    @cached_property
    def indexes(self) -> list[Memory]:
        return [m for m in self.snapshot.memories if m.layer is Layer.INDEX and not m.is_archived]

    @cached_property
    def index_lines(self) -> list[IndexLine]:
        """Those that a reader gets, or would but for a cap."""
        lines = []
        for index in self.indexes:
            links: dict[int, list[Pointer]] = {}
            for link in links_in(index.text):
                links.setdefault(link.line + 1, []).append(link)
            generated = generated_lines(index.text)
            lines += [
                IndexLine(index, n, text, tuple(links.get(n, ())), n in generated)
                for n, text in loaded_lines(index.text)
            ]
        return lines

    def may_point_elsewhere(self, index: Memory) -> bool:
        """False if, at a glance, its every link is to a file beside it that has been read."""
        folder, targets = index.path[: index.path.rfind("/") + 1], re.findall(r"\]\(([^)\n]*)", index.text)
        return "[[" in index.text or any(
            folder + target not in self.snapshot.parsed_files for target in targets
        )

    @cached_property
    def _by_name(self) -> Mapping[str, list[Memory]]:
        named: dict[str, list[Memory]] = {}
        for memory in (memory for memory in self.kept if not memory.is_entry):
            for name in set(
                map(_spelling, (memory.path.rpartition("/")[2], memory.id, memory.title, *memory.aliases))
            ):
                named.setdefault(name, []).append(memory)
        return named

    def named(self, name: str) -> Sequence[Memory]:
        """What a wiki link, or a file's bare name, could mean."""
        return self._by_name.get(_spelling(name), ())

    def target_of(self, link: Pointer, holder: str) -> str:
        """Its path; empty if nothing is there. Agents often write a link from the project's root."""
        if link.is_wiki:
            return next((memory.path for memory in self.named(link.target)), "")
        paths = (resolved(link.target, holder), posixpath.normpath(link.target), link.target)
        return next((p for p in paths if p in self.snapshot.parsed_files or self.context.files.exists(p)), "")

    def fate_of(self, path: str) -> tuple[RemovedFile, str] | None:
        """For a file that is gone: how it left, and where it is now, if anywhere."""
        removed_files, files = self._removed_files, self.context.files
        if path not in removed_files or files.exists(path):
            return None
        now, seen = removed_files[path].to, {path}
        while now in removed_files and now not in seen and not files.exists(now):
            seen.add(now)
            now = removed_files[now].to
        return removed_files[path], now if now and files.exists(now) else ""

    @cached_property
    def _removed_files(self) -> Mapping[str, RemovedFile]:
        return self.context.history.removed_files()

    @property
    def has_removed_files(self) -> bool:
        return bool(self._removed_files)


def _spelling(name: str) -> str:
    return name.casefold().removesuffix(".md").replace("_", "-").replace(" ", "-")


def about(memory: Memory, rule: str, message: str, offset: int = 0, **rest: Any) -> Finding:
    """`offset` is in lines, from the memory's first."""
    return Finding(rule, memory.path, memory.line + offset, message, subject=memory.ref, **rest)
