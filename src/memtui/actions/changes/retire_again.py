"""Settle a review that was undone: retire the text again, or keep it."""

from collections.abc import Sequence

from memtui.actions.engine import gates
from memtui.actions.engine.audit_action import AuditAction
from memtui.actions.engine.batch import title_or_count
from memtui.actions.engine.open_proposals import close_proposals
from memtui.actions.engine.plan import Intent, Outcome
from memtui.actions.engine.retiring import record_kept
from memtui.actions.engine.staging import Staging
from memtui.actions.lifecycle.archive import stage_archive
from memtui.actions.lifecycle.succession import link_successors
from memtui.actions.queue.reject import remove_request
from memtui.errors import NotFound, Refused
from memtui.frozen import frozen
from memtui.model.change import Subject
from memtui.model.finding import RETIRED_RETURNED
from memtui.model.memory import Memory
from memtui.queries.governance.conflicting_reviews import KEPT, ReviewConflict, conflicting_reviews
from memtui.queries.governance.returned import ReturnedText, returned_text


@frozen
class RetireAgain(Intent):
    names: tuple[str, ...]
    """Each is the id of a `ReturnedText` or of a `ReviewConflict`."""
    reason: str = ""

    audit = AuditAction("retire-again")

    def stage(self, staging: Staging) -> Outcome:
        retired = stage_retire_again(staging, self.names)
        summary = f"Retire {_describe(staging, self.names)} again"
        return Outcome(summary, self.reason, chosen=retired, was_chosen_before=True)


@frozen
class KeepReturned(Intent):
    names: tuple[str, ...]
    """Each is the id of a `ReturnedText` or of a `ReviewConflict`."""
    reason: str = ""

    audit = AuditAction("keep")

    def stage(self, staging: Staging) -> Outcome:
        stage_keep(staging, self.names)
        return Outcome(f"Keep {_describe(staging, self.names)} in use", self.reason)


def _find(staging: Staging, names: Sequence[str]) -> tuple[list[ReturnedText], list[ReviewConflict]]:
    if not names:
        return [], []
    items = [item for item in returned_text(staging.base) if item.id in names]
    conflicts = [conflict for conflict in conflicting_reviews(staging.base) if conflict.id in names]
    found = {item.id for item in items} | {conflict.id for conflict in conflicts}
    if not found.issuperset(names):
        raise NotFound("that text has changed, or is settled already; `memtui check` lists what is back")
    return items, conflicts


def _describe(staging: Staging, names: Sequence[str]) -> str:
    items, conflicts = _find(staging, names)
    titles = [item.title for item in items] + [conflict.memories[0].title for conflict in conflicts]
    return title_or_count(titles, "text")


def _review(staging: Staging, names: Sequence[str]) -> tuple[list[ReturnedText], list[ReviewConflict]]:
    """Find what is named, and check that the actor may decide on it."""
    items, conflicts = _find(staging, names)
    staging.expect_unchanged(*names)
    if len(names) > 1:
        staging.require_confirmation()
    for item in items:
        if item.proposal and item.proposal.to:
            staging.check(gates.owner_gate(staging, item.proposal.to, item.proposal.justification.workstream))
        elif item.memory:
            staging.check(gates.change_gates(staging, item.memory))
    for conflict in conflicts:
        staging.check(gates.change_gates(staging, conflict.memories[-1]))
    return items, conflicts


def stage_keep(staging: Staging, names: Sequence[str]) -> None:
    items, conflicts = _review(staging, names)
    for item in items:
        record_kept(staging, item)
    for conflict in conflicts:
        path = conflict.memories[0].path
        staging.entry.subjects.append(Subject(f"{KEPT}:{conflict.id}", path, KEPT, conflict.id))


def stage_retire_again(staging: Staging, names: Sequence[str]) -> list[Memory]:
    """Take the texts out of use, and return them. Only words that no archive has yet are archived."""
    items, conflicts = _review(staging, names)
    to_archive: dict[str, Memory] = {}
    to_remove: list[Memory] = []
    for conflict in conflicts:
        if not conflict.can_archive:
            raise Refused(
                f"only a change to it was approved; `memtui undo {conflict.approval.id}` takes it back"
            )
        to_archive |= {memory.ref: memory for memory in conflict.memories}
    for item in items:
        _warn_of_doubts(staging, item)
        memory = item.memory
        staging.entry.subjects.append(Subject(f"{RETIRED_RETURNED}:{item.id}", item.path, "finding", item.id))
        if item.proposal:
            remove_request(staging, item.proposal)
        elif not memory or memory.ref in to_archive or _supersede_record(staging, item, memory):
            continue
        elif _needs_archiving(staging, item, memory, to_archive):
            to_archive[memory.ref] = memory
        else:
            to_remove.append(memory)
            _note_departure(staging, item, memory)
    staging.remove(to_remove)
    stage_archive(staging, list(to_archive.values()))
    return [*to_archive.values(), *(item.memory for item in items if item.memory)]


def _warn_of_doubts(staging: Staging, item: ReturnedText) -> None:
    if item.has_lost_successor:
        staging.warn(
            "successor", f"what replaced it is gone from {item.path}; audit entry {item.entry.id} has it"
        )
    if not item.is_certain:
        staging.require_confirmation()


def _needs_archiving(
    staging: Staging, item: ReturnedText, memory: Memory, to_archive: dict[str, Memory]
) -> bool:
    if not memory.is_block and staging.archiver(memory).keeps_records:
        return True
    return item.needs_archive_copy and all(memory.text != other.text for other in to_archive.values())


def _supersede_record(staging: Staging, item: ReturnedText, memory: Memory) -> bool:
    """Link a record that stays in its file to its successors again. Tell whether it is such a record."""
    if memory.is_block or not staging.archiver(memory).keeps_records:
        return False
    files = [staging.base.by_path.get(successor.path, ()) for successor in item.retirement.successors]
    first_in_files = [memories[0] for memories in files if memories]
    successors = [new for new in first_in_files if not new.is_entry and not new.is_archived]
    link_successors(staging, [memory], successors)
    return bool(successors)


def _note_departure(staging: Staging, item: ReturnedText, memory: Memory) -> None:
    """Close its proposals, and point links at its archived copy, as when it was first retired."""
    close_proposals(staging, memory)
    copy = item.retirement.copy
    if copy and not memory.is_entry and memory.path == item.retirement.path:
        staging.note_move(memory, copy)
