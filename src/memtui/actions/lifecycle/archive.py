"""Put memories in the archive, and bring them back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from memtui.actions.engine import gates, warnings
from memtui.actions.engine.batch import find_memories, label, titles
from memtui.actions.engine.open_proposals import carry_proposals, close_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.staging import Staging
from memtui.layouts.protocol import Place
from memtui.model.change import NO_MARK, Check, Mark, Verdict
from memtui.model.layer import Layer
from memtui.model.lifecycle import days_after
from memtui.model.machine import is_outside
from memtui.model.memory import Memory
from memtui.queries.lifecycle.availability import why_not_archivable, why_not_restorable
from memtui.queries.lifecycle.lineage import lineage_of
from memtui.text.display import quoted


@dataclass(frozen=True)
class Archive(Intent):
    names: tuple[str, ...]
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        stage_archive(staging, memories)
        return Outcome("archive", f"Archive {titles(memories)}", self.reason)


def stage_archive(staging: Staging, memories: Sequence[Memory]) -> None:
    for memory in memories:
        staging.check(
            gates.change_gates(staging, memory, why_not_archivable(memory)), label(memory, memories)
        )
        staging.needs_confirmation |= memory.layer is Layer.POLICY
    movable = [memory for memory in memories if not why_not_archivable(memory)]
    # Read back only when all are written: a large archive is slow to parse, and ids depend on neighbours.
    for memory, place in [(memory, copy_to_archive(staging, memory)) for memory in movable]:
        record_arrival(staging, memory, place)


def copy_to_archive(staging: Staging, memory: Memory, successors: Sequence[Memory] = ()) -> Place:
    nameable = [new for new in successors if is_outside(new.path) <= is_outside(memory.path)]
    place = staging.layout(memory.layout).archiver.archive(memory, nameable, staging.workspace)
    _clear_away(staging, memory, place)
    close_proposals(staging, memory)
    return place


def _clear_away(staging: Staging, memory: Memory, place: Place) -> None:
    if memory.is_entry or (place.path != memory.path and staging.workspace.exists(memory.path)):
        staging.workspace.remove(memory)


def record_arrival(
    staging: Staging, memory: Memory, place: Place, marks: dict[Mark, str] | None = None
) -> Memory:
    arrived = staging.memory_at(place)
    staging.moves.append((memory, arrived))
    staging.record(arrived, memory, marks=marks or {})
    return arrived


@dataclass(frozen=True)
class Restore(Intent):
    names: tuple[str, ...]
    reason: str = ""

    def stage(self, staging: Staging) -> Outcome:
        memories = find_memories(staging, self.names)
        for memory in memories:
            stage_restore(staging, memory, label(memory, memories))
        return Outcome("restore", f"Restore {titles(memories)}", self.reason)


def stage_restore(staging: Staging, memory: Memory, about: str = "") -> None:
    objection = why_not_restorable(memory)
    staging.check(gates.change_gates(staging, memory, objection), about)
    if objection:
        return
    staging.check(gates.secret_gate(memory.text, f"{memory.path}:", memory.line), about)
    if memory.layer is Layer.POLICY:
        staging.needs_confirmation = True
        staging.check(warnings.about_text(staging.base, memory), about)
    _unlink_successors(staging, memory, about)
    archiver = staging.layout(memory.layout).archiver
    place = archiver.restore(memory, staging.workspace)
    _clear_away(staging, memory, place)
    marks = {Mark.REPLACED: NO_MARK}
    if memory.expires and memory.expires < staging.context.today:  # or it would come back expired
        lifecycle = staging.context.config.lifecycle
        days = lifecycle.scratch_days if memory.layer is Layer.SCRATCH else lifecycle.review_days
        renewal = {Mark.EXPIRES: str(days_after(staging.context.today, days))}
        restored = staging.memory_at(place)
        place = staging.rewrite(restored, archiver.with_dates(restored, renewal))
        marks |= {} if archiver.stores_dates else renewal
    record_arrival(staging, memory, place, marks)


def _unlink_successors(staging: Staging, memory: Memory, about: str) -> None:
    lineage = lineage_of(staging.base)
    for known in lineage.successors(memory):
        if not known.status.is_retired:
            message = f"{quoted(known.title)} replaced it, and stays in use beside it"
            staging.check([Check("successor", Verdict.WARNING, message)], about)
            staging.needs_confirmation = True
        successor = staging.memory_at(Place(known.path, known.line, known.text))
        links = [link.name for link in successor.supersedes if not link.in_part]
        others = [
            name for name in links if memory.ref not in (m.ref for m in lineage.named(name, known, False))
        ]
        if others != links:
            text = staging.layout(successor.layout).archiver.with_predecessors(successor, others)
            unlinked = staging.memory_at(staging.rewrite(successor, text))
            staging.record(unlinked, replace(successor, load=known.load))
            carry_proposals(staging, successor, unlinked)
