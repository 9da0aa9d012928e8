"""Find the note that an index entry leads to, and tell which notes are hubs."""

import posixpath
from weakref import WeakKeyDictionary

from memtui.model.hubs import is_hub_note
from memtui.model.layer import Layer
from memtui.model.memory import Memory, MemoryBlock
from memtui.model.snapshot import Snapshot
from memtui.queries.budget.hubs import note_links
from memtui.text.blocks.tree import Kind
from memtui.text.link_targets import LinkTargets
from memtui.text.links import Pointer, resolve_link

_WIKI_TARGETS: WeakKeyDictionary[Snapshot, dict[str, LinkTargets]] = WeakKeyDictionary()
_HUBS: WeakKeyDictionary[Snapshot, dict[str, list[Memory]]] = WeakKeyDictionary()


def linked_note(snapshot: Snapshot, index_path: str, link: Pointer) -> Memory | None:
    """Return the note that a link in an index leads to, if that is a whole file and is in use."""
    if link.is_wiki:
        path = _wiki_targets(snapshot, posixpath.dirname(index_path)).path_of(link)
    else:
        path = resolve_link(link.target, index_path)
    for note in snapshot.by_path.get(path, ()):
        if not note.is_entry and not note.is_archived and note.layer is not Layer.INDEX:
            return note
    return None


def _wiki_targets(snapshot: Snapshot, folder: str) -> LinkTargets:
    by_folder = _WIKI_TARGETS.setdefault(snapshot, {})
    if folder not in by_folder:
        inside = [memory for memory in snapshot.memories if memory.path.startswith(f"{folder}/")]
        by_folder[folder] = LinkTargets({memory.path: memory.aliases for memory in inside})
    return by_folder[folder]


def linked_notes(snapshot: Snapshot, memory: Memory) -> list[Memory]:
    """Return the notes that an index, or a block of one, links to."""
    notes = (linked_note(snapshot, memory.path, link) for link in note_links(memory.text))
    return [note for note in notes if note]


def hubs_of(snapshot: Snapshot, index: Memory) -> list[Memory]:
    """Return the hubs that an index links to."""
    by_index = _HUBS.setdefault(snapshot, {})
    if index.ref not in by_index:
        by_index[index.ref] = [note for note in linked_notes(snapshot, index) if is_hub_note(note)]
    return by_index[index.ref]


def note_of_entry(snapshot: Snapshot, entry: Memory) -> Memory | None:
    """Return the note of an entry's first link. Later links are part of its hook."""
    links = note_links(entry.text)
    return linked_note(snapshot, entry.path, links[0]) if links else None


def hub_meant_by(snapshot: Snapshot, memory: Memory) -> Memory | None:
    """Return the hub that this memory is, or that this index entry leads to."""
    note: Memory | None = memory
    if isinstance(memory, MemoryBlock) and memory.layer is Layer.INDEX and memory.shape is not Kind.SECTION:
        note = note_of_entry(snapshot, memory)
    return note if note and is_hub_note(note) else None
