"""Find the proposals that were approved in one clone and rejected in another."""

import posixpath
from collections.abc import Iterator

from memtui.frozen import frozen
from memtui.model.audit import AuditEntry, AuditLog
from memtui.model.audit_names import REJECT
from memtui.model.change import Mark, Subject
from memtui.model.memory import Memory
from memtui.model.proposal import ProposalKind
from memtui.model.snapshot import Snapshot
from memtui.text.content import text_sha256

KEPT = "kept"
"""The layer of an audit subject which records that a person chose to keep something."""


@frozen
class OppositeVerdicts:
    approval: AuditEntry
    rejection: AuditEntry
    subject: Subject
    """The proposal's memory, as the approval left it."""

    @property
    def id(self) -> str:
        return text_sha256(f"{self.subject.proposal} {self.approval.id} {self.rejection.id}")[:10]


@frozen
class ReviewConflict(OppositeVerdicts):
    memories: tuple[Memory, ...]
    """What the approval has put in use: the memory, and its short form if it was condensed."""

    @property
    def can_archive(self) -> bool:
        """If only an edit or a way of loading was approved, the memory itself is not in dispute."""
        subject = self.subject
        if subject.proposal.startswith(f"{ProposalKind.LOAD}:"):
            return False
        was_there = any(
            (other.path, other.id) == (subject.path, subject.id) and other.text_sha256 != subject.text_sha256
            for other in self.rejection.subjects
        )
        return not was_there or subject.proposal.startswith(f"{ProposalKind.STATUS}:")


def opposite_verdicts(log: AuditLog) -> Iterator[OppositeVerdicts]:
    """Yield each approval and rejection of one proposal, if neither was made in knowledge of the other."""
    rejections: dict[str, list[AuditEntry]] = {}
    for entry in log.in_effect:
        if entry.action == REJECT:
            for name in {subject.proposal for subject in entry.subjects}:
                rejections.setdefault(name, []).append(entry)
    if not rejections:
        return
    for entry in log.in_effect:
        if entry.meaning.proposal_status != "approved":
            continue
        for name, subject in {subject.proposal: subject for subject in entry.subjects}.items():
            # Each change made outside memtui to one memory has the same name.
            if not name or name.startswith(f"{ProposalKind.UNREVIEWED}:"):
                continue
            for rejection in rejections.get(name, ()):
                if _are_concurrent(log, entry, rejection):
                    yield OppositeVerdicts(entry, rejection, subject)


def _are_concurrent(log: AuditLog, first: AuditEntry, second: AuditEntry) -> bool:
    """Tell whether neither entry descends from the other. If a parent is missing, that is not known."""
    if not first.is_shared or not second.is_shared:  # no shared entry names a private one as its parent
        return False
    earlier, later = sorted((log.positions[first.hash], log.positions[second.hash]))
    waiting, seen = [later], {later}
    while waiting:
        for parent in log.entries[waiting.pop()].parents:
            position = log.positions.get(parent)
            if position is None or position == earlier:
                return False
            if position > earlier and position not in seen:
                seen.add(position)
                waiting.append(position)
    return True


def conflicting_reviews(snapshot: Snapshot) -> list[ReviewConflict]:
    """List the conflicts whose approved text is still in use, and that no person has chosen to keep."""
    log = snapshot.context.audit
    conflicts = []
    for verdicts in opposite_verdicts(log):
        memories = _approved_memories(snapshot, verdicts)
        if memories:
            conflicts.append(
                ReviewConflict(verdicts.approval, verdicts.rejection, verdicts.subject, memories)
            )
    if not conflicts:
        return []
    subjects = (subject for entry in log.in_effect for subject in entry.subjects)
    kept = {subject.text_sha256 for subject in subjects if subject.layer == KEPT}
    return [conflict for conflict in conflicts if conflict.id not in kept]


def _approved_memories(snapshot: Snapshot, verdicts: OppositeVerdicts) -> tuple[Memory, ...]:
    approval, subject = verdicts.approval, verdicts.subject
    memory = _memory_now(snapshot, approval, subject)
    if not memory:
        return ()
    short_forms = [
        _memory_now(snapshot, approval, other)
        for other in approval.subjects
        if Mark.SHORT_FORM in other.marks
    ]
    file_name = posixpath.basename(memory.path)  # in a batch, its own short form is the one that links to it
    return (memory, *(short for short in short_forms if short and file_name in short.text))


def _memory_now(snapshot: Snapshot, entry: AuditEntry, subject: Subject) -> Memory | None:
    """Follow a subject through its later moves. Return None if it is no longer in use."""
    for record in snapshot.context.audit.records.values():
        if subject.id in record.ids and any(other is entry for other in record.entries):
            for memory in snapshot.by_path.get(record.subject.path, ()):
                if snapshot.record_of(memory) is record and not memory.status.is_retired:
                    return memory
    return None
