"""Retire a record by changing its status, and link it in its own style. A record never moves."""

import posixpath
from collections.abc import Callable, Sequence
from urllib.parse import quote

from memtui.layouts.adr.record import AdrFile, Style
from memtui.layouts.protocol import Archiver, Place
from memtui.layouts.workspace import Workspace
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.text.outline import Outline

# `cite` does not know which record will hold its link. It puts this mark before the path, and `_link_from`
# makes the path relative later.
_STORE_PATH_MARK = "\0"


def with_status(memory: Memory, *statuses: str) -> str:
    return AdrFile(memory.path, memory.text).with_status(list(statuses))


def _link_from(record: Memory, citation: str) -> str:
    """Turn a citation into a link that is relative to `record`."""
    if _STORE_PATH_MARK not in citation:
        return citation
    start, _, path = citation.removesuffix(")").partition(_STORE_PATH_MARK)
    target = posixpath.relpath("/" + path, "/" + posixpath.dirname(record.path))
    return f"{start}{quote(target, errors='surrogateescape')})"


class AdrArchiver(Archiver):
    stores_justification = False
    keeps_records = True

    def __init__(self, folder_writes_supercede: Callable[[], bool]) -> None:
        self._folder_writes_supercede = folder_writes_supercede

    def cite(self, memory: Memory) -> str:
        if is_outside(memory.path):
            return "a private memory"
        title = Outline(memory.body).title() if memory.aliases else memory.title
        label = title.replace("[", "(").replace("]", ")")
        return f"[{label}]({_STORE_PATH_MARK}{memory.path})"

    def _writes_supercede(self, memory: Memory) -> bool:
        """Say whether to write "supercede" with a c. adr-tools does, so memtui does too in its folders."""
        return AdrFile(memory.path, memory.text).style is Style.SECTION and self._folder_writes_supercede()

    def archive(self, memory: Memory, successors: Sequence[Memory], workspace: Workspace) -> Place:
        statuses = ["deprecated"]
        if successors:
            verb = "superceded" if self._writes_supercede(memory) else "superseded"
            statuses = [f"{verb} by {_link_from(memory, self.cite(successor))}" for successor in successors]
        workspace.rewrite(memory, with_status(memory, *statuses))
        return Place(memory.path)

    def restore(self, memory: Memory, workspace: Workspace) -> Place:
        workspace.rewrite(memory, with_status(memory, "accepted"))
        return Place(memory.path)

    def with_predecessors(self, memory: Memory, names: Sequence[str]) -> str:
        new_links = [_link_from(memory, name) for name in names if _STORE_PATH_MARK in name]
        verb = "Supercedes" if self._writes_supercede(memory) else "Supersedes"
        return AdrFile(memory.path, memory.text).with_predecessors(set(names), new_links, verb)
