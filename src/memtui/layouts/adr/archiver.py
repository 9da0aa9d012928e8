"""A record never moves. It is retired by its status, and linked in its own style."""

import posixpath
from collections.abc import Callable, Sequence
from urllib.parse import quote

from memtui.layouts.adr.record import AdrFile, Style
from memtui.layouts.protocol import Archiver, Place
from memtui.layouts.workspace import Workspace
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.text.outline import Outline

_FOLDER = "\0"
"""Stands in a citation for the folder of the record that will hold it."""


def with_status(memory: Memory, *lines: str) -> str:
    record = AdrFile(memory.path, memory.text)
    spelt = [line[0].upper() + line[1:] if record.style is Style.SECTION else line for line in lines]
    return record.with_status(spelt)


class AdrArchiver(Archiver):
    stores_justification = False
    keeps_records = True

    def __init__(self, is_spelt_with_c: Callable[[], bool]) -> None:
        """adr-tools writes Superceded, and so does memtui, unless the folder has it with an s."""
        self._is_spelt_with_c = is_spelt_with_c

    def cite(self, memory: Memory) -> str:
        if is_outside(memory.path):
            return "a private memory"
        title = Outline(memory.body).title() if memory.aliases else memory.title
        return f"[{title.replace('[', '(').replace(']', ')')}]({_FOLDER}{memory.path})"

    def _from(self, holder: Memory, citation: str) -> str:
        label, _, path = citation.partition(_FOLDER)
        target = posixpath.relpath("/" + path[:-1], "/" + posixpath.dirname(holder.path))
        return f"{label}{quote(target, errors='surrogateescape')})" if path else citation

    def _stem_for(self, memory: Memory) -> str:
        is_adr_tools = AdrFile(memory.path, memory.text).style is Style.SECTION and self._is_spelt_with_c()
        return "uperced" if is_adr_tools else "upersed"

    def archive(self, memory: Memory, successors: Sequence[Memory], workspace: Workspace) -> Place:
        lines = [f"s{self._stem_for(memory)}ed by {self._from(memory, self.cite(new))}" for new in successors]
        workspace.rewrite(memory, with_status(memory, *lines or ["deprecated"]))
        return Place(memory.path)

    def restore(self, memory: Memory, workspace: Workspace) -> Place:
        workspace.rewrite(memory, with_status(memory, "accepted"))
        return Place(memory.path)

    def with_predecessors(self, memory: Memory, names: Sequence[str]) -> str:
        added = [self._from(memory, name) for name in names if _FOLDER in name]
        return AdrFile(memory.path, memory.text).with_predecessors(
            set(names), added, f"S{self._stem_for(memory)}es"
        )
