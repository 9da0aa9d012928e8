"""Put memories in the archive, and bring them back."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from memtui.actions.engine import gates, warnings
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import describe_memories, find_memories, label
from memtui.actions.engine.open_proposals import close_proposals, update_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.frozen import frozen
from memtui.layouts.archiver import Place
from memtui.layouts.leaving_text import without_regions
from memtui.model.audit_names import RESTORE
from memtui.model.change import NO_MARK, Mark
from memtui.model.layer import Layer
from memtui.model.lifecycle import days_after
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.queries.lifecycle.availability import why_not_archivable, why_not_restorable
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.queries.lifecycle.renewal import renewal_days
from memtui.text.display import quoted


@frozen
class Archive(Intent):
    names: tuple[str, ...]
    reason: str = ""

    audit = AuditAction("archive")

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        stage_archive(staging, memories)
        return Outcome(f"Archive {describe_memories(memories)}", self.reason)


@frozen
class Restore(Intent):
    names: tuple[str, ...]
    reason: str = ""

    audit = AuditAction(RESTORE)

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        for memory in memories:
            stage_restore(staging, memory, label(memory, memories))
        return Outcome(f"Restore {describe_memories(memories)}", self.reason)


def stage_archive(staging: Staging, memories: Sequence[Memory]) -> None:
    movable = []
    for memory in memories:
        objection = why_not_archivable(memory)
        staging.check(gates.change_gates(staging, memory, objection), label(memory, memories))
        if memory.layer is Layer.POLICY and not memory.is_block:  # for a block, the effect is warning enough
            staging.require_confirmation()
        if not objection:
            movable.append(memory)
    # Read back only when all are written: a large archive is slow to parse, and ids depend on neighbours.
    for memory, place in zip(movable, move_to_archive(staging, movable), strict=True):
        record_move(staging, memory, place)


def move_to_archive(
    staging: Staging, memories: Sequence[Memory], successors: Sequence[Memory] = ()
) -> list[Place]:
    """Move the memories' text to the archive. The caller checks the gates and calls `record_move`."""
    places = [copy_to_archive(staging, memory, successors) for memory in memories]
    pairs = zip(memories, places, strict=True)
    staging.remove([memory for memory, place in pairs if _is_still_in_place(staging, memory, place)])
    for memory in memories:
        close_proposals(staging, memory)
    return places


def copy_to_archive(staging: Staging, memory: Memory, successors: Sequence[Memory] = ()) -> Place:
    """Write a memory's text to the archive. Its layout may move a whole file there."""
    named_successors = [new for new in successors if may_name(memory, new)]
    leaving = memory if memory.is_block else without_regions(memory)
    return staging.archiver(memory).archive(leaving, named_successors, staging.workspace)


def may_name(memory: Memory, other: Memory) -> bool:
    """Tell whether `memory` may link to `other`. A file in the project must not name one outside it."""
    return is_outside(memory.path) or not is_outside(other.path)


def record_move(staging: Staging, memory: Memory, place: Place, marks: Mapping[Mark, str] = {}) -> Memory:
    """Record that a memory has moved to that place, and return it as it is there."""
    moved = staging.memory_at(place)
    staging.note_move(memory, moved)
    staging.entry.record(moved, memory, marks=marks)
    return moved


def _is_still_in_place(staging: Staging, memory: Memory, new_place: Place) -> bool:
    """Tell whether a memory is still in its old place, because its layout copied it and did not move it."""
    return memory.is_entry or (new_place.path != memory.path and staging.workspace.exists(memory.path))


def stage_restore(staging: Staging, memory: Memory, about: str = "") -> None:
    objection = why_not_restorable(memory)
    staging.check(gates.change_gates(staging, memory, objection), about)
    if objection:
        return
    staging.check(gates.secret_gate(memory.text, f"{memory.path}:", memory.line), about)
    if memory.layer is Layer.POLICY:
        staging.require_confirmation()
        staging.check(warnings.about_text(staging.base, memory), about)
    for successor in lineage_of(staging.base).successors(memory):
        if not successor.status.is_retired:
            staging.warn(
                "successor", f"{quoted(successor.title)} replaced it, and stays in use beside it", about
            )
            staging.require_confirmation()
        _remove_link(staging, successor, memory)

    archiver = staging.archiver(memory)
    place = archiver.restore(memory, staging.workspace)
    if _is_still_in_place(staging, memory, place):
        staging.remove([memory])
    marks = {Mark.REPLACED: NO_MARK}
    today = staging.context.today
    if memory.expires and memory.expires < today:  # or it would come back expired
        renewal = {Mark.EXPIRES: str(days_after(today, renewal_days(staging.context, memory)))}
        restored = staging.memory_at(place)
        place = staging.rewrite(restored, archiver.with_dates(restored, renewal))
        if not archiver.stores_dates:
            marks |= renewal
    record_move(staging, memory, place, marks)


def _remove_link(staging: Staging, successor: Memory, old: Memory) -> None:
    """Make `successor` no longer say that it supersedes `old`."""
    lineage = lineage_of(staging.base)
    # An earlier restore in the batch may have rewritten it.
    current = staging.memory_at(Place(successor.path, successor.line, successor.text, successor.is_block))
    names = [link.name for link in current.supersedes if not link.in_part]
    kept_names = []
    for name in names:
        if all(target.ref != old.ref for target in lineage.named(name, successor, in_use=False)):
            kept_names.append(name)
    if kept_names == names:
        return
    text = staging.archiver(current).with_predecessors(current, kept_names)
    unlinked = staging.memory_at(staging.rewrite(current, text))
    staging.entry.record(unlinked, replace(current, load=successor.load))
    update_proposals(staging, current, unlinked)
