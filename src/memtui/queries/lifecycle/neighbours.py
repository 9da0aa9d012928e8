"""Find the blocks with which a block can change places."""

from collections.abc import Sequence
from itertools import groupby, pairwise

from memtui.errors import Refused
from memtui.model.memory import Memory, MemoryBlock
from memtui.model.snapshot import Snapshot
from memtui.snapshot.blocks import all_blocks, block_tree, joined_blocks, without_nested
from memtui.text.blocks.tree import Kind
from memtui.text.content import split_lines
from memtui.text.outline import Outline


def neighbours_of(snapshot: Snapshot, memory: Memory) -> list[Memory]:
    """List a block or an entry with its neighbours, in order. None of them would change its section."""
    if not memory.is_entry:
        raise Refused(
            f"{memory.path} is a whole file; name a block in it, or move its index line with `raise`"
        )
    lines = _lines_of_file(snapshot, memory)
    runs: list[list[Memory]] = []
    for _, same_kind in groupby(_siblings(snapshot, memory), _kind_of_place):
        runs.append([])
        for sibling in same_kind:
            if runs[-1] and _has_text_between(runs[-1][-1], sibling, lines):
                runs.append([])
            runs[-1].append(sibling)
    return next((run for run in runs if any(other.ref == memory.ref for other in run)), [])


def _lines_of_file(snapshot: Snapshot, memory: Memory) -> list[str]:
    source = snapshot.parsed_files[memory.path].source
    return split_lines(source.content if source else "")


def _siblings(snapshot: Snapshot, memory: Memory) -> Sequence[Memory]:
    if not memory.is_block:
        return snapshot.by_path[memory.path]
    tree = block_tree(memory.holder)
    for nodes in (tree, *(node.children for top in tree for node in top.walk())):
        if any(node.block.ref == memory.ref for node in nodes):
            return [node.block for node in nodes]
    return ()


def joined_where_adjacent(snapshot: Snapshot, memories: Sequence[Memory]) -> Sequence[Memory]:
    """Return the blocks as one, if they follow each other with no other between them."""
    outermost = without_nested(memories)
    blocks = [memory for memory in outermost if isinstance(memory, MemoryBlock)]
    if len(blocks) < 2 or len(blocks) < len(outermost):
        return outermost
    refs = [sibling.ref for sibling in _siblings(snapshot, blocks[0])]
    start = refs.index(blocks[0].ref) if blocks[0].ref in refs else 0
    is_one_run = refs[start : start + len(blocks)] == [block.ref for block in blocks]
    lines = _lines_of_file(snapshot, blocks[0])
    has_gap = any(_has_text_between(first, second, lines) for first, second in pairwise(blocks))
    if not is_one_run or has_gap or blocks[0].is_part != blocks[-1].is_part:
        return outermost
    return [joined_blocks(blocks[0], blocks[-1])]


def one_by_one(memory: Memory) -> list[Memory]:
    """Return the blocks that a range of lines has joined into one. Any other block is returned alone."""
    blocks = all_blocks(memory.holder) if memory.is_block else []
    if not blocks or any(block.id == memory.id for block in blocks):
        return [memory]
    lines = memory.entry_lines
    return without_nested([block for block in blocks if block.line in lines])


def shape_of(memory: Memory) -> Kind:
    """Return the kind of a block, or of the block that an entry starts with."""
    if isinstance(memory, MemoryBlock):
        return memory.shape
    blocks = Outline(memory.text).blocks
    return blocks[0].kind if blocks else Kind.PARAGRAPH


def _kind_of_place(memory: Memory) -> int | Kind | None:
    """Return what must be equal for two blocks to change places: a heading's level, or a part's shape."""
    heading = Outline(memory.text).title_heading()
    if heading:
        return heading.level
    if isinstance(memory, MemoryBlock) and memory.is_part:
        return memory.shape
    return None


def _has_text_between(first: Memory, second: Memory, lines: Sequence[str]) -> bool:
    """Tell whether a marker or a heading stands between two blocks. Nothing moves past one."""
    between = lines[first.line - 1 + (first.line_count or 0) : second.line - 1]
    return any(line.strip("-*_ \t\r\n") for line in between)
