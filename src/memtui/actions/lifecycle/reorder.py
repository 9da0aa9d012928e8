"""Move blocks up or down among their neighbours."""

from collections.abc import Sequence

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_memories, find_memories, label
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.errors import Refused
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.model.layer import Direction
from memtui.model.memory import Memory
from memtui.queries.lifecycle.availability import why_not_in_use
from memtui.queries.lifecycle.neighbours import neighbours_of, one_by_one, shape_of
from memtui.text.blocks.tree import Kind
from memtui.text.replacing import reordered


@frozen
class Reorder(Intent):
    names: tuple[str, ...]
    direction: Direction
    steps: int = 1
    reason: str = ""

    audit = AuditAction("reorder")

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        for memory in memories:
            staging.check(
                gates.change_gates(staging, memory, why_not_in_use(memory)), label(memory, memories)
            )
        memories = [block for memory in memories for block in one_by_one(memory)]
        neighbours = neighbours_of(staging.base, memories[0])
        refs = [neighbour.ref for neighbour in neighbours]
        if any(memory.ref not in refs for memory in memories):
            raise Refused("only the blocks of one list or section can move together")
        positions = [refs.index(memory.ref) for memory in memories]
        order = _new_order(len(refs), set(positions), self.direction, self.steps)
        if order == sorted(order):
            edge = "first" if self.direction is Direction.UP else "last"
            raise Refused(f"it is the {edge} of its kind in its list or section already")
        _rearrange(staging, neighbours, order)
        for memory, position in zip(memories, positions, strict=True):
            line = neighbours[order.index(position)].line
            moved = staging.memory_at(Place(memory.path, line, memory.text, memory.is_block))
            staging.entry.record(moved, memory)
        return Outcome(f"Move {describe_memories(memories)} {self.direction}", self.reason)


def _new_order(count: int, moving: set[int], direction: Direction, steps: int) -> list[int]:
    """Return the old position of what stands at each position afterwards."""
    order = list(range(count))
    if direction is Direction.DOWN:
        order.reverse()
    for _ in range(min(steps, count)):
        for position in range(1, count):
            if order[position] in moving and order[position - 1] not in moving:
                order[position - 1], order[position] = order[position], order[position - 1]
    return order[::-1] if direction is Direction.DOWN else order


def _rearrange(staging: Staging, neighbours: Sequence[Memory], order: Sequence[int]) -> None:
    changed = [position for position, source in enumerate(order) if position != source]
    first, last = changed[0], changed[-1]
    blocks = neighbours[first : last + 1]
    spans = [staging.workspace.span_of(block) for block in blocks]
    shapes = {shape_of(block) for block in blocks}
    needs_gaps = len(shapes) > 1 and not shapes <= {Kind.SECTION, Kind.ENTRY, Kind.SENTENCE}
    path = blocks[0].path
    inner_order = [source - first for source in order[first : last + 1]]
    staging.workspace.write(path, reordered(staging.workspace.content(path), spans, inner_order, needs_gaps))
