"""Find the entries and blocks of a loaded file that can move one by one, and what a move saves."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from weakref import WeakKeyDictionary

from memtui.layouts.archiver import Archiver, ReadPointer
from memtui.layouts.registry import layouts_of
from memtui.model.memory import Memory, is_feedback
from memtui.model.snapshot import Snapshot
from memtui.queries.reach.contents import passages_of_memory
from memtui.snapshot.blocks import BlockNode, block_tree, is_inside, with_marks
from memtui.text.blocks.tree import Kind
from memtui.text.tokens import estimate_tokens

MARGIN = 2
"""How many tokens the estimate of a move may be wrong by."""

_ARCHIVERS: WeakKeyDictionary[Snapshot, Mapping[str, Archiver]] = WeakKeyDictionary()


def why_it_stays(memory: Memory) -> str:
    """Return the group of never-moved memories that it belongs to, or "" if it may move."""
    if memory.is_directive or is_feedback(memory):
        return "a person's directives"
    return "pinned" if memory.pinned else ""


def file_archiver(snapshot: Snapshot, memory: Memory) -> Archiver:
    """Return the archiver of the layout that has the memory's file, even for a block."""
    if snapshot not in _ARCHIVERS:
        _ARCHIVERS[snapshot] = {layout.name: layout.archiver for layout in layouts_of(snapshot)}
    return _ARCHIVERS[snapshot][memory.layout]


def sections_of(
    snapshot: Snapshot, memory: Memory, is_one_unit: Callable[[Memory], bool]
) -> Iterator[Memory]:
    """Yield an entry, or else the largest sections in it, that can move whole."""
    if why_it_stays(memory):
        return
    if memory.is_entry and not _must_be_divided(snapshot, memory) and is_one_unit(memory):
        yield memory
    else:
        yield from _sections_in(snapshot, block_tree(memory), is_one_unit)


def _sections_in(
    snapshot: Snapshot, nodes: Sequence[BlockNode], is_one_unit: Callable[[Memory], bool]
) -> Iterator[Memory]:
    for node in nodes:
        block = with_marks(snapshot, node.block)
        if node.block.shape not in (Kind.SECTION, Kind.REGION) or why_it_stays(block):
            continue
        if not _must_be_divided(snapshot, block) and is_one_unit(block):
            yield block
        else:
            yield from _sections_in(snapshot, node.children, is_one_unit)


def _must_be_divided(snapshot: Snapshot, memory: Memory) -> bool:
    """Tell whether it holds something that stays where it is: a region's marker, or a pinned block."""
    if any(passage.kind in (Kind.TAG, Kind.LONE_MARKER) for passage in passages_of_memory(snapshot, memory)):
        return True
    return any(block.pinned and is_inside(block, memory) for block in snapshot.marked_blocks)


def is_introduction(memory: Memory) -> bool:
    """Tell whether it starts with its file's title."""
    return memory.line == 1 and memory.text.startswith("# ")


def saving_with_pointer(archiver: Archiver, memory: Memory, pointer: ReadPointer) -> int:
    return memory.tokens - estimate_tokens(archiver.pointer(memory, pointer)) - MARGIN
