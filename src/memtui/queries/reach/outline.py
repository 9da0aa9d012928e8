"""List the blocks of a memory as rows, each with its reach and its rules."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from memtui.frozen import frozen
from memtui.model.memory import Memory, MemoryBlock
from memtui.model.reach import Reach
from memtui.model.snapshot import Snapshot
from memtui.queries.reach.contents import is_generated, passages_of_memory, rule_sentences
from memtui.queries.reach.readers import best_reach
from memtui.snapshot.blocks import BlockNode, block_tree, with_marks
from memtui.text.blocks.tree import Kind


@frozen(eq=False)
class OutlineRow:
    """Its reach and its rules are worked out when they are asked for, since an index may be very long."""

    snapshot: Snapshot
    memory: Memory
    """The memory at the top of the outline, or one of its blocks."""
    depth: int
    children: Sequence["OutlineRow"]

    @property
    def shape(self) -> str:
        return self.memory.shape if isinstance(self.memory, MemoryBlock) else "memory"

    @property
    def place(self) -> str:
        if isinstance(self.memory, MemoryBlock):
            return self.memory.place
        return f"{self.memory.path}:{self.memory.line}"

    @property
    def is_generated(self) -> bool:
        return is_generated(self.snapshot, self.memory)

    @property
    def is_sentence(self) -> bool:
        return self.shape is Kind.SENTENCE

    @property
    def has_only_sentences(self) -> bool:
        return all(child.is_sentence for child in self.children)

    @cached_property
    def reach(self) -> Reach:
        """The highest reach that any profile has for it."""
        return best_reach(self.snapshot, self.memory)

    @cached_property
    def rule_count(self) -> int:
        """How many of its paragraphs, items and rows have a rule."""
        passages = passages_of_memory(self.snapshot, self.memory)
        return sum(bool(rule_sentences(passage, self.memory)) for passage in passages)

    def walk(self) -> Iterator["OutlineRow"]:
        """Yield it, and then the rows inside it."""
        yield self
        for child in self.children:
            yield from child.walk()


def outline_of(snapshot: Snapshot, memory: Memory) -> OutlineRow:
    """Return the row of a memory, or of one block, with the rows inside it."""
    tree = block_tree(memory.holder)
    if memory.is_block:
        tree = _nodes_inside(tree, memory)
    return OutlineRow(snapshot, memory, 0, _rows(snapshot, tree, depth=1))


def _nodes_inside(tree: Sequence[BlockNode], block: Memory) -> list[BlockNode]:
    nodes = (node for top in tree for node in top.walk())
    return next((list(node.children) for node in nodes if node.block.id == block.id), [])


def _rows(snapshot: Snapshot, nodes: Sequence[BlockNode], depth: int) -> list[OutlineRow]:
    return [
        OutlineRow(
            snapshot, with_marks(snapshot, node.block), depth, _rows(snapshot, node.children, depth + 1)
        )
        for node in nodes
    ]
